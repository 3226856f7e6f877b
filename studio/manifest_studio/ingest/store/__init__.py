"""This folder merges figures and their descriptions into the tidy tables of a project."""

__all__ = [
    "arrow_table",
    "catalog",
    "change_counts",
    "chunk",
    "code_rows",
    "compared_values",
    "descriptions",
    "far_revisions",
    "removal",
    "staging",
    "stored_plans",
    "writing",
]

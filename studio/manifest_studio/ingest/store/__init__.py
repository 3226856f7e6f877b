"""Merges figures and their descriptions into the tidy tables of a project."""

__all__ = [
    "arrow_table",
    "catalog",
    "change_counts",
    "chunk",
    "code_rows",
    "descriptions",
    "far_revisions",
    "observation",
    "removal",
    "staging",
    "stored_plans",
    "writing",
]

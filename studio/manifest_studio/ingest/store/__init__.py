"""Figures and their descriptions, merged into the tidy tables of a project."""

__all__ = [
    "catalog",
    "chunk",
    "code_rows",
    "describing",
    "far_revisions",
    "figure",
    "figure_table",
    "readings",
    "removal",
    "staging",
    "tally",
    "writing",
]

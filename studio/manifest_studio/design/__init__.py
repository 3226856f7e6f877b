"""Holds a project's design as a draft, with its edits, merges, diffs, previews and templates."""

__all__ = [
    "diff",
    "draft",
    "edits",
    "labels",
    "language",
    "merge",
    "own_wording",
    "preview",
    "questions",
    "starter_texts",
    "templates",
]

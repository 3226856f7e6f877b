"""A project's design as a draft, with its edits, merges, differences, previews and templates."""

__all__ = [
    "diff",
    "draft",
    "edits",
    "labels",
    "language",
    "merge",
    "preview",
    "questions",
    "templates",
]

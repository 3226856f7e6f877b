"""Converts documents of any kind to Markdown for the project's docs/."""

__all__ = ["conversion", "docs_folder"]

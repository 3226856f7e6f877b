"""Answers from the tidy tables in data/, through an indexed SQLite cache."""

__all__ = ["cache", "checksums", "figure_index", "files", "index", "operations", "search", "source"]

"""Answers from a JSON API, by requests that the binding describes."""

__all__ = ["operations", "paging", "replies", "requests", "source"]

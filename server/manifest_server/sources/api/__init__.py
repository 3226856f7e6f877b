"""Answers from a JSON API, by requests that the binding describes."""

__all__ = ["operations", "replies", "requests", "source"]

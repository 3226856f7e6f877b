"""Answers from the office's documents, by a search of sections and shell-like commands."""

__all__ = ["files", "index", "library", "meaning", "operations", "sections", "shell", "source"]

"""The office's documents as a source: search by section, and a shell-like view to read them."""

__all__ = ["files", "index", "library", "meaning", "operations", "sections", "shell", "source"]

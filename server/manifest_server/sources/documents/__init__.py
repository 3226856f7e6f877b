"""The office's documents as a source: search by section, and a shell-like view to read them."""

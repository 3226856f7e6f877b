"""Documents of any kind as Markdown for the project's docs/."""

__all__ = ["conversion", "docs_folder"]

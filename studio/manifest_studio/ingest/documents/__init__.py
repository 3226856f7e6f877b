"""Documents of any kind as Markdown for the project's docs/."""

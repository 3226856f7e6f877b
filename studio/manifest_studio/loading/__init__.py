"""An office's own files and SDMX structures, brought into a project's tidy tables."""

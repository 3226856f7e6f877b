"""Runs one load from start to finish: it opens the files, plans, reads and merges their tables."""

__all__ = [
    "file_batch",
    "file_types",
    "load",
    "next_release",
    "planned_tables",
    "report",
    "series_records",
]

"""Runs a load from start to finish. Start at `load.Load`."""

__all__ = [
    "file_batch",
    "file_types",
    "load",
    "next_release",
    "planned_tables",
    "report",
    "series_records",
]

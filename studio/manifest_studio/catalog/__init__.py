"""Reads, checks, compares and edits a project's tables, series and places."""

__all__ = [
    "bindings",
    "charts",
    "check",
    "contents",
    "data_files",
    "edits",
    "figures",
    "observations",
    "places",
    "published_items",
    "series_search",
    "table_figures",
]

"""What a project holds: its tables, series and places, with their check and their differences."""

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

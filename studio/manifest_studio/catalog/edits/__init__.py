"""Changing a project's data, in a folder or in the workspace, and its design along with it."""

__all__ = [
    "apis",
    "breakdowns",
    "codes",
    "documents",
    "folders",
    "holdings",
    "indexes",
    "published_tables",
    "releases",
    "searching",
    "services",
    "table_figures",
    "tables",
    "tools",
]

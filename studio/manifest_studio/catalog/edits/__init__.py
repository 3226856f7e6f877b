"""Changes a project's data, in a folder or in the workspace, and its design along with it."""

__all__ = [
    "apis",
    "breakdowns",
    "codes",
    "dataflows",
    "documents",
    "folders",
    "published_tables",
    "releases",
    "search_words",
    "tables",
    "tools",
    "totals",
]

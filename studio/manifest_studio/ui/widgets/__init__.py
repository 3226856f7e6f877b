"""This folder holds the controls and displays that several pages share."""

__all__ = [
    "components",
    "controls",
    "downloads",
    "drop_down",
    "fields",
    "figures",
    "findings",
    "findings_panel",
    "grid",
    "model_view",
    "progress",
    "project_language",
    "remarks",
    "states",
    "tabs",
    "text",
    "writing",
]

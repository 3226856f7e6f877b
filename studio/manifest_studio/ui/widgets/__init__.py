"""The controls and displays that several pages share."""

__all__ = [
    "components",
    "controls",
    "fields",
    "figures",
    "findings",
    "findings_panel",
    "grid",
    "model_view",
    "progress",
    "states",
    "tabs",
    "text",
    "writing",
]

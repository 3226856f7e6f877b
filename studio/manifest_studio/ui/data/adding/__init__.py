"""These are the parts of the Add figures tab. `pending` and `proposal` hold its state."""

__all__ = [
    "cards",
    "chosen_files",
    "load_bar",
    "pending",
    "proposal",
    "provenance",
    "questions",
    "reports",
]

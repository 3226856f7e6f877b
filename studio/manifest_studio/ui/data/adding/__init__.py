"""The parts of the Add figures tab. `pending` and `proposal` hold its state, and the rest draw."""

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

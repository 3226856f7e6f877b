"""Working together: history, comment threads, approvals and minutes."""

__all__ = [
    "agenda",
    "approvals",
    "comparing",
    "figures",
    "history",
    "minutes",
    "reports",
    "reservations",
    "threads",
]

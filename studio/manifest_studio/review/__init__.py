"""Lets people work together, with history, comment threads, approvals and minutes."""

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

"""Working together: history, comment threads, approvals and minutes."""

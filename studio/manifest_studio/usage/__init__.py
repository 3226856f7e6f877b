"""Shows what people asked a published server, and whether the draft now answers what it could not.

All logged text was written by strangers. It is shown as text, and only a remedy that the officer
chooses puts it in a project.
"""

__all__ = ["logs", "remedies", "replay", "reports", "summary"]

"""What people asked a published server, and whether the draft now answers what it could not.

Others may import `logs`, `summary`, `replay`, `remedies` and `reports`. All logged text was written
by strangers: it is shown as text, and only a remedy that the officer chooses puts it in a project.
"""

__all__ = ["logs", "remedies", "replay", "reports", "summary"]

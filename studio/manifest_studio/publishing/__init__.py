"""Takes an approved draft to the office's repository, and brings edits back."""

__all__ = ["agreement", "destination", "editions", "incoming", "outgoing", "publish", "readiness"]

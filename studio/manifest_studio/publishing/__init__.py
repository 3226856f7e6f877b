"""From an approved draft to a branch of the office's repository, and back."""

__all__ = ["agreement", "destination", "editions", "incoming", "outgoing", "publish", "readiness"]

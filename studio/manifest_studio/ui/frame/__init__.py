"""The frame is what surrounds every page: the sign-in, the address, messages and the sidebar."""

__all__ = ["conflicts", "language", "place", "sidebar", "sign_in"]

"""This folder holds the HTTP routes beside Streamlit's own, and the checks on every request."""

__all__ = ["access", "guard", "language", "page_routes", "upload_route"]

"""The HTTP routes beside Streamlit's own, and the checks that every request passes."""

__all__ = ["access", "guard", "page_routes", "upload_route"]

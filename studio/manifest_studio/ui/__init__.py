"""The pages: the only code that imports Streamlit."""

__all__ = ["launch"]

"""This folder holds what several steps share: the bundled files, safe markup and workbooks."""

__all__ = ["bundled", "markup", "spreadsheets"]

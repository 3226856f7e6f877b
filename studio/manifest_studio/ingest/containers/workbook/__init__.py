"""Workbooks in xlsx, xls and ODS, with each cell as its format shows it."""

__all__ = ["ods", "xls", "xlsx"]

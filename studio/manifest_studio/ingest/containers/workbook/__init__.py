"""Reads xlsx, xls and ODS workbooks, with each cell as its format shows it."""

__all__ = ["ods", "xls", "xlsx"]

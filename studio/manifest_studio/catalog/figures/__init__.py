"""Compares two states of a project's data, table by table.

Others use `comparison.compare` and what it returns, `changes.data_changes` for the same as
sentences, and `full_list` for the download.
"""

__all__ = ["changes", "comparison", "fields", "full_list", "pairs", "rows"]

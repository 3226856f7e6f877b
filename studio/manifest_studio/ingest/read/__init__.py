"""Reads a table by its plan, and guesses nothing.

Start at `table_reader.TableReader`.
"""

__all__ = ["reading_report", "spellings", "table_reader"]

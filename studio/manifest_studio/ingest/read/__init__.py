"""Reads a table by its plan, and guesses nothing.

Others use `figures.TableReader`, `account.Account` and `spellings.Spellings`.
"""

__all__ = ["reading_report", "spellings", "table_reader"]

"""Proposes the plan for a sheet. All guessing happens here, and its whole result is the plan.

Others use `tables.find_tables` and `plans.propose`, and `extents` for what the officer marks.
"""

__all__ = [
    "alike_blocks",
    "captions",
    "cells",
    "extents",
    "label_columns",
    "meanings",
    "naming",
    "plans",
    "regions",
    "sketch",
    "tables",
]

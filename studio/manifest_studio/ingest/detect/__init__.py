"""Proposes the plan for a sheet. All guessing happens here, and its whole result is the plan.

Others use `tables.find_tables` and `plans.propose`, and `extents` for what the officer marks.
"""

__all__ = [
    "alike_blocks",
    "assigned_roles",
    "captions",
    "cells",
    "extents",
    "identifiers",
    "label_columns",
    "plans",
    "regions",
    "sketch",
    "tables",
]

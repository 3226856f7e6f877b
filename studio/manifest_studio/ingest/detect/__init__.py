"""Proposes the plan for a sheet. All guessing happens here.

Others use `tables.find_tables` and `plans.propose_plan`, and `extents` for marked cells.
"""

__all__ = [
    "alike_blocks",
    "assigned_roles",
    "captions",
    "cells",
    "extents",
    "identifiers",
    "plans",
    "regions",
    "sketch",
    "tables",
    "whole_periods",
]

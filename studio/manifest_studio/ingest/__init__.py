"""Turns an office's files and services into a project's observations and documents.

A table is opened (`containers`, `formats`), given a plan (`detect`), read by that plan (`read`),
and compared with its last release and written (`store`). `load` runs those steps.
"""

__all__ = [
    "batch",
    "choices",
    "containers",
    "detect",
    "documents",
    "downloads",
    "kinds",
    "load",
    "metadata",
    "next_release",
    "notation",
    "planning",
    "report",
    "sdmx",
    "sheet_view",
    "store",
]

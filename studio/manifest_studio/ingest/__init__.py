"""Turns an office's files and services into a project's observations and documents.

A table is opened (`containers`, `formats`), given a plan (`detect`), read by that plan (`read`),
and compared with its last release and written (`store`). `load` runs those steps.
"""

__all__ = [
    "choices",
    "containers",
    "detect",
    "documents",
    "downloads",
    "metadata",
    "notation",
    "pipeline",
    "sdmx",
    "sheet_view",
    "store",
]

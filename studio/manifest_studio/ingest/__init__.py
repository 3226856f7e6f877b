"""Turns an office's files and services into a project's observations and documents.

A table is opened (`containers`, `formats`), given a plan (`detect`), read by that plan (`read`),
and compared with its last release and written (`store`). `pipeline` runs those steps, and
`sheet_view` shows them to the officer. The modules beside the folders hold what the steps share.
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
    "stored_names",
]

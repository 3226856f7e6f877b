"""Reads the formats that describe themselves, such as PC-Axis and SDMX-CSV.

To add one, write a module whose `FORMAT` is a `base.FileFormat` or a `base.SheetFormat`, and list
it in `registry.FORMATS`. The smallest example is `statcan`.
"""

from manifest_studio.ingest.formats.declaration import DeclaredSheet
from manifest_studio.ingest.formats.registry import has_table_suffix, open_file

__all__ = [
    "DeclaredSheet",
    "declaration",
    "descriptions",
    "has_table_suffix",
    "open_file",
    "open_sdg",
    "preview",
]

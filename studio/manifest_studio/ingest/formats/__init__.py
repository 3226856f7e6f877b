"""The formats that describe themselves. Each has a module, and an entry in one of two registries.

Others use `open_file`, and `declaration.Declaration`.
"""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from manifest_studio.ingest.containers import sheets_of
from manifest_studio.ingest.containers.archive import start_of
from manifest_studio.ingest.containers.sheet import Sheet
from manifest_studio.ingest.formats import eurostat, jsonstat, open_sdg, pcaxis, sdmx_csv, statcan
from manifest_studio.ingest.formats.declaration import Declaration
from manifest_studio.ingest.formats.preview import SheetPreview

__all__ = ["DeclaredSheet", "declaration", "descriptions", "open_file", "open_sdg", "preview"]

DeclaredSheet = tuple[Sheet, Declaration]

FILE_FORMATS = (pcaxis, jsonstat)
"""Those that are no grid of cells. Each module has `recognises` and `read`."""

SHEET_FORMATS: tuple[Callable[[SheetPreview], DeclaredSheet | None], ...] = (
    eurostat.declare,
    sdmx_csv.declare,
    open_sdg.declare,
    statcan.declare,
)
"""Those that come as a table, and are known by their header."""

_START_BYTES = 4096


def open_file(file: Path, name: str, encoding: str = "") -> list[DeclaredSheet]:
    start = start_of(file, _START_BYTES)
    for module in FILE_FORMATS:
        if module.recognises(start):
            return [
                (sheet, replace(own, header_row=1, series_column="SERIES"))
                for sheet, own in module.read(file, name, encoding)
            ]
    return [_declared(sheet) for sheet in sheets_of(file, name, encoding)]


def _declared(sheet: Sheet) -> DeclaredSheet:
    start = SheetPreview.of(sheet)
    for declare in SHEET_FORMATS:
        if start and (found := declare(start)):
            return found[0], replace(found[1], header_row=start.header_line)
    return sheet, Declaration()

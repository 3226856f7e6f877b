"""Lists the self-describing formats, and opens a file by the first that fits."""

from dataclasses import replace
from pathlib import Path

from manifest_studio.ingest.containers import CONTAINER_SUFFIXES, sheets_of
from manifest_studio.ingest.containers.archive import start_of
from manifest_studio.ingest.containers.sheet import Sheet
from manifest_studio.ingest.formats import eurostat, jsonstat, open_sdg, pcaxis, sdmx_csv, statcan
from manifest_studio.ingest.formats.base import FileFormat, SheetFormat
from manifest_studio.ingest.formats.declaration import Declaration, DeclaredSheet
from manifest_studio.ingest.formats.preview import SheetPreview

FORMATS: list[FileFormat | SheetFormat] = [
    pcaxis.FORMAT,
    jsonstat.FORMAT,
    eurostat.FORMAT,
    sdmx_csv.FORMAT,
    open_sdg.FORMAT,
    statcan.FORMAT,
]


def has_table_suffix(name: str) -> bool:
    """Tells whether a file is named as a container or a registered format names its files."""
    suffixes = (suffix for table_format in FORMATS for suffix in table_format.suffixes)
    return name.lower().endswith((*CONTAINER_SUFFIXES, *suffixes))


def open_file(file: Path, name: str, encoding: str = "") -> list[DeclaredSheet]:
    """Returns a file's sheets. One that is in no known format has an empty declaration."""
    start = start_of(file)
    for table_format in FORMATS:
        if isinstance(table_format, FileFormat) and table_format.recognises(start):
            return table_format.read(file, name, encoding)
    return [_declare(sheet) for sheet in sheets_of(file, name, encoding)]


def _declare(sheet: Sheet) -> DeclaredSheet:
    if preview := SheetPreview.of(sheet):
        for table_format in FORMATS:
            if isinstance(table_format, SheetFormat) and (
                declared := table_format.declare(preview)
            ):
                sheet, declaration = declared
                return sheet, replace(declaration, header_row=preview.header_line)
    return sheet, Declaration()

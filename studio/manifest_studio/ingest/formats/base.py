"""Defines the two kinds of format: with a syntax of its own, or known by its header."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from manifest_studio.ingest.formats.declaration import DeclaredSheet
from manifest_studio.ingest.formats.preview import SheetPreview


@dataclass(frozen=True)
class FileFormat:
    """Describes a format with a syntax of its own, such as PC-Axis, which makes its own sheets.

    `read` must set `header_row` in each `Declaration` itself, or the header is guessed.
    """

    recognises: Callable[[bytes], bool]
    """Tells from a file's first 4,096 bytes whether it is in this format. Names never decide."""
    read: Callable[[Path, str, str], list[DeclaredSheet]]
    """Returns a file's sheets, given its path, its name for messages and any named encoding."""
    suffixes: tuple[str, ...] = ()
    """Lists the suffixes, like ".px", that mark a file in a folder or an archive as a table.

    Leave out .json and .txt, which are always looked into.
    """


@dataclass(frozen=True)
class SheetFormat:
    """Describes a format that comes as CSV or a workbook and is known by its header, like SDMX-CSV.

    The registry sets the declaration's `header_row` to the preview's.
    """

    declare: Callable[[SheetPreview], DeclaredSheet | None]
    """Returns the sheet with what the format says of it, or None for a sheet of another format."""
    suffixes: tuple[str, ...] = ()
    """Lists the suffixes of its files, if they are unusual."""

"""A format is of one of two kinds: it has a syntax of its own, or it is known by its header."""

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
    """Takes a file's first 4,096 bytes. A file's name never decides its format."""
    read: Callable[[Path, str, str], list[DeclaredSheet]]
    """Takes the file, its name for messages, and its encoding if someone has named one."""
    suffixes: tuple[str, ...] = ()
    """A file with such a suffix, like ".px", is taken for a table in a folder or an archive.
    Leave out .json and .txt, which are always looked into."""


@dataclass(frozen=True)
class SheetFormat:
    """Describes a format that comes as CSV or a workbook and is known by its header, like SDMX-CSV.

    The registry sets the declaration's `header_row` to the preview's.
    """

    declare: Callable[[SheetPreview], DeclaredSheet | None]
    """Returns the sheet with what the format says of it, or None for a sheet of another format."""
    suffixes: tuple[str, ...] = ()
    """Lists the suffixes of its files, if they are unusual."""

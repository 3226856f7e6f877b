"""A format is of one of two kinds: it has a syntax of its own, or it is known by its header."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from manifest_studio.ingest.formats.declaration import DeclaredSheet
from manifest_studio.ingest.formats.preview import SheetPreview


@dataclass(frozen=True)
class FileFormat:
    """This format has a syntax of its own, as PC-Axis has, so it lays its files out as sheets."""

    recognises: Callable[[bytes], bool]
    """Takes a file's first 4,096 bytes. A file's name never decides its format."""
    read: Callable[[Path, str, str], list[DeclaredSheet]]
    """Takes the file, its name for messages, and its encoding if someone has named one."""
    suffixes: tuple[str, ...] = ()
    """A file with such a suffix, like ".px", is taken for a table in a folder or an archive.
    Leave out .json and .txt, which are always looked into."""


@dataclass(frozen=True)
class SheetFormat:
    """This format comes as a CSV file or a workbook, and is known by its header, as SDMX-CSV is."""

    declare: Callable[[SheetPreview], DeclaredSheet | None]
    """Returns the sheet with what the format says of it, or None for a sheet of another format."""
    suffixes: tuple[str, ...] = ()
    """These are needed only where its files have an unusual suffix."""

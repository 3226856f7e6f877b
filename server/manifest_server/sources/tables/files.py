"""The tidy tables on disk. Every cell is text: NA, 004 and F are codes."""

import csv
import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from manifest_server.errors import InputError
from manifest_server.sources.vocabulary import RECORD_FIELDS
from manifest_server.words import listed

ATTRIBUTE = "attribute:"
"""Starts a column that describes a figure without being part of what identifies it."""

_HEADER_WITHIN_LINES = 20
_composed = partial(unicodedata.normalize, "NFC")  # or é and e with an accent are two codes


class Layout(NamedTuple):
    stem: str
    required: tuple[str, ...]
    optional: tuple[str, ...]


SERIES = Layout("series", ("idno",), (*RECORD_FIELDS, "UNIT_MULT", "dataflow", "dataflow_code"))
OBSERVATIONS = Layout(
    "observations",
    ("SERIES", "TIME_PERIOD", "OBS_VALUE"),
    ("REF_AREA", "OBS_STATUS", "UNIT_MULT", "CONF_STATUS"),
)
CODES = Layout("codes", ("codelist", "code"), ("label",))
CALENDAR = Layout("calendar", ("SERIES", "RELEASE"), ("TIME_PERIOD", "note"))
DIMENSIONS = Layout("dimensions", ("dataflow", "codelist"), ("code",))
LAYOUTS = (SERIES, OBSERVATIONS, CODES, CALENDAR, DIMENSIONS)


@lru_cache(maxsize=1024)
def layout_of(file_name: str) -> Layout | None:
    """A table is one file or several: observations.csv, observations-prices.csv."""
    stem, _, suffix = file_name.lower().rpartition(".")
    found = (one for one in LAYOUTS if stem.partition("-")[0] == one.stem)
    return next(found, None) if suffix == "csv" else None


def table_files(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted((one for one in entries if layout_of(one.name)), key=lambda one: one.name)
    except (FileNotFoundError, NotADirectoryError):
        return []


def tables_of(folder: Path, layout: Layout) -> Iterator["Table"]:
    for entry in table_files(folder):
        if layout_of(entry.name) is layout:
            with open_table(Path(entry), layout) as table:
                yield table


@dataclass
class Table:
    name: str
    columns: list[str]
    _reader: Any
    _lines_above: int

    def rows(self) -> Iterator[list[str]]:
        """Each row that is not empty, trimmed, with one more empty cell than there are columns."""
        width = len(self.columns)
        for cells in self._trimmed():
            if len(cells) != width:
                if any(cells[width:]):
                    raise self.fault(
                        f"the row has {len(cells)} cells and the header {width}. A comma inside "
                        "a cell needs quotes around the cell, and decimals need a point"
                    )
                cells = cells[:width] + [""] * (width - len(cells))
            if any(cells):
                cells.append("")
                yield cells

    def _trimmed(self) -> Iterator[list[str]]:
        try:
            for row in self._reader:
                yield list(map(str.strip, row))
        except csv.Error as error:
            raise self.fault(f"a quote is not closed or stands inside a cell ({error})") from None
        except UnicodeDecodeError:
            raise _not_utf8(self.name) from None

    def records(self) -> Iterator[dict[str, str]]:
        for cells in self.rows():
            yield {name: cell for name, cell in zip(self.columns, cells, strict=False) if cell}

    def position(self, column: str) -> int:
        """Where a column is in a row. One that the table lacks reads as empty."""
        return self.columns.index(column) if column in self.columns else len(self.columns)

    @property
    def line(self) -> int:
        return int(self._lines_above + self._reader.line_num)

    @property
    def breakdowns(self) -> list[str]:
        """Of a table of observations."""
        fixed = (*OBSERVATIONS.required, *OBSERVATIONS.optional)
        return [one for one in self.columns if one not in fixed and not one.startswith(ATTRIBUTE)]

    def fault(self, cause: str) -> InputError:
        return InputError(f"data/{self.name}, line {self.line}: {cause}.")


@contextmanager
def open_table(file: Path, layout: Layout) -> Iterator[Table]:
    try:
        with file.open(encoding="utf-8-sig", newline="") as stream:
            yield _from_header(stream, file.name, layout)
    except UnicodeDecodeError:
        raise _not_utf8(file.name) from None
    except OSError as error:
        raise InputError(f"data/{file.name} cannot be read: {error.strerror}.") from None


def _not_utf8(name: str) -> InputError:
    return InputError(f'data/{name} is not UTF-8 text. Save it as "CSV UTF-8".')


def _from_header(stream: TextIO, name: str, layout: Layout) -> Table:
    spelling = {column.lower(): column for column in (*layout.required, *layout.optional)}
    # Taken for breakdowns, these would let a confidential figure out and hide a flagged one.
    spelling |= {"obs_conf": "CONF_STATUS", "obs_flag": "OBS_STATUS"}
    for number, line in enumerate(islice(stream, _HEADER_WITHIN_LINES), start=1):
        for separator in ",;\t|":
            cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator), [])
            columns = [_column_name(cell, spelling, layout) for cell in cells]
            if set(layout.required) <= set(columns):
                while not columns[-1]:
                    columns.pop()
                reader = csv.reader(
                    map(_composed, stream), delimiter=separator, strict=True, skipinitialspace=True
                )
                table = Table(name, columns, reader, number)
                if "" in columns or len(set(columns)) < len(columns):
                    raise table.fault("each column needs a name of its own")
                return table
    raise InputError(f"data/{name} has no header row with the columns {listed(layout.required)}.")


def _column_name(cell: str, spelling: dict[str, str], layout: Layout) -> str:
    name, at, language = cell.strip().partition("@")
    if name.lower().startswith(ATTRIBUTE):
        return ATTRIBUTE + name[len(ATTRIBUTE) :].upper()
    usual = name.upper() if layout is OBSERVATIONS else name
    return spelling.get(name.lower().replace(" ", "_"), usual) + at + language.lower()

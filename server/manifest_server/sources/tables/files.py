"""Reads the tidy tables on disk. Every cell is text: NA, 004 and F are codes."""

import csv
import os
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, islice, repeat
from pathlib import Path
from typing import NamedTuple, TextIO

from manifest_server.common.errors import InputError, reason_of
from manifest_server.common.messages import tr
from manifest_server.common.words import fold, listed
from manifest_server.statistics import RECORD_FIELDS

ATTRIBUTE = "attribute:"
"""Starts a column that describes a figure without being part of what identifies it."""
OWN_TOTAL = "total:"
"""Starts a column of series.csv that names each series' total code in one breakdown."""
OWNING_TABLE = "table"
"""The column of series.csv with the identifier of the published table that owns the series."""
DECIMALS = "decimals"
"""The column of series.csv with the number of decimals that the office publishes."""
HEADLINE = "headline"
"""The column of series.csv that marks the series which a search puts first."""

_YES = ("yes", "y", "true", "1", "x", "oui", "vrai", "si", "verdadero")
_NO = ("", "no", "n", "false", "0", "non", "faux", "falso")
_HEADER_WITHIN_LINES = 20
_BATCH_CHARACTERS = 30_000  # few enough that a batch's cells stay in the processor's cache
_composed = partial(unicodedata.normalize, "NFC")  # or é and e with an accent are two codes


class TidyTableSchema(NamedTuple):
    """Names one kind of table, and the columns that it must and may have."""

    stem: str
    required: tuple[str, ...]
    optional: tuple[str, ...]


SERIES = TidyTableSchema(
    "series",
    ("idno",),
    (*RECORD_FIELDS, "UNIT_MULT", "dataflow", "dataflow_code", OWNING_TABLE, DECIMALS, HEADLINE),
)
OBSERVATIONS = TidyTableSchema(
    "observations",
    ("SERIES", "TIME_PERIOD", "OBS_VALUE"),
    ("REF_AREA", "OBS_STATUS", "UNIT_MULT", "CONF_STATUS"),
)
CODES = TidyTableSchema("codes", ("codelist", "code"), ("label", "parent", "aliases", "national"))
CALENDAR = TidyTableSchema("calendar", ("SERIES", "RELEASE"), ("TIME_PERIOD", "note"))
DIMENSIONS = TidyTableSchema("dimensions", ("dataflow", "codelist"), ("code",))
THESAURUS = TidyTableSchema("thesaurus", ("word", "means"), ())
SCHEMAS = (SERIES, OBSERVATIONS, CODES, CALENDAR, DIMENSIONS, THESAURUS)


def aliases_in(cell: str) -> list[str]:
    """Returns the spellings in a cell of the column aliases of codes.csv."""
    return list(dict.fromkeys(filter(None, map(str.strip, cell.split("|")))))


def says_yes(cell: str) -> bool | None:
    """Reads a cell such as those under national. Returns None if it is neither a yes nor a no."""
    word = fold(cell)
    if word in _YES:
        return True
    return False if word in _NO else None


def is_attribute(column: str) -> bool:
    """Tells whether a column of observations describes a figure without identifying it."""
    return column in ("UNIT_MULT", "CONF_STATUS") or column.startswith(ATTRIBUTE)


def is_breakdown(column: str) -> bool:
    return column not in OBSERVATIONS.required + OBSERVATIONS.optional and not is_attribute(column)


@lru_cache(maxsize=1024)
def schema_of(file_name: str) -> TidyTableSchema | None:
    """Returns the kind of table in a file, which may be one of several, as series-2.csv is."""
    stem, _, suffix = file_name.lower().rpartition(".")
    matching = (schema for schema in SCHEMAS if stem.partition("-")[0] == schema.stem)
    return next(matching, None) if suffix == "csv" else None


def table_files(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return sorted(
                (entry for entry in entries if schema_of(entry.name)), key=lambda entry: entry.name
            )
    except (FileNotFoundError, NotADirectoryError):
        return []


def tables_of(folder: Path, schema: TidyTableSchema) -> Iterator["TidyTable"]:
    """Opens each file of one kind of table in turn."""
    for entry in table_files(folder):
        if schema_of(entry.name) is schema:
            with open_table(Path(entry), schema) as table:
                yield table


class ColumnBatch(NamedTuple):
    """Holds consecutive rows of a table, column by column."""

    columns: Mapping[str, Sequence[str]]
    lines: Sequence[int]

    def column(self, name: str) -> Sequence[str]:
        """Returns the cells of a column. One that the table lacks reads as empty."""
        return self.columns.get(name) or [""] * len(self.lines)


@dataclass
class TidyTable:
    """Reads the rows of an open table, and says where in the file a fault is."""

    name: str
    columns: list[str]
    line: int
    """The last line that has been read."""
    _stream: TextIO
    _separator: str

    def rows(self) -> Iterator[list[str]]:
        """Yields each row that is not empty, trimmed, with an extra empty cell at its end."""
        for cells in self._parse(self._stream):
            if any(cells):
                cells.append("")
                yield cells

    def batches(self, characters: int = _BATCH_CHARACTERS) -> Iterator[ColumnBatch]:
        """Yields the same rows many at a time, which is several times faster."""
        try:
            while lines := self._stream.readlines(characters):
                if batch := self._split_plain(lines):
                    yield batch
                else:
                    yield from self._parse_batch(lines)
        except UnicodeDecodeError:
            raise _not_utf8_error(self.name) from None

    def _split_plain(self, lines: list[str]) -> ColumnBatch | None:
        """Splits lines that need no CSV parser: each is one full row, and has no quotes."""
        text, width = "".join(lines), len(self.columns)
        if (
            '"' in text
            or set(map(str.count, lines, repeat(self._separator))) != {width - 1}
            or max(map(len, lines)) > csv.field_size_limit()
        ):
            return None
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        text = _composed(text).removesuffix("\n").replace("\n", self._separator)
        cells = text.split(self._separator)
        if " " in text or not text.isprintable():
            cells = list(map(str.strip, cells))
        # An empty row is left to the parser, and so is U+037E, which composes to a semicolon.
        if len(cells) != width * len(lines) or "" in cells[::width]:
            return None
        first_line, self.line = self.line + 1, self.line + len(lines)
        return ColumnBatch(
            {name: cells[position::width] for position, name in enumerate(self.columns)},
            range(first_line, self.line + 1),
        )

    def _parse_batch(self, lines: list[str]) -> Iterator[ColumnBatch]:
        """Yields the rows of some lines through the CSV parser, and then raises any fault."""
        last_line = self.line + len(lines)
        rows: dict[int, list[str]] = {}
        fault = None
        try:
            # A quoted cell may go on beyond these lines.
            for cells in self._parse(chain(lines, self._stream)):
                if any(cells):
                    rows[self.line] = cells
                if self.line >= last_line:
                    break
        except InputError as error:
            fault = error  # the rows above it may have a fault that comes first
        if rows:
            columns = zip(*rows.values(), strict=True)
            yield ColumnBatch(dict(zip(self.columns, columns, strict=True)), list(rows))
        if fault:
            raise fault

    def _parse(self, lines: Iterable[str]) -> Iterator[list[str]]:
        """Yields each row trimmed, with a cell for each column."""
        width, lines_above = len(self.columns), self.line
        reader = csv.reader(
            map(_composed, lines), delimiter=self._separator, strict=True, skipinitialspace=True
        )
        try:
            for row in reader:
                self.line = lines_above + reader.line_num
                cells = list(map(str.strip, row))
                if len(cells) != width:
                    if any(cells[width:]):
                        raise self.fault(
                            tr(
                                "the row has {cells} cells and the header {width}. A comma inside "
                                "a cell needs quotes around the cell, and decimals need a point",
                                cells=len(cells),
                                width=width,
                            )
                        )
                    cells = cells[:width] + [""] * (width - len(cells))
                yield cells
        except csv.Error as error:
            self.line = lines_above + reader.line_num
            cause = tr("a quote is not closed or stands inside a cell ({error})", error=str(error))
            raise self.fault(cause) from None
        except UnicodeDecodeError:
            raise _not_utf8_error(self.name) from None

    def records(self) -> Iterator[dict[str, str]]:
        """Yields each row by column name, without its empty cells."""
        for cells in self.rows():
            yield {name: cell for name, cell in zip(self.columns, cells, strict=False) if cell}

    def position(self, column: str) -> int:
        """Returns where a column is in a row. One that the table lacks is the extra empty cell."""
        return self.columns.index(column) if column in self.columns else len(self.columns)

    @property
    def breakdowns(self) -> list[str]:
        """Returns the columns that are breakdowns, in a table of observations."""
        return list(filter(is_breakdown, self.columns))

    def fault(self, cause: str, line: int | None = None) -> InputError:
        """Returns the error for a fault in this line, or in the last one that was read."""
        return fault_at(place_of(self.name, line or self.line), cause)


def place_of(file_name: str, line: int) -> str:
    return tr("data/{name}, line {line}", name=file_name, line=line)


def fault_at(place: str, cause: str) -> InputError:
    # Translators: the place is a file and a line, and the cause is a clause with no full stop.
    return InputError(tr("{place}: {cause}.", place=place, cause=cause))


@contextmanager
def open_table(file: Path, schema: TidyTableSchema, name: str = "") -> Iterator[TidyTable]:
    """Opens a table. Messages call it `name`, where that is not the file's own."""
    name = name or file.name
    try:
        with file.open(encoding="utf-8-sig", newline="") as stream:
            yield _table_after_header(stream, name, schema)
    except UnicodeDecodeError:
        raise _not_utf8_error(name) from None
    except OSError as error:
        path = f"data/{name}"
        raise InputError(
            tr("{name} cannot be read: {cause}.", name=path, cause=reason_of(error))
        ) from None


def _not_utf8_error(name: str) -> InputError:
    return InputError(tr('data/{name} is not UTF-8 text. Save it as "CSV UTF-8".', name=name))


def _table_after_header(stream: TextIO, name: str, schema: TidyTableSchema) -> TidyTable:
    """Finds the header row and its separator, which may come after a few title lines."""
    spelling = {column.lower(): column for column in (*schema.required, *schema.optional)}
    # Taken for breakdowns, these would let a confidential figure out and hide a flagged one.
    spelling |= {"obs_conf": "CONF_STATUS", "obs_flag": "OBS_STATUS"}
    for number, line in enumerate(islice(stream, _HEADER_WITHIN_LINES), start=1):
        for separator in ",;\t|":
            cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator), [])
            columns = [_column_name(cell, spelling, schema) for cell in cells]
            if set(schema.required) <= set(columns):
                while not columns[-1]:
                    columns.pop()
                table = TidyTable(name, columns, number, stream, separator)
                if "" in columns or len(set(columns)) < len(columns):
                    raise table.fault(tr("each column needs a name of its own"))
                return table
    raise InputError(
        tr(
            "data/{name} has no header row with the columns {columns}.",
            name=name,
            columns=listed(schema.required),
        )
    )


def _column_name(cell: str, spelling: dict[str, str], schema: TidyTableSchema) -> str:
    """Returns a header cell in the spelling that the rest of the code knows it by."""
    name, at_sign, language = cell.strip().partition("@")
    if name.lower().startswith(ATTRIBUTE):
        return ATTRIBUTE + name[len(ATTRIBUTE) :].upper()
    if schema is SERIES and name.lower().startswith(OWN_TOTAL):
        return OWN_TOTAL + name[len(OWN_TOTAL) :].strip().upper() + at_sign + language.lower()
    usual = name.upper() if schema is OBSERVATIONS else name
    return spelling.get(name.lower().replace(" ", "_"), usual) + at_sign + language.lower()

"""Collects a worksheet's content while it is read, and builds a `Sheet` of it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_studio.ingest.containers.sheet import Cell, MergedCells, NumberedRow, Sheet
from manifest_studio.ingest.containers.workbook.number_formats import NumberFormat
from manifest_studio.ingest.containers.workbook.styles import PLAIN
from manifest_studio.ingest.stored_names import shown_as

MOST_CELLS = 20_000_000
"""Limits a workbook's cells. Each row counts up to its last cell that has content."""
_LEAST_ROW_CELLS = 10
"""A shorter row still takes the memory of this many cells."""

Value = str | Cell | float
Contents = dict[int, tuple[Value, NumberFormat]]
"""Holds the cells of a row that are not empty, by column."""
Formats = tuple[NumberFormat, ...]


class Workbook:
    """Counts the cells of one file's sheets, which share a limit."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._cells = 0

    def count(self, cells: int) -> None:
        self._cells += cells
        if self._cells > MOST_CELLS:
            raise InputError(
                tr(
                    "{name} has more than {most} million cells. Split it, or save it as CSV.",
                    name=self.name,
                    most=MOST_CELLS // 10**6,
                )
            )

    def sheet_name(self, tab: str) -> str:
        words = tr("{name}, sheet {tab}", name=self.name, tab=tab)
        return shown_as(f"{self.name}, sheet {tab}", words)

    def hidden_sheet(self, tab: str) -> Sheet:
        stem = PurePosixPath(self.name).stem
        return Sheet(self.sheet_name(tab), stem, lambda: iter(()), 0, tab, is_hidden=True)


class SheetBuilder:
    """Collects the rows of one worksheet.

    Numbers stay floats until their row is read, which takes a fifth of the memory of cells.
    """

    def __init__(self, workbook: Workbook, tab: str) -> None:
        self.workbook, self.tab = workbook, tab
        self.merges: list[MergedCells] = []
        self.hidden_rows: set[int] = set()
        self.hidden_columns: list[range] = []
        self._rows: dict[int, tuple[list[Value], Formats]] = {}
        self._known_formats: dict[Formats, Formats] = {}

    def add_row(self, number: int, contents: Contents, repeats: int = 1) -> None:
        if not contents:
            return
        width = max(contents) + 1
        self.workbook.count(repeats * max(width, _LEAST_ROW_CELLS))
        if number in self._rows or number < 1:
            raise ValueError(
                tr("row {number} of sheet {tab} is out of order", number=number, tab=self.tab)
            )
        row: list[Value] = [""] * width
        formats = [PLAIN.number_format] * width
        for column, content in contents.items():
            row[column], formats[column] = content
        key = tuple(formats)
        shared_formats = self._known_formats.setdefault(key, key)
        for repeat in range(repeats):
            self._rows[number + repeat] = row.copy(), shared_formats

    def replace(self, number: int, column: int, cell: str | Cell) -> None:
        row, _ = self._rows[number]
        row[column] = cell

    def sheet(self) -> Sheet:
        numbers = sorted(self._rows)
        height = numbers[-1] if numbers else 0
        width = max((len(row) for row, _ in self._rows.values()), default=0)
        merges = tuple(
            MergedCells(top, left, min(bottom, height), min(right, width - 1))
            for top, left, bottom, right in sorted(set(self.merges))
            if top <= min(bottom, height) and left <= min(right, width - 1)
        )
        self._clear_covered(merges, numbers)
        return Sheet(
            self.workbook.sheet_name(self.tab),
            PurePosixPath(self.workbook.name).stem,
            partial(self._lines, numbers),
            height,
            self.tab,
            merges=merges,
            hidden_rows=frozenset(self.hidden_rows & self._rows.keys()),
            hidden_columns=frozenset(
                column
                for columns in self.hidden_columns
                for column in range(columns.start, min(columns.stop, width))
            ),
        )

    def _clear_covered(self, merges: tuple[MergedCells, ...], numbers: list[int]) -> None:
        """Empties the cells that a merge covers, which can keep a value that nobody sees."""
        for top, left, bottom, right in merges:
            for number in numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]:
                row, _ = self._rows[number]
                for column in range(left + (number == top), min(right + 1, len(row))):
                    row[column] = ""

    def _lines(self, numbers: list[int]) -> Iterator[NumberedRow]:
        for number in numbers:
            row, formats = self._rows[number]
            cells = [
                number_format.number_cell(value) if isinstance(value, float) else value
                for value, number_format in zip(row, formats, strict=True)
            ]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield number, cells

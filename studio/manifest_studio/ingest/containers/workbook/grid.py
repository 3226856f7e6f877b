"""A worksheet's content while it is read, and the sheet that it becomes."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import partial
from pathlib import PurePosixPath

from manifest_server.errors import InputError
from manifest_studio.ingest.containers.sheet import Cell, Line, Merge, Sheet
from manifest_studio.ingest.containers.workbook.number_formats import NumberFormat

MOST_CELLS = 20_000_000
"""In a workbook, counting each row that has content up to its last content."""

Value = str | Cell | float
Formats = tuple[NumberFormat, ...]


class Workbook:
    """The sheets of one file, which share the limit on cells."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._cells = 0

    def count(self, cells: int) -> None:
        self.check_room(cells)
        self._cells += cells

    def check_room(self, cells: int) -> None:
        if self._cells + cells > MOST_CELLS:
            raise InputError(
                f"{self.name} has more than {MOST_CELLS // 10**6} million cells. "
                "Split it, or save it as CSV."
            )

    def hidden_sheet(self, tab: str) -> Sheet:
        stem = PurePosixPath(self.name).stem
        return Sheet(f"{self.name}, sheet {tab}", stem, lambda: iter(()), 0, tab, is_hidden=True)


class Grid:
    """Numbers stay floats until their row is read, which takes a fifth of the memory of cells."""

    def __init__(self, workbook: Workbook, tab: str) -> None:
        self.workbook, self.tab = workbook, tab
        self.merges: list[Merge] = []
        self.hidden_rows: set[int] = set()
        self.hidden_columns: list[range] = []
        self._rows: dict[int, tuple[list[Value], Formats]] = {}
        self._known_formats: dict[Formats, Formats] = {}

    def add_row(self, number: int, values: dict[int, Value], formats: list[NumberFormat]) -> None:
        """Takes a row's content by column, and the format of each float from left to right."""
        if not values:
            return
        width = max(values) + 1
        self.workbook.count(width)
        if list(values) != sorted(values) or number in self._rows or number < 1:
            raise ValueError(f"row {number} of sheet {self.tab} is out of order")
        row: list[Value] = [""] * width
        for column, value in values.items():
            row[column] = value
        key = tuple(formats)
        self._rows[number] = row, self._known_formats.setdefault(key, key)

    def replace(self, number: int, column: int, cell: str | Cell) -> None:
        row, formats = self._rows[number]
        if isinstance(row[column], float):
            position = sum(isinstance(value, float) for value in row[:column])
            self._rows[number] = row, formats[:position] + formats[position + 1 :]
        row[column] = cell

    def sheet(self) -> Sheet:
        numbers = sorted(self._rows)
        height = numbers[-1] if numbers else 0
        width = max((len(row) for row, _ in self._rows.values()), default=0)
        merges = tuple(
            Merge(top, left, min(bottom, height), min(right, width - 1))
            for top, left, bottom, right in sorted(set(self.merges))
            if top <= min(bottom, height) and left <= min(right, width - 1)
        )
        self._clear_covered(merges, numbers)
        return Sheet(
            f"{self.workbook.name}, sheet {self.tab}",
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

    def _clear_covered(self, merges: tuple[Merge, ...], numbers: list[int]) -> None:
        """Empties the cells that a merge covers, which can keep a value that nobody sees."""
        for top, left, bottom, right in merges:
            for number in numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]:
                row, _ = self._rows[number]
                for column in range(left + (number == top), min(right + 1, len(row))):
                    if row[column] != "":
                        self.replace(number, column, "")

    def _lines(self, numbers: list[int]) -> Iterator[Line]:
        for number in numbers:
            row, formats = self._rows[number]
            remaining = iter(formats)
            cells = [
                next(remaining).number_cell(value) if isinstance(value, float) else value
                for value in row
            ]
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield number, cells

"""Reads a block's figures some thousands of rows at a time, with their headings."""

import sys
from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterator
from itertools import chain, dropwhile, islice
from operator import itemgetter
from typing import Any, TypeVar

import numpy as np

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.words import quoted
from manifest_studio.ingest.containers.sheet import Cell, NumberedRow, SheetRow, as_cell
from manifest_studio.ingest.plan import Block, Level
from manifest_studio.ingest.read.vectors import Mask, Vector, combinations, encode
from manifest_studio.ingest.store.chunk import Integers

U = TypeVar("U", bound=Hashable)

_CELLS_AT_ONCE = 400_000


class FigureBatch:
    """Holds the cells of many figures, which are numbered row by row. `keep` narrows them."""

    def __init__(self, block: Block, lines: list[NumberedRow]) -> None:
        self.block = block
        self._rows = [row for _, row in lines]
        self._numbers = np.fromiter(map(itemgetter(0), lines), np.int64, len(lines))
        width = len(block.figure_columns)
        self._row_of, self._column_of = np.divmod(np.arange(len(lines) * width), width)
        self._columns: dict[int, Vector[Cell]] = {}

    def __len__(self) -> int:
        return len(self._row_of)

    @property
    def lines(self) -> Integers:
        """Returns each figure's row in the sheet."""
        return self._numbers[self._row_of]

    @property
    def columns(self) -> Vector[int]:
        """Returns each figure's column in the sheet."""
        return Vector(self.block.figure_columns, self._column_of)

    def keep(self, figures: Mask) -> None:
        self._row_of, self._column_of = self._row_of[figures], self._column_of[figures]

    def cells(self) -> Vector[str | Cell]:
        return self._grid(list(self.block.figure_columns))

    def flags(self) -> Vector[str | Cell]:
        """Returns the cell beside each figure that holds its flags."""
        if not self.block.flag_columns:
            return self.columns.map(lambda _: "")
        return self._grid(
            [self.block.flag_columns.get(column, -1) for column in self.block.figure_columns]
        )

    def _grid(self, columns: list[int]) -> Vector[str | Cell]:
        if -1 in columns:
            cells = [row[n] if n >= 0 else "" for row in self._rows for n in columns]
        else:
            picked = map(itemgetter(*columns), self._rows)
            cells = list(chain.from_iterable(picked) if len(columns) > 1 else picked)
        return encode(cells).take(self._row_of * len(columns) + self._column_of)

    def headings(self, level: Level) -> Vector[Cell]:
        if level.across:
            return self.columns.map(lambda column: level.across.get(column, Cell("")))
        if level.down or level.column is None:
            starts = np.fromiter(level.down, np.int64, len(level.down))
            return encode([Cell(""), *level.down.values()]).take(
                starts.searchsorted(self.lines, "right")
            )
        if level.column not in self._columns:
            self._columns[level.column] = encode(
                list(map(itemgetter(level.column), self._rows))
            ).map(as_cell)
        return self._columns[level.column].take(self._row_of)

    def texts(self, level: Level) -> Vector[str]:
        return self.headings(level).map(lambda cell: cell.text)

    def first_text(self, *vectors: Vector[str]) -> Vector[str]:
        """Returns, for each figure, the first of its texts that is not blank."""
        return self.combine(lambda *texts: next(filter(None, texts), ""), *vectors)

    def combine(self, function: Callable[..., U], *vectors: Vector[Any]) -> Vector[U]:
        """Calls the function once for each combination of the vectors' values that a figure has."""
        firsts, numbers = combinations(vectors, len(self))
        arguments = [
            [vector.values[n] for n in vector.positions[firsts].tolist()] for vector in vectors
        ]
        results: list[U] = []
        try:
            for values in zip(*arguments, strict=True) if vectors else [()] * len(firsts):
                results.append(function(*values))
        except InputError as error:
            raise self.block.sheet.fault(
                int(self.lines[firsts[len(results)]]), str(error)
            ) from None
        return encode(results).take(numbers)


def batches_of(
    block: Block, rows: range = range(sys.maxsize), empty: list[int] | None = None
) -> Iterator[FigureBatch]:
    """Yields a block's figures in batches.

    `rows` limits the reading to those rows of the sheet, and `empty` collects the empty ones.
    """
    first = max(rows.start, block.first_row)
    last = min(rows.stop - 1, sys.maxsize if block.runs_to_the_end else block.last_row)
    lines = dropwhile(lambda line: line[0] < first, block.sheet.lines())
    size = max(1, _CELLS_AT_ONCE // block.columns.stop)
    while taken := list(islice(lines, min(size, last - first + 1))):
        within = taken[: bisect_right(taken, last, key=itemgetter(0))]
        figures = within if _are_regular(block, within) else _regular_lines(block, within, empty)
        if figures:
            yield FigureBatch(block, figures)
        if taken[-1][0] >= last:
            return


def _are_regular(block: Block, lines: list[NumberedRow]) -> bool:
    """Tells whether all are whole rows of figures, as nearly all are in a long file."""
    rows = list(map(itemgetter(1), lines))
    is_plain = not (block.left_out_rows or block.heading_rows or block.columns.start)
    return is_plain and set(map(len, rows)) == {block.columns.stop} and all(map(any, rows))


def _regular_lines(
    block: Block, lines: list[NumberedRow], empty: list[int] | None
) -> list[NumberedRow]:
    width, start = block.columns.stop, block.columns.start
    others = block.left_out_rows.keys() | block.heading_rows
    regular, length = [], width
    for number, row in (line for line in lines if line[0] not in others):
        if any(row[start:width] if start or block.has_neighbours else row):
            regular.append(
                (number, row if len(row) == width else _fit_to_header(block, number, row, length))
            )
            length = len(row)
        elif empty is not None:
            empty.append(number)
    return regular


def _fit_to_header(block: Block, number: int, row: SheetRow, length_above: int) -> SheetRow:
    sheet, width = block.sheet, block.columns.stop
    if sheet.separator and any(row[width:]) and not block.has_neighbours:
        raise sheet.fault(
            number,
            tr(
                "the row has {cells} cells and the header {width}. A cell that holds {separator} "
                "needs quotation marks around it",
                cells=len(row),
                width=width,
                separator=quoted(sheet.separator),
            ),
        )
    is_last = number >= block.last_row and not block.note_rows
    if sheet.is_unterminated and is_last and len(row) < min(width, length_above):
        raise sheet.fault(
            number,
            tr(
                "the last row is cut: it has {cells} cells and the header {width}. Fetch or save "
                "the file again",
                cells=len(row),
                width=width,
            ),
        )
    return [*row[:width], *[""] * (width - len(row))]

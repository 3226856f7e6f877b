"""Gives any few rows of a sheet, although a sheet can only be read from its top."""

from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from manifest_studio.ingest.containers.sheet import Cell, Sheet, SheetRow, as_cell
from manifest_studio.ingest.detect.cells import cell_at
from manifest_studio.ingest.read.reading_report import column_letters

_ROWS_IN_A_PAGE = 500
_PAGES_KEPT = 8


@dataclass(frozen=True)
class CellRange:
    """Describes a rectangle of cells.

    Rows count from 1 and columns from 0, and both ends are included.
    """

    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def of_cell(cls, row: int, column: int) -> "CellRange":
        return cls(row, column, row, column)

    @property
    def rows(self) -> range:
        return range(self.top, self.bottom + 1)

    @property
    def columns(self) -> range:
        return range(self.left, self.right + 1)

    @property
    def is_one_cell(self) -> bool:
        return len(self.rows) == len(self.columns) == 1

    @property
    def address(self) -> str:
        """Returns the range as a spreadsheet writes it, such as B4:F20."""
        first = f"{column_letters(self.left)}{self.top}"
        return first if self.is_one_cell else f"{first}:{column_letters(self.right)}{self.bottom}"


class SheetRows:
    """Keeps the pages of rows that were read last."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._pages: dict[int, dict[int, SheetRow]] = {}
        self._width = 1

    @property
    def height(self) -> int:
        ends_in_a_break = bool(self.sheet.separator) and not self.sheet.is_unterminated
        return max(1, self.sheet.height - ends_in_a_break)

    @property
    def width(self) -> int:
        """Returns the width of the widest row that has been looked at."""
        return max(self._width, *map(len, self.first_rows.values()), 1)

    @cached_property
    def first_rows(self) -> dict[int, SheetRow]:
        return self._page(0)

    def row(self, number: int) -> SheetRow:
        page = number // _ROWS_IN_A_PAGE
        return (self._page(page) if page else self.first_rows).get(number, ())

    def cell(self, row: int, column: int) -> Cell:
        return as_cell(cell_at(self.row(row), column))

    def _page(self, page: int) -> dict[int, SheetRow]:
        if page not in self._pages:
            start, stop = page * _ROWS_IN_A_PAGE, (page + 1) * _ROWS_IN_A_PAGE
            lines = takewhile(lambda line: line[0] < stop, self.sheet.lines())
            rows = self._pages[page] = {number: row for number, row in lines if number >= start}
            self._width = max([self._width, *map(len, rows.values())])
            if len(self._pages) > _PAGES_KEPT:
                del self._pages[next(iter(self._pages))]
        return self._pages[page]


def shown_text(cell: Cell) -> str:
    return (cell.shown or cell.text).strip()

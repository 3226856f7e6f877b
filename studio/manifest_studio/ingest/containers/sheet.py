"""A sheet is a grid of cells as a person sees them, whatever kind of file it came from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr


class CellType(Enum):
    """Tells what the file itself stored in a cell."""

    TEXT = auto()
    NUMBER = auto()
    """The file stored a number, so the point in its text is a decimal point."""
    DATE = auto()
    """The file stored a date. Its text is the ISO day, without any time."""
    ERROR = auto()
    """A formula failed, and the text is its error, such as #DIV/0!."""
    UNCALCULATED = auto()
    """Marks a formula whose result was never stored. The cell's text is the formula."""


class Cell(NamedTuple):
    """Holds a cell's text, with what its type and its format add to it."""

    text: str
    """Holds the trimmed text, without superscripts.

    A number has its stored precision at the scale that is shown, so 0.0523 shown as 5.2% is "5.23".
    A number that its format pads is "004". A number that its format replaces, as with "c", is a
    text cell that holds only the replacement.
    """
    type: CellType = CellType.TEXT
    shown: str = ""
    """Holds what the spreadsheet displays, where that differs from the text."""
    rounded: str = ""
    """Holds a number rounded to the decimals that are shown, where that differs from the text."""
    sign: str = ""
    """Holds the percent or currency sign that a number's format adds."""
    mark: str = ""
    """Holds a superscript, or other text that a number's format adds, such as "2" or "p"."""
    power: int = 0
    """Holds the power of ten by which a thousands format has divided the stored number."""
    frequency: str = ""
    """Holds "month" or "year" for a date whose format hides the day or the month."""
    indent: int = 0
    """Measures how far right the text starts, by its alignment or by leading spaces."""
    is_bold: bool = False


SheetRow = Sequence[str | Cell]
"""A plain string is a trimmed text cell, and an empty cell is always the empty string."""

NumberedRow = tuple[int, SheetRow]
"""Pairs a row with the number that a person would find it by, counted from 1."""


class MergedCells(NamedTuple):
    """Describes a rectangle of merged cells, of which only the first has content.

    Rows count from 1 and columns from 0, and both ends are included.
    """

    top: int
    left: int
    bottom: int
    right: int


@dataclass(frozen=True, eq=False)
class Sheet:
    """Stands for one worksheet, or a whole text or Parquet file. Its rows are read on demand."""

    name: str
    """Names the sheet in messages and requests, as in "prices.xlsx, sheet Food"."""
    stem: str
    """Holds the file's name without its ending."""
    lines: Callable[[], Iterator[NumberedRow]]
    """Reads the rows from the top. A workbook skips empty rows and ends a row at its last
    content. A text file gives every row with as many cells as were written."""
    height: int
    """Holds the last row's number. For a text file it is an estimate, to show progress by."""
    tab: str = ""
    """Holds the worksheet's name in its workbook."""
    separator: str = ""
    encoding: str = ""
    """Holds a text file's encoding, as Python names it."""
    is_unterminated: bool = False
    """Tells whether a text file ends without a line break, as it does if it was cut short."""
    merges: tuple[MergedCells, ...] = ()
    hidden_rows: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()
    is_hidden: bool = False
    """A hidden sheet is listed so that it can be named, and has no lines."""

    def place(self, line: int) -> str:
        if self.tab:
            return tr("{name}, row {number}", name=self.name, number=line)
        return tr("{name}, line {number}", name=self.name, number=line)

    def fault(self, line: int, cause: str) -> InputError:
        return InputError(tr("{place}: {cause}.", place=self.place(line), cause=cause))


def text_of(cell: str | Cell) -> str:
    return cell if isinstance(cell, str) else cell.text


def as_cell(cell: str | Cell) -> Cell:
    return Cell(cell) if isinstance(cell, str) else cell

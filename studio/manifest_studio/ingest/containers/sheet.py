"""A sheet is a grid of cells as a person sees them, whatever kind of file it came from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr


class CellType(Enum):
    """This tells what the file itself stored in a cell."""

    TEXT = auto()
    NUMBER = auto()
    """The file stored a number, so the point in its text is a decimal point."""
    DATE = auto()
    """The file stored a date. Its text is the ISO day, without any time."""
    ERROR = auto()
    """A formula failed, and the text is its error, such as #DIV/0!."""
    UNCALCULATED = auto()
    """This is a formula whose result was never stored. The text is the formula."""


class Cell(NamedTuple):
    """This is a cell that has more to it than plain text."""

    text: str
    """This is trimmed, and without superscripts. A number has its stored precision at the scale
    that is shown, so 0.0523 shown as 5.2% is "5.23". A number that its format pads is "004". A
    number that its format replaces, as with "c", is a text cell that holds only the replacement."""
    type: CellType = CellType.TEXT
    shown: str = ""
    """This is what the spreadsheet displays, where that differs from the text."""
    rounded: str = ""
    """This is a number's text rounded to the decimals that are shown, where that differs from the
    text."""
    sign: str = ""
    """This is the percent or currency sign that a number's format adds."""
    mark: str = ""
    """This is a superscript, or other text that a number's format adds, such as "2" or "p"."""
    power: int = 0
    """This is the power of ten by which a thousands format has divided the stored number."""
    frequency: str = ""
    """This is "month" or "year" for a date whose format hides the day or the month."""
    indent: int = 0
    """This is greater for a text that starts further right, by its alignment or by leading spaces.
    """
    is_bold: bool = False


SheetRow = Sequence[str | Cell]
"""A plain string is a trimmed text cell, and an empty cell is always the empty string."""

NumberedRow = tuple[int, SheetRow]
"""This is a row under the number that a person would find it by, counted from 1."""


class MergedCells(NamedTuple):
    """This is a rectangle of merged cells, of which only the first has content.

    Rows count from 1 and columns from 0, and both ends are included.
    """

    top: int
    left: int
    bottom: int
    right: int


@dataclass(frozen=True, eq=False)
class Sheet:
    """This is one worksheet, or a whole text or Parquet file. Its rows are read on demand."""

    name: str
    """This is what messages and requests call it, such as "prices.xlsx, sheet Food"."""
    stem: str
    """This is the file's name without its ending."""
    lines: Callable[[], Iterator[NumberedRow]]
    """Reads the rows from the top. A workbook skips empty rows and ends a row at its last
    content. A text file gives every row with as many cells as were written."""
    height: int
    """This is the number of the last row. For a text file it is only near enough to show progress.
    """
    tab: str = ""
    """This is its name in a workbook."""
    separator: str = ""
    encoding: str = ""
    """This is a text file's encoding, as Python names it."""
    is_unterminated: bool = False
    """This tells whether a text file ends without a line break, as one does that was cut short."""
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

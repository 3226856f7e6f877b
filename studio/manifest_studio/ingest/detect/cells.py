"""Judges what kind of thing a cell seems to be, before anything is known of its table."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise

from manifest_studio.ingest.containers.sheet import Cell, CellType, SheetRow, text_of
from manifest_studio.ingest.notation.numbers import looks_like_a_figure, looks_missing
from manifest_studio.ingest.notation.periods import is_period

PLAIN_FIGURE = re.compile(r"(?!(18|19|20|21)\d\d(\d\d|\d{4}|[.,]\d\d?)?$)-?\d+([.,]\d+)?")
"""Matches a number that cannot be a period. Most cells hold one, so it is tried first."""

_LIKELY_YEAR = re.compile(r"(18[5-9]|19\d|20\d|210)\d(?![.,](\d{3}|[5-9]$))")
_LONGEST_STEP = 12


class CellKind(Enum):
    """Tells what a cell's text looks like, whatever type the file stored."""

    EMPTY = auto()
    TEXT = auto()
    FIGURE = auto()
    MISSING = auto()
    YEAR = auto()
    """Marks a number that may also be a period, such as 2020 or 202003."""
    PERIOD = auto()


NUMBERS = (CellKind.FIGURE, CellKind.YEAR)
VALUES = (CellKind.FIGURE, CellKind.MISSING)
DATED = (CellKind.YEAR, CellKind.PERIOD)


def kind_of(cell: str | Cell) -> CellKind:
    return CellKind.FIGURE if PLAIN_FIGURE.fullmatch(text_of(cell)) else _kind_of(cell)


@lru_cache(maxsize=65536)
def _kind_of(cell: str | Cell) -> CellKind:
    text = text_of(cell)
    if not text:
        return CellKind.EMPTY
    if isinstance(cell, Cell) and cell.type in (CellType.ERROR, CellType.UNCALCULATED):
        return CellKind.MISSING
    if looks_like_a_figure(text):
        is_formatted = isinstance(cell, Cell) and (cell.sign or re.search("[ ,.]", cell.shown))
        is_year = _LIKELY_YEAR.match(text) and not is_formatted and is_period(text)
        return CellKind.YEAR if is_year else CellKind.FIGURE
    if looks_missing(text):
        return CellKind.MISSING
    return CellKind.PERIOD if is_period(text) else CellKind.TEXT


def kinds_in(row: SheetRow) -> dict[int, CellKind]:
    """Returns the kind of each cell that is not empty, by column."""
    return {column: kind_of(cell) for column, cell in enumerate(row) if cell}


def cell_at(row: SheetRow, column: int) -> str | Cell:
    return row[column] if column < len(row) else ""


def text_at(row: SheetRow, column: int) -> str:
    return text_of(row[column]) if column < len(row) else ""


def texts_in(row: SheetRow) -> list[str]:
    return [text_of(cell) for cell in row if cell]


def first_label(row: SheetRow) -> str:
    """Returns a row's first text, by which the officer's choices name the row."""
    return tidy_text(next(iter(texts_in(row)), ""))


def tidy_text(text: str) -> str:
    return " ".join(text.replace("\ufeff", "").split())


def distinct(texts: Iterable[str]) -> list[str]:
    """Returns each text that is not blank once, in the order in which they first come."""
    return list(filter(None, dict.fromkeys(texts)))


def fill_down(texts: Iterable[str]) -> Iterator[str]:
    """Yields the texts, with each blank replaced by the text before it."""
    above = ""
    for text in texts:
        yield (above := text or above)


def may_be_years(texts: Sequence[str]) -> bool:
    """Tells whether texts that look like years are likely to be periods, and not figures.

    Periods run in order or come again and again, and figures that look like years do not.
    """
    if not all(looks_like_a_figure(text) or looks_missing(text) for text in texts):
        return True
    years = [int(text[:4]) for text in texts if text[:4].isdigit()]
    steps = [later - earlier for earlier, later in pairwise(dict.fromkeys(years))]
    is_ordered = all(step > 0 for step in steps) or all(step < 0 for step in steps)
    is_close = not steps or sorted(map(abs, steps))[len(steps) // 2] <= _LONGEST_STEP
    return (is_ordered and is_close) or sum(abs(step) <= 5 for step in steps) * 3 > len(steps) * 2


def mostly(tests: Iterable[bool]) -> bool:
    """Tells whether more than half of the tests are true."""
    outcomes = list(tests)
    return sum(outcomes) * 2 > len(outcomes)

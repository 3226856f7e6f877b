"""Scans down a sheet once, and tells rows of figures from the text above, among and below them."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from manifest_studio.ingest.containers.sheet import NumberedRow, Sheet, SheetRow, text_of
from manifest_studio.ingest.detect.cells import (
    DATED,
    NUMBERS,
    PLAIN_FIGURE,
    VALUES,
    CellKind,
    first_label,
    kinds_in,
    may_be_years,
    text_at,
    texts_in,
)
from manifest_studio.ingest.notation.marks import explains_a_mark, is_a_note
from manifest_studio.ingest.notation.periods import is_part_of_a_year, parts_in
from manifest_studio.ingest.notation.titles import role_by_title
from manifest_studio.ingest.roles import LevelRole

SAMPLE_CELLS = 400_000
LONGEST_HEADING = 100
_ROWS_THAT_SHOW_THE_COLUMNS = 50
_CELLS_THAT_SHOW_THE_COLUMNS = 5_000
_MOST_TEXT_ROWS = 5_000
_MOST_CELLS_IN_A_HEADING = 3

Kinds = dict[int, CellKind]


@dataclass(frozen=True)
class SheetArea:
    """Selects the part of a sheet to scan: some of its columns, with or without hidden cells."""

    sheet: Sheet
    columns: range = range(1 << 20)
    reads_hidden: bool = False
    header_row: int = 0
    """Holds the header's row if a format declares it, or else 0. All rows below hold figures."""

    @property
    def hidden_rows(self) -> frozenset[int]:
        return frozenset() if self.reads_hidden else self.sheet.hidden_rows

    @property
    def hidden_columns(self) -> frozenset[int]:
        return frozenset() if self.reads_hidden else self.sheet.hidden_columns

    def lines(self) -> Iterator[NumberedRow]:
        """Returns the rows that have something to see."""
        hidden, is_whole = self.hidden_rows, self.columns == SheetArea.columns
        for number, row in self.sheet.lines():
            if not is_whole:
                row = [*[""] * self.columns.start, *row[self.columns.start : self.columns.stop]]
            if number not in hidden and any(self.seen(row) if self.sheet.hidden_columns else row):
                yield number, row

    def seen(self, row: SheetRow) -> SheetRow:
        """Returns a row with its hidden cells blank.

        Hidden cells stay in the lines, because a heading may reach out from one.
        """
        hidden = self.hidden_columns
        return [cell if n not in hidden else "" for n, cell in enumerate(row)] if hidden else row


@dataclass
class Region:
    """A region is a run of rows of figures, with the rows of text above, among and below it."""

    window: SheetArea
    above: list[NumberedRow]
    """Holds the titles, the header and any heading that come before the first figures."""
    sample: list[NumberedRow] = field(default_factory=list)
    """Holds the first rows of figures."""
    last_row: int = 0
    is_sampled_whole: bool = True
    among: dict[int, SheetRow] = field(default_factory=dict)
    """Holds the rows of the body that have a few words and no figure."""
    repeated_header: set[int] = field(default_factory=set)
    runs_to_the_end: bool = False
    """Tells whether it is a long tidy file, whose rows beyond the sample were not scanned."""
    below: list[NumberedRow] = field(default_factory=list)
    figure_columns: range | None = None
    """Holds the columns that the officer has marked as figures, if any."""

    def lines(self) -> Iterator[NumberedRow]:
        """Yields all its rows of figures, and reads the sheet again if the sample lacks some."""
        if self.is_sampled_whole:
            return iter(self.sample)
        body = range(self.sample[0][0], sys.maxsize if self.runs_to_the_end else self.last_row + 1)
        others = self.among.keys() | self.repeated_header
        return (line for line in self.window.lines() if line[0] in body and line[0] not in others)

    def add(self, number: int, row: SheetRow) -> None:
        self.last_row = number
        if self.is_sampled_whole:
            self.sample.append((number, row))
            self.is_sampled_whole = len(self.sample) * len(row) < SAMPLE_CELLS


def scan(window: SheetArea) -> list[Region]:
    scanner = _Scanner(window)
    for number, row in window.lines():
        scanner.take(number, row)
        if scanner.can_stop:
            break
    return scanner.finish()


def is_a_tidy_header(row: SheetRow) -> bool:
    """Tells whether a row has titles for both a period and a value, as a long table does."""
    roles = {role_by_title(text.partition(": ")[0]) for text in texts_in(row)[:200]}
    return {LevelRole.PERIOD, LevelRole.VALUE} <= roles


class _Scanner:
    """Takes a sheet's rows one by one, and starts a new region after each new header."""

    def __init__(self, window: SheetArea) -> None:
        self._window = window
        self._regions: list[Region] = []
        self._pending: list[NumberedRow] = []
        self._awaits_figures = True
        """Tells whether the pending rows hold a header."""
        self._previous = 0
        self._is_read_through = False
        self._numbers: Counter[int] = Counter()
        self._dated: Counter[int] = Counter()
        self._probe = -1
        """Holds a column in which a plain number is enough to show a row of figures, or -1."""

    def take(self, number: int, row: SheetRow) -> None:
        follows, self._previous = self._previous + 1 == number, number
        if follows and not self._pending and 0 <= self._probe < len(row):
            cell = row[self._probe]
            if PLAIN_FIGURE.fullmatch(cell if isinstance(cell, str) else cell.text):
                self._regions[-1].add(number, row)
                return
        kinds = kinds_in(self._window.seen(row))
        if header := self._window.header_row:
            self._awaits_figures |= len(kinds) > 1 and self._is_the_header_again(row)
            is_data = (
                number > header
                and len(kinds) > 1
                and not (self._is_the_header_again(row) or is_a_note(first_label(row)))
            )
        elif self._awaits_figures:
            is_data = self._starts_figures(row, kinds)
        elif self._is_a_new_header(row, kinds, is_apart=not follows or bool(self._pending)):
            self._awaits_figures, is_data = True, False
        else:
            is_data = self._continues_figures(row, kinds)
        if is_data:
            self._add(number, row, kinds)
        elif len(self._pending) < _MOST_TEXT_ROWS or self._regions:
            self._pending.append((number, row))

    @property
    def can_stop(self) -> bool:
        """Tells whether the rest need not be scanned: a long text file under a tidy header."""
        if not self._regions or self._regions[0].is_sampled_whole or self._is_read_through:
            return False
        header = [row for _, row in self._regions[0].above[-1:]]
        is_tidy = self._window.header_row or any(map(is_a_tidy_header, header))
        self._is_read_through = not (
            is_tidy and self._window.sheet.separator and len(self._regions) == 1
        )
        return not self._is_read_through

    def finish(self) -> list[Region]:
        if self.can_stop:
            self._regions[0].runs_to_the_end = True
            self._regions[0].last_row = max(self._window.sheet.height, self._previous)
        elif self._regions:
            self._regions[-1].below = self._pending
        return self._regions

    def _starts_figures(self, row: SheetRow, kinds: Kinds) -> bool:
        if len(kinds) < 2 or is_a_note(first_label(row)):
            return False
        headers = [cells for _, cells in self._pending[-12:]]
        if headers and is_a_tidy_header(headers[-1]):
            return not is_a_tidy_header(row)
        first, *others = kinds
        # A lone letter may mark a missing figure, and as well head a column.
        is_dated = kinds[first] in DATED
        values = [
            n for n in others if kinds[n] in VALUES and (is_dated or not text_at(row, n).isalpha())
        ]
        dated = [column for column in others if kinds[column] in DATED]
        if kinds[first] is CellKind.FIGURE and dated == others:
            values = [first] if len(dated) == 1 else []
        if not may_be_years([text_at(row, column) for column in dated]):
            values, dated = sorted([*values, *dated]), []
        over = [cells for cells in headers if any(text_at(cells, n) for n in values or dated)]
        if values:
            is_mostly_text = len(values) * 3 < len(others) - len(dated) and not over
            is_under_a_title = is_dated and any(text_at(cells, first) for cells in over)
            is_header = len(dated) > max(len(values), 1) and not (
                _has_periods(over, dated) or is_under_a_title
            )
            return not (is_header or is_mostly_text or _numbers_the_columns(row, kinds, over))
        is_joined = bool(self._pending) and self._pending[-1][0] + 1 == self._previous
        is_a_fact = bool(over) and len(texts_in(over[-1])) == 2 and not is_joined
        return not is_a_fact and _years_are_figures(kinds, over)

    def _is_the_header_again(self, row: SheetRow) -> bool:
        above = self._regions[-1].above[-12:] if self._regions else []
        return any(
            first_label(row) == first_label(cells) and texts_in(row) == texts_in(cells)
            for _, cells in above
        )

    def _is_a_new_header(self, row: SheetRow, kinds: Kinds, is_apart: bool) -> bool:
        region, columns = self._regions[-1], self._figure_columns()
        header = [cells for _, cells in region.above[-12:]]
        if len(kinds) > 1 and self._is_the_header_again(row):
            return True
        first = min(columns)
        over = {column: kind for column, kind in kinds.items() if column >= first}
        has_values = any(k in VALUES and not text_at(row, n).isalpha() for n, k in over.items())
        if (
            not over
            or has_values
            or set(over.values()) == {CellKind.MISSING}
            or self._is_dated(kinds)
        ):
            return False
        has_label = len(over) < len(kinds)
        is_corner = any(first_label(row) == first_label(cells) for cells in header)
        texts = [text_at(row, column) for column in over if column in columns]
        if all(kind is CellKind.YEAR for kind in over.values()):
            return (is_corner or is_apart or not has_label) and _step_evenly(texts, is_corner)
        if CellKind.PERIOD in over.values() and len(texts) > 1:
            return True
        is_varied = len(set(texts)) > 1 or (len(columns) == 1 == len(texts) and has_label)
        is_unlabelled = not has_label and len(texts) > 1
        return bool(texts) and (is_corner or is_unlabelled or (is_apart and is_varied))

    def _continues_figures(self, row: SheetRow, kinds: Kinds) -> bool:
        if len(kinds) == 1 and min(kinds) not in self._figure_columns():
            return False
        if is_a_note(first_label(row)):
            return False
        first = min(self._figure_columns())
        if list(kinds.values()) == [CellKind.YEAR] and (
            min(kinds) < first or len(self._numbers) > 2
        ):
            return False
        has_value = any(
            n >= first and kind in (*VALUES, CellKind.YEAR) for n, kind in kinds.items()
        )
        if has_value or self._is_dated(kinds) or self._has_a_figure_under_a_period(kinds):
            return True
        # Words in the place of figures, or many labels and no figure.
        is_labelled = min(kinds) < first <= max(kinds) and not self._pending
        is_labelled = is_labelled and all(len(text) < LONGEST_HEADING for text in texts_in(row))
        is_a_footnote = explains_a_mark(" ".join(texts_in(row)))
        return (is_labelled and not is_a_footnote) or len(kinds) > _MOST_CELLS_IN_A_HEADING

    def _has_a_figure_under_a_period(self, kinds: Kinds) -> bool:
        """Tells whether a row has a number in a column that the header gives a period.

        A row may have figures only for early periods, which the rows above it left blank.
        """
        _, *after_its_label = kinds
        headers = [kinds_in(row) for _, row in self._regions[-1].above[-1:]]
        return any(
            kinds[column] in NUMBERS and header.get(column) in DATED
            for header in headers
            for column in after_its_label
        )

    def _figure_columns(self) -> set[int]:
        rows = min(len(self._regions[-1].sample), _ROWS_THAT_SHOW_THE_COLUMNS)
        columns = {n for n, count in self._numbers.items() if count >= self._dated[n]}
        # A column of codes at the left edge is a label.
        labels = {min(self._numbers)} if len(columns) > 1 and self._numbers[0] == rows else set()
        return columns - labels or {len(self._regions[-1].sample[0][1]) - 1}

    def _is_dated(self, kinds: Kinds) -> bool:
        """Tells whether the row has a period where the body's rows have theirs."""
        columns = self._dated.keys() - self._figure_columns()
        return len(kinds) > 1 and any(kinds.get(column) in DATED for column in columns)

    def _add(self, number: int, row: SheetRow, kinds: Kinds) -> None:
        if self._awaits_figures and not self._only_repeats_the_header():
            self._start_region()
        elif self._pending:
            region = self._regions[-1]
            header = [texts_in(cells) for _, cells in region.above]
            for line, cells in self._pending:
                if self._awaits_figures and texts_in(cells) in header:
                    region.repeated_header.add(line)
                else:
                    region.among[line] = cells
        self._pending, self._awaits_figures = [], False
        region = self._regions[-1]
        region.add(number, row)
        if len(region.sample) <= _ROWS_THAT_SHOW_THE_COLUMNS:
            last = max(kinds)
            # A period is followed by its figure, so a row's last number is none.
            self._numbers.update(
                n
                for n, k in kinds.items()
                if k is CellKind.FIGURE
                or (n == last and k is CellKind.YEAR and CellKind.FIGURE not in kinds.values())
            )
            self._dated.update(n for n, kind in kinds.items() if kind in DATED)
        if (
            len(region.sample) * len(row) >= _CELLS_THAT_SHOW_THE_COLUMNS
            or len(region.sample) > _ROWS_THAT_SHOW_THE_COLUMNS
        ):
            figures = [n for n in self._figure_columns() if kinds.get(n) is CellKind.FIGURE]
            self._probe = max(figures, default=self._probe)

    def _only_repeats_the_header(self) -> bool:
        """Tells whether the pending rows are the header again, as at the top of a printed page."""
        if not self._regions:
            return False
        above = [texts_in(cells) for _, cells in self._regions[-1].above]
        rows = [texts_in(cells) for _, cells in self._pending]
        last = max(n for n, texts in enumerate(rows) if len(texts) > 1 or not n)
        return all(texts in above or _says_continued(texts) for texts in rows[: last + 1])

    def _start_region(self) -> None:
        notes = 0
        if self._regions:
            notes = _count_of_notes(self._pending, self._regions[-1].last_row)
            self._regions[-1].below = self._pending[:notes]
        self._regions.append(Region(self._window, self._pending[notes:]))
        self._numbers, self._dated, self._probe = Counter(), Counter(), -1


def _says_continued(texts: list[str]) -> bool:
    return bool(re.search(r"(?i)\b(continu\w+|cont'?d|conclu\w+|suite|fortsetzung)\b", texts[0]))


def _count_of_notes(lines: list[NumberedRow], last_row: int) -> int:
    """Returns how many of the rows between two blocks belong to the first."""
    count = 0
    for position, (number, row) in enumerate(lines, start=1):
        texts = texts_in(row)
        if len(texts) > 2:
            break
        is_joined = number == (lines[count - 1][0] if count else last_row) + 1 and count
        is_followed_closely = position < len(lines) and lines[position][0] == number + 1
        is_marked = explains_a_mark(" ".join(texts)) and not texts[0][0].isalnum()
        if is_a_note(texts[0]) or is_marked or (is_joined and not is_followed_closely):
            count = position
    return count


def _has_periods(rows: list[SheetRow], columns: list[int]) -> bool:
    """Tells whether one of the rows gives each of these columns a period with its year."""
    return any(all(kinds_in(row).get(column) in DATED for column in columns) for row in rows)


def _years_are_figures(kinds: Kinds, over: list[SheetRow]) -> bool:
    """Tells whether a row holds figures, although all its numbers could be a header's years."""
    first, *others = kinds
    years = [column for column in others if kinds[column] is CellKind.YEAR]
    if not over or not years:
        return False
    titles = [text_at(over[-1], column) for column in kinds if kinds[column] in DATED]
    if kinds[first] in DATED or any(
        role_by_title(title) is LevelRole.PERIOD for title in titles[:1]
    ):
        return all(titles) and len(set(titles)) == len(titles) and len(years) <= len(kinds) - 1
    is_a_label = text_at(over[-1], first) and kinds[first] is CellKind.TEXT and all(titles)
    is_under_parts = all(map(is_part_of_a_year, titles)) and kinds[first] is CellKind.TEXT
    words_after = sum(n > years[0] and kind is CellKind.TEXT for n, kind in kinds.items())
    has_one = len(years) == 1 and bool(is_a_label)
    return words_after < 2 and (_has_periods(over, years) or has_one or is_under_parts)


def _numbers_the_columns(row: SheetRow, kinds: Kinds, over: list[SheetRow]) -> bool:
    """Tells whether the row counts 1, 2, 3, as column numbers, quarters and ages in a header do."""
    columns = [column for column, kind in kinds.items() if kind in NUMBERS]
    texts = [text_at(row, column).strip("()") for column in columns]
    if len(texts) < 3 or not all(text.isdigit() and len(text) < 4 for text in texts):
        return False
    numbers = list(map(int, texts))
    if not all(b == a + 1 or (b == 1 and a in (2, 4, 12)) for a, b in pairwise(numbers)):
        return False
    label = text_of(row[min(kinds)])
    is_unlabelled = min(kinds) in columns or label in ("а", "А", "x")
    return is_unlabelled or not all(any(text_at(cells, n) for cells in over) for n in columns)


def _step_evenly(years: list[str], may_be_one: bool) -> bool:
    numbers = [int(parts.year[:4]) for text in years if (parts := parts_in(text))]
    steps = {b - a for a, b in pairwise(numbers)}
    return may_be_one or (bool(steps) and (steps <= {0, 1} or steps <= {0, -1} or steps == {5}))

"""Finds which rows above a block are its header, and which heading each column has in each."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from operator import itemgetter

from manifest_server.common.messages import tr
from manifest_studio.ingest.containers.sheet import Cell, NumberedRow, SheetRow, as_cell
from manifest_studio.ingest.detect.cells import (
    DATED,
    NUMBERS,
    VALUES,
    CellKind,
    cell_at,
    distinct,
    kind_of,
    kinds_in,
    may_be_years,
    text_at,
    texts_in,
    tidy_text,
)
from manifest_studio.ingest.detect.regions import LONGEST_HEADING, Region, is_a_tidy_header
from manifest_studio.ingest.notation.periods import is_part_of_a_year, parts_in
from manifest_studio.ingest.notation.titles import (
    field_by_title,
    role_by_title,
    says_code,
    title_key,
)
from manifest_studio.ingest.notation.units import is_unit, says_change
from manifest_studio.ingest.roles import LevelRole
from manifest_studio.ingest.stored_names import derived_key, shown_as

_IDENTIFIER_ROWS = ("seriesid", "cdid")
"""Lists how the ABS and the ONS label the row that holds each column's identifier."""
_ROWS_LOOKED_AT = 300
_MOST_HEADER_ROWS = 14


@dataclass
class HeaderRow:
    """Holds one row of a header, with the heading that it gives to each column of figures."""

    number: int
    cells: SheetRow
    key: str
    """Holds the row's own label, which stands left of the figures, such as "Unit"."""
    headings: dict[int, Cell] = field(default_factory=dict)
    """Holds the heading of each column of figures. One that spans columns is in each of them."""

    @property
    def texts(self) -> list[str]:
        return distinct(cell.text for cell in self.headings.values())

    @property
    def holds_identifiers(self) -> bool:
        return title_key(self.key) in _IDENTIFIER_ROWS

    @property
    def holds_units(self) -> bool:
        return bool(self.texts) and all(map(is_unit, self.texts))


class Header:
    """Divides the rows above a region's figures into title lines and header rows.

    Rows that turn out to belong to the body are moved into the region.
    """

    def __init__(self, region: Region) -> None:
        self.region = region
        self.title_lines: list[NumberedRow] = []
        self.rows: list[HeaderRow] = []
        self._seen = region.window.seen
        self._count_kinds()
        lines = self._header_lines(self._without_body(list(region.above)))
        self._take_in_lone_periods()
        self.rows = [HeaderRow(n, row, self._key_of(row)) for n, row in lines]
        below = [row for _, row in region.sample]
        used = max(max(kinds_in(row), default=0) for row in (*below[:_ROWS_LOOKED_AT], []))
        written = max((len(row) for _, row in lines), default=0)
        titled = max((max(kinds_in(row), default=0) for _, row in lines), default=0)
        if not region.window.sheet.separator or not lines:
            written = used = max(len(row) - 1 for row in below)
            written += 1
        # In a text file, cells beyond the header are a column only where it has a place for them.
        self.width = max(titled + 1, min(used + 1, written))
        self._spread_headings()

    def _count_kinds(self) -> None:
        """Finds which columns hold periods and numbers, and at which the figures start."""
        counts: dict[int, Counter[CellKind]] = {}
        sample = self.region.sample
        for _, row in sample[:: max(1, len(sample) // _ROWS_LOOKED_AT)]:
            for column, kind in kinds_in(self._seen(row)).items():
                counts.setdefault(column, Counter())[kind] += 1
        self.dated = {
            column
            for column, kinds in counts.items()
            if kinds[CellKind.YEAR] + kinds[CellKind.PERIOD]
            > kinds[CellKind.FIGURE] * 4 + kinds[CellKind.TEXT] / 2
            if may_be_years(distinct(text_at(row, column) for _, row in sample[:_ROWS_LOOKED_AT]))
        }
        self._has_periods = {
            n
            for n, kinds in counts.items()
            if kinds[CellKind.YEAR] + kinds[CellKind.PERIOD] > kinds[CellKind.FIGURE]
        }
        # Codes such as NA and X look like marks for a missing figure.
        first = min(
            (n for n, kinds in counts.items() if kinds[CellKind.FIGURE]), default=max(counts)
        )
        self.numeric = {
            column
            for column, kinds in counts.items()
            if kinds[CellKind.FIGURE] + kinds[CellKind.YEAR] or column >= first
            if sum(kinds[kind] for kind in (*VALUES, CellKind.YEAR)) * 2 > kinds.total()
        }
        self._labelled = counts.keys() - self.numeric | self.dated
        last = max(counts, default=0)
        figures = self.numeric - self.dated
        if self.region.figure_columns:
            self.first_figures = self.region.figure_columns.start
            return
        # Codes may stand among the labels, so the figures start after the last of those.
        labels = [column for column in self._labelled if column < max(figures, default=last)]
        wordy = [n for n in labels if counts[n].total() * 2 > counts[min(labels)].total()]
        stub = max((n for n in wordy if sum(other < n for other in figures) < 3), default=-1)
        while stub + 1 in figures and len(figures) > 1 and self._is_titled_as_labels(stub + 1):
            stub += 1
        if stub < 0 and len(figures) > 1:
            stub = min(figures)  # every row has a label, even if that is a number such as an age
        self.first_figures = min((n for n in figures if n > stub), default=last)
        for _, row in self.region.above[-_MOST_HEADER_ROWS:]:
            periods = [n for n, kind in kinds_in(row).items() if kind in DATED and n > stub]
            if len(periods) > 1 or (periods and not figures):
                self.first_figures = min(self.first_figures, periods[0])

    def _is_titled_as_labels(self, column: int) -> bool:
        above = [row for _, row in self.region.above[-_MOST_HEADER_ROWS:]]
        if any(title_key(text_at(row, 0)) in _IDENTIFIER_ROWS for row in above):
            return False  # "Quarter" above a series is its frequency, and no column's title
        titles = (text_at(row, column) for row in above)
        texts = [text_at(row, column) for _, row in self.region.sample[:_ROWS_LOOKED_AT]]
        are_whole = not any(re.search(r"\d[.,]\d", text) for text in texts)
        return are_whole and any(
            role_by_title(t) in (LevelRole.BREAKDOWN, LevelRole.PERIOD) or says_code(t)
            for t in titles
        )

    def _over_figures(self, row: SheetRow) -> list[int]:
        """Returns the columns, from the first of figures on, in which a row has content."""
        return [column for column in kinds_in(self._seen(row)) if column >= self.first_figures]

    def _key_of(self, row: SheetRow) -> str:
        return tidy_text(" ".join(texts_in(row[: self.first_figures])[-1:]))

    def _without_body(self, lines: list[NumberedRow]) -> list[NumberedRow]:
        """Returns the rows without the lowest ones that belong to the body, which go to the region.

        Those are a first section heading, and rows whose figures are all missing.
        """
        region = self.region
        lone = {min(kinds_in(row)) for row in region.among.values() if len(texts_in(row)) == 1}
        while not region.window.header_row and any(
            self._over_figures(row) for _, row in lines[:-1]
        ):
            number, row = lines[-1]
            kinds, over = kinds_in(row), self._over_figures(row)
            is_titled = any(all(text_at(cells, n) for n in kinds) for _, cells in lines[:-1])
            is_dated = any(kinds.get(n) in DATED for n in self.dated if n < self.first_figures)
            is_under_periods = any(kinds_in(lines[-2][1]).get(n) in DATED for n in over[-1:])
            is_missing = is_under_periods and all(kinds[n] is CellKind.MISSING for n in over)
            is_empty = not over and len(kinds) > 1 and is_titled
            if is_dated or ((is_empty or is_missing) and self._is_labelled(kinds)):
                region.sample.insert(0, lines.pop())
            elif len(kinds) == 1 and self._is_a_heading(row, lone):
                region.among = {number: lines.pop()[1], **region.among}
            else:
                break
        return lines

    def _take_in_lone_periods(self) -> None:
        """Counts a row that has only a period as a row of figures, all of them missing."""
        region = self.region
        rows = {number: kinds_in(row) for number, row in region.among.items()}
        lone = [
            n
            for n, kinds in rows.items()
            if all(kinds.get(c) in DATED for c in kinds) and kinds.keys() <= self._has_periods
        ]
        sampled = [(n, region.among.pop(n)) for n in lone]
        end = region.last_row if region.is_sampled_whole else region.sample[-1][0]
        region.sample = sorted(
            [*region.sample, *(line for line in sampled if line[0] < end)], key=itemgetter(0)
        )

    def _is_labelled(self, kinds: dict[int, CellKind]) -> bool:
        return self._labelled & set(range(self.first_figures)) <= kinds.keys()

    def _is_a_heading(self, row: SheetRow, columns_of_others: set[int]) -> bool:
        (column,), (text,) = kinds_in(row), texts_in(row)
        if column >= self.first_figures:
            return column in columns_of_others
        return bool(columns_of_others or parts_in(text))

    def _header_lines(self, lines: list[NumberedRow]) -> list[NumberedRow]:
        """Returns the rows that are the header, and keeps the others as title lines."""
        declared = self.region.window.header_row
        tidy = [
            n
            for n, (number, row) in enumerate(lines)
            if number == declared or (not declared and is_a_tidy_header(row))
        ]
        if tidy:
            self.title_lines = lines[: tidy[-1]]
            return lines[tidy[-1] :]
        header: list[NumberedRow] = []
        passed: list[NumberedRow] = []
        while lines and len(header) < _MOST_HEADER_ROWS:
            number, row = lines[-1]
            over = self._over_figures(row)
            has_headings = any(self._over_figures(cells) for _, cells in header)
            is_joined = bool(header) and min(n for n, _ in (*header, *passed)) == number + 1
            if (
                has_headings
                and all(len(text) >= LONGEST_HEADING for text in texts_in(row))
                and self._key_of(row)
            ):
                break
            if (
                not has_headings
                or len(over) > 1
                or (is_joined and self._is_a_header_row(lines, header))
            ):
                header.insert(0, lines.pop())
            elif is_joined and len(lines) > 1 and len(self._over_figures(lines[-2][1])) > 1:
                (passed if over else header).insert(0, lines.pop())
            else:
                break
        if not any(self._over_figures(row) for _, row in header):
            header, passed = [], header
        self.title_lines = [*lines, *passed]
        return header

    def _is_a_header_row(self, lines: list[NumberedRow], header: list[NumberedRow]) -> bool:
        """Tells whether the last row, with its one text over the figures, is a header row."""
        row = lines[-1][1]
        if not (over := self._over_figures(row)):
            return False
        text, key = text_at(row, over[0]), self._key_of(row)
        if len(self.numeric - self.dated) == 1 and not any(row[over[0] + 1 :]):
            is_described = any(self._key_of(cells) for _, cells in header[:-1])
            if is_described or title_key(self._key_of(header[0][1])) in _IDENTIFIER_ROWS:
                return True
        if key.endswith(":") or field_by_title(key):
            return False
        if parts_in(text):
            has_years = any(
                kind in DATED for _, cells in header for kind in kinds_in(cells).values()
            )
            return not has_years and not self.dated
        is_partial = over[0] > min(self._over_figures(header[0][1]), default=over[0])
        return (is_partial and (says_change(text) or not is_unit(text))) or self._is_partly_merged(
            lines[-1][0], over[0]
        )

    def _is_partly_merged(self, number: int, column: int) -> bool:
        merges = self.region.window.sheet.merges
        ends = [merge.right for merge in merges if (merge.top, merge.left) == (number, column)]
        return any(column < end < max(self.numeric, default=0) - 1 for end in ends)

    def _spread_headings(self) -> None:
        """Extends each upper heading over the columns up to the next, within the one above."""
        window = self.region.window
        columns = [
            column
            for column in range(self.first_figures, self.width)
            if column in self.numeric
            or column in window.hidden_columns
            or any(text_at(row.cells, column) for row in self.rows[-1:])
        ]
        merges = {(merge.top, merge.left): merge for merge in window.sheet.merges}
        edges: set[int] = set()
        for position, row in enumerate(self.rows):
            lower = self.rows[position + 1 :]
            centred = _centred_headings(row, lower, columns)
            heading, reach = Cell(""), -1
            is_merged = any(
                top == row.number and m.right > left for (top, left), m in merges.items()
            )
            for column in range(self.first_figures, self.width):
                if written := centred.get(column, "") if centred else cell_at(row.cells, column):
                    heading, merge = as_cell(written), merges.get((row.number, column))
                    is_open = bool(lower) and not (
                        is_merged and _spans_one_column(column, lower, row)
                    )
                    reach = merge.right if merge else self.width if is_open else column
                elif column in edges and reach == self.width:
                    reach = -1
                is_under = any(text_at(other.cells, column) for other in lower) or is_merged
                if column <= reach and (
                    written or (is_under and column in self.numeric | set(columns))
                ):
                    row.headings[column] = heading._replace(text=tidy_text(heading.text))
            if not row.holds_units:
                changes = pairwise(columns)
                edges |= {b for a, b in changes if row.headings.get(a) != row.headings.get(b)}

    @cached_property
    def main_rows(self) -> list[HeaderRow]:
        """Returns the rows that name the columns, and do not only describe them."""
        if identifiers := [row for row in self.rows if row.holds_identifiers]:
            return identifiers[:1]
        if len(self.rows) == 1 or (self.rows and is_a_tidy_header(self.rows[0].cells)):
            return self.rows[:1]
        named = [row for row in self.rows if row.headings and not row.holds_units]
        undescribed = [row for row in named if field_by_title(row.key) in ("", "name")]
        return undescribed or named or self.rows[-1:]

    @cached_property
    def corner(self) -> list[str]:
        """Returns what the header says above the first column of labels."""
        column = min(self._labelled, default=0)
        return distinct(
            tidy_text(text_at(row.cells, column))
            for row in self.rows
            if column < self.first_figures
        )

    @cached_property
    def written_titles(self) -> list[str]:
        return [self._title(column) for column in range(self.width)]

    def _title(self, column: int) -> str:
        if column >= self.first_figures and len(self.main_rows) > 1:
            headings = (
                row.headings.get(column) or text_at(row.cells, column) for row in self.main_rows
            )
            return " ".join(distinct(tidy_text(as_cell(heading).text) for heading in headings))
        if column >= self.first_figures or any(row.holds_identifiers for row in self.rows):
            return tidy_text("".join(text_at(row.cells, column) for row in self.main_rows))
        texts = distinct(tidy_text(text_at(row.cells, column)) for row in self.rows)
        title = next((text for text in reversed(texts) if not is_unit(text)), "".join(texts[:1]))
        if len(texts) > 1 and title_key(title) in ("code", "name"):
            title = f"{texts[-2]} {title}"
        # Eurostat's workbooks.
        return re.sub(r"\(Labels\)$", "name", re.sub(r"\(Codes\)$", "code", title))


def _spans_one_column(column: int, lower: list[HeaderRow], row: HeaderRow) -> bool:
    """Tells whether an unmerged heading among merged ones stands for its own column alone.

    It does, unless the next column would be left with a heading that others have too.
    """
    texts = Counter(texts_in(lower[-1].cells))
    return texts[text_at(lower[-1].cells, column + 1)] < 2 or bool(text_at(row.cells, column + 1))


def _centred_headings(
    row: HeaderRow, lower: list[HeaderRow], columns: list[int]
) -> dict[int, str | Cell]:
    """Returns headings that were centred by eye, each under the first column of its group."""
    if not lower or not columns or text_at(row.cells, columns[0]):
        return {}
    groups: list[list[int]] = [[]]
    for column in columns:
        below = [text_at(lower[0].cells, other) for other in (column, *groups[-1])]
        earlier, now = (parts_in(text) for text in (below[-1], below[0]))
        starts_again = is_part_of_a_year(below[0]) and earlier and now and now < earlier
        if groups[-1] and (below[0] in below[1:] or starts_again):
            groups.append([])
        groups[-1].append(column)
    headed = [[n for n in group if cell_at(row.cells, n)] for group in groups]
    is_one_each = all(len(filled) == 1 for filled in headed)
    is_needed = (
        len(groups) > 1 or kind_of(cell_at(row.cells, headed[0][0] if headed[0] else 0)) in NUMBERS
    )
    return (
        {g[0]: row.cells[filled[0]] for g, filled in zip(groups, headed, strict=True)}
        if is_one_each and is_needed
        else {}
    )


def unique_titles(written: list[str]) -> list[str]:
    """Returns the titles, with the column's number for one that is blank or repeated."""
    titles: dict[str, None] = {}
    for number, text in enumerate(written, start=1):
        title = text or shown_as(f"Column {number}", tr("Column {column}", column=number))
        if title in titles:
            words = tr("{title} (column {number})", title=title, number=number)
            title = derived_key(f"{title} (column {number})", words)
        titles[title] = None
    return list(titles)

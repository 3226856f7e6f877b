"""Finds a sheet's blocks of figures, which may stand one below another or side by side."""

from collections.abc import Sequence
from dataclasses import replace

from manifest_studio.ingest.choices import Extent
from manifest_studio.ingest.containers.sheet import NumberedRow
from manifest_studio.ingest.detect.cells import (
    DATED,
    VALUES,
    CellKind,
    cell_at,
    distinct,
    kind_of,
    kinds_in,
    mostly,
    text_at,
    texts_in,
)
from manifest_studio.ingest.detect.extents import regions_within
from manifest_studio.ingest.detect.regions import Region, SheetArea, is_a_tidy_header, scan
from manifest_studio.ingest.notation.periods import is_part_of_a_year

_MOST_ROWS_ABOUT_COLUMNS = 8
_ROWS_LOOKED_AT = 60
_LONGEST_FLAG = 3


def regions_in(window: SheetArea, extents: Sequence[Extent] = ()) -> list[Region]:
    """Returns the regions that the officer has marked, or else those that a scan finds."""
    if extents and (marked := regions_within(window, extents)) is not None:
        return marked
    if window.header_row:
        return scan(window)
    regions = _with_whole_headers(scan(window))
    if len(regions) and (split := _second_table_at(regions[0])) is not None:
        columns = window.columns
        halves = range(columns.start, split), range(split, columns.stop)
        return [region for half in halves for region in regions_in(replace(window, columns=half))]
    return regions


def _with_whole_headers(regions: list[Region]) -> list[Region]:
    """Moves rows of codes or weights that passed for figures back into their headers."""
    kept: list[Region] = []
    for region in regions:
        if kept and _only_describes(kept[-1], region):
            earlier = kept.pop()
            lines = [*earlier.above, *earlier.sample, *earlier.among.items(), *earlier.below]
            region.above = sorted([*lines, *region.above], key=lambda line: line[0])
        kept.append(region)
    for region in kept:
        if count := _undated_start(region):
            first = region.sample[count][0]
            lines = [*region.sample[:count], *(n for n in region.among.items() if n[0] < first)]
            region.above += sorted(lines, key=lambda line: line[0])
            region.sample = region.sample[count:]
            region.among = {n: row for n, row in region.among.items() if n > first}
    return kept


def _only_describes(earlier: Region, later: Region) -> bool:
    """Tells whether the earlier region is only a part of the later one's title or header."""
    if len(earlier.sample) > _MOST_ROWS_ABOUT_COLUMNS or _dated_column(earlier.sample) is not None:
        return False
    numbers = (
        text_at(row, n)
        for _, row in earlier.sample
        for n, kind in kinds_in(row).items()
        if kind is CellKind.FIGURE
    )
    if set(numbers) == {"0"} and not any(len(texts_in(row)) > 1 for _, row in earlier.above):
        return True  # formulas beside a title, which point at empty cells
    has_header = any(len(texts_in(row)) > 1 for _, row in earlier.above)
    are_pairs = all(len(texts_in(row)) == 2 for _, row in earlier.sample)
    is_joined = all(len(texts_in(row)) > 1 for _, row in later.above[:-1])
    is_dated = _dated_column(later.sample[-_ROWS_LOOKED_AT:]) is not None
    return (are_pairs and not has_header) or (
        is_dated and is_joined and not earlier.below and not _has_periods_across(earlier.above)
    )


def _has_periods_across(lines: list[NumberedRow]) -> bool:
    """Tells whether these header rows give periods to the columns.

    Rows of dates that have a label, as a series' first and last dates do, are not counted.
    """
    rows = [kinds_in(row) for _, row in lines[-3:]]
    return any(sum(kind is CellKind.YEAR for kind in kinds.values()) > 1 for kinds in rows) or any(
        sum(kind in DATED for kind in kinds_in(row).values()) > 0 for _, row in lines[-1:]
    )


def _dated_column(lines: list[NumberedRow]) -> int | None:
    """Returns the leftmost column if it mostly holds periods, or else None."""
    first_cells = (min(kinds_in(row), default=0) for _, row in lines)
    column = min(first_cells, default=0)
    is_dated = mostly(kind_of(cell_at(row, column)) in DATED for _, row in lines)
    return column if is_dated else None


def _undated_start(region: Region) -> int:
    """Returns how many rows with other labels come before a column of periods begins."""
    column = _dated_column(region.sample[:_ROWS_LOOKED_AT])
    if column is None or any(is_a_tidy_header(row) for _, row in region.above[-2:]):
        return 0
    for count, (_, row) in enumerate(region.sample[: _MOST_ROWS_ABOUT_COLUMNS + 1]):
        if kind_of(cell_at(row, column)) is not CellKind.TEXT or is_part_of_a_year(
            text_at(row, column)
        ):
            return count if kind_of(cell_at(row, column)) in DATED else 0
    return 0


def _second_table_at(region: Region) -> int | None:
    """Returns the column at which another table starts beside this one, if any does.

    That is a column of labels with figures on both sides, which follows an empty column or has the
    same title as the first table's labels.
    """
    rows = [region.window.seen(row) for _, row in region.sample[:_ROWS_LOOKED_AT]]
    header = region.above[-1][1] if region.above else []
    if is_a_tidy_header(header):
        return None
    kinds: dict[int, list[CellKind]] = {}
    for row in rows:
        for column, kind in kinds_in(row).items():
            kinds.setdefault(column, []).append(kind)
    figures = sorted(
        n for n, column_kinds in kinds.items() if mostly(k in VALUES for k in column_kinds)
    )
    labels = sorted(kinds.keys() - set(figures))
    for column in labels if figures and labels and labels[0] < figures[0] else ():
        if not figures[0] < column < figures[-1]:
            continue
        texts = distinct(text_at(row, column) for row in rows)
        if max(map(len, texts)) <= _LONGEST_FLAG or len(kinds[column]) * 2 < len(kinds[labels[0]]):
            continue
        is_apart = column - 1 not in kinds and not text_at(header, column - 1)
        if is_apart or text_at(header, column) == text_at(header, labels[0]) != "":
            return column
    return None

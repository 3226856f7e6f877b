"""Anchors the blocks that an officer marks to the rows around them, and finds them again."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_studio.ingest.choices import Extent
from manifest_studio.ingest.containers.sheet import NumberedRow, Sheet
from manifest_studio.ingest.detect.cells import first_label, text_at, texts_in
from manifest_studio.ingest.detect.regions import Region, SheetArea
from manifest_studio.ingest.notation.periods import without_dates

_MOST_LABELS_IN_A_HEADING = 3


def extent_of(sheet: Sheet, rows: range, columns: range) -> Extent:
    """Returns the extent of the figures in this rectangle."""
    below, above, width = "", "", 0
    for anchor, (number, row) in _with_anchors(SheetArea(sheet).lines()):
        if number < rows.start:
            below = anchor
        elif number in rows:
            width = max(width, *(column + 1 for column, cell in enumerate(row) if cell))
        else:
            above = anchor
            break
    if not width:
        raise InputError(tr("Those rows are empty. Mark the cells that hold the figures."))
    return Extent(below, above, columns.start, None if columns.stop >= width else columns[-1])


def regions_within(window: SheetArea, extents: Sequence[Extent]) -> list[Region] | None:
    """Returns the marked regions, or None if the sheet no longer has the rows that anchor them."""
    lines = list(_with_anchors(SheetArea(window.sheet).lines()))
    positions = {anchor: position for position, (anchor, _) in enumerate(lines)}
    if any(a and a not in positions for extent in extents for a in (extent.below, extent.above)):
        return None
    spans = [
        (positions.get(extent.below, -1) + 1, positions.get(extent.above, len(lines)), extent)
        for extent in extents
    ]
    regions = []
    for start, stop, extent in sorted(spans, key=lambda span: (span[0], span[2].first_column)):
        earlier = max((end for _, end, _ in spans if end <= start), default=0)
        beside = [e.last_column for s, end, e in spans if s < stop and start < end and e != extent]
        left = max((n + 1 for n in beside if n is not None and n < extent.first_column), default=0)
        right = SheetArea.columns.stop if extent.last_column is None else extent.last_column + 1
        area = SheetArea(
            window.sheet, range(left, right) if beside else SheetArea.columns, window.reads_hidden
        )
        first, last = lines[start][1][0], lines[stop - 1][1][0]
        top = lines[earlier - 1][1][0] if earlier else 0
        is_last = stop == max(end for _, end, _ in spans)
        region = _region(
            area, top, range(first, last + 1), range(extent.first_column, right), is_last
        )
        regions += [region] if region.sample else []
    return regions


def _region(window: SheetArea, top: int, rows: range, columns: range, is_last: bool) -> Region:
    region = Region(window, [], figure_columns=columns)
    for number, row in window.lines():
        has_figures = any(
            text_at(row, n) for n in range(columns.start, min(len(row), columns.stop))
        )
        if top < number < rows.start:
            region.above.append((number, row))
        elif number in rows and (has_figures or len(texts_in(row)) > _MOST_LABELS_IN_A_HEADING):
            region.add(number, row)
        elif number in rows:
            region.among[number] = row
        elif number >= rows.stop and is_last:
            region.below.append((number, row))
    return region


def _with_anchors(lines: Iterable[NumberedRow]) -> Iterator[tuple[str, NumberedRow]]:
    """Yields each row with its anchor, such as "Total #2".

    A row's anchor is its first label without any date, and which such row it is.
    """
    seen: Counter[str] = Counter()
    for line in lines:
        label = re.sub(r"\d", "", without_dates(first_label(line[1])))[:60].strip()
        seen[label] += 1
        yield f"{label} #{seen[label]}", line

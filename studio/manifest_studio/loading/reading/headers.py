"""Finding a table's header among a sheet's first rows."""

import re
from itertools import zip_longest
from typing import NamedTuple

from manifest_studio.loading.reading.dates import looks_like_a_period, period_in_title
from manifest_studio.loading.reading.numbers import looks_like_a_figure, looks_missing
from manifest_studio.loading.reading.titles import role_by_title, squeezed

WITHIN_ROWS = 60
ROWS_LOOKED_AHEAD = 20
IDENTIFIER_ROWS = ("seriesid", "cdid")
"""How the ABS and the ONS begin the row that holds each column's identifier."""
SCALE_WORDS = r"thousand|million|billion|'000|millier|milliard|millon|tausend"

_UNIT = re.compile(
    rf"{SCALE_WORDS}|%|percent|[$€£]|\b(usd|eur|index|number|tonnes|persons)\b", re.I
)

Row = list[str]


class Header(NamedTuple):
    titles: Row
    at: int
    data_at: int
    about: list[Row]
    """The other rows above the data."""


def header_among(rows: list[Row]) -> Header | None:
    """`rows` holds none that is empty."""
    candidates = [at for at, cells in enumerate(rows[:WITHIN_ROWS]) if _filled(cells) > 1]
    for at in (one for one in candidates if squeezed(rows[one][0]) in IDENTIFIER_ROWS):
        # The ONS puts each column's unit and release date between its header and its figures.
        dated = (one for one in range(at + 1, len(rows)) if looks_like_a_period(rows[one][0]))
        if (data_at := next(dated, None)) and (
            data_at == at + 1 or squeezed(rows[at][0]) == "cdid"
        ):
            return Header(rows[at], at, data_at, rows[:at] + rows[at + 1 : data_at])
    for at in candidates:
        below = [cells for cells in rows[at + 1 : at + ROWS_LOOKED_AHEAD] if _filled(cells) > 1]
        is_long = {"period", "value"} <= {role_by_title(one.partition(": ")[0]) for one in rows[at]}
        if not is_long and len(below) > 1 and _are_two_rows(rows[at], rows[at + 1], below[1]):
            return Header(_joined(rows[at], rows[at + 1]), at, at + 2, rows[:at])
        if is_long or (below and _heads(rows[at], below)):
            return _with_next_row(rows, at)
    widest = max((_filled(rows[at]) for at in candidates), default=0)
    wide = (at for at in candidates if _filled(rows[at]) * 3 > widest * 2)
    return next((_with_next_row(rows, at) for at in wide), None)


def _filled(cells: Row) -> int:
    return len(cells) - cells.count("")


def _has_figures(cells: Row) -> bool:
    return any(looks_like_a_figure(one) and not period_in_title(one) for one in cells)


def _with_next_row(rows: list[Row], at: int) -> Header:
    """The row below a header may give its units or, at Eurostat, its first columns' titles."""
    titles, below = rows[at], rows[at + 1] if at + 1 < len(rows) else [""]
    if squeezed(titles[0]) == "time" and re.search(r"\((Labels|Codes)\)$", below[0]):
        named = [re.sub(r"\(Labels\)", "name", one).replace("(Codes)", "code") for one in below]
        return Header(
            [a or b for a, b in zip_longest(named, titles, fillvalue="")], at, at + 2, rows[:at]
        )
    if not below[0] and _are_units(below) and not any(map(looks_like_a_period, below)):
        return Header(titles, at, at + 2, [*rows[:at], ["Unit", *below[1:]]])
    return Header(titles, at, at + 1, rows[:at])


def _are_units(cells: Row) -> bool:
    return not _has_figures(cells) and any(map(_UNIT.search, cells))


def _are_two_rows(upper: Row, lower: Row, data: Row) -> bool:
    """Headings that each span several columns, over titles that repeat under them."""
    titles = [one for one in lower if one]
    if _has_figures(upper) or _has_figures(lower) or not any(map(looks_like_a_figure, data)):
        return False
    if (
        looks_like_a_period(lower[0])
        or any(map(looks_missing, titles))
        or (role_by_title(upper[0]) == "period" and not lower[0])
    ):
        return False
    if all(map(_UNIT.fullmatch, titles)):
        return False
    repeated = [at for at, one in enumerate(lower) if one and titles.count(one) > 1]
    over_them = {one for one in upper[repeated[0] :] if one} if repeated else set()
    return len(over_them) > 1 and len(upper) > repeated[0] and bool(upper[repeated[0]])


def _joined(upper: Row, lower: Row) -> Row:
    headings: Row = []
    for cell in [*upper, *[""] * len(lower)]:
        headings.append(cell or "".join(headings[-1:]))
    first = next(at for at, one in enumerate(lower) if one and lower.count(one) > 1)
    own = [b or a for a, b in zip(upper[:first], lower, strict=False)]
    pairs = list(zip(headings, lower, strict=False))[first:]
    return own + [f"{heading} {title}" if title else "" for heading, title in pairs]


def _heads(header: Row, below: list[Row]) -> bool:
    periods = [at for at, cell in enumerate(header) if cell and looks_like_a_period(cell)]
    if _has_figures(header) or _filled(header) * 2 < _filled(below[0]):
        return False

    def column(at: int) -> Row:
        return [cells[at] if at < len(cells) else "" for cells in below]

    def is_figures(at: int) -> bool:
        cells = [cell for cell in column(at) if not looks_missing(cell)]
        return sum(map(looks_like_a_figure, cells)) * 2 >= len(cells)

    if periods:
        next_is_header = any(role_by_title(cell) in ("period", "value") for cell in below[0])
        has_more_periods = sum(map(looks_like_a_period, below[0])) > max(len(periods), 1)
        next_is_header |= has_more_periods and not _has_figures(below[0])
        return all(map(is_figures, periods)) and not next_is_header
    for at, title in enumerate(header):
        are_periods = list(map(looks_like_a_period, column(at)))
        is_named = role_by_title(title) == "period"
        if sum(are_periods) * 2 > len(below) - is_named and (
            is_named or (are_periods[0] and _has_a_figure(below[0], at))
        ):
            return not any(role_by_title(cell) == "period" for cell in below[0])
    return False


def _has_a_figure(cells: Row, period_at: int) -> bool:
    others = [cell for at, cell in enumerate(cells) if at != period_at and cell]
    if len(others) > 1 and sum(map(looks_like_a_period, others)) * 2 > len(others):
        return False  # it is itself a header of years
    return any(looks_like_a_figure(cell) or looks_missing(cell) for cell in others)

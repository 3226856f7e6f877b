"""SDMX rows that speak of many figures at once: deletions, and attributes without a period."""

from collections.abc import Iterator, Mapping

import numpy as np

from manifest_server.sources.periods import parse_period
from manifest_server.sources.tables.totals import TOTAL
from manifest_studio.ingest.read.vectors import Mask, Vector
from manifest_studio.ingest.store.chunk import Integers, Scope

Columns = Mapping[str, Vector[str]]


def row_at(columns: Columns, figure: int) -> dict[str, str]:
    return {name: vector.values[vector.positions[figure]] for name, vector in columns.items()}


def scopes_of(keys: Columns, rows: Mask, lines: Integers) -> Iterator[tuple[int, Scope]]:
    """Each with its figure's number. In `keys` a blank area stands for every area."""
    for figure in np.flatnonzero(rows).tolist():
        codes = row_at(keys, figure)
        series, area, period = (codes.pop(name) for name in ("SERIES", "REF_AREA", "TIME_PERIOD"))
        given = {name: code for name, code in codes.items() if code}
        yield figure, Scope(series, area, given, parse_period(period), int(lines[figure]))


def within(scope: Scope, keys: Columns) -> Mask:
    """For a scope that has no period."""
    wanted = {"SERIES": scope.series, "REF_AREA": scope.area, **scope.codes}
    holds = np.ones(len(keys["SERIES"].positions), np.bool_)
    for name, code in wanted.items():
        if code:
            holds &= keys[name].map(lambda own: own or TOTAL).where(code.__eq__)
    return holds

"""Records which breakdowns each series uses."""

from typing import NamedTuple

import numpy as np

from manifest_server.sources.tables.files import is_breakdown
from manifest_server.statistics import TOTAL
from manifest_studio.ingest.store.chunk import ObservationColumns


class BreakdownUse(NamedTuple):
    named: set[str]
    """Holds the breakdowns that the series has a column or a code for."""
    always: set[str]
    """Holds the breakdowns in which every one of its figures has a code other than the total."""


def record_breakdowns(
    uses: dict[str, BreakdownUse], chunk: ObservationColumns, is_new: bool
) -> None:
    """Adds to `uses` what the chunk shows.

    A new table's columns belong to all its series. The project's own tables hold unrelated series
    side by side, so there only a code shows that a series has the breakdown.
    """
    series = chunk.columns["SERIES"]

    def series_with(name: str, codes: tuple[str, ...], among: bool) -> set[str]:
        column = chunk.columns[name]
        matches = np.array([(text in codes) == among for text in column.texts])[column.positions]
        used = np.flatnonzero(np.bincount(series.positions[matches]))
        return {series.texts[position] for position in used.tolist()}

    names = list(filter(is_breakdown, chunk.columns))
    present = series_with("SERIES", (), among=False)
    coded = {name: present if is_new else series_with(name, ("",), among=False) for name in names}
    totalled = {name: series_with(name, ("", TOTAL), among=True) for name in names}
    for idno in sorted(present):
        always = {name for name in names if idno not in totalled[name]}
        use = uses.setdefault(idno, BreakdownUse(set(), always))
        use.named.update(name for name in names if idno in coded[name])
        use.always.intersection_update(always)

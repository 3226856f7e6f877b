"""A service's rows, held so that figures are chosen from them as they are from the tables."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from heapq import nlargest, nsmallest

from manifest_server.sources.figures import PUBLISHED_VALUE, is_withheld, stands_for_nothing
from manifest_server.sources.periods import Period, parse_period, usual_spelling
from manifest_server.sources.sdmx.flows import Flow
from manifest_server.sources.sdmx.replies import Row
from manifest_server.sources.statistics import NATIONAL
from manifest_server.sources.tables.figure_index import Observation, Slice, Slices
from manifest_server.sources.tables.index import Series
from manifest_server.sources.web import Outage
from manifest_server.values import compact
from manifest_server.words import quoted

OTHER_NAMES = {"OBS_FLAG": "OBS_STATUS", "OBS_CONF": "CONF_STATUS", "UNIT": "UNIT_MEASURE"}
"""What agencies call three attributes, and what they are served as."""

_NO_VALUE = ("NAN", "#N/A", "NA", ":", ".", "..", "-")


class Fetched:
    def __init__(self, flow: Flow, series: Series) -> None:
        self._flow = flow
        self._series_code = series.record.get("dataflow_code")
        self._key = {one.upper() for one in flow.dimensions}
        self._slices: dict[tuple[str, tuple[tuple[str, str], ...]], int] = {}
        self._figures: dict[int, dict[Period, Observation]] = defaultdict(dict)
        self._areas: dict[str, None] = {}

    def add(self, rows: list[Row], areas: Collection[str] | None) -> None:
        """Keeps only what is of this series and these areas, as some services ignore the key."""
        flow = self._flow
        for row in self._with_shared_attributes(rows):
            if flow.series and self._code(row, flow.series) != self._series_code:
                continue
            area = self._code(row, flow.area) if flow.area else NATIONAL
            self._areas[area] = None
            if areas is None or area in areas:
                self._add(row, area)

    def _code(self, row: Row, dimension: str) -> str:
        if dimension.upper() not in row:
            raise Outage(f"sent figures without their {dimension}")
        return row[dimension.upper()]

    def _with_shared_attributes(self, rows: list[Row]) -> Iterator[Row]:
        time = self._flow.time.upper()
        # No code has a colon, so what follows one is a label.
        rows = [row | {n: row[n].partition(":")[0] for n in self._key & row.keys()} for row in rows]
        shared = [row for row in rows if time not in row]
        if any("OBS_VALUE" in row for row in shared):
            raise Outage("sent figures without their period")
        keys = [{name: row[name] for name in self._key & row.keys()}.items() for row in shared]
        for row in rows:
            if time in row:
                fitting = (one for one, key in zip(shared, keys, strict=True) if key <= row.items())
                yield {name: text for one in fitting for name, text in one.items()} | row

    def _add(self, row: Row, area: str) -> None:
        flow, time = self._flow, self._flow.time.upper()
        codes = tuple(
            (name, row[one.upper()]) for name, one in flow.breakdowns.items() if one.upper() in row
        )
        key = self._slices.setdefault((area, codes), len(self._slices))
        period = usual_spelling(row[time])
        if (days := parse_period(period)) is None:
            raise Outage(f"sent the period {quoted(period)}, which cannot be read")
        notes = {
            name if OTHER_NAMES.get(name) in row else OTHER_NAMES.get(name, name): text
            for name, text in row.items()
            if name not in self._key and name != time
        }
        value, status = notes.pop("OBS_VALUE", ""), notes.pop("OBS_STATUS", "")
        if not re.fullmatch(r"-?[0-9]{1,2}", notes.get("UNIT_MULT", "0")):
            raise Outage("sent a multiplier that is not a power of ten")
        if is_withheld(status, notes.get("CONF_STATUS", "")):
            # Bounds and earlier values would give the figure away.
            value, notes = "", {k: v for k, v in notes.items() if k == "CONF_STATUS"}
        else:
            notes.pop("CONF_STATUS", None)
        text = compact(notes) if notes else None
        one = Observation(key, *days, period, _value(value, status), status or None, text)
        if self._figures[key].setdefault(days, one).value != one.value:
            raise Outage(f"sent two different figures for {period}")

    def areas(self, idno: str) -> list[str]:
        return list(self._areas)

    def slices(self, idno: str, areas: Iterable[str] | None) -> Slices:
        wanted = set(self._areas if areas is None else areas)
        return {
            key: Slice(area, dict(codes))
            for (area, codes), key in self._slices.items()
            if area in wanted
        }

    def observations(self, slices: Iterable[int], within: Period, limit: int) -> list[Observation]:
        found = (one for key in slices for one in self._within(key, within))
        return nsmallest(limit, found, key=lambda one: (one.first_day, one.last_day, one.slice))

    def latest(self, slice_id: int, within: Period, limit: int) -> list[Observation]:
        valued = (one for one in self._within(slice_id, within) if one.value)
        return nlargest(limit, valued, key=lambda one: one.recency)

    def _within(self, slice_id: int, within: Period) -> Iterator[Observation]:
        return (one for days, one in self._figures[slice_id].items() if days.lies_in(within))

    def size(self, slice_id: int) -> int:
        return len(self._figures[slice_id])

    def coverage(self, slices: Iterable[int]) -> tuple[str, str]:
        spans = {days: one.period for key in slices for days, one in self._figures[key].items()}
        return spans[min(spans)], spans[max(spans)]


def _value(sent: str, status: str) -> str:
    if not sent or sent.upper() in _NO_VALUE:
        return ""
    if not PUBLISHED_VALUE.fullmatch(sent):
        raise Outage("sent a value that is not a number")
    return "" if stands_for_nothing(sent, status) else sent

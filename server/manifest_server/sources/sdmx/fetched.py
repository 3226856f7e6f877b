"""A service's rows, held so that figures are chosen from them as they are from the tables."""

import re
from collections.abc import Iterable, Iterator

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
    def __init__(self, flow: Flow, series: Series, area: str, rows: list[Row]) -> None:
        """Keeps only what is of this series and area, because some services ignore the key."""
        self._flow = flow
        self._area = area
        self._key = {one.upper() for one in flow.dimensions}
        self._slices: dict[tuple[tuple[str, str], ...], int] = {}
        self._figures: dict[tuple[Period, int], Observation] = {}
        self._areas: dict[str, None] = {}
        code = series.record.get("dataflow_code")
        for row in self._with_shared_attributes(rows):
            if flow.series and self._code(row, flow.series) != code:
                continue
            its_area = self._code(row, flow.area) if flow.area else NATIONAL
            self._areas[its_area] = None
            if its_area == area:
                self._add(row)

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

    def _add(self, row: Row) -> None:
        flow, time = self._flow, self._flow.time.upper()
        codes = tuple(
            (name, row[one.upper()]) for name, one in flow.breakdowns.items() if one.upper() in row
        )
        key = self._slices.setdefault(codes, len(self._slices))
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
        if self._figures.setdefault((days, key), one).value != one.value:
            raise Outage(f"sent two different figures for {period}")

    def areas(self, idno: str) -> list[str]:
        return list(self._areas)

    def slices(self, idno: str, areas: Iterable[str] | None) -> Slices:
        return {key: Slice(self._area, dict(codes)) for codes, key in self._slices.items()}

    def observations(self, slices: Iterable[int], within: Period, limit: int) -> list[Observation]:
        wanted = set(slices)
        return [
            one
            for (days, key), one in sorted(self._figures.items())
            if key in wanted and days.lies_in(within)
        ][:limit]

    def coverage(self, slices: Iterable[int]) -> tuple[str, str]:
        wanted = set(slices)
        periods = [one.period for (_, key), one in sorted(self._figures.items()) if key in wanted]
        return periods[0], periods[-1]


def _value(sent: str, status: str) -> str:
    if not sent or sent.upper() in _NO_VALUE:
        return ""
    if not PUBLISHED_VALUE.fullmatch(sent):
        raise Outage("sent a value that is not a number")
    return "" if stands_for_nothing(sent, status) else sent

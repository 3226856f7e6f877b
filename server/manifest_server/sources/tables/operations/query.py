"""Reads what a call for figures asks, against the catalog, before any figure is looked up."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from manifest_server.common.errors import CallError
from manifest_server.common.values import JsonObject
from manifest_server.common.words import listed, quoted
from manifest_server.sources.base import BREAKDOWN, Call
from manifest_server.sources.tables.operations.lookup import find_series
from manifest_server.sources.tables.operations.selection import (
    AreaReader,
    BreakdownReader,
    Selection,
)
from manifest_server.statistics import (
    ALL_TIME,
    AREA,
    PERIOD_SPELLINGS,
    TOTAL,
    Period,
    Totals,
    normalized_label,
    parse_period,
)

if TYPE_CHECKING:
    from manifest_server.sources.tables.index import CatalogIndex

_CONDITION = re.compile(r"(^|[;,&\n])([^;,&\n=]+)=")


class ObservationQuery:
    """Holds the series, areas, codes and periods that a call asks for."""

    def __init__(self, index: CatalogIndex, call: Call, chosen_totals: JsonObject) -> None:
        self.index = index
        self.call = call
        self.series = series = find_series(index, call)
        self.idno = series.idno
        self.totals = Totals(index, chosen_totals, series.totals, series.breakdowns, series.uncoded)
        self.notices: list[str] = []
        """How names were read, where they might have been read otherwise."""
        asked = self._selecting_texts()
        self.areas = self._read_areas(*asked.pop(AREA, ("ref_area", "")))
        self.codes = {
            name: selection
            for name, (parameter, text) in asked.items()
            if (selection := self._read_codes(name, parameter, text))
        }
        """What is selected in each breakdown that the call names."""
        self.within = self._read_range()
        self.latest = call.count("latest")

    def _selecting_texts(self) -> dict[str, tuple[str, str]]:
        """Returns the parameter and the text that select in each dimension."""
        asked: dict[str, tuple[str, str]] = {}
        for name, parameter, text in self._conditions():
            earlier, other_text = asked.setdefault(name, (parameter, text))
            if other_text != text:
                inputs = dict.fromkeys(map(self.call.input_name, (earlier, parameter)))
                raise CallError(
                    f"{name} is given twice, in {listed(inputs)}. Give it once, and join several "
                    "codes with +.",
                    *inputs,
                )
        return asked

    def _conditions(self) -> Iterator[tuple[str, str, str]]:
        """Yields the dimension, the parameter and the text of each selection in the call."""
        for parameter, text in self.call.arguments.items():
            if parameter == "ref_area":
                yield AREA, parameter, text
            elif parameter.startswith(BREAKDOWN):
                yield parameter.removeprefix(BREAKDOWN).upper(), parameter, text
            elif parameter == "filter":
                yield from ((name, parameter, value) for name, value in self._read_filter(text))

    def _read_filter(self, text: str) -> Iterator[tuple[str, str]]:
        """Reads SEX=F; AGE=*. A label may hold a separator, so only NAME= starts a condition."""
        # The series' own come last, so that they win where two names differ only in spelling.
        names = (AREA, *self.index.facts["breakdowns"], *self.series.breakdowns)
        known = {_as_identifier(name): name for name in names}
        starts = [
            (match, known.get(_as_identifier(match[2]), match[2].strip()))
            for match in _CONDITION.finditer(text)
            if match[1] in ("", ";") or _as_identifier(match[2]) in known
        ]
        ends = [*(match.start() for match, _ in starts), len(text)]
        values = [
            text[match.end() : ends[position]].strip(" ;\n")
            for position, (match, _) in enumerate(starts, 1)
        ]
        if not starts or text[: ends[0]].strip(" ;\n") or not all(values):
            name = self.call.input_name("filter")
            raise CallError(
                f"{name} {quoted(text)} is not written like SEX=F; AGE=*. "
                f"{self._describe_breakdowns()}",
                name,
            )
        return zip((name for _, name in starts), values, strict=True)

    def _describe_breakdowns(self) -> str:
        if not self.series.breakdowns:
            return f"{self.idno} has no breakdowns."
        return f"{self.idno} is broken down by {listed(self.series.breakdowns)}."

    def _read_areas(self, parameter: str, text: str) -> Selection:
        if text in self.index.areas(self.series):  # most calls, which need no more reading
            return Selection((text,), is_single=True)
        reader = AreaReader(self.index, self.series, self.call, parameter)
        selection = reader.read(text) if text else reader.default()
        self.notices += reader.notices
        return selection

    def _read_codes(self, breakdown: str, parameter: str, text: str) -> Selection | None:
        """Returns None where the total is asked of a breakdown that the series does not have."""
        reader = BreakdownReader(
            self.index, self.series, breakdown, self.call, parameter, self.totals
        )
        if breakdown in self.series.breakdowns:
            selection = reader.read(text)
            self.notices += reader.notices
            return selection
        if reader.means_total(text):
            return None
        name, breakdowns = self.call.input_name(parameter), listed(self.series.breakdowns) or "none"
        remedy = f"Leave it out of {name}" if parameter == "filter" else f"Give {name} {TOTAL}"
        raise CallError(
            f"{self.idno} is not broken down by {breakdown[:60]} (its breakdowns: {breakdowns}). "
            f"{remedy} to get the overall figure.",
            name,
        )

    def _read_range(self) -> Period:
        start, end = self._read_period("start_period"), self._read_period("end_period")
        if start.first_day > end.last_day:
            first, last = map(self.call.input_name, ("start_period", "end_period"))
            raise CallError(f"{first} is after {last}. Give the earlier period first.", first, last)
        return Period(start.first_day, end.last_day)

    def _read_period(self, parameter: str) -> Period:
        if parameter not in self.call.arguments:
            return ALL_TIME
        text = str(self.call.arguments[parameter])
        if period := parse_period(text):
            return period
        name = self.call.input_name(parameter)
        message = f"{name} {quoted(text)} is not a period. Write it like {PERIOD_SPELLINGS}."
        if latest := self.call.input_names.get("latest"):
            message += f" For the newest figure, give {latest} 1 instead."
        raise CallError(message, name)


def _as_identifier(name: str) -> str:
    return normalized_label(name).replace(" ", "_")

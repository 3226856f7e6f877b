"""Choosing the figures that a call asks for. A row is never picked without showing its codes."""

import json
from datetime import date

from manifest_server.errors import CallError
from manifest_server.sources.base import BREAKDOWN, Call
from manifest_server.sources.figures import number_of
from manifest_server.sources.periods import SPELLINGS, Period, parse_period
from manifest_server.sources.statistics import CODES
from manifest_server.sources.tables.build import NATIONAL, TOTAL
from manifest_server.sources.tables.index import Index, Observation, Series
from manifest_server.sources.tables.lookup import find_series, require_code
from manifest_server.values import JsonObject
from manifest_server.words import listed, quoted

MOST_OBSERVATIONS = 500

_USUAL_TOTALS = (TOTAL, "TOTAL", "T")
_HAVE_NO_TOTAL = ("UNIT", "UNIT_MEASURE")  # where T is tonnes

Slices = dict[int, dict[str, str]]


def observations(index: Index, call: Call, totals: JsonObject) -> JsonObject:
    return _Request(index, call, totals).answer()


class _Request:
    def __init__(self, index: Index, call: Call, totals: JsonObject) -> None:
        self._index = index
        self._call = call
        self._totals = totals
        self._notices: list[str] = []
        self._series: Series = find_series(index, call)
        self._idno: str = self._series.record["idno"]

    def answer(self) -> JsonObject:
        area, asked, within = self._area(), self._asked_codes(), self._within()
        slices = self._slices(area, asked)
        found = self._index.observations(slices, within, MOST_OBSERVATIONS + 1)
        if slices and not found:
            first, last = self._index.coverage(slices)
            self._notices.append(
                f"No data for those periods. There is data from {first} to {last}. A period is "
                "given only if it lies wholly inside the range."
            )
        rows = [self._row(one, slices[one.slice]) for one in self._cut(found)]
        labels = self._labels(area, rows)
        multipliers = {row.get("UNIT_MULT") for row in rows}
        return {
            **self._series.record,
            "SERIES": self._idno,
            "REF_AREA": area,
            "UNIT_MEASURE": self._unit(rows, labels),
            "UNIT_MULT": multipliers.pop() if len(multipliers) == 1 else None,
            "observations": rows,
            "labels": labels or None,
            "notice": " ".join(self._notices) or None,
        }

    def _area(self) -> str:
        if area := self._call.arguments.get("ref_area"):
            require_code(self._index, self._call, "ref_area", "REF_AREA", area)
            return str(area)
        areas = self._index.areas(self._series)
        if NATIONAL in areas or not areas:
            return NATIONAL
        if len(areas) == 1:
            return areas[0]
        raise CallError(
            f"{self._call.input_name('ref_area')} is needed, because {self._idno} has figures for "
            f"{listed(areas)}." + self._call.advice(CODES.name, "for the codes of REF_AREA")
        )

    def _asked_codes(self) -> dict[str, str]:
        asked = {}
        for parameter, code in self._call.arguments.items():
            if not parameter.startswith(BREAKDOWN):
                continue
            name = parameter.removeprefix(BREAKDOWN).upper()
            codes = self._series.breakdowns.get(name)
            means_total = code in (TOTAL, "TOTAL", self._totals.get(name))
            if codes is not None:
                if means_total and code not in codes:
                    code = self._total_among(name, codes) or code
                require_code(self._index, self._call, parameter, name, code)
                asked[name] = code
            elif not means_total:
                has = listed(self._series.breakdowns) or "none"
                raise CallError(
                    f"{self._idno} is not broken down by {name} (its breakdowns: {has}). Give "
                    f"{self._call.input_name(parameter)} {TOTAL} to get the overall figure."
                )
        return asked

    def _within(self) -> Period:
        start, end = self._period("start_period"), self._period("end_period")
        first_day = start.first_day if start else date.min.toordinal()
        last_day = end.last_day if end else date.max.toordinal()
        if first_day > last_day:
            names = map(self._call.input_name, ("start_period", "end_period"))
            raise CallError("{} is after {}. Give the earlier period first.".format(*names))
        return Period(first_day, last_day)

    def _period(self, parameter: str) -> Period | None:
        if parameter not in self._call.arguments:
            return None
        text = str(self._call.arguments[parameter])
        if period := parse_period(text):
            return period
        name = self._call.input_name(parameter)
        raise CallError(f"{name} {quoted(text)} is not a period. Write it like {SPELLINGS}.")

    def _total_among(self, breakdown: str, codes: list[str]) -> str | None:
        if breakdown in self._totals:
            return self._totals[breakdown] if self._totals[breakdown] in codes else None
        usual = (TOTAL,) if breakdown in _HAVE_NO_TOTAL else _USUAL_TOTALS
        return next((code for total in usual for code in codes if code.upper() == total), None)

    def _slices(self, area: str, asked: dict[str, str]) -> Slices:
        blank = dict.fromkeys(self._series.breakdowns, TOTAL)
        every = {key: blank | one for key, one in self._index.slices(self._series, area).items()}
        slices = {key: codes for key, codes in every.items() if asked.items() <= codes.items()}
        if not slices:
            self._notices.append(self._what_exists(area, asked, every))
            return slices
        for name, codes in self._series.breakdowns.items():
            if name in asked:
                continue
            total = self._total_among(name, codes)
            if totals := {key: one for key, one in slices.items() if one[name] == total}:
                slices = totals
            elif len(codes) > 1:
                self._notices.append(
                    f"There is no total over {name}: each row is for the code that it shows."
                )
        return slices

    def _what_exists(self, area: str, asked: dict[str, str], every: Slices) -> str:
        if not every:
            areas = listed(self._index.areas(self._series)) or "no area"
            return f"No data for {area}. {self._idno} has data for {areas}."
        wanted = listed(f"{name} {code}" for name, code in asked.items())
        existing = dict.fromkeys(
            "/".join(codes[name] for name in asked) for codes in every.values()
        )
        return f"No data for {wanted} in {area}. There is data for {listed(existing)}."

    def _cut(self, found: list[Observation]) -> list[Observation]:
        if len(found) <= MOST_OBSERVATIONS:
            return found
        following = found[MOST_OBSERVATIONS]
        whole_periods = [one for one in found if one.first_day < following.first_day]
        if whole_periods:
            start = self._call.input_name("start_period")
            rest = f"For the later ones, call again with {start} {following.period}."
        else:
            rest = "Ask for one code of each breakdown to get the others."
        kept = whole_periods or found[:MOST_OBSERVATIONS]
        self._notices.append(f"Cut after {len(kept)} observations. {rest}")
        return kept

    def _row(self, one: Observation, codes: dict[str, str]) -> JsonObject:
        number = number_of(one.value)
        row = {"TIME_PERIOD": one.period, "OBS_VALUE": number, "OBS_STATUS": one.status, **codes}
        if number is None and one.value:
            row["OBS_VALUE_TEXT"] = one.value
        if one.attributes:
            row |= {
                name: text for name, text in json.loads(one.attributes).items() if name not in row
            }
        if (multiplier := row.get("UNIT_MULT", self._series.record.get("UNIT_MULT"))) is not None:
            row["UNIT_MULT"] = int(multiplier)
        return row

    def _labels(self, area: str, rows: list[JsonObject]) -> dict[str, dict[str, str]]:
        used = {"REF_AREA": [area]} | {
            name: list(dict.fromkeys(row[name] for row in rows))
            for name in ("OBS_STATUS", *self._series.breakdowns)
        }
        labels: dict[str, dict[str, str]] = {}
        for name, codes in used.items():
            for code in codes:
                if (known := self._index.code(name, code)) and (label := known.label()):
                    labels.setdefault(name, {})[code] = label
        return labels

    def _unit(self, rows: list[JsonObject], labels: dict[str, dict[str, str]]) -> str | None:
        """The rows' own unit comes before the series' usual one."""
        units = {row.get("UNIT_MEASURE", TOTAL) for row in rows} or {TOTAL}
        if len(units) > 1:
            return "differs by row: see each row's UNIT_MEASURE"
        unit = units.pop()
        if unit == TOTAL:
            return self._series.record.get("measurement_unit")
        return labels.get("UNIT_MEASURE", {}).get(unit, unit)

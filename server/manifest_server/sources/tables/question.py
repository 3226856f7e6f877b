"""What a call for figures asks, held against the catalog before any figure is looked up."""

from datetime import date

from manifest_server.errors import CallError
from manifest_server.sources.base import BREAKDOWN, Call
from manifest_server.sources.periods import SPELLINGS, Period, parse_period
from manifest_server.sources.statistics import AREA, CODES
from manifest_server.sources.tables.index import Index
from manifest_server.sources.tables.lookup import find_code, find_series
from manifest_server.sources.tables.totals import TOTAL, Totals
from manifest_server.values import JsonObject
from manifest_server.words import listed, quoted

ALWAYS = Period(date.min.toordinal(), date.max.toordinal())


class Question:
    def __init__(self, index: Index, call: Call, chosen_totals: JsonObject) -> None:
        self.index = index
        self.call = call
        self.series = series = find_series(index, call)
        self.totals = Totals(index, chosen_totals, series.totals, series.breakdowns, series.uncoded)
        self.idno = series.idno
        self.area = self._area()
        self.codes = self._codes()
        self.within = self._within()

    def _area(self) -> str:
        areas, country = self.index.areas(self.series), self.index.whole_country
        national = next((code for code in country if code in areas), None)
        if area := self.call.arguments.get("ref_area"):
            area = find_code(self.index, self.call, "ref_area", AREA, area, self.series.uncoded)
            return national if national and area in country and area not in areas else str(area)
        if AREA not in self.series.uncoded:
            if national or not areas:
                return national or country[0]
            if len(areas) == 1:
                return areas[0]
        raise CallError(
            f"{self.call.input_name('ref_area')} is needed, because {self.idno} has figures for "
            f"{listed(areas) or 'several areas'}."
            + self.call.advice(CODES.name, "for the codes of REF_AREA")
        )

    def _codes(self) -> dict[str, str]:
        asked = {}
        for parameter, code in self.call.arguments.items():
            if not parameter.startswith(BREAKDOWN):
                continue
            name = parameter.removeprefix(BREAKDOWN).upper()
            codes = self.series.breakdowns.get(name)
            means_total = code in (TOTAL, "TOTAL", self.totals.chosen.get(name))
            if codes is not None:
                if code == TOTAL and (declared := self.totals.declared(name, codes)):
                    code = declared
                elif means_total and code not in codes:
                    code = next(iter(self.totals.among(name, codes)), code)
                asked[name] = find_code(
                    self.index, self.call, parameter, name, code, self.series.uncoded
                )
            elif not means_total:
                has = listed(self.series.breakdowns) or "none"
                raise CallError(
                    f"{self.idno} is not broken down by {name} (its breakdowns: {has}). Give "
                    f"{self.call.input_name(parameter)} {TOTAL} to get the overall figure."
                )
        return asked

    def _within(self) -> Period:
        start, end = self._period("start_period"), self._period("end_period")
        if start.first_day > end.last_day:
            names = map(self.call.input_name, ("start_period", "end_period"))
            raise CallError("{} is after {}. Give the earlier period first.".format(*names))
        return Period(start.first_day, end.last_day)

    def _period(self, parameter: str) -> Period:
        if parameter not in self.call.arguments:
            return ALWAYS
        text = str(self.call.arguments[parameter])
        if period := parse_period(text):
            return period
        name = self.call.input_name(parameter)
        raise CallError(f"{name} {quoted(text)} is not a period. Write it like {SPELLINGS}.")

"""Choosing the figures that answer a question, and saying what was not found or was left out."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, Protocol

from manifest_server.common.words import listed
from manifest_server.sources.base import MOST_ANSWER_CHARACTERS
from manifest_server.sources.tables.figure_index import Observation, Slice, Slices, parsed
from manifest_server.sources.tables.operations.question import ObservationQuery
from manifest_server.statistics import AREA, TOTAL, Period

MOST_OBSERVATIONS = 500

_ROW_CHARACTERS = 60
_AREA_CHARACTERS = 50  # its code in the row, and its label


class ObservationStore(Protocol):
    """Where figures are looked up: the index, or a service's replies."""

    def areas(self, idno: str) -> list[str]: ...

    def slices(self, idno: str, areas: Iterable[str] | None) -> Slices: ...

    def observations(self, slices: Iterable[int], within: Period, limit: int) -> list[Observation]:
        """Returns the first observations of these slices, oldest first."""

    def latest(self, slice_id: int, within: Period, limit: int) -> list[Observation]:
        """Returns the newest observations of a slice that have a value, newest first."""

    def coverage(self, slices: Iterable[int]) -> tuple[str, str]: ...


class ChosenObservations(NamedTuple):
    found: list[Observation]
    """Oldest first."""
    slices: Slices
    """Those of the observations, each with a code for every breakdown."""
    notices: list[str]
    is_cut: bool


def choose(question: ObservationQuery, holdings: ObservationStore) -> ChosenObservations:
    return _Chooser(question, holdings).choose()


class _Chooser:
    def __init__(self, question: ObservationQuery, holdings: ObservationStore) -> None:
        self._question = question
        self._series = question.series
        self._holdings = holdings
        self._notices: list[str] = []

    def choose(self) -> ChosenObservations:
        question = self._question
        every = self._holdings.slices(question.idno, question.areas.codes)
        if self._series.breakdowns:
            blank = dict.fromkeys(self._series.breakdowns, TOTAL)
            every = {key: Slice(area, blank | codes) for key, (area, codes) in every.items()}
        matching = self._matching(every)
        slices = self._at_totals(matching)
        found = self._latest(slices) if question.latest else self._oldest(slices)
        most = self._how_many_fit(found, slices)
        if is_cut := len(found) > most:
            cut = self._cut_between_slices if question.latest else self._cut_between_periods
            found = cut(found, most, slices)
        if question.latest:
            found.sort(key=lambda one: (one.first_day, one.last_day, one.slice))
        shown = {key: slices[key] for key in sorted({one.slice for one in found})}
        if not matching:
            self._notices.insert(0, self._what_exists(every))
        elif not found:
            self._notices.insert(0, self._other_periods(slices, matching))
        elif not is_cut and (question.codes or not question.areas.is_single):
            self._notices += self._lacking(every, shown)
        return ChosenObservations(found, shown, [*self._notices, *question.notices], is_cut)

    def _matching(self, slices: Slices) -> Slices:
        for name, selection in self._question.codes.items():
            slices = {key: one for key, one in slices.items() if selection.has(one.codes[name])}
        return slices

    def _at_totals(self, slices: Slices) -> Slices:
        """Keeps the total of each breakdown that is not asked for, as a call for one area would."""
        asked = self._question.codes
        unasked = [name for name in self._series.breakdowns if name not in asked]
        if not unasked:
            return slices
        groups: dict[tuple[str, ...], Slices] = defaultdict(dict)
        for key, one in slices.items():
            groups[one.area, *(one.codes[name] for name in asked)][key] = one
        kept: Slices = {}
        without_total: dict[str, dict[str, None]] = defaultdict(dict)
        for (area, *_), group in groups.items():
            remaining = group
            for name in unasked:
                present = {one.codes[name] for one in remaining.values()}
                if totals := self._question.totals.among(name, present):
                    remaining = {k: s for k, s in remaining.items() if s.codes[name] == totals[0]}
                elif len(present.union(self._series.breakdowns[name])) > 1:
                    without_total[name][area] = None
            kept |= remaining
        self._say_where_totals_lack(without_total, {one.area for one in slices.values()})
        return kept

    def _say_where_totals_lack(self, lacking: dict[str, dict[str, None]], areas: set[str]) -> None:
        if everywhere := [name for name in lacking if lacking[name].keys() == areas]:
            self._notices.append(
                f"There is no total over {listed(everywhere)}: each row is for the code that "
                "it shows."
            )
        self._notices += (
            f"There is no total over {name} in {listed(lacking[name])}: each row there is for the "
            "code that it shows."
            for name in lacking
            if name not in everywhere
        )

    def _oldest(self, slices: Slices) -> list[Observation]:
        return self._holdings.observations(slices, self._question.within, MOST_OBSERVATIONS + 1)

    def _latest(self, slices: Slices) -> list[Observation]:
        """Returns the newest values of one slice after another, until there are too many."""
        found: list[Observation] = []
        count = min(self._question.latest or 1, MOST_OBSERVATIONS + 1)
        for key in sorted(slices, key=lambda key: (slices[key].area, key)):
            found += self._holdings.latest(key, self._question.within, count)
            if len(found) > MOST_OBSERVATIONS:
                break
        return found

    def _how_many_fit(self, found: list[Observation], slices: Slices) -> int:
        if not found:
            return 0
        row = _ROW_CHARACTERS + len(str(slices[found[0].slice].codes))
        row += 0 if self._question.areas.is_single else _AREA_CHARACTERS
        texts = {one.attributes for one in found}
        if not any(texts):
            return max(min(MOST_ANSWER_CHARACTERS // row, MOST_OBSERVATIONS), 1)
        units = {parsed(text).get("UNIT_MEASURE") for text in texts}
        if any(units):  # then every row shows its unit
            usual = self._series.record.get("measurement_unit", "")
            row += len("UNIT_MEASURE") + max(len(unit or usual) for unit in units)
        size, earlier = 0, None
        for count, one in enumerate(found[:MOST_OBSERVATIONS]):
            size += row + (len(one.attributes or "") if one.attributes != earlier else 0)
            earlier = one.attributes
            if size > MOST_ANSWER_CHARACTERS:
                return max(count, 1)
        return MOST_OBSERVATIONS

    def _cut_between_periods(
        self, found: list[Observation], most: int, slices: Slices
    ) -> list[Observation]:
        following, question = found[most], self._question
        whole_periods = [one for one in found if one.first_day < following.first_day]
        if whole_periods:
            start = question.call.input_name("start_period")
            rest = f"For the later ones, call again with {start} {following.period}."
        elif len({one.area for one in slices.values()}) > 1:
            rest = (
                f"Some rows of {following.period} and all later periods are left out, so do not "
                "rank these. Ask for fewer areas or codes at a time."
            )
        else:
            rest = "Ask for one code of each breakdown to get the others."
        if not question.areas.is_single and (latest := question.call.input_names.get("latest")):
            rest += f" For the newest figures alone, give {latest} 1."
        kept = whole_periods or found[:most]
        self._notices.append(f"Cut after {len(kept)} observations. {rest}")
        return kept

    def _cut_between_slices(
        self, found: list[Observation], most: int, slices: Slices
    ) -> list[Observation]:
        following = found[most]
        area = slices[following.slice].area
        if kept := [one for one in found[:most] if slices[one.slice].area != area]:
            later = listed(sorted({one.area for one in slices.values() if one.area >= area}))
            rest = f"Do not rank these without {later}, which are left out. Ask for them next."
        elif kept := [one for one in found[:most] if one.slice != following.slice]:
            rest = "Some codes are left out, so do not rank these. Ask for fewer at a time."
        else:
            kept, end = found[:most], self._question.call.input_name("end_period")
            rest = f"For the earlier ones, call again with {end} {following.period}."
            rest += " Ask for one area and code at a time." if len(slices) > 1 else ""
        self._notices.append(f"Cut after {len(kept)} observations. {rest}")
        return kept

    def _lacking(self, every: Slices, shown: Slices) -> list[str]:
        """Says which of several areas or codes have no row, lest they be taken for not asked."""
        question, lacking = self._question, {}
        if not question.areas.is_single:
            areas = question.areas.codes or dict.fromkeys(one.area for one in every.values())
            present = {one.area for one in shown.values()}
            lacking[AREA] = [area for area in areas if area not in present]
        for name, selection in question.codes.items():
            present = {one.codes[name] for one in shown.values()}
            lacking[name] = [code for code in selection.codes or () if code not in present]
        return [
            f"Nothing that was asked for has a figure for {name} {listed(codes, 'or')}."
            for name, codes in lacking.items()
            if codes
        ]

    def _what_exists(self, every: Slices) -> str:
        question = self._question
        where = "any area" if question.areas.codes is None else str(question.areas)
        if not every:
            areas = listed(self._holdings.areas(question.idno))
            others = f" {question.idno} has data for {areas}." if areas else ""
            return f"No data for {where}.{others}"
        wanted = listed(f"{name} {selection}" for name, selection in question.codes.items())
        existing = dict.fromkeys(
            "/".join(one.codes[name] for name in question.codes) for one in every.values()
        )
        return f"No data for {wanted} in {where}. There is data for {listed(existing)}."

    def _other_periods(self, slices: Slices, matching: Slices) -> str:
        question = self._question
        if question.latest and self._holdings.observations(slices, question.within, 1):
            return (
                "No data: every figure asked for is missing or suppressed. Leave out "
                f"{question.call.input_name('latest')} to see the status of each."
            )
        first, last = self._holdings.coverage(slices)
        notice = (
            f"No data for those periods. There is data from {first} to {last}. A period is given "
            "only if it lies wholly inside the range."
        )
        if others := self._holdings.observations(matching, question.within, 1):
            codes = matching[others[0].slice].codes.items()
            parts = codes - next(iter(slices.values())).codes.items()
            such_as = listed(f"{name} {code}" for name, code in sorted(parts))
            notice += f" Those periods have figures for parts of the total, such as {such_as}."
        return notice

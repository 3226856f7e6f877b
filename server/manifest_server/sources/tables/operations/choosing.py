"""Chooses the figures that answer a query, and says what was not found or was left out."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, Protocol

from manifest_server.common.words import listed
from manifest_server.sources.base import MOST_ANSWER_CHARACTERS
from manifest_server.sources.tables.figure_index import Observation, Slice, Slices, parse_by_name
from manifest_server.sources.tables.operations.query import ObservationQuery
from manifest_server.statistics import AREA, TOTAL, Period

MOST_OBSERVATIONS = 500

_ROW_CHARACTERS = 60
_AREA_CHARACTERS = 50  # its code in the row, and its label


class ObservationStore(Protocol):
    """Holds figures to choose from: it is the index, or a service's replies."""

    def areas(self, idno: str) -> list[str]: ...

    def slices(self, idno: str, areas: Iterable[str] | None) -> Slices: ...

    def observations(self, slices: Iterable[int], within: Period, limit: int) -> list[Observation]:
        """Returns the first observations of these slices, oldest first."""

    def latest(self, slice_id: int, within: Period, limit: int) -> list[Observation]:
        """Returns the newest observations of a slice that have a value, newest first."""

    def coverage(self, slices: Iterable[int]) -> tuple[str, str]:
        """Returns the first and the last period of these slices."""


class ChosenObservations(NamedTuple):
    """Holds the observations to answer with, and what the model must be told of them."""

    observations: list[Observation]
    """They are in order of time, oldest first."""
    slices: Slices
    """The slices of the observations, each with a code for every breakdown."""
    notices: list[str]
    is_cut: bool


def choose_observations(query: ObservationQuery, store: ObservationStore) -> ChosenObservations:
    return _Chooser(query, store).choose()


class _Chooser:
    def __init__(self, query: ObservationQuery, store: ObservationStore) -> None:
        self._query = query
        self._series = query.series
        self._store = store
        self._notices: list[str] = []

    def choose(self) -> ChosenObservations:
        """Narrows to the codes asked for, then to totals, then to what fits in an answer."""
        query = self._query
        all_slices = self._store.slices(query.idno, query.areas.codes)
        if self._series.breakdowns:
            blank = dict.fromkeys(self._series.breakdowns, TOTAL)
            all_slices = {
                key: Slice(area, blank | codes) for key, (area, codes) in all_slices.items()
            }
        matching = self._matching_slices(all_slices)
        slices = self._keep_totals(matching)
        observations = self._latest(slices) if query.latest else self._oldest(slices)
        most = self._how_many_fit(observations, slices)
        if is_cut := len(observations) > most:
            cut = self._cut_between_slices if query.latest else self._cut_between_periods
            observations = cut(observations, most, slices)
        if query.latest:
            observations.sort(key=lambda row: (row.first_day, row.last_day, row.slice))
        shown = {key: slices[key] for key in sorted({row.slice for row in observations})}
        if not matching:
            self._notices.insert(0, self._notice_of_other_codes(all_slices))
        elif not observations:
            self._notices.insert(0, self._notice_of_other_periods(slices, matching))
        elif not is_cut and (query.codes or not query.areas.is_single):
            self._notices += self._notices_of_missing_codes(all_slices, shown)
        return ChosenObservations(observations, shown, [*self._notices, *query.notices], is_cut)

    def _matching_slices(self, slices: Slices) -> Slices:
        for name, selection in self._query.codes.items():
            slices = {
                key: slice_ for key, slice_ in slices.items() if selection.has(slice_.codes[name])
            }
        return slices

    def _keep_totals(self, slices: Slices) -> Slices:
        """Keeps the total of each breakdown that is not asked for, as a call for one area would."""
        asked = self._query.codes
        unasked = [name for name in self._series.breakdowns if name not in asked]
        if not unasked:
            return slices
        groups: dict[tuple[str, ...], Slices] = defaultdict(dict)
        for key, slice_ in slices.items():
            groups[slice_.area, *(slice_.codes[name] for name in asked)][key] = slice_
        kept: Slices = {}
        without_total: dict[str, dict[str, None]] = defaultdict(dict)
        for (area, *_), group in groups.items():
            remaining = group
            for name in unasked:
                present = {slice_.codes[name] for slice_ in remaining.values()}
                if totals := self._query.totals.among(name, present):
                    remaining = {
                        key: slice_
                        for key, slice_ in remaining.items()
                        if slice_.codes[name] == totals[0]
                    }
                elif len(present.union(self._series.breakdowns[name])) > 1:
                    without_total[name][area] = None
            kept |= remaining
        self._note_missing_totals(without_total, {slice_.area for slice_ in slices.values()})
        return kept

    def _note_missing_totals(self, lacking: dict[str, dict[str, None]], areas: set[str]) -> None:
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
        return self._store.observations(slices, self._query.within, MOST_OBSERVATIONS + 1)

    def _latest(self, slices: Slices) -> list[Observation]:
        """Returns the newest values of one slice after another, until there are too many."""
        observations: list[Observation] = []
        count = min(self._query.latest or 1, MOST_OBSERVATIONS + 1)
        for key in sorted(slices, key=lambda key: (slices[key].area, key)):
            observations += self._store.latest(key, self._query.within, count)
            if len(observations) > MOST_OBSERVATIONS:
                break
        return observations

    def _how_many_fit(self, observations: list[Observation], slices: Slices) -> int:
        """Returns how many of the observations fit within the limits of an answer."""
        if not observations:
            return 0
        row_size = _ROW_CHARACTERS + len(str(slices[observations[0].slice].codes))
        if not self._query.areas.is_single:
            row_size += _AREA_CHARACTERS
        texts = {observation.attributes for observation in observations}
        if not any(texts):
            return max(min(MOST_ANSWER_CHARACTERS // row_size, MOST_OBSERVATIONS), 1)
        units = {parse_by_name(text).get("UNIT_MEASURE") for text in texts}
        if any(units):  # then every row shows its unit
            usual = self._series.record.get("measurement_unit", "")
            row_size += len("UNIT_MEASURE") + max(len(unit or usual) for unit in units)
        size, earlier = 0, None
        for count, observation in enumerate(observations[:MOST_OBSERVATIONS]):
            size += row_size
            if observation.attributes != earlier:
                size += len(observation.attributes or "")
            earlier = observation.attributes
            if size > MOST_ANSWER_CHARACTERS:
                return max(count, 1)
        return MOST_OBSERVATIONS

    def _cut_between_periods(
        self, observations: list[Observation], most: int, slices: Slices
    ) -> list[Observation]:
        """Keeps the earliest periods that fit whole, and notes how to get the rest."""
        following, query = observations[most], self._query
        whole_periods = [row for row in observations if row.first_day < following.first_day]
        if whole_periods:
            start = query.call.input_name("start_period")
            advice = f"For the later ones, call again with {start} {following.period}."
        elif len({slice_.area for slice_ in slices.values()}) > 1:
            advice = (
                f"Some rows of {following.period} and all later periods are left out, so do not "
                "rank these. Ask for fewer areas or codes at a time."
            )
        else:
            advice = "Ask for one code of each breakdown to get the others."
        if not query.areas.is_single and (latest := query.call.input_names.get("latest")):
            advice += f" For the newest figures alone, give {latest} 1."
        kept = whole_periods or observations[:most]
        self._notices.append(f"Cut after {len(kept)} observations. {advice}")
        return kept

    def _cut_between_slices(
        self, observations: list[Observation], most: int, slices: Slices
    ) -> list[Observation]:
        """Keeps the areas, or else the slices, that fit whole, and notes how to get the rest."""
        following = observations[most]
        area = slices[following.slice].area
        if kept := [row for row in observations[:most] if slices[row.slice].area != area]:
            later = listed(
                sorted({slice_.area for slice_ in slices.values() if slice_.area >= area})
            )
            advice = f"Do not rank these without {later}, which are left out. Ask for them next."
        elif kept := [row for row in observations[:most] if row.slice != following.slice]:
            advice = "Some codes are left out, so do not rank these. Ask for fewer at a time."
        else:
            kept, end = observations[:most], self._query.call.input_name("end_period")
            advice = f"For the earlier ones, call again with {end} {following.period}."
            if len(slices) > 1:
                advice += " Ask for one area and code at a time."
        self._notices.append(f"Cut after {len(kept)} observations. {advice}")
        return kept

    def _notices_of_missing_codes(self, all_slices: Slices, shown: Slices) -> list[str]:
        """Says which of several areas or codes have no row, lest they be taken for not asked."""
        query, lacking = self._query, {}
        if not query.areas.is_single:
            areas = query.areas.codes or dict.fromkeys(
                slice_.area for slice_ in all_slices.values()
            )
            present = {slice_.area for slice_ in shown.values()}
            lacking[AREA] = [area for area in areas if area not in present]
        for name, selection in query.codes.items():
            present = {slice_.codes[name] for slice_ in shown.values()}
            lacking[name] = [code for code in selection.codes or () if code not in present]
        return [
            f"Nothing that was asked for has a figure for {name} {listed(codes, 'or')}."
            for name, codes in lacking.items()
            if codes
        ]

    def _notice_of_other_codes(self, all_slices: Slices) -> str:
        """Says which areas or codes have data, when those asked for have none."""
        query = self._query
        where = "any area" if query.areas.codes is None else str(query.areas)
        if not all_slices:
            areas = listed(self._store.areas(query.idno))
            others = f" {query.idno} has data for {areas}." if areas else ""
            return f"No data for {where}.{others}"
        wanted = listed(f"{name} {selection}" for name, selection in query.codes.items())
        existing = dict.fromkeys(
            "/".join(slice_.codes[name] for name in query.codes) for slice_ in all_slices.values()
        )
        return f"No data for {wanted} in {where}. There is data for {listed(existing)}."

    def _notice_of_other_periods(self, slices: Slices, matching: Slices) -> str:
        """Says which periods have data, when those asked for have none."""
        query = self._query
        if query.latest and self._store.observations(slices, query.within, 1):
            return (
                "No data: every figure asked for is missing or suppressed. Leave out "
                f"{query.call.input_name('latest')} to see the status of each."
            )
        first, last = self._store.coverage(slices)
        notice = (
            f"No data for those periods. There is data from {first} to {last}. A period is given "
            "only if it lies wholly inside the range."
        )
        if others := self._store.observations(matching, query.within, 1):
            codes = matching[others[0].slice].codes.items()
            parts = codes - next(iter(slices.values())).codes.items()
            such_as = listed(f"{name} {code}" for name, code in sorted(parts))
            notice += f" Those periods have figures for parts of the total, such as {such_as}."
        return notice

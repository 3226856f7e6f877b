"""Choosing the figures that answer a question. No row is picked without showing its codes."""

from collections.abc import Iterable
from typing import Any, Protocol

from manifest_server.sources.base import MOST_ANSWER_CHARACTERS
from manifest_server.sources.figures import is_free, number_of
from manifest_server.sources.periods import Period
from manifest_server.sources.tables.figure_index import Observation, Slice, parsed
from manifest_server.sources.tables.question import Question
from manifest_server.sources.tables.totals import TOTAL
from manifest_server.values import JsonObject
from manifest_server.words import listed

MOST_OBSERVATIONS = 500

Slices = dict[int, dict[str, str]]

_ROW_CHARACTERS = 60
_STAY_IN_THE_ROW = ("UNIT_MULT", "UNIT_MEASURE", "CONF_STATUS")


class Holdings(Protocol):
    """Where figures are looked up: the index, or a service's reply."""

    def areas(self, idno: str) -> list[str]: ...

    def slices(self, idno: str, areas: Iterable[str] | None) -> dict[int, Slice]: ...

    def observations(
        self, slices: Iterable[int], within: Period, limit: int
    ) -> list[Observation]: ...

    def coverage(self, slices: Iterable[int]) -> tuple[str, str]: ...


def observations(question: Question, holdings: Holdings) -> JsonObject:
    return _Answer(question, holdings).build()


class _Answer:
    def __init__(self, question: Question, holdings: Holdings) -> None:
        self._question = question
        self._series = question.series
        self._holdings = holdings
        self._notices: list[str] = []

    def build(self) -> JsonObject:
        question = self._question
        matching = self._matching_slices()
        slices = self._at_totals(matching)
        found = self._holdings.observations(slices, question.within, MOST_OBSERVATIONS + 1)
        if slices and not found:
            self._notices.insert(0, self._other_periods(slices, matching))
        found = self._cut(found, slices)
        rows, notes = self._rows(found, slices)
        labels = self._labels(rows, notes)
        multipliers = {row.get("UNIT_MULT") for row in rows}
        multiplier = multipliers.pop() if len(multipliers) == 1 else None
        unit = self._unit(rows, labels)
        return {
            **self._record(unit, multiplier if rows else self._series.record.get("UNIT_MULT")),
            "SERIES": question.idno,
            "REF_AREA": question.area,
            "UNIT_MEASURE": unit,
            "UNIT_MULT": multiplier,
            "observations": rows,
            "notes": notes or None,
            "labels": labels or None,
            "notice": " ".join(self._notices) or None,
        }

    def _record(self, unit: str | None, multiplier: int | None) -> JsonObject:
        """Returns the series' record, without a unit or scale that these rows do not have."""
        record = self._series.record
        if unit != record.get("measurement_unit"):
            units = (name for name in record if name.startswith("measurement_unit@"))
            record = record | dict.fromkeys(("measurement_unit", *units), unit)
        if multiplier != record.get("UNIT_MULT"):
            record = record | {"power_code": None if multiplier is None else str(multiplier)}
        return record

    def _matching_slices(self) -> Slices:
        blank, asked = dict.fromkeys(self._series.breakdowns, TOTAL), self._question.codes
        held = self._holdings.slices(self._series.idno, [self._question.area])
        every = {key: blank | codes for key, (_, codes) in held.items()}
        slices = {key: codes for key, codes in every.items() if asked.items() <= codes.items()}
        if not slices:
            self._notices.append(self._what_exists(every))
        return slices

    def _at_totals(self, slices: Slices) -> Slices:
        without_total = []
        for name in self._series.breakdowns:
            if name in self._question.codes:
                continue
            present = {codes[name] for codes in slices.values()}
            if totals := self._question.totals.among(name, present):
                slices = {key: codes for key, codes in slices.items() if codes[name] == totals[0]}
            elif slices and len(present.union(self._series.breakdowns[name])) > 1:
                without_total.append(name)
        if without_total:
            self._notices.append(
                f"There is no total over {listed(without_total)}: each row is for the code that "
                "it shows."
            )
        return slices

    def _what_exists(self, every: Slices) -> str:
        area, asked = self._question.area, self._question.codes
        if not every:
            areas = listed(self._holdings.areas(self._series.idno))
            others = f" {self._question.idno} has data for {areas}." if areas else ""
            return f"No data for {area}.{others}"
        wanted = listed(f"{name} {code}" for name, code in asked.items())
        existing = dict.fromkeys(
            "/".join(codes[name] for name in asked) for codes in every.values()
        )
        return f"No data for {wanted} in {area}. There is data for {listed(existing)}."

    def _other_periods(self, slices: Slices, matching: Slices) -> str:
        first, last = self._holdings.coverage(slices)
        notice = (
            f"No data for those periods. There is data from {first} to {last}. A period is given "
            "only if it lies wholly inside the range."
        )
        if others := self._holdings.observations(matching, self._question.within, 1):
            codes = matching[others[0].slice].items() - next(iter(slices.values())).items()
            such_as = listed(f"{name} {code}" for name, code in sorted(codes))
            notice += f" Those periods have figures for parts of the total, such as {such_as}."
        return notice

    def _cut(self, found: list[Observation], slices: Slices) -> list[Observation]:
        most = min(self._how_many_fit(found, slices), MOST_OBSERVATIONS)
        if len(found) <= most:
            return found
        following, call = found[most], self._question.call
        whole_periods = [one for one in found if one.first_day < following.first_day]
        if whole_periods:
            start = call.input_name("start_period")
            rest = f"For the later ones, call again with {start} {following.period}."
        else:
            rest = "Ask for one code of each breakdown to get the others."
        kept = whole_periods or found[:most]
        self._notices.append(f"Cut after {len(kept)} observations. {rest}")
        return kept

    def _how_many_fit(self, found: list[Observation], slices: Slices) -> int:
        if not found:
            return 0
        row = _ROW_CHARACTERS + len(str(slices[found[0].slice]))
        units = {parsed(text).get("UNIT_MEASURE") for text in {row.attributes for row in found}}
        if any(units):  # then every row shows its unit
            usual = self._series.record.get("measurement_unit", "")
            row += len("UNIT_MEASURE") + max(len(unit or usual) for unit in units)
        size, earlier = 0, None
        for count, one in enumerate(found):
            size += row + (len(one.attributes or "") if one.attributes != earlier else 0)
            earlier = one.attributes
            if size > MOST_ANSWER_CHARACTERS:
                return max(count, 1)
        return len(found)

    def _rows(
        self, found: list[Observation], slices: Slices
    ) -> tuple[list[JsonObject], dict[str, str]]:
        """The rows, and apart from them the notes that every one of them shares."""
        attributes: dict[str | None, JsonObject] = {
            text: dict(parsed(text)) for text in {one.attributes for one in found}
        }
        notes = _shared_notes(list(attributes.values())) if len(found) > 1 else {}
        usual = self._series.record.get("UNIT_MULT")
        usual_unit = self._series.record.get("measurement_unit")
        has_own_units = any("UNIT_MEASURE" in own for own in attributes.values())
        for own in attributes.values():
            for name in notes:
                del own[name]
            if is_free(own.get("CONF_STATUS", "")):
                own.pop("CONF_STATUS", None)
            if has_own_units and usual_unit:
                own.setdefault("UNIT_MEASURE", usual_unit)
            if (multiplier := own.get("UNIT_MULT", usual)) is not None:
                own["UNIT_MULT"] = int(multiplier)
        rows = []
        for key, _, _, period, value, status, text in found:
            number = number_of(value)
            row = {"TIME_PERIOD": period, "OBS_VALUE": number, "OBS_STATUS": status, **slices[key]}
            if number is None and value:
                row["OBS_VALUE_TEXT"] = value
            if has_own_units and row.get("UNIT_MEASURE") == TOTAL:
                del row[
                    "UNIT_MEASURE"
                ]  # a blank in a breakdown by unit must not hide the row's own
            rows.append(row | attributes[text] | row if attributes[text] else row)
        return rows, notes

    def _labels(self, rows: list[JsonObject], notes: dict[str, str]) -> dict[str, dict[str, str]]:
        coded = dict.fromkeys(("OBS_STATUS", *self._series.breakdowns, "UNIT_MEASURE"))
        used: dict[str, list[Any]] = {name: [code] for name, code in notes.items()} | {
            "REF_AREA": [self._question.area],
            **{name: list(dict.fromkeys([row.get(name) for row in rows])) for name in coded},
        }
        labels: dict[str, dict[str, str]] = {}
        for name, codes in used.items():
            for code in filter(None, codes):
                if (known := self._question.index.code(name, code)) and (label := known.label()):
                    labels.setdefault(name, {})[code] = label
        return labels

    def _unit(self, rows: list[JsonObject], labels: dict[str, dict[str, str]]) -> str | None:
        """The rows' own unit comes before the series' usual one."""
        usual: str | None = self._series.record.get("measurement_unit")
        codes = {row.get("UNIT_MEASURE", TOTAL) for row in rows} or {TOTAL}
        if len(codes) > 1:
            return "differs by row: see each row's UNIT_MEASURE"
        code = codes.pop()
        return usual if code == TOTAL else labels.get("UNIT_MEASURE", {}).get(code, code)


def _shared_notes(attributes: list[dict[str, str]]) -> dict[str, str]:
    return {
        name: note
        for name, note in attributes[0].items()
        if name not in _STAY_IN_THE_ROW and all(one.get(name) == note for one in attributes)
    }

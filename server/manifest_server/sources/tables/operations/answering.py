"""The chosen figures as an answer. No row is given without its codes and what it needs."""

from typing import Any

from manifest_server.common.values import JsonObject
from manifest_server.sources.tables.figure_index import parsed
from manifest_server.sources.tables.operations.caveats import caveats_for
from manifest_server.sources.tables.operations.choosing import ChosenObservations
from manifest_server.sources.tables.operations.comparing import Comparison
from manifest_server.sources.tables.operations.question import ObservationQuery
from manifest_server.statistics import (
    AREA,
    TOTAL,
    Period,
    is_free_to_publish,
    parse_figure,
    scale_in_words,
)

_STAY_IN_THE_ROW = ("UNIT_MULT", "UNIT_MEASURE", "CONF_STATUS")


def answer(question: ObservationQuery, choice: ChosenObservations) -> JsonObject:
    return _Answer(question, choice).build()


class _Answer:
    def __init__(self, question: ObservationQuery, choice: ChosenObservations) -> None:
        self._question = question
        self._record = question.series.record
        self._choice = choice
        self._comparison = Comparison(question, choice) if len(choice.slices) > 1 else None

    def build(self) -> JsonObject:
        attributes, notes = self._attributes()
        rows = self._rows(attributes)
        labels = self._labels(attributes, notes)
        multipliers = {own.get("UNIT_MULT") for own in attributes.values()}
        multiplier = next(iter(multipliers)) if len(multipliers) == 1 else None
        unit = self._unit(rows, labels)
        notices = self._choice.notices + (self._comparison.notices() if self._comparison else [])
        return {
            **self._fitting_record(unit, multiplier if rows else self._record.get("UNIT_MULT")),
            "SERIES": self._question.idno,
            AREA: self._area(),
            "UNIT_MEASURE": unit,
            "UNIT_MULT": multiplier,
            "UNIT_MULT_meaning": scale_in_words(multipliers),
            "DECIMALS": self._decimals(attributes, notes),
            "observations": rows,
            "period_caveats": self._caveats() or None,
            "notes": notes or None,
            "labels": labels or None,
            "notice": " ".join(notices) or None,
        }

    def _area(self) -> str:
        selection = self._question.areas
        if selection.is_single:
            return str(selection)
        areas = {one.area for one in self._choice.slices.values()}
        if len(areas) > 1:
            return f"differs by row: see each row's {AREA}"
        return areas.pop() if areas else "+".join(selection.codes or "*")

    def _caveats(self) -> dict[str, str]:
        found = self._choice.found
        if not (self._record.get("series_break") or self._record.get("limitation")):
            return {}
        if not found or self._choice.is_cut:
            return caveats_for(self._record, self._question.within)
        return caveats_for(self._record, Period(found[0].first_day, max(o.last_day for o in found)))

    def _decimals(self, attributes: dict[str | None, JsonObject], notes: JsonObject) -> int | None:
        """The figures' own attribute, as an SDMX service sends it, comes before the series'."""
        own = {(one | notes).get("DECIMALS") for one in attributes.values()}
        if not any(own):
            return self._record.get("DECIMALS")
        shared = str(own.pop())
        return int(shared) if not own and shared.isdecimal() and len(shared) < 3 else None

    def _fitting_record(self, unit: str | None, multiplier: int | None) -> JsonObject:
        """Returns the series' record, without a unit or scale that these rows do not have."""
        record = self._record
        if unit != record.get("measurement_unit"):
            units = (name for name in record if name.startswith("measurement_unit@"))
            record = record | dict.fromkeys(("measurement_unit", *units), unit)
        if multiplier != record.get("UNIT_MULT"):
            record = record | {"power_code": None if multiplier is None else str(multiplier)}
        return record

    def _attributes(self) -> tuple[dict[str | None, JsonObject], dict[str, str]]:
        """Returns what rows show for each text of attributes, and the notes that all share."""
        found = self._choice.found
        attributes: dict[str | None, JsonObject] = {
            text: dict(parsed(text)) for text in dict.fromkeys([one.attributes for one in found])
        }
        notes = _shared_notes(list(attributes.values())) if len(found) > 1 else {}
        usual = self._record.get("UNIT_MULT")
        usual_unit = self._record.get("measurement_unit")
        has_own_units = any("UNIT_MEASURE" in own for own in attributes.values())
        for own in attributes.values():
            for name in notes:
                del own[name]
            if is_free_to_publish(own.get("CONF_STATUS", "")):
                own.pop("CONF_STATUS", None)
            if has_own_units and usual_unit:
                own.setdefault("UNIT_MEASURE", usual_unit)
            if (multiplier := own.get("UNIT_MULT", usual)) is not None:
                own["UNIT_MULT"] = int(multiplier)
        return attributes, notes

    def _rows(self, attributes: dict[str | None, JsonObject]) -> list[JsonObject]:
        codes = self._codes_by_slice(any("UNIT_MEASURE" in own for own in attributes.values()))
        rows = []
        for key, _, _, period, value, status, text in self._choice.found:
            number = parse_figure(value)
            row = {"TIME_PERIOD": period, "OBS_VALUE": number, "OBS_STATUS": status, **codes[key]}
            if number is None and value:
                row["OBS_VALUE_TEXT"] = value
            rows.append(row | attributes[text] | row if attributes[text] else row)
        return rows

    def _codes_by_slice(self, has_own_units: bool) -> dict[int, dict[str, str]]:
        shown = {}
        for key, one in self._choice.slices.items():
            codes = {} if self._question.areas.is_single else {AREA: one.area}
            codes |= one.codes
            if has_own_units and codes.get("UNIT_MEASURE") == TOTAL:
                del codes["UNIT_MEASURE"]  # a blank in a breakdown must not hide the row's own unit
            if self._comparison and (total_over := self._comparison.total_over(one)):
                codes["total_over"] = total_over
            shown[key] = codes
        return shown

    def _labels(
        self, attributes: dict[str | None, JsonObject], notes: dict[str, str]
    ) -> dict[str, dict[str, str]]:
        question, slices = self._question, self._choice.slices.values()
        used: dict[str, list[Any]] = {name: [code] for name, code in notes.items()}
        is_single = question.areas.is_single
        used[AREA] = [str(question.areas)] if is_single else [one.area for one in slices]
        used["OBS_STATUS"] = [one.status for one in self._choice.found]
        for name in question.series.breakdowns:
            used[name] = [one.codes[name] for one in slices]
        if units := [own["UNIT_MEASURE"] for own in attributes.values() if "UNIT_MEASURE" in own]:
            coded = [code for code in used.get("UNIT_MEASURE", ()) if code != TOTAL]
            used["UNIT_MEASURE"] = coded + units
        labels: dict[str, dict[str, str]] = {}
        for name, codes in used.items():
            codelist = question.index.codelist(name)
            for code in dict.fromkeys(codes):
                if code and (label := codelist.label(code)):
                    labels.setdefault(name, {})[code] = label
        return labels

    def _unit(self, rows: list[JsonObject], labels: dict[str, dict[str, str]]) -> str | None:
        """The rows' own unit comes before the series' usual one."""
        usual: str | None = self._record.get("measurement_unit")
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

"""Writes the chosen figures as an answer. No row is given without its codes and its scale."""

from typing import Any

from manifest_server.common.values import JsonObject
from manifest_server.sources.tables.figure_index import parse_by_name
from manifest_server.sources.tables.operations.caveats import caveats_for
from manifest_server.sources.tables.operations.choosing import ChosenObservations
from manifest_server.sources.tables.operations.comparing import Comparison
from manifest_server.sources.tables.operations.query import ObservationQuery
from manifest_server.statistics import (
    AREA,
    TOTAL,
    Period,
    is_free_to_publish,
    parse_figure,
    scale_in_words,
)

_STAY_IN_THE_ROW = ("UNIT_MULT", "UNIT_MEASURE", "CONF_STATUS")


def build_answer(query: ObservationQuery, chosen: ChosenObservations) -> JsonObject:
    return _AnswerBuilder(query, chosen).build()


class _AnswerBuilder:
    def __init__(self, query: ObservationQuery, chosen: ChosenObservations) -> None:
        self._query = query
        self._record = query.series.record
        self._chosen = chosen
        self._comparison = Comparison(query, chosen) if len(chosen.slices) > 1 else None

    def build(self) -> JsonObject:
        attributes, notes = self._attributes()
        rows = self._rows(attributes)
        labels = self._labels(attributes, notes)
        multipliers = {row_attributes.get("UNIT_MULT") for row_attributes in attributes.values()}
        multiplier = next(iter(multipliers)) if len(multipliers) == 1 else None
        unit = self._unit(rows, labels)
        notices = self._chosen.notices + (self._comparison.notices() if self._comparison else [])
        return {
            **self._record_for_rows(unit, multiplier if rows else self._record.get("UNIT_MULT")),
            "SERIES": self._query.idno,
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
        """Returns the area that all rows share, or words that say where to find each row's."""
        selection = self._query.areas
        if selection.is_single:
            return str(selection)
        areas = {slice_.area for slice_ in self._chosen.slices.values()}
        if len(areas) > 1:
            return f"differs by row: see each row's {AREA}"
        return areas.pop() if areas else "+".join(selection.codes or "*")

    def _caveats(self) -> dict[str, str]:
        """Returns the series' notes that touch the periods of the answer."""
        observations = self._chosen.observations
        if not (self._record.get("series_break") or self._record.get("limitation")):
            return {}
        if not observations or self._chosen.is_cut:
            return caveats_for(self._record, self._query.within)
        return caveats_for(
            self._record,
            Period(
                observations[0].first_day, max(observation.last_day for observation in observations)
            ),
        )

    def _decimals(self, attributes: dict[str | None, JsonObject], notes: JsonObject) -> int | None:
        """Returns the figures' own decimals, as an SDMX service sends them, or else the series'."""
        declared = {
            (row_attributes | notes).get("DECIMALS") for row_attributes in attributes.values()
        }
        if not any(declared):
            return self._record.get("DECIMALS")
        shared = str(declared.pop())
        return int(shared) if not declared and shared.isdecimal() and len(shared) < 3 else None

    def _record_for_rows(self, unit: str | None, multiplier: int | None) -> JsonObject:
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
        observations = self._chosen.observations
        attributes: dict[str | None, JsonObject] = {
            text: dict(parse_by_name(text))
            for text in dict.fromkeys([observation.attributes for observation in observations])
        }
        notes = _shared_notes(list(attributes.values())) if len(observations) > 1 else {}
        usual_multiplier = self._record.get("UNIT_MULT")
        usual_unit = self._record.get("measurement_unit")
        has_own_units = any(
            "UNIT_MEASURE" in row_attributes for row_attributes in attributes.values()
        )
        for row_attributes in attributes.values():
            for name in notes:
                del row_attributes[name]
            if is_free_to_publish(row_attributes.get("CONF_STATUS", "")):
                row_attributes.pop("CONF_STATUS", None)
            if has_own_units and usual_unit:
                row_attributes.setdefault("UNIT_MEASURE", usual_unit)
            if (multiplier := row_attributes.get("UNIT_MULT", usual_multiplier)) is not None:
                row_attributes["UNIT_MULT"] = int(multiplier)
        return attributes, notes

    def _rows(self, attributes: dict[str | None, JsonObject]) -> list[JsonObject]:
        codes = self._codes_by_slice(
            any("UNIT_MEASURE" in row_attributes for row_attributes in attributes.values())
        )
        rows = []
        for key, _, _, period, value, status, text in self._chosen.observations:
            number = parse_figure(value)
            row = {"TIME_PERIOD": period, "OBS_VALUE": number, "OBS_STATUS": status, **codes[key]}
            if number is None and value:
                row["OBS_VALUE_TEXT"] = value
            if attributes[text]:  # they come last, and never replace a figure or a code
                row = row | attributes[text] | row
            rows.append(row)
        return rows

    def _codes_by_slice(self, has_own_units: bool) -> dict[int, dict[str, str]]:
        codes_by_slice = {}
        for key, slice_ in self._chosen.slices.items():
            codes = {} if self._query.areas.is_single else {AREA: slice_.area}
            codes |= slice_.codes
            if has_own_units and codes.get("UNIT_MEASURE") == TOTAL:
                del codes["UNIT_MEASURE"]  # a blank in a breakdown must not hide the row's own unit
            if self._comparison and (total_over := self._comparison.total_over(slice_)):
                codes["total_over"] = total_over
            codes_by_slice[key] = codes
        return codes_by_slice

    def _labels(
        self, attributes: dict[str | None, JsonObject], notes: dict[str, str]
    ) -> dict[str, dict[str, str]]:
        """Returns the label of each code that the answer shows, by code list."""
        query, slices = self._query, self._chosen.slices.values()
        used_codes: dict[str, list[Any]] = {name: [code] for name, code in notes.items()}
        is_single = query.areas.is_single
        used_codes[AREA] = [str(query.areas)] if is_single else [slice_.area for slice_ in slices]
        used_codes["OBS_STATUS"] = [observation.status for observation in self._chosen.observations]
        for name in query.series.breakdowns:
            used_codes[name] = [slice_.codes[name] for slice_ in slices]
        if units := [
            fields["UNIT_MEASURE"] for fields in attributes.values() if "UNIT_MEASURE" in fields
        ]:
            coded = [code for code in used_codes.get("UNIT_MEASURE", ()) if code != TOTAL]
            used_codes["UNIT_MEASURE"] = coded + units
        labels: dict[str, dict[str, str]] = {}
        for name, codes in used_codes.items():
            codelist = query.index.codelist(name)
            for code in dict.fromkeys(codes):
                if code and (label := codelist.label(code)):
                    labels.setdefault(name, {})[code] = label
        return labels

    def _unit(self, rows: list[JsonObject], labels: dict[str, dict[str, str]]) -> str | None:
        """Returns the rows' own unit, or else the series' usual one."""
        usual: str | None = self._record.get("measurement_unit")
        codes = {row.get("UNIT_MEASURE", TOTAL) for row in rows} or {TOTAL}
        if len(codes) > 1:
            return "differs by row: see each row's UNIT_MEASURE"
        code = codes.pop()
        return usual if code == TOTAL else labels.get("UNIT_MEASURE", {}).get(code, code)


def _shared_notes(attributes: list[dict[str, str]]) -> dict[str, str]:
    """Returns the attributes that all rows have alike, which are then given only once."""
    return {
        name: note
        for name, note in attributes[0].items()
        if name not in _STAY_IN_THE_ROW and all(other.get(name) == note for other in attributes)
    }

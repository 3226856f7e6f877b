"""The first figures of a table as they would be served, before anything is loaded."""

import json
from collections import defaultdict
from itertools import islice
from typing import NamedTuple

from manifest_server.sources.figures import number_of
from manifest_server.sources.tables.totals import TOTAL
from manifest_server.values import JsonObject
from manifest_server.words import listed, quoted
from manifest_studio.loading.batch import Batch
from manifest_studio.loading.catalog import NEEDED
from manifest_studio.loading.load import Load
from manifest_studio.loading.reading.choices import ROLES
from manifest_studio.loading.reading.facts import Facts
from manifest_studio.loading.reading.figures import Figure, FigureReader

_FIGURES_READ = 5_000


class Preview(NamedTuple):
    rows: list[JsonObject]
    """Those that have a value come first."""
    line: list[JsonObject]
    """The longest line of figures through time."""
    line_name: str
    roles_in_words: str
    facts: Facts
    given_by_row: set[str]
    """The fields of a series that the rows carry themselves."""


def preview_of(reader: FigureReader) -> Preview:
    figures = list(islice(reader.figures(), _FIGURES_READ))
    lines: dict[tuple[str, ...], list[Figure]] = defaultdict(list)
    for figure in figures:
        lines[figure[:3]].append(figure)
    line = max(lines.values(), key=lambda line: sum(bool(one[7]) for one in line), default=[])
    names = reader.identity.names
    by_row = {"measurement_unit"} if "UNIT_MEASURE" in names else set()
    return Preview(
        [_row(one, names) for one in sorted(figures, key=lambda one: not one[7])],
        [{"TIME_PERIOD": one[6], "OBS_VALUE": number_of(one[7] or "")} for one in line],
        ", ".join([*line[0][:2], *json.loads(line[0][2]).values()]) if line else "No figures",
        _roles_in_words(reader),
        reader.identity.facts,
        by_row | ({"UNIT_MULT"} if reader.columns.at("multiplier") else set()),
    )


def _row(figure: Figure, breakdowns: list[str]) -> JsonObject:
    series, area, codes, _, _, _, period, value, status, notes = figure
    figures = {"TIME_PERIOD": period, "OBS_VALUE": value or None, "OBS_STATUS": status}
    where = dict.fromkeys(breakdowns, TOTAL) | json.loads(codes)
    return {"SERIES": series, "REF_AREA": area, **figures, **where, **json.loads(notes or "{}")}


def _roles_in_words(reader: FigureReader) -> str:
    parts = []
    for kind in ("series", "area", "period", "value", "breakdown"):
        if titles := [quoted(reader.frame.titles[at]) for at in reader.columns.at(kind)]:
            name = "Breakdowns" if kind == "breakdown" else ROLES[kind]
            parts.append(f"{name}: {listed(titles, most=3 if kind == 'value' else 8)}.")
        elif kind == "area":
            parts.append("No area, so the whole country.")
    return " ".join(parts)


def lacking(load: Load, batch: Batch, previews: list[Preview]) -> list[str]:
    """The fields that neither the files nor the project give for some of these series."""
    described = [facts for facts, _ in (*batch.metadata, *batch.indicator_files)]
    found: set[str] = set()
    for preview in previews:
        for idno, record in preview.facts.series.items():
            known = load.catalog.series.get(idno, {})
            # A new release has a date of its own.
            said = {*record, *preview.given_by_row, *(known.keys() - {"RELEASE"})}
            said.update(name for facts in described for name in facts.series.get(idno, {}))
            found |= NEEDED.keys() - said
            found |= {"UNIT_MULT"} - said if "measurement_unit" not in said else set()
    if sum(len(preview.facts.series) for preview in previews) > 1:
        found.discard("name")
    return [name for name in (*NEEDED, "UNIT_MULT") if name in found]

"""Declares the operation that gives the figures of a series."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING

from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject
from manifest_server.sources.base import Call, Parameter
from manifest_server.sources.shapes import AnswerShape, ListField
from manifest_server.sources.tables.operations.answering import build_answer
from manifest_server.sources.tables.operations.choosing import choose_observations
from manifest_server.sources.tables.operations.declaration import (
    SampleObservation,
    TableOperation,
    Tables,
)
from manifest_server.sources.tables.operations.lookup import SERIES
from manifest_server.sources.tables.operations.query import ObservationQuery
from manifest_server.sources.tables.operations.rendering import render_figures
from manifest_server.statistics import AREA, parse_period

if TYPE_CHECKING:
    from manifest_server.sources.tables.index import CatalogIndex

PROVENANCE = ("SERIES", "UNIT_MEASURE", "RELEASE", "SOURCE_URL", "license", "citation")
FIGURE_FIELDS = ("TIME_PERIOD", "OBS_VALUE", "OBS_STATUS")

_PERIOD_TYPES = ("string", "integer")


async def _get_observations(tables: Tables, call: Call) -> JsonObject:
    query = ObservationQuery(tables.index, call, tables.totals)
    return build_answer(query, choose_observations(query, await tables.store_for(query)))


def _example(_: CatalogIndex, sample: SampleObservation) -> JsonObject:
    years = (str(date.fromordinal(day).year) for day in parse_period(sample.period) or ())
    periods = dict(zip(("start_period", "end_period"), years, strict=False))
    return {"idno": sample.idno, "ref_area": sample.area, **periods}


OBSERVATIONS = TableOperation(
    "get_observations",
    tr("Give the figures of a series"),
    {
        "idno": SERIES,
        "ref_area": Parameter(tr("The area")),
        "start_period": Parameter(tr("The first period"), _PERIOD_TYPES),
        "end_period": Parameter(tr("The last period"), _PERIOD_TYPES),
        "latest": Parameter(
            tr("How many of the newest periods"), ("integer", "number"), yields_to_codelist=True
        ),
        "filter": Parameter(tr("Codes of any breakdowns"), yields_to_codelist=True),
    },
    AnswerShape(
        fields=("SERIES", AREA, *PROVENANCE[1:]),
        rows=ListField(
            "observations",
            FIGURE_FIELDS,
            carries_codes=True,
            always=(AREA, "OBS_VALUE_TEXT", "UNIT_MULT", "total_over"),
        ),
        always=(
            *("name", "UNIT_MULT", "UNIT_MULT_meaning", "DECIMALS", "period_caveats", "footnotes"),
            *("notes", "labels", "notice"),
        ),
        takes_record_fields=True,
    ),
    render_figures,
    takes_breakdowns=True,
    handler=_get_observations,
    example=_example,
)

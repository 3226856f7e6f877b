"""Declares the operation that describes one series."""

from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject
from manifest_server.sources.base import Call
from manifest_server.sources.shapes import AnswerShape
from manifest_server.sources.tables.operations.declaration import TableOperation, Tables
from manifest_server.sources.tables.operations.lookup import SERIES, find_series
from manifest_server.sources.tables.operations.rendering import field_lines


async def _describe(tables: Tables, call: Call) -> JsonObject:
    return find_series(tables.index, call).record


def _render(answer: JsonObject) -> str:
    return "\n".join(field_lines(answer)) or "The record holds none of this tool's outputs."


METADATA = TableOperation(
    "get_series_metadata",
    tr("Describe one series"),
    {"idno": SERIES},
    AnswerShape(
        fields=(
            *("idno", "name", "definition_long", "methodology", "universe", "measurement_unit"),
            *("periodicity", "time_period_start", "time_period_end", "disaggregation"),
            *("series_break", "limitation", "footnotes", "license", "citation_requirement"),
        ),
        takes_record_fields=True,
    ),
    _render,
    handler=_describe,
    example=lambda _, sample: {"idno": sample.idno},
)

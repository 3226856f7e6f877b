"""Declares the operation that finds series by words."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from manifest_server.common.messages import tr
from manifest_server.common.terms import search_terms
from manifest_server.common.values import JsonObject
from manifest_server.sources.base import Call, Parameter
from manifest_server.sources.shapes import AnswerShape, ListField
from manifest_server.sources.tables.operations.declaration import (
    SampleObservation,
    TableOperation,
    Tables,
)
from manifest_server.sources.tables.operations.rendering import field_lines

if TYPE_CHECKING:
    from manifest_server.sources.tables.index import CatalogIndex

USUAL_MATCHES = 5
MOST_MATCHES = 100


async def _search(tables: Tables, call: Call) -> JsonObject:
    limit = min(call.count("limit") or USUAL_MATCHES, MOST_MATCHES)
    return tables.index.search.answer(call.arguments["query"], limit)


def _render(answer: JsonObject) -> str:
    rows = [
        "- " + "; ".join([*field_lines(row), *_matched_codes_lines(row)])
        for row in answer["results"]
    ]
    total = answer["total"]
    heading = f"{len(rows)} of {total:,} {'match' if total == 1 else 'matches'}"
    return "\n".join([heading, *rows, *field_lines({"notice": answer.get("notice")})])


def _matched_codes_lines(match: JsonObject) -> list[str]:
    codes = [
        f"{code['codelist']} {code['code']}" + (f" ({code['label']})" if code["label"] else "")
        for code in match.get("matched_codes", ())
    ]
    return [f"matched_codes: {', '.join(codes)}"] if codes else []


def _example(index: CatalogIndex, sample: SampleObservation) -> JsonObject:
    name = index.record(sample.idno).get("name", sample.idno)
    words = " ".join(re.split(r"[(,;:]", name)[0].split()[:4])
    return {"query": words if search_terms(words) else name, "limit": 3}


SEARCH = TableOperation(
    "search_series",
    tr("Search the series"),
    {
        "query": Parameter(tr("The words to search for"), required=True),
        "limit": Parameter(tr("The most matches to return"), ("integer", "number")),
    },
    AnswerShape(
        fields=(),
        rows=ListField(
            "results",
            (
                *("idno", "name", "measurement_unit", "periodicity"),
                *("time_period_start", "time_period_end", "score"),
            ),
            chosen_singly=True,
            always=("matched_codes",),
        ),
        always=("total", "unmatched_words", "notice"),
        takes_record_fields=True,
    ),
    _render,
    handler=_search,
    example=_example,
)

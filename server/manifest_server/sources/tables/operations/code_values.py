"""Declares the operation that lists the codes of a code list."""

from __future__ import annotations

from typing import TYPE_CHECKING

from manifest_server.common.errors import CallError
from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject
from manifest_server.common.words import listed, nearest_spellings, quoted
from manifest_server.sources.base import Call, Parameter
from manifest_server.sources.shapes import AnswerShape, ListField
from manifest_server.sources.tables.operations.declaration import (
    SampleObservation,
    TableOperation,
    Tables,
)
from manifest_server.sources.tables.operations.rendering import field_lines
from manifest_server.statistics import AREA, Code

if TYPE_CHECKING:
    from manifest_server.sources.tables.index import CatalogIndex

MOST_CODES = 500


def describe_code(code: Code, **labels: object) -> JsonObject:
    return {"code": code.code, **labels, **({"parent": code.parent} if code.parent else {})}


async def _list_codes(tables: Tables, call: Call) -> JsonObject:
    index = tables.index
    codelist, known = call.arguments["codelist"].upper(), index.facts["codelists"]
    if codelist not in known:
        ordered = dict.fromkeys([*nearest_spellings(codelist, known), *known])
        raise CallError(
            f"{call.input_name('codelist')} {quoted(call.arguments['codelist'])} is not a code "
            f"list. Use {listed(ordered, 'or')}.",
            call.input_name("codelist"),
        )
    query = call.arguments.get("query", "")
    codes = index.codes(codelist, query)
    language, notices = _choose_language(index, call.arguments.get("language", ""))
    if not codes:
        notices.append(f"No code or label of {codelist} has {quoted(query)}. Try a shorter word.")
    if len(codes) > MOST_CODES:
        notices.append(f"Cut after {MOST_CODES} of {len(codes)} codes.")
        if "query" in call.input_names:
            notices.append(f"Give {call.input_name('query')} to look for a name.")
    codes = codes[:MOST_CODES]
    if language and any(code.labels and not {language, ""} & code.labels.keys() for code in codes):
        notices.append(f"Some codes have no label in {language}, and show another.")
    return {
        "codelist": codelist,
        "language": language or None,
        "codes": [describe_code(code, label=code.label(language)) for code in codes],
        "notice": " ".join(notices) or None,
    }


def _choose_language(index: CatalogIndex, asked: str) -> tuple[str, list[str]]:
    """Returns the language to give labels in, with a notice if it is not the one asked for."""
    known = index.facts["languages"]
    tag = asked.lower().replace("_", "-")
    for language in (tag, tag.partition("-")[0]):
        if language and language in known:
            return language, []
    tagged = listed(filter(None, known))
    if not tagged:
        return "", []
    notices = [f"There are no labels in {quoted(asked)}, only in {tagged}."] if asked else []
    return known[0], notices


def _render(answer: JsonObject) -> str:
    return "\n".join([*field_lines(answer), *map(_code_line, answer.get("codes", []))])


def _code_line(row: JsonObject) -> str:
    label = f": {row['label']}" if row["label"] else ""
    parent = f" (in {row['parent']})" if "parent" in row else ""
    return f"- {row['code']}{label}{parent}"


def _example(index: CatalogIndex, _: SampleObservation) -> JsonObject:
    codelists = index.facts["codelists"]
    return {"codelist": codelists[0] if codelists and AREA not in codelists else AREA}


CODES = TableOperation(
    "list_code_values",
    tr("List the codes of a code list"),
    {
        "codelist": Parameter(tr("The code list"), required=True),
        "language": Parameter(tr("The language of the labels")),
        "query": Parameter(tr("Words to look for in a long list")),
    },
    AnswerShape(
        fields=("codelist", "language"),
        rows=ListField("codes", ("code", "label"), always=("parent",)),
    ),
    _render,
    handler=_list_codes,
    example=_example,
)

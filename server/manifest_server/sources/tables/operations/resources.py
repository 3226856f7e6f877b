"""Declares the documents that a statistics source can serve as resources."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject
from manifest_server.sources.tables.operations.code_values import MOST_CODES, describe_code

if TYPE_CHECKING:
    from manifest_server.sources.tables.index import CatalogIndex


class TableResource(NamedTuple):
    """Declares a resource that is made from the tables."""

    title: str
    content: Callable[[CatalogIndex], JsonObject]


def _codelists(index: CatalogIndex) -> JsonObject:
    codelists = []
    for codelist in index.facts["codelists"]:
        codes = index.codes(codelist)
        shown = [describe_code(code, labels=code.labels) for code in codes[:MOST_CODES]]
        cut = f"Cut after {MOST_CODES} of {len(codes)} codes."
        notice = {"notice": cut} if len(codes) > MOST_CODES else {}
        codelists.append({"codelist": codelist, "codes": shown, **notice})
    return {"codelists": codelists}


def _calendar(index: CatalogIndex) -> JsonObject:
    latest = [
        {"SERIES": record["idno"], "name": record["name"], "RELEASE": record.get("RELEASE")}
        for record in index.records()
    ]
    planned = index.calendar()
    document: JsonObject = {"latest": latest[:MOST_CODES], "planned": planned[:MOST_CODES]}
    if max(len(latest), len(planned)) > MOST_CODES:
        document["notice"] = (
            f"Each list is cut after {MOST_CODES}. Figures come with their RELEASE."
        )
    return document


RESOURCES = {
    "codelists": TableResource(tr("The code lists"), _codelists),
    "release-calendar": TableResource(tr("The release calendar"), _calendar),
}

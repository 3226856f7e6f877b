"""Finds the series that a call names, or tells the model the nearest that exist."""

from __future__ import annotations

from typing import TYPE_CHECKING

from manifest_server.common.errors import CallError
from manifest_server.common.messages import tr
from manifest_server.common.words import listed, quoted
from manifest_server.sources.base import Call, Parameter
from manifest_server.sources.tables.operations.search_series import SEARCH

if TYPE_CHECKING:
    from manifest_server.sources.tables.index import CatalogIndex, Series

SERIES = Parameter(tr("The series"), required=True)


def find_series(index: CatalogIndex, call: Call) -> Series:
    idno = call.arguments["idno"]
    if series := index.series(idno):
        return series
    name = call.input_name("idno")
    nearest = [f"{other} ({index.record(other)['name']})" for other in index.search.nearest(idno)]
    raise CallError(
        f"{name} {quoted(idno)} is not a series."
        + (f" The nearest: {listed(nearest, 'or')}." if nearest else "")
        + call.advice(SEARCH.name, "to find the identifier"),
        name,
    )

"""Defines the declaration of a statistics operation, and what its handler is given."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from manifest_server.common.values import JsonObject
from manifest_server.sources.base import HandledOperation

if TYPE_CHECKING:
    from manifest_server.sources.tables.index import CatalogIndex
    from manifest_server.sources.tables.operations.choosing import ObservationStore
    from manifest_server.sources.tables.operations.query import ObservationQuery


@dataclass
class Tables:
    """Holds a project's data, as it stands during one call."""

    index: CatalogIndex
    totals: JsonObject
    """The binding's total for each breakdown."""
    store_for: Callable[[ObservationQuery], Awaitable[ObservationStore]]
    """Finds where the figures for a query are, which may mean asking a service."""


class SampleObservation(NamedTuple):
    """Names a figure that exists, for an example call to ask for."""

    idno: str
    area: str
    period: str = ""


@dataclass(frozen=True, kw_only=True)
class TableOperation(HandledOperation[Tables]):
    """Declares an operation on the tables, which also serves an SDMX source."""

    example: Callable[[CatalogIndex, SampleObservation], JsonObject]
    """Gives the arguments of a call that finds something in this data."""

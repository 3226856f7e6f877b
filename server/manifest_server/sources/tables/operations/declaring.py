"""What the declaration of a statistics operation holds, and what its handler is given."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from manifest_server.common.values import JsonObject
from manifest_server.sources.base import HandledOperation

if TYPE_CHECKING:
    from manifest_server.sources.tables.index import Index
    from manifest_server.sources.tables.operations.choosing import Holdings
    from manifest_server.sources.tables.operations.question import Question


@dataclass
class Tables:
    """A project's data, as it stands during one call."""

    index: Index
    totals: JsonObject
    """The binding's total for each breakdown."""
    holdings: Callable[[Question], Awaitable[Holdings]]
    """Finds where the figures for a question are, which may mean asking a service."""


class Sample(NamedTuple):
    """A figure that exists."""

    idno: str
    area: str
    period: str = ""


@dataclass(frozen=True, kw_only=True)
class TableOperation(HandledOperation[Tables]):
    example: Callable[[Index, Sample], JsonObject]
    """Gives the arguments of a call that finds something in this data."""

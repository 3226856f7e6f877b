"""What the declaration of a statistics operation holds, and what its handler is given."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from manifest_server.sources.base import HandledOperation
from manifest_server.values import JsonObject

if TYPE_CHECKING:
    from manifest_server.sources.statistics.choosing import Holdings
    from manifest_server.sources.statistics.question import Question
    from manifest_server.sources.tables.index import Index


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

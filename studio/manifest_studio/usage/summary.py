"""Logged calls counted up: over time, by series, and by what went wrong."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from enum import Enum, auto
from typing import IO, NamedTuple

from manifest_server.common.values import compact, in_any_order
from manifest_server.common.words import fold
from manifest_server.serving.usage_log import Outcome
from manifest_studio.usage.logs import LoggedCall, LogReader


class Kind(Enum):
    NO_RESULT = auto()
    PARTIAL_RESULT = auto()
    UNKNOWN_CODE = auto()
    NO_FIGURES = auto()
    WRONG_CALL = auto()
    SERVER_FAULT = auto()


class DistinctCall(NamedTuple):
    tool: str
    arguments: str
    """As JSON, with the keys in order."""


@dataclass
class Problem:
    """Calls that went wrong in the same way."""

    kind: Kind
    subject: str
    """The query, the spelling, the series or the input, as the kind has it."""
    example: LoggedCall
    count: int = 0
    calls: Counter[DistinctCall] = field(default_factory=Counter)
    """Those that can be made again."""


@dataclass
class Usage:
    days: dict[date, Counter[Outcome]] = field(default_factory=lambda: defaultdict(Counter))
    tools: Counter[str] = field(default_factory=Counter)
    series: Counter[str] = field(default_factory=Counter)
    unreadable_lines: int = 0
    _problems: dict[tuple[Kind, str, str], Problem] = field(default_factory=dict)

    @property
    def calls(self) -> int:
        return self.tools.total()

    @property
    def outcomes(self) -> Counter[Outcome]:
        return sum(self.days.values(), Counter())

    def problems(self, *kinds: Kind) -> list[Problem]:
        """Returns those of these kinds, or all, the most frequent first."""
        chosen = (p for p in self._problems.values() if not kinds or p.kind in kinds)
        return sorted(chosen, key=lambda problem: -problem.count)

    def add(self, call: LoggedCall) -> None:
        self.days[call.time.date()][call.outcome] += 1
        self.tools[call.tool] += 1
        if call.idno and call.outcome in (Outcome.FOUND, Outcome.NOTHING):
            self.series[call.idno] += 1
        for kind, scope, subject in _problems_of(call):
            is_typed = kind in (Kind.NO_RESULT, Kind.PARTIAL_RESULT, Kind.UNKNOWN_CODE)
            key = kind, scope, " ".join(fold(subject).split()) if is_typed else subject
            problem = self._problems.setdefault(key, Problem(kind, subject, call))
            problem.count += 1
            if not call.is_altered:
                problem.calls[DistinctCall(call.tool, compact(in_any_order(call.arguments)))] += 1


def _problems_of(call: LoggedCall) -> Iterable[tuple[Kind, str, str]]:
    """Yields each problem's kind, the tool or code list that it belongs to, and its subject."""
    if call.outcome is Outcome.FOUND:
        return
    if call.codelist and (spelling := call.spelling or call.query):
        yield Kind.UNKNOWN_CODE, call.codelist, spelling
    if call.outcome is Outcome.ERROR:
        yield from ((Kind.WRONG_CALL, call.tool, name) for name in set(call.inputs) or [""])
    elif call.outcome is Outcome.FAILED:
        yield Kind.SERVER_FAULT, call.tool, ""
    elif call.outcome is Outcome.PARTLY:
        yield Kind.PARTIAL_RESULT, call.tool, call.query
    elif not call.query:
        yield Kind.NO_FIGURES, call.tool, call.idno
    elif not call.codelist:
        yield Kind.NO_RESULT, call.tool, call.query


def usage_in(logs: Iterable[tuple[str, IO[bytes]]]) -> Usage:
    """Reads the logs of any number of replicas, each with its name."""
    usage, reader = Usage(), LogReader()
    for name, stream in logs:
        for call in reader.calls_in(name, stream):
            usage.add(call)
    usage.unreadable_lines = reader.unreadable_lines
    return usage

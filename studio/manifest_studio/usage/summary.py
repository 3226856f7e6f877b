"""Counts logged calls over time, by series, and by what went wrong."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from enum import Enum, auto
from typing import IO, NamedTuple

from manifest_server.common.values import compact, with_sorted_keys
from manifest_server.common.words import fold
from manifest_server.serving.usage_log import CallOutcome
from manifest_studio.usage.logs import LoggedCall, LogReader


class ProblemKind(Enum):
    NO_RESULT = auto()
    PARTIAL_RESULT = auto()
    UNKNOWN_CODE = auto()
    NO_FIGURES = auto()
    WRONG_CALL = auto()
    SERVER_FAULT = auto()


SEARCHES = (ProblemKind.NO_RESULT, ProblemKind.PARTIAL_RESULT)


class DistinctCall(NamedTuple):
    """Identifies a call, however often it was made."""

    tool: str
    arguments: str
    """They are JSON, with the keys in order."""


@dataclass
class UsageProblem:
    """Groups the calls that went wrong in the same way."""

    kind: ProblemKind
    subject: str
    """This is the query, the spelling, the series or the input, depending on the kind."""
    example: LoggedCall
    count: int = 0
    calls: Counter[DistinctCall] = field(default_factory=Counter)
    """This counts only the calls that can be made again."""


@dataclass
class Usage:
    """Holds the counts of all the calls in a set of logs."""

    days: dict[date, Counter[CallOutcome]] = field(default_factory=lambda: defaultdict(Counter))
    tools: Counter[str] = field(default_factory=Counter)
    series: Counter[str] = field(default_factory=Counter)
    unreadable_lines: int = 0
    _problems: dict[tuple[ProblemKind, str, str], UsageProblem] = field(default_factory=dict)

    @property
    def calls(self) -> int:
        return self.tools.total()

    @property
    def outcomes(self) -> Counter[CallOutcome]:
        return sum(self.days.values(), Counter())

    def problems(self, *kinds: ProblemKind) -> list[UsageProblem]:
        """Returns the problems of these kinds, or of all, with the most frequent first."""
        chosen = (
            problem for problem in self._problems.values() if not kinds or problem.kind in kinds
        )
        return sorted(chosen, key=lambda problem: -problem.count)

    def add(self, call: LoggedCall) -> None:
        self.days[call.time.date()][call.outcome] += 1
        self.tools[call.tool] += 1
        if call.idno and call.outcome in (CallOutcome.FOUND, CallOutcome.NOTHING):
            self.series[call.idno] += 1
        for kind, scope, subject in _problems_of(call):
            # What people type is the same problem in any case, and with or without accents.
            is_typed = kind in (*SEARCHES, ProblemKind.UNKNOWN_CODE)
            key = kind, scope, " ".join(fold(subject).split()) if is_typed else subject
            problem = self._problems.setdefault(key, UsageProblem(kind, subject, call))
            problem.count += 1
            if not call.is_altered:
                arguments = compact(with_sorted_keys(call.arguments))
                problem.calls[DistinctCall(call.tool, arguments)] += 1


def _problems_of(call: LoggedCall) -> Iterable[tuple[ProblemKind, str, str]]:
    """Yields each problem's kind, the tool or code list that it belongs to, and its subject."""
    if call.outcome is CallOutcome.FOUND:
        return
    if call.codelist and (spelling := call.spelling or call.query):
        yield ProblemKind.UNKNOWN_CODE, call.codelist, spelling
    if call.outcome is CallOutcome.ERROR:
        yield from (
            (ProblemKind.WRONG_CALL, call.tool, name) for name in set(call.inputs_at_fault) or [""]
        )
    elif call.outcome is CallOutcome.FAILED:
        yield ProblemKind.SERVER_FAULT, call.tool, ""
    elif call.outcome is CallOutcome.PARTLY:
        yield ProblemKind.PARTIAL_RESULT, call.tool, call.query
    elif not call.query:
        yield ProblemKind.NO_FIGURES, call.tool, call.idno
    elif not call.codelist:
        yield ProblemKind.NO_RESULT, call.tool, call.query


def usage_in(logs: Iterable[tuple[str, IO[bytes]]]) -> Usage:
    """Reads the logs of any number of replicas, each with its name."""
    usage, reader = Usage(), LogReader()
    for name, stream in logs:
        for call in reader.calls_in(name, stream):
            usage.add(call)
    usage.unreadable_lines = reader.unreadable_lines
    return usage

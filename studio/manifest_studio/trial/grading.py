"""The verdict on a first call, and whether an answer has the figure and its source."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal, InvalidOperation
from enum import StrEnum
from typing import Any

from manifest_server.common.errors import CallError, UnknownCodeError
from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject, as_list, as_object, as_text, compact, walk
from manifest_server.common.words import fold, listed, quoted
from manifest_server.manifest import Manifest, Project, Tool, input_schema, value_faults
from manifest_server.runtime import InputTypes
from manifest_server.sources.base import BREAKDOWN, Call
from manifest_server.sources.tables.index import CatalogIndex
from manifest_server.sources.tables.operations import OBSERVATIONS
from manifest_server.sources.tables.operations.query import ObservationQuery as FigureQuestion
from manifest_server.statistics import TOTAL, parse_period
from manifest_studio.design.edits.typed import to_text
from manifest_studio.design.questions import TrialQuestion


class Verdict(StrEnum):
    """Says how an assistant's first call on a question turned out."""

    RIGHT = "right"
    WRONG_TOOL = "wrong_tool"
    NO_CALL = "no_call"
    INVALID_ARGUMENTS = "invalid_arguments"
    INVENTED_CODE = "invented_code"
    NOT_RUN = "not_run"


VERDICTS = {
    Verdict.RIGHT: "Right",
    Verdict.WRONG_TOOL: "Wrong tool",
    Verdict.NO_CALL: "No call",
    Verdict.INVALID_ARGUMENTS: "Invalid arguments",
    Verdict.INVENTED_CODE: "Invented code",
    Verdict.NOT_RUN: "Not run",
}

_NUMBER = re.compile(r"(?<![\w.,])(?<!\d-)[-−]?\d+(?:[.,'’\u00a0\u202f]\d+| \d{3}(?!\d))*")
_SOURCE_FIELDS = ("SOURCE_URL", "citation", "citation_requirement")


@dataclass(frozen=True)
class TrialResult:
    question: str
    expected: list[str]
    picked: str | None
    verdict: Verdict
    detail: str = ""
    arguments: Any = None
    figure_given: bool | None = None
    """None where it was not graded."""
    source_given: bool | None = None
    transcript: list[list[str]] = field(default_factory=list)
    """Who spoke, and what."""


def verdict_on_pick(question: TrialQuestion, picked: str | None) -> Verdict:
    if picked is None:
        return Verdict.NO_CALL if question.expected else Verdict.RIGHT
    return Verdict.RIGHT if picked in question.expected else Verdict.WRONG_TOOL


class Grader:
    def __init__(self, project: Project, index: CatalogIndex | None) -> None:
        """Without an index no code is called invented."""
        self._tools = {tool.name: tool for tool in Manifest(project.manifest).tools}
        self._binding = project.binding
        self._index = index

    def first_call(
        self, question: TrialQuestion, picked: str | None, arguments: Any
    ) -> TrialResult:
        verdict, detail = verdict_on_pick(question, picked), ""
        if picked is not None and picked not in self._tools:
            detail = "There is no such tool."
        elif picked is not None and not isinstance(arguments, dict):
            detail = "The arguments are not a JSON object."
            verdict = Verdict.INVALID_ARGUMENTS if verdict == Verdict.RIGHT else verdict
        elif picked is not None:
            kind, detail = self._fault(self._tools[picked], question, arguments)
            verdict = kind if verdict == Verdict.RIGHT else verdict
        return TrialResult(
            question.text, list(question.expected), picked, verdict, detail, arguments
        )

    def _fault(self, tool: Tool, question: TrialQuestion, sent: JsonObject) -> tuple[Verdict, str]:
        # As on the server, null and "" stand for an input that is left out.
        given = {name: value for name, value in sent.items() if value not in (None, "")}
        given = InputTypes(tool).converted(given)
        if faults := list(self._invalid(tool, given)):
            return Verdict.INVALID_ARGUMENTS, " ".join(faults)
        if invented := list(self._invented(tool, given)):
            return Verdict.INVENTED_CODE, f"The data has no {listed(invented)}."
        defaults = {name: one.raw.get("default") for name, one in tool.inputs.items()}
        others = [
            f"{name} should be {quoted(wanted)}."
            for name, wanted in question.arguments.items()
            if name in tool.inputs and not self._means(tool, defaults | given, name, wanted)
        ]
        return (Verdict.INVALID_ARGUMENTS, " ".join(others)) if others else (Verdict.RIGHT, "")

    def _means(self, tool: Tool, given: JsonObject, name: str, wanted: str) -> bool:
        """A place's name is as right as its code."""
        if _plain(to_text(given[name])) == _plain(wanted):
            return True
        with suppress(CallError):
            ours = self._selected(tool, given, name)
            return ours is not None and ours == self._selected(tool, given | {name: wanted}, name)
        return False

    def _selected(self, tool: Tool, given: JsonObject, name: str) -> dict[str, set[str]] | None:
        """Returns the codes that one input selects, or None if the tables do not read it."""
        bound = self._binding.of_tool(tool)
        if not (self._index and bound and bound.operation is OBSERVATIONS):
            return None
        parameter = bound.inputs.get(name, "")
        idno = next((str(given[n]) for n in given if bound.inputs.get(n) == "idno"), "")
        selects = parameter in ("ref_area", "filter") or parameter.startswith(BREAKDOWN)
        if not (selects and isinstance(given[name], str) and self._index.series(idno)):
            return None
        anywhere = (
            {} if parameter == "filter" and "REF_AREA" in given[name].upper() else {"ref_area": "*"}
        )
        call = Call(OBSERVATIONS.name, {"idno": idno, **anywhere, parameter: given[name]}, {}, {})
        totals = as_object(self._binding.available[bound.source].get("totals"))
        asked = FigureQuestion(self._index, call, totals)
        selections = {"REF_AREA": asked.areas, **asked.codes}
        return {codelist: set(one.codes or "*") for codelist, one in selections.items()}

    def _invalid(self, tool: Tool, given: JsonObject) -> Iterator[str]:
        for fault in value_faults(input_schema(tool) | {"additionalProperties": False}, given):
            yield fault.about("/".join(map(str, fault.path)) or tr("The call"))
        bound = self._binding.of_tool(tool)
        for name, parameter in bound.inputs.items() if bound else ():
            known = bound and bound.operation.parameter(parameter)
            if (
                known
                and known.required
                and name not in {*given, *tool.required}
                and "default" not in tool.inputs[name].raw
            ):
                yield f"{name} is required."
            is_a_period = parameter in ("start_period", "end_period") and known and known.types
            if is_a_period and name in given and not parse_period(str(given[name])):
                yield f"{name} {quoted(str(given[name]))} is not a period."

    def _invented(self, tool: Tool, given: JsonObject) -> Iterator[str]:
        if (index := self._index) is None:
            return
        bound = self._binding.of_tool(tool)
        parameters = bound.inputs if bound else {}
        series = next(
            (index.series(str(given[n])) for n in given if parameters.get(n) == "idno"), None
        )
        for name, value in given.items():
            try:
                if self._selected(tool, given, name) is not None:
                    continue
            except UnknownCodeError as unknown:
                yield f"{name} {quoted(unknown.spelling)}"
                continue
            except CallError:
                pass  # it is judged below, by the code list alone
            parameter = parameters.get(name, "")
            codelist = (
                parameter.removeprefix(BREAKDOWN)
                if parameter.startswith(BREAKDOWN)
                else tool.inputs[name].codelist
            )
            codelist = "REF_AREA" if parameter == "ref_area" else codelist.upper()
            is_listed = codelist in index.facts["codelists"] and not (
                series and codelist in series.uncoded
            )
            for code in map(str, as_list(value) or [value]):
                is_the_total = parameter.startswith(BREAKDOWN) and code in (TOTAL, "TOTAL")
                if (
                    (parameter == "idno" and not index.series(code))
                    or (parameter == "codelist" and code.upper() not in index.facts["codelists"])
                    or (is_listed and not is_the_total and not index.codelist(codelist).named(code))
                ):
                    yield f"{name} {quoted(code)}"


def _plain(text: str) -> list[str]:
    return fold(text).replace(",", " ").split()


def has_figure(answer: str, figure: str) -> bool:
    """In either way of marking decimals and thousands, and not rounded."""
    wanted = {number for text in _NUMBER.findall(figure) for number in _readings(text)}
    if re.fullmatch(r"-?\d+(\.\d+)?", figure.strip()):
        wanted = {Decimal(figure.strip())}
    written = _NUMBER.findall(answer)
    pieces = [*written, *(piece for text in written for piece in text.split(" "))]
    return any(wanted & _readings(text) for text in pieces)


def _readings(text: str) -> set[Decimal]:
    found, bare = set(), re.sub(r"['’\s]", "", text).replace("−", "-")
    for mark, group in (".,", ",."):
        if re.fullmatch(rf"-?(\d+|\d{{1,3}}([{group}]\d{{3}})+)([{mark}]\d+)?", bare):
            with suppress(InvalidOperation):
                found.add(Decimal(bare.replace(group, "").replace(mark, ".")))
    return found


def has_source(answer: str, results: Iterable[Any]) -> bool:
    """The source's address, or the body that a citation begins with, as the tools gave them."""
    said = (
        as_text(value)
        for one in results
        for path, value in walk(one)
        if path and path[-1] in _SOURCE_FIELDS
    )
    marks = (re.split(r"[,(]|\. ", re.sub(r"^https?://", "", text))[0].strip() for text in said)
    return any(len(mark) > 2 and fold(mark) in fold(answer) for mark in marks)


def call_in_words(name: str, arguments: Any) -> str:
    return f"{name}({arguments if isinstance(arguments, str) else compact(arguments)})"

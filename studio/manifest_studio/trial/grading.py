"""Grades an assistant's first call: its tool, its arguments, and the codes in them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from manifest_server.common.errors import CallError, UnknownCodeError
from manifest_server.common.messages import join_texts, sentences, tr
from manifest_server.common.values import JsonObject, as_list, as_object
from manifest_server.common.words import fold, listed, quoted
from manifest_server.manifest import Manifest, Project, Tool, input_schema, value_faults
from manifest_server.runtime import InputTypes
from manifest_server.sources.base import BREAKDOWN, Call
from manifest_server.sources.tables.index import CatalogIndex
from manifest_server.sources.tables.operations import OBSERVATIONS
from manifest_server.sources.tables.operations.query import ObservationQuery
from manifest_server.statistics import TOTAL, parse_period
from manifest_studio.design.edits.typed import to_text
from manifest_studio.design.questions import TrialQuestion
from manifest_studio.trial.results import TrialResult, Verdict


class _Judgement(NamedTuple):
    """Holds the verdict that a call's arguments earn, whether or not its tool is the right one."""

    verdict: Verdict
    detail: str = ""
    inputs_at_fault: tuple[str, ...] = ()

    @classmethod
    def invalid(cls, faults: Iterable[tuple[str, str]]) -> "_Judgement":
        """Takes each fault as the name of an input and a sentence about it."""
        names, details = zip(*faults, strict=True)
        return cls(Verdict.INVALID_ARGUMENTS, sentences(*details), names)


class Grader:
    """Grades calls to a project's tools. Without an index, it calls no code invented."""

    def __init__(self, project: Project, index: CatalogIndex | None) -> None:
        self._tools = {tool.name: tool for tool in Manifest(project.manifest).tools}
        self._binding = project.binding
        self._index = index

    def grade_first_call(
        self, question: TrialQuestion, picked: str | None, arguments: Any
    ) -> TrialResult:
        result = replace(TrialResult.of_pick(question, picked), arguments=arguments)
        if picked is None:
            return result
        if picked not in self._tools:
            return replace(result, detail=tr("There is no such tool."))
        judgement = self._judge_arguments(self._tools[picked], question, arguments)
        return replace(
            result,
            verdict=judgement.verdict if result.verdict == Verdict.RIGHT else result.verdict,
            detail=judgement.detail,
            inputs_at_fault=list(judgement.inputs_at_fault),
        )

    def _judge_arguments(self, tool: Tool, question: TrialQuestion, sent: Any) -> _Judgement:
        if not isinstance(sent, dict):
            return _Judgement(Verdict.INVALID_ARGUMENTS, tr("The arguments are not a JSON object."))
        # As on the server, null and "" stand for an input that is left out.
        arguments = {name: value for name, value in sent.items() if value not in (None, "")}
        arguments = InputTypes(tool).converted(arguments)
        if faults := list(self._invalid_arguments(tool, arguments)):
            return _Judgement.invalid(faults)
        if invented := list(self._invented_codes(tool, arguments)):
            codes = listed(join_texts(" ", (name, quoted(code))) for name, code in invented)
            # Translators: each code follows the name of its input, as in: ref_area "North".
            detail = tr("The data has no {codes}.", codes=codes)
            return _Judgement(Verdict.INVENTED_CODE, detail, tuple(name for name, _ in invented))
        defaults = {name: tool_input.raw.get("default") for name, tool_input in tool.inputs.items()}
        differences = [
            (name, tr("{input} should be {value}.", input=name, value=quoted(expected)))
            for name, expected in question.arguments.items()
            if name in tool.inputs and not self._means(tool, defaults | arguments, name, expected)
        ]
        return _Judgement.invalid(differences) if differences else _Judgement(Verdict.RIGHT)

    def _means(self, tool: Tool, arguments: JsonObject, name: str, expected: str) -> bool:
        """Tells whether an argument means the expected value, as a place's name means its code."""
        if _plain_words(to_text(arguments[name])) == _plain_words(expected):
            return True
        with suppress(CallError):
            codes = self._selected_codes(tool, arguments, name)
            return codes is not None and codes == self._selected_codes(
                tool, arguments | {name: expected}, name
            )
        return False

    def _selected_codes(
        self, tool: Tool, arguments: JsonObject, name: str
    ) -> dict[str, set[str]] | None:
        """Returns the codes that one input selects, or None if the tables do not read it."""
        binding = self._binding.of_tool(tool)
        if not (self._index and binding and binding.operation is OBSERVATIONS):
            return None
        parameter, value = binding.inputs.get(name, ""), arguments[name]
        idno = _series_named(binding.inputs, arguments)
        selects_codes = parameter in ("ref_area", "filter") or parameter.startswith(BREAKDOWN)
        if not (selects_codes and isinstance(value, str) and self._index.series(idno)):
            return None
        filters_areas = parameter == "filter" and "REF_AREA" in value.upper()
        any_area = {} if filters_areas else {"ref_area": "*"}
        call = Call(OBSERVATIONS.name, {"idno": idno, **any_area, parameter: value}, {}, {})
        totals = as_object(self._binding.available[binding.source].get("totals"))
        query = ObservationQuery(self._index, call, totals)
        selections = {"REF_AREA": query.areas, **query.codes}
        return {codelist: set(chosen.codes or "*") for codelist, chosen in selections.items()}

    def _invalid_arguments(self, tool: Tool, arguments: JsonObject) -> Iterator[tuple[str, str]]:
        """Yields each input that the schema or the operation would refuse, with a sentence."""
        schema = input_schema(tool) | {"additionalProperties": False}
        for fault in value_faults(schema, arguments):
            if fault.path:
                yield str(fault.path[0]), fault.about("/".join(map(str, fault.path)))
            else:
                yield "", fault.about(tr("The call"))
        if (binding := self._binding.of_tool(tool)) is None:
            return
        for name, parameter_name in binding.inputs.items():
            if not (parameter := binding.operation.parameter(parameter_name)):
                continue
            if (
                parameter.required
                and name not in {*arguments, *tool.required}
                and "default" not in tool.inputs[name].raw
            ):
                yield name, tr("{input} is required.", input=name)
            is_period = parameter_name in ("start_period", "end_period") and parameter.types
            if is_period and name in arguments and not parse_period(text := str(arguments[name])):
                yield name, tr("{input} {value} is not a period.", input=name, value=quoted(text))

    def _invented_codes(self, tool: Tool, arguments: JsonObject) -> Iterator[tuple[str, str]]:
        """Yields each series, code list or code that the data lacks, after its input's name."""
        if (index := self._index) is None:
            return
        binding = self._binding.of_tool(tool)
        parameters = binding.inputs if binding else {}
        series = index.series(_series_named(parameters, arguments))
        codelists = index.facts["codelists"]
        for name, value in arguments.items():
            try:
                if self._selected_codes(tool, arguments, name) is not None:
                    continue
            except UnknownCodeError as unknown:
                yield name, unknown.spelling
                continue
            except CallError:
                pass  # it is judged below, by the code list alone
            parameter = parameters.get(name, "")
            codelist = _codelist_of(parameter, tool.inputs[name].codelist)
            is_coded = codelist in codelists and not (series and codelist in series.uncoded)
            for code in map(str, as_list(value) or [value]):
                is_total = parameter.startswith(BREAKDOWN) and code in (TOTAL, "TOTAL")
                if (
                    (parameter == "idno" and not index.series(code))
                    or (parameter == "codelist" and code.upper() not in codelists)
                    or (is_coded and not is_total and not index.codelist(codelist).named(code))
                ):
                    yield name, code


def _series_named(parameters: dict[str, str], arguments: JsonObject) -> str:
    """Returns the identifier of the series that a call names, or "" if it names none."""
    idnos = (str(value) for name, value in arguments.items() if parameters.get(name) == "idno")
    return next(idnos, "")


def _codelist_of(parameter: str, declared: str) -> str:
    """Returns the code list that an input's parameter implies, or else the one that it declares."""
    if parameter == "ref_area":
        return "REF_AREA"
    if parameter.startswith(BREAKDOWN):
        return parameter.removeprefix(BREAKDOWN).upper()
    return declared.upper()


def _plain_words(text: str) -> list[str]:
    return fold(text).replace(",", " ").split()

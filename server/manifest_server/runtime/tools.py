"""Answers one call: checks it against the schema, asks the source, and keeps the tool's outputs."""

from collections.abc import Iterator
from functools import cached_property

from manifest_server.common.errors import CallError
from manifest_server.common.messages import plain_text, sentences
from manifest_server.common.values import JsonObject, as_object, compact
from manifest_server.common.words import shortened
from manifest_server.manifest import (
    Tool,
    ToolBinding,
    Validator,
    chosen_outputs,
    has_plain_root,
    input_schema,
    unknown_input_fault,
)
from manifest_server.runtime.arguments import InputTypes
from manifest_server.sources.base import Answer, Call, Source

MAX_ARGUMENT_CHARACTERS = 20_000

_PLAIN_TYPES = {"string": str, "integer": int}
_PLAIN_KEYWORDS = {"type", "description", "default", "minimum", "maximum"}


class BoundTool:
    def __init__(
        self, tool: Tool, binding: ToolBinding, source: Source, tool_names: dict[str, str]
    ) -> None:
        self.tool = tool
        self._binding = binding
        self._source = source
        self._tool_names = tool_names
        self._input_names = {parameter: name for name, parameter in binding.inputs.items()}
        self._shape = binding.operation.shape(chosen_outputs(tool))
        self._types = InputTypes(tool)
        self._required = set(tool.required)
        self._defaults = {
            name: tool_input.raw["default"]
            for name, tool_input in tool.inputs.items()
            if tool_input.raw.get("default") not in (None, "")
        }

    @cached_property
    def _plain_inputs(self) -> dict[str, JsonObject]:
        """Returns the inputs with only a type and bounds.

        Most calls have no others, and need no validator.
        """
        schema = input_schema(self.tool)
        return {
            name: inner
            for name, inner in schema["properties"].items()
            if has_plain_root(schema)
            and as_object(inner).get("type") in tuple(_PLAIN_TYPES)
            and inner.keys() <= _PLAIN_KEYWORDS
        }

    def _is_plainly_valid(self, name: str, value: object) -> bool:
        schema = self._plain_inputs.get(name)
        if schema is None or type(value) is not _PLAIN_TYPES[schema["type"]]:
            return False
        return type(value) is str or schema.get("minimum", value) <= value <= schema.get(
            "maximum", value
        )

    @cached_property
    def _validator(self) -> Validator:
        return Validator(input_schema(self.tool))

    async def call(self, arguments: JsonObject) -> Answer:
        if len(compact(arguments)) > MAX_ARGUMENT_CHARACTERS:
            raise CallError(
                f"The arguments are longer than {MAX_ARGUMENT_CHARACTERS:,} characters."
            )
        # Models send null or "" for an input that they mean to leave out.
        given = self._defaults | {
            name: value
            for name, value in self._types.converted(arguments).items()
            if value not in (None, "")
            or name not in self.tool.inputs
            or self._passes_on(name, value)
        }
        if faults := {fault: name for name, fault in self._faults(given)}:
            names = dict.fromkeys(filter(None, faults.values()))
            raise CallError(plain_text(sentences(*faults, self._how_to_call())), *names)
        operation = self._binding.operation
        by_parameter = {self._binding.inputs[name]: value for name, value in given.items()}
        call = Call(operation.name, by_parameter, self._input_names, self._tool_names)
        answer = await self._source.answer(call)
        if isinstance(answer, Answer):
            return self._relayed(answer)
        structured = self._shape.applied_to(answer)
        return Answer(structured, operation.render(structured))

    def _passes_on(self, name: str, empty: object) -> bool:
        """Tells whether to relay a null, which to another server may not mean the default."""
        schema = self.tool.inputs[name].raw
        is_null_and_fits = empty is None and "null" in compact(
            [schema.get("type"), schema.get("anyOf")]
        )
        return self._binding.operation.is_relayed and is_null_and_fits

    def _relayed(self, answer: Answer) -> Answer:
        schema = as_object(self.tool.raw.get("outputSchema"))
        if schema and Validator(schema).faults(answer.structured):
            raise CallError(
                "The data service answered in another shape than this tool promises. This does "
                "not mean that there is no such figure."
            )
        return answer

    def _faults(self, given: JsonObject) -> Iterator[tuple[str, str]]:
        """Yields each input at fault, or a blank for the whole call, with a sentence about it."""
        is_sound = self._required <= given.keys() and all(
            map(self._is_plainly_valid, given, given.values())
        )
        for fault in () if given and is_sound else self._validator.faults(given):
            place = shortened("/".join(map(str, fault.path)))
            yield str(fault.path[0]) if fault.path else "", fault.about(place or "The call")
        # Ignoring a misspelt filter would pass off the total as what was asked for, so this
        # holds even where an imported schema allows any argument.
        for name in given.keys() - self.tool.inputs.keys():
            yield name, unknown_input_fault(name, list(self.tool.inputs)).about(shortened(name))
        for parameter, name in self._input_names.items():
            known = self._binding.operation.parameter(parameter)
            if known and known.required and name not in given:
                yield name, f"{name} is required."

    def _how_to_call(self) -> str:
        example = self.tool.example
        return f"A correct call of {self.tool.name}: {compact(example)}" if example else ""

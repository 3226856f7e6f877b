"""Agreement between an input, its description, its default and the example."""

from collections.abc import Iterator
from typing import Any

from manifest_server.check.rule import ManifestNames, Problem, RenameKey, SetValue, fix, rule
from manifest_server.check.stated import stated_choices, stated_limits
from manifest_server.check.tokens import number_in
from manifest_server.common.values import ABSENT, as_list, compact, is_number, texts_in
from manifest_server.common.words import listed, nearest_spellings, quoted
from manifest_server.manifest import Input, Tool, input_schema, short_json, value_faults
from manifest_server.statistics import parse_period

_LIMIT = {"type": "integer", "description": "The most matches, 1 to 20; default 5"}
_PERIODS = {
    name: {"type": "string", "description": "Such as 2024"}
    for name in ("start_period", "end_period")
}
_BOUNDED = {**_LIMIT, "minimum": 1, "maximum": 20, "default": 5}


def _faults_as_input(tool: Tool, one: Input, value: Any) -> list[str]:
    shared = {key: v for key, v in tool.schema_extras.items() if key in ("$defs", "definitions")}
    return [fault for _, fault in value_faults(shared | one.raw, value)]


@rule(
    Tool,
    "choice-mismatch",
    "error",
    "A choice does not fit its input",
    why="A model that picks this choice would have its call refused.",
    bad={"inputs": {"limit": {**_LIMIT, "enum": [5, "ten"]}}},
    good={"inputs": {"limit": {**_LIMIT, "enum": [5, 10]}}},
)
def choice_mismatch(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for one in tool.inputs.values():
        choices = [choice for choice in as_list(one.raw.get("enum")) if choice is not None]
        own = {key: value for key, value in one.raw.items() if key != "enum"}
        if choices and (faults := value_faults({"items": own}, choices)):
            explains = ((*one.path, "default"), (*tool.path, "example", one.name))
            detail = (
                f"each choice of {quoted(one.name)} {faults[0][1].replace('and is', 'and one is')}."
            )
            yield Problem((*one.path, "enum"), detail, explains=explains)


@rule(
    Tool,
    "default-mismatch",
    "error",
    "A default does not fit its input",
    why="Every call that leaves this input out would be refused.",
    bad={"inputs": {"limit": {**_BOUNDED, "default": 50}}},
    good={"inputs": {"limit": _BOUNDED}},
)
def default_mismatch(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for one in tool.inputs.values():
        default = one.raw.get("default")
        if default not in (None, "") and (faults := _faults_as_input(tool, one, default)):
            detail = f"the default of {quoted(one.name)} {faults[0]}."
            yield Problem((*one.path, "default"), detail, explains=((*one.path, "description"),))


@rule(
    Tool,
    "example-mismatch",
    "error",
    "The example does not fit the inputs",
    why="Models copy the example, so they would copy a call that fails.",
    bad={"example": {"query": "prices", "limit": "many"}},
    good={"example": {"query": "prices", "limit": 3}},
)
def example_mismatch(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    if not isinstance(tool.raw.get("example"), dict):
        return
    root, unused = (*tool.path, "example"), tool.inputs.keys() - tool.example.keys()
    faults = value_faults(input_schema(tool), tool.example)
    strays = [str(path[0]) for path, _ in faults if path and path[0] not in tool.inputs]
    meant = {
        name: close[0] for name in strays if (close := nearest_spellings(name, unused, 1, 0.75))
    }
    for path, fault in faults:
        name = str(path[0]) if path else ""
        if name in meant.values():
            continue
        mend = None
        if name in meant:
            mend = fix(f"Change it to {meant[name]}", RenameKey((*root, name), meant[name]))
        elif name in strays and name in tool.example:
            mend = fix("Take it out of the example", SetValue((*root, name), ABSENT))
        place = quoted("/".join(map(str, path))) if path else "the call"
        yield Problem((*root, *path), f"{place} {fault}.", mend, explains=((*root, *path),))


@rule(
    Tool,
    "example-not-a-call",
    "warning",
    "The example is not a call",
    why="Only values for the inputs reach the model as an example. A text does not.",
    bad={"example": "search for prices"},
    good={"example": {"query": "prices"}},
)
def example_not_a_call(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    if example := tool.text("example"):
        path = (*tool.path, "example")
        detail = f"it is the text {quoted(example)}. Fill in a value for each input instead."
        yield Problem(path, detail, explains=(path,))


@rule(
    Tool,
    "description-disagrees",
    "warning",
    "A description disagrees with an input's settings",
    why="A model trusts the words, and the server enforces the settings.",
    bad={"inputs": {"limit": {**_BOUNDED, "maximum": 10}}},
    good={"inputs": {"limit": _BOUNDED}},
)
def description_disagrees(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for one in tool.inputs.values():
        if difference := next(_differences(one, tool), None):
            detail = f"for {quoted(one.name)} it says {difference}. Make them agree."
            yield Problem((*one.path, "description"), detail, explains=(one.path,))


def _differences(one: Input, tool: Tool) -> Iterator[str]:
    stated = stated_limits(one, tool)
    for key, said, word in (
        ("minimum", stated.minimum, "lowest"),
        ("maximum", stated.maximum, "highest"),
    ):
        if said is not None and is_number(one.raw.get(key)) and one.raw[key] != said:
            yield f"{stated.range}, and the {word} allowed is {one.raw[key]}"
    choices, said_choices = set(texts_in(one.raw.get("enum"))), stated_choices(one, tool)
    if choices & set(said_choices) and (others := [c for c in said_choices if c not in choices]):
        yield f"that {listed(others)} can be given, which the choices do not allow"
    default = one.raw.get("default")
    if isinstance(default, int | float) and is_number(default) and not stated.allows(default):
        yield f"{stated.range}, and the default is {default}"
    if (
        stated.default is not None
        and default not in (None, "")
        and _is_another(stated.default, one)
    ):
        yield f"that the default is {stated.default}, and it is {short_json(default)}"


def _is_another(said: str, one: Input) -> bool:
    """Words such as "all" or "English" may describe the default, so only a like value differs."""
    default = one.raw["default"]
    if is_number(default):
        return number_in(said) not in (None, default)
    if isinstance(default, bool):
        return said.lower() == compact(not default)
    if not isinstance(default, str) or said.lower() == default.lower():
        return False
    is_code_of_a_kind = len(said) == len(default) <= 3 and said.isupper() == default.isupper()
    is_quoted = any(f"{mark}{said}{mark}" in one.description for mark in "\"'`")
    return is_code_of_a_kind or is_quoted or said in as_list(one.raw.get("enum"))


@rule(
    Tool,
    "example-outside-range",
    "warning",
    "The example is outside the described range",
    why="A model cannot tell whether to follow the description or the example.",
    bad={"inputs": {"limit": _LIMIT}, "example": {"limit": 500}},
    good={"inputs": {"limit": _LIMIT}, "example": {"limit": 3}},
)
def example_outside_range(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for name, value in tool.example.items():
        if name in tool.inputs and is_number(value):
            stated = stated_limits(tool.inputs[name], tool)
            if not stated.allows(value):
                detail = f"{quoted(name)} is {value}, and its description says {stated.range}."
                yield Problem((*tool.path, "example", name), detail)


@rule(
    Tool,
    "example-period",
    "warning",
    "The example's periods would not work",
    why="Models copy the example, so they would copy a call that fails.",
    bad={"inputs": _PERIODS, "example": {"start_period": "last year"}},
    good={"inputs": _PERIODS, "example": {"start_period": "2024"}},
)
def example_period(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    given = {name: text for name in _PERIODS if isinstance(text := tool.example.get(name), str)}
    # Another source may have spellings of its own, but none without a digit.
    for name, text in given.items():
        if text and not any(map(str.isdigit, text)):
            path = (*tool.path, "example", name)
            yield Problem(path, f"write {quoted(text)} like 2024 or 2025-Q2.", explains=(path,))
    start, end = (parse_period(given.get(name, "")) for name in _PERIODS)
    if start and end and start.first_day > end.last_day:
        yield Problem((*tool.path, "example", "end_period"), "it ends before it starts.")


@rule(
    Tool,
    "range-not-enforced",
    "suggestion",
    "A range is only in words",
    why="The server refuses a value out of range only if the range is also set on the input.",
    bad={"inputs": {"limit": _LIMIT}},
    good={"inputs": {"limit": _BOUNDED}},
)
def range_not_enforced(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for one in tool.inputs.values():
        stated = stated_limits(one, tool)
        is_set = {"enum", "anyOf", "minimum", "maximum", "exclusiveMinimum"} & one.raw.keys()
        if stated.minimum is not None and stated.maximum is not None and not is_set:
            lowest = SetValue((*one.path, "minimum"), stated.minimum)
            highest = SetValue((*one.path, "maximum"), stated.maximum)
            yield Problem(
                (*one.path, "minimum"),
                f"{quoted(one.name)} is described as {stated.range}. Set that as its range.",
                fix("Set the range", lowest, highest) if stated.minimum < stated.maximum else None,
            )

"""Agreement between an input, its description, its default and the example."""

from collections.abc import Iterator
from typing import Any

from manifest_server.check.rule import (
    ManifestNames,
    Problem,
    RenameKey,
    SetValue,
    Severity,
    fix,
    rule,
)
from manifest_server.check.stated import stated_choices, stated_limits
from manifest_server.check.tokens import number_in
from manifest_server.common.messages import sentences, tr, trc
from manifest_server.common.values import ABSENT, as_list, compact, is_number, texts_in
from manifest_server.common.words import listed, nearest_spellings, quoted
from manifest_server.manifest import Fault, Input, Tool, input_schema, short_json, value_faults
from manifest_server.statistics import parse_period

_LIMIT = {"type": "integer", "description": "The most matches, 1 to 20; default 5"}
_PERIODS = {
    name: {"type": "string", "description": "Such as 2024"}
    for name in ("start_period", "end_period")
}
_BOUNDED = {**_LIMIT, "minimum": 1, "maximum": 20, "default": 5}


def _faults_as_input(tool: Tool, tool_input: Input, value: Any) -> list[Fault]:
    extras = tool.schema_extras
    shared = {key: extras[key] for key in ("$defs", "definitions") if key in extras}
    return value_faults(shared | tool_input.raw, value)


@rule(
    Tool,
    "choice-mismatch",
    Severity.ERROR,
    tr("A choice does not fit its input"),
    why=tr("A model that picks this choice would have its call refused."),
    bad={"inputs": {"limit": {**_LIMIT, "enum": [5, "ten"]}}},
    good={"inputs": {"limit": {**_LIMIT, "enum": [5, 10]}}},
)
def choice_mismatch(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for tool_input in tool.inputs.values():
        choices = [choice for choice in as_list(tool_input.raw.get("enum")) if choice is not None]
        item_schema = {key: value for key, value in tool_input.raw.items() if key != "enum"}
        if choices and (faults := value_faults({"items": item_schema}, choices)):
            explains = ((*tool_input.path, "default"), (*tool.path, "example", tool_input.name))
            detail = faults[0].about_each(tr("each choice of {name}", name=quoted(tool_input.name)))
            yield Problem((*tool_input.path, "enum"), detail, explains=explains)


@rule(
    Tool,
    "default-mismatch",
    Severity.ERROR,
    tr("A default does not fit its input"),
    why=tr("Every call that leaves this input out would be refused."),
    bad={"inputs": {"limit": {**_BOUNDED, "default": 50}}},
    good={"inputs": {"limit": _BOUNDED}},
)
def default_mismatch(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for tool_input in tool.inputs.values():
        default = tool_input.raw.get("default")
        if default not in (None, "") and (faults := _faults_as_input(tool, tool_input, default)):
            detail = faults[0].about(tr("the default of {name}", name=quoted(tool_input.name)))
            yield Problem(
                (*tool_input.path, "default"), detail, explains=((*tool_input.path, "description"),)
            )


@rule(
    Tool,
    "example-mismatch",
    Severity.ERROR,
    tr("The example does not fit the inputs"),
    why=tr("Models copy the example, so they would copy a call that fails."),
    bad={"example": {"query": tr("prices"), "limit": trc("a wrong number", "many")}},
    good={"example": {"query": tr("prices"), "limit": 3}},
)
def example_mismatch(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    if not isinstance(tool.raw.get("example"), dict):
        return
    root, unused = (*tool.path, "example"), tool.inputs.keys() - tool.example.keys()
    faults = value_faults(input_schema(tool), tool.example)
    paths = [fault.path for fault in faults]
    strays = [str(path[0]) for path in paths if path and path[0] not in tool.inputs]
    meant = {
        name: close[0] for name in strays if (close := nearest_spellings(name, unused, 1, 0.75))
    }
    for path, fault in zip(paths, faults, strict=True):
        name = str(path[0]) if path else ""
        if name in meant.values():
            continue
        repair = None
        if name in meant:
            repair = fix(
                tr("Change it to {name}", name=meant[name]), RenameKey((*root, name), meant[name])
            )
        elif name in strays and name in tool.example:
            repair = fix(tr("Take it out of the example"), SetValue((*root, name), ABSENT))
        place = quoted("/".join(map(str, path))) if path else tr("the call")
        yield Problem((*root, *path), fault.about(place), repair, explains=((*root, *path),))


@rule(
    Tool,
    "example-not-a-call",
    Severity.WARNING,
    tr("The example is not a call"),
    why=tr("Only values for the inputs reach the model as an example. A text does not."),
    bad={"example": tr("search for prices")},
    good={"example": {"query": tr("prices")}},
)
def example_not_a_call(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    if example := tool.text("example"):
        path = (*tool.path, "example")
        detail = tr(
            "it is the text {example}. Fill in a value for each input instead.",
            example=quoted(example),
        )
        yield Problem(path, detail, explains=(path,))


@rule(
    Tool,
    "description-disagrees",
    Severity.WARNING,
    tr("A description disagrees with an input's settings"),
    why=tr("A model trusts the words, and the server enforces the settings."),
    bad={"inputs": {"limit": {**_BOUNDED, "maximum": 10}}},
    good={"inputs": {"limit": _BOUNDED}},
)
def description_disagrees(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for tool_input in tool.inputs.values():
        if difference := next(_differences(tool_input, tool), None):
            detail = sentences(difference, tr("Make them agree."))
            yield Problem((*tool_input.path, "description"), detail, explains=(tool_input.path,))


def _differences(tool_input: Input, tool: Tool) -> Iterator[str]:
    stated = stated_limits(tool_input, tool)
    lowest, highest, default = (
        tool_input.raw.get(key) for key in ("minimum", "maximum", "default")
    )
    if is_number(lowest) and stated.minimum not in (None, lowest):
        yield tr(
            "for {name} it says {range}, and the lowest allowed is {value}.",
            name=quoted(tool_input.name),
            range=stated.range,
            value=lowest,
        )
    if is_number(highest) and stated.maximum not in (None, highest):
        yield tr(
            "for {name} it says {range}, and the highest allowed is {value}.",
            name=quoted(tool_input.name),
            range=stated.range,
            value=highest,
        )
    allowed, described = set(texts_in(tool_input.raw.get("enum"))), stated_choices(tool_input, tool)
    refused = [choice for choice in described if choice not in allowed]
    if refused and not allowed.isdisjoint(described):
        yield tr(
            "for {name} it says that {values} can be given, which the choices do not allow.",
            name=quoted(tool_input.name),
            values=listed(refused),
        )
    if isinstance(default, int | float) and is_number(default) and not stated.allows(default):
        yield tr(
            "for {name} it says {range}, and the default is {value}.",
            name=quoted(tool_input.name),
            range=stated.range,
            value=default,
        )
    if (
        stated.default is not None
        and default not in (None, "")
        and _differs_from_default(stated.default, tool_input)
    ):
        yield tr(
            "for {name} it says that the default is {stated}, and it is {value}.",
            name=quoted(tool_input.name),
            stated=stated.default,
            value=short_json(default),
        )


def _differs_from_default(stated: str, tool_input: Input) -> bool:
    """Tells whether the stated default differs from the one that is set.

    Words such as "all" or "English" may describe the default, so only a like value differs.
    """
    default = tool_input.raw["default"]
    if is_number(default):
        return number_in(stated) not in (None, default)
    if isinstance(default, bool):
        return stated.lower() == compact(not default)
    if not isinstance(default, str) or stated.lower() == default.lower():
        return False
    is_code_of_a_kind = len(stated) == len(default) <= 3 and stated.isupper() == default.isupper()
    is_quoted = any(f"{mark}{stated}{mark}" in tool_input.description for mark in "\"'`")
    return is_code_of_a_kind or is_quoted or stated in as_list(tool_input.raw.get("enum"))


@rule(
    Tool,
    "example-outside-range",
    Severity.WARNING,
    tr("The example is outside the described range"),
    why=tr("A model cannot tell whether to follow the description or the example."),
    bad={"inputs": {"limit": _LIMIT}, "example": {"limit": 500}},
    good={"inputs": {"limit": _LIMIT}, "example": {"limit": 3}},
)
def example_outside_range(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for name, value in tool.example.items():
        if name in tool.inputs and is_number(value):
            stated = stated_limits(tool.inputs[name], tool)
            if not stated.allows(value):
                detail = tr(
                    "{name} is {value}, and its description says {range}.",
                    name=quoted(name),
                    value=value,
                    range=stated.range,
                )
                yield Problem((*tool.path, "example", name), detail)


@rule(
    Tool,
    "example-period",
    Severity.WARNING,
    tr("The example's periods would not work"),
    why=tr("Models copy the example, so they would copy a call that fails."),
    bad={"inputs": _PERIODS, "example": {"start_period": tr("last year")}},
    good={"inputs": _PERIODS, "example": {"start_period": "2024"}},
)
def example_period(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    given = {name: text for name in _PERIODS if isinstance(text := tool.example.get(name), str)}
    # Another source may have spellings of its own, but none without a digit.
    for name, text in given.items():
        if text and not any(map(str.isdigit, text)):
            path = (*tool.path, "example", name)
            yield Problem(
                path, tr("write {text} like 2024 or 2025-Q2.", text=quoted(text)), explains=(path,)
            )
    start, end = (parse_period(given.get(name, "")) for name in _PERIODS)
    if start and end and start.first_day > end.last_day:
        yield Problem((*tool.path, "example", "end_period"), tr("it ends before it starts."))


@rule(
    Tool,
    "range-not-enforced",
    Severity.SUGGESTION,
    tr("A range is only in words"),
    why=tr("The server refuses a value out of range only if the range is also set on the input."),
    bad={"inputs": {"limit": _LIMIT}},
    good={"inputs": {"limit": _BOUNDED}},
)
def range_not_enforced(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for tool_input in tool.inputs.values():
        stated = stated_limits(tool_input, tool)
        is_set = {"enum", "anyOf", "minimum", "maximum", "exclusiveMinimum"} & tool_input.raw.keys()
        if stated.minimum is not None and stated.maximum is not None and not is_set:
            lowest = SetValue((*tool_input.path, "minimum"), stated.minimum)
            highest = SetValue((*tool_input.path, "maximum"), stated.maximum)
            yield Problem(
                (*tool_input.path, "minimum"),
                tr(
                    "{name} is described as {range}. Set that as its range.",
                    name=quoted(tool_input.name),
                    range=stated.range,
                ),
                fix(tr("Set the range"), lowest, highest)
                if stated.minimum < stated.maximum
                else None,
            )

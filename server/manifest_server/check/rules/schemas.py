"""Inputs that are not valid JSON Schema, or that no value can satisfy."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from manifest_server.check.rule import ManifestNames, Problem, SetValue, Severity, fix, rule
from manifest_server.common.messages import tr
from manifest_server.common.values import ABSENT, JsonObject, JsonPath, as_list, is_number, value_at
from manifest_server.common.words import listed, nearest_spellings, quoted
from manifest_server.manifest import Tool, input_schema, schema_faults, short_json
from manifest_server.manifest.schemas import TYPE_WORDS, subschemas

_TYPE_SPELLINGS = {
    **{words: name for name, words in TYPE_WORDS.items()},
    "str": "string",
    "int": "integer",
    "float": "number",
    "double": "number",
    "decimal": "number",
    "bool": "boolean",
    "dict": "object",
}
_BOUNDS = (("minimum", "maximum"), ("minLength", "maxLength"), ("minItems", "maxItems"))
_FORM_WORDS = {
    "minimum": tr("the lowest value"),
    "maximum": tr("the highest value"),
    "enum": tr("the choices"),
}
_LIMIT = {"type": "integer", "description": "The most matches to return"}


def schemas_of(tool: Tool) -> Iterator[tuple[JsonPath, JsonObject]]:
    for tool_input in tool.inputs.values():
        yield from subschemas(tool_input.raw, tool_input.path)
    yield from subschemas(tool.schema_extras, (*tool.path, "inputSchemaExtras"))


def _within_tool(path: JsonPath) -> JsonPath:
    """Returns a path without its tool, as in ("inputs", "limit", "type") or ("required",)."""
    _tools, _tool_index, *steps = path
    return tuple(steps)


def owner_in_words(path: JsonPath) -> str:
    """Returns the input that a schema belongs to, for a message."""
    match _within_tool(path):
        case ("inputs", name, *_):
            return quoted(str(name))
    return tr("the inputs' shared definitions")


def _dependent_paths(tool: Tool, path: JsonPath) -> tuple[JsonPath, ...]:
    """Returns the definition that a fault lies in, and the part of the example that it affects."""
    example = (*tool.path, "example")
    match _within_tool(path):
        case ("inputs", name, *_):
            return (*tool.path, "inputs", name), (*example, name)
        case ("inputSchemaExtras", keyword, *_):
            return (*tool.path, "inputSchemaExtras", keyword), example
    return path, example


@rule(
    Tool,
    "type-unknown",
    Severity.ERROR,
    tr("An input's type does not exist"),
    why=tr("Clients leave out a tool whose inputs they cannot read."),
    bad={"inputs": {"limit": {**_LIMIT, "type": "int"}}},
    good={"inputs": {"limit": _LIMIT}},
    stops_the_server=True,
)
def type_unknown(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for path, schema in schemas_of(tool):
        declared = schema.get("type")
        if isinstance(declared, str) and declared and declared not in TYPE_WORDS:
            close = nearest_spellings(declared[:20], TYPE_WORDS, 1, 0.8)
            meant = _TYPE_SPELLINGS.get(declared.lower(), "".join(close))
            yield Problem(
                (*path, "type"),
                tr(
                    "{owner} has the type {declared}. Choose one from the list.",
                    owner=owner_in_words(path),
                    declared=quoted(declared),
                ),
                fix(tr("Make it {type}", type=TYPE_WORDS[meant]), SetValue((*path, "type"), meant))
                if meant
                else None,
                explains=_dependent_paths(tool, path),
            )


@rule(
    Tool,
    "required-unknown",
    Severity.ERROR,
    tr("A required input does not exist"),
    why=tr("No call can give an input that the tool does not have, so every call would fail."),
    bad={"required": ["topic"]},
    good={"required": ["query"]},
    stops_the_server=True,
)
def required_unknown(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for name in dict.fromkeys(tool.required):
        if name not in tool.inputs:
            path = (*tool.path, "required")
            close = nearest_spellings(name, tool.inputs.keys() - set(tool.required), 1, 0.8)
            mended = [*(other for other in tool.required if other != name), *close]
            label = (
                tr("Require {name} instead", name=close[0]) if close else tr("Stop requiring it")
            )
            yield Problem(
                path,
                tr("{name} is required, and is not one of the inputs.", name=quoted(name)),
                fix(label, SetValue(path, mended)),
                explains=((*tool.path, "example", name),),
            )


@rule(
    Tool,
    "schema-invalid",
    Severity.ERROR,
    tr("An input's definition is not valid"),
    why=tr("Clients leave out a tool whose inputs they cannot read."),
    bad={"inputs": {"limit": {**_LIMIT, "maximum": "twenty"}}},
    good={"inputs": {"limit": {**_LIMIT, "maximum": 20}}},
    stops_the_server=True,
)
def schema_invalid(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    whole = input_schema(tool)
    for fault in schema_faults(whole):
        inner = fault.path
        path = _path_in_manifest(tool, inner)
        keyword: str = quoted(next((step for step in reversed(inner) if isinstance(step, str)), ""))
        keyword = _FORM_WORDS.get(str(path[-1]), keyword)
        where = (
            keyword
            if _within_tool(path) == ("required",)
            else tr("{keyword} of {owner}", keyword=keyword, owner=owner_in_words(path))
        )
        mended = _corrections(tool, path, value_at(whole, inner))
        yield Problem(
            path,
            fault.about(where),
            fix(tr("Correct it"), *mended) if mended else None,
            explains=_dependent_paths(tool, path),
        )
    for path, schema in schemas_of(tool):
        if isinstance(target := schema.get("$ref"), str) and not _resolves(whole, target):
            detail = tr(
                "{owner} refers to {target}, which is not in this tool.",
                owner=owner_in_words(path),
                target=quoted(target),
            )
            yield Problem((*path, "$ref"), detail, explains=_dependent_paths(tool, path))


def _path_in_manifest(tool: Tool, inner: JsonPath) -> JsonPath:
    if inner[:1] == ("properties",) and len(inner) > 1 and inner[1] in tool.inputs:
        return (*tool.path, "inputs", *inner[1:])
    if inner[:1] == ("required",) and "required" not in tool.schema_extras:
        return (*tool.path, "required")
    return (*tool.path, "inputSchemaExtras", *inner)


def _corrections(tool: Tool, path: JsonPath, value: Any) -> list[SetValue]:
    match _within_tool(path):
        case ("required",):
            return [SetValue(path, list(dict.fromkeys(tool.required)))]
        case ("inputs", name, "required") if isinstance(value, bool):
            required = dict.fromkeys([*tool.required, *([str(name)] if value else [])])
            return [SetValue(path, ABSENT), SetValue((*tool.path, "required"), list(required))]
    is_bound = any(path[-1] in pair for pair in _BOUNDS)
    if is_bound and isinstance(value, str) and re.fullmatch(r"[0-9]{1,9}", value):
        return [SetValue(path, int(value))]
    return []


def _resolves(schema: JsonObject, target: str) -> bool:
    if not target.startswith("#/"):
        anchors = (f"#{inner.get('$anchor')}" for _, inner in subschemas(schema))
        return target == "#" or target in anchors
    steps = [step.replace("~1", "/").replace("~0", "~") for step in unquote(target).split("/")[1:]]
    return any(list(map(str, path)) == steps for path, _ in subschemas(schema))


@rule(
    Tool,
    "input-impossible",
    Severity.ERROR,
    tr("No value can satisfy an input"),
    why=tr("Every call that gives this input would be refused."),
    bad={"inputs": {"limit": {**_LIMIT, "minimum": 20, "maximum": 1}}},
    good={"inputs": {"limit": {**_LIMIT, "minimum": 1, "maximum": 20}}},
)
def input_impossible(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for path, schema in schemas_of(tool):
        explains = _dependent_paths(tool, path)
        for lowest, highest in _BOUNDS:
            low, high = schema.get(lowest, ABSENT), schema.get(highest, ABSENT)
            if is_number(low) and is_number(high) and low > high:
                detail = tr(
                    "{owner} must be at least {low} and at most {high}. Correct one of them.",
                    owner=owner_in_words(path),
                    low=low,
                    high=high,
                )
                yield Problem((*path, lowest), detail, explains=explains)
        if schema.get("enum") == []:
            free = fix(tr("Allow any value"), SetValue((*path, "enum"), ABSENT))
            yield Problem(
                (*path, "enum"),
                tr("{owner} has an empty list of choices.", owner=owner_in_words(path)),
                free,
                explains,
            )


@rule(
    Tool,
    "entry-repeated",
    Severity.WARNING,
    tr("A list has the same entry twice"),
    why=tr("One of the two was probably meant to be something else."),
    bad={"outputs": ["idno", "name", "name"]},
    good={"outputs": ["idno", "name"]},
)
def entry_repeated(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    lists = [((*path, "enum"), schema.get("enum")) for path, schema in schemas_of(tool)]
    for path, value in [((*tool.path, "outputs"), tool.raw.get("outputs")), *lists]:
        distinct: dict[str, Any] = {}
        repeated = []
        for item in as_list(value):
            if repr(item) in distinct:
                repeated.append(short_json(item))
            distinct[repr(item)] = item
        if repeated:
            once = fix(tr("Keep one of each"), SetValue(path, list(distinct.values())))
            yield Problem(
                path,
                tr("remove the second {entries}.", entries=listed(dict.fromkeys(repeated))),
                once,
            )

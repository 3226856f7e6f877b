"""The shape of each part."""

from collections.abc import Iterable, Iterator
from typing import Any

from manifest_server.check.rule import Fix, ManifestNames, Problem, SetValue, fix, rule
from manifest_server.common.values import (
    ABSENT,
    JsonObject,
    JsonPath,
    as_object,
    compact,
    with_value,
)
from manifest_server.common.words import quoted
from manifest_server.manifest import (
    SCHEMA,
    TOOL_SCHEMA,
    Manifest,
    Part,
    described_parts,
    with_article,
)
from manifest_server.manifest.schemas import TYPE_WORDS, type_of_value, types_of

_FOREIGN_KEYS = {"inputSchema", "input_schema", "parameters", "function", "functionDeclarations"}
_AROUND_TOOLS = with_value(SCHEMA, ("properties", "tools", "items"), {"type": "object"})
_Parts = Iterable[tuple[JsonPath, Any, JsonObject]]


@rule(
    Manifest,
    "not-a-manifest",
    "error",
    "This is not a manifest",
    why="A manifest names its server and holds its tools. Nothing else can be judged without that.",
    bad=[{"name": "search_series"}],
    good={"server": "statistics", "version": "1.0.0"},
    stops_the_server=True,
)
def not_a_manifest(manifest: Manifest, _: ManifestNames) -> Iterator[Problem]:
    foreign = [tool for tool in manifest.tools if _FOREIGN_KEYS & tool.raw.keys()]
    in_a_reply = "tools" in as_object(manifest.raw.get("result"))
    if in_a_reply or (
        foreign and not any({"inputs", "example"} & tool.raw.keys() for tool in manifest.tools)
    ):
        detail = "it is a tool list as a server or a model's API has it, and needs to be imported."
        yield Problem((), detail, explains=((),))
    elif not isinstance(manifest.document, dict):
        what = with_article(TYPE_WORDS[type_of_value(manifest.document)])
        detail = f'it is {what}, and needs the keys "server", "version" and "tools" at its top.'
        yield Problem((), detail, explains=((),))


def _parts(part: Part) -> _Parts:
    if isinstance(part, Manifest):
        return described_parts(part.raw, _AROUND_TOOLS)
    # An input's null description, and any read-only mark, have rules of their own.
    return (
        (path, value, schema)
        for path, value, schema in described_parts(part.raw, TOOL_SCHEMA, part.path)
        if not (path[4:] == ("description",) and value is None) and path[2:] != ("readOnlyHint",)
    )


@rule(
    Part,
    "wrong-shape",
    "error",
    "A part has the wrong shape",
    why="The server cannot read a part of the wrong shape, so a model would never get it.",
    bad={"resources": ["stats://guidance"]},
    good={"resources": [{"uri": "stats://guidance", "description": "How to use the tools."}]},
    stops_the_server=True,
)
def wrong_shape(part: Part, _: ManifestNames) -> Iterator[Problem]:
    for path, value, schema in _parts(part):
        needed, found = types_of(schema), type_of_value(value)
        if needed and found not in needed:
            step = path[-1]
            name = (
                quoted(step)
                if isinstance(step, str)
                else f"item {step + 1} of {quoted(str(path[-2]))}"
            )
            is_now = "empty" if value is None else with_article(TYPE_WORDS[found])
            yield Problem(
                path,
                f"{name} must be {with_article(TYPE_WORDS[needed[0]])}, and is {is_now}.",
                _reshaped(path, value, needed[0]),
                explains=depending_on(path),
            )


def depending_on(path: JsonPath) -> tuple[JsonPath, ...]:
    """A part, and the parts that cannot be judged while it is unreadable."""
    if path == ("tools",):
        return ((),)
    if path[0] == "resources":
        return (path, ("resources",))
    return (path[:2],) if path[2:] == ("inputs",) else (path,)


def _reshaped(path: JsonPath, value: Any, needed: str) -> Fix | None:
    mended: Any = None
    if value is None:
        return fix("Remove the empty entry", SetValue(path, ABSENT))
    if needed == "string" and isinstance(value, list) and all(isinstance(v, str) for v in value):
        mended = " ".join(value)
    elif needed == "string" and not isinstance(value, dict | list):
        mended = compact(value)
    elif needed == "array" and isinstance(value, str) and path[0] == "tools" and len(path) > 2:
        mended = [name.strip() for name in value.split(",")]
    elif path == ("tools",) and isinstance(value, dict):
        if all(isinstance(tool, dict) for tool in value.values()):
            mended = [{"name": name, **tool} for name, tool in value.items()]
    elif needed == "object" and isinstance(value, str) and len(path) in (2, 4):
        key = "description" if len(path) == 4 else "uri" if path[0] == "resources" else "name"
        mended = {key: value}
    label = f"Make it {with_article(TYPE_WORDS[needed])}"
    return None if mended is None else fix(label, SetValue(path, mended))

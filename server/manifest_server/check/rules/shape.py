"""The shape of each part."""

from collections.abc import Iterable, Iterator
from typing import Any

from manifest_server.check.rule import Fix, ManifestNames, Problem, SetValue, Severity, fix, rule
from manifest_server.common.messages import tr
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
)
from manifest_server.manifest.schemas import TYPES_WITH_ARTICLES, type_of_value, types_of

_FOREIGN_KEYS = {"inputSchema", "input_schema", "parameters", "function", "functionDeclarations"}
_AROUND_TOOLS = with_value(SCHEMA, ("properties", "tools", "items"), {"type": "object"})
_Parts = Iterable[tuple[JsonPath, Any, JsonObject]]


@rule(
    Manifest,
    "not-a-manifest",
    Severity.ERROR,
    tr("This is not a manifest"),
    why=tr(
        "A manifest names its server and holds its tools. Nothing else can be judged without that."
    ),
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
        detail = tr(
            "it is a tool list as a server or a model's API has it, and needs to be imported."
        )
        yield Problem((), detail, explains=((),))
    elif not isinstance(manifest.document, dict):
        kind = TYPES_WITH_ARTICLES[type_of_value(manifest.document)]
        detail = tr(
            'it is {kind}, and needs the keys "server", "version" and "tools" at its top.',
            kind=kind,
        )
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
    Severity.ERROR,
    tr("A part has the wrong shape"),
    why=tr("The server cannot read a part of the wrong shape, so a model would never get it."),
    bad={"resources": ["stats://guidance"]},
    good={"resources": [{"uri": "stats://guidance", "description": "How to use the tools."}]},
    stops_the_server=True,
)
def wrong_shape(part: Part, _: ManifestNames) -> Iterator[Problem]:
    for path, value, schema in _parts(part):
        needed, actual = types_of(schema), type_of_value(value)
        if needed and actual not in needed:
            name, wanted = _part_in_words(path), TYPES_WITH_ARTICLES[needed[0]]
            given = TYPES_WITH_ARTICLES[actual]
            detail = (
                tr("{name} must be {wanted}, and is empty.", name=name, wanted=wanted)
                if value is None
                else tr(
                    "{name} must be {wanted}, and is {given}.",
                    name=name,
                    wanted=wanted,
                    given=given,
                )
            )
            yield Problem(path, detail, _reshaping_fix(path, value, needed[0]), depending_on(path))


def _part_in_words(path: JsonPath) -> str:
    if isinstance(step := path[-1], str):
        return quoted(step)
    return tr("item {number} of {name}", number=step + 1, name=quoted(str(path[-2])))


def depending_on(path: JsonPath) -> tuple[JsonPath, ...]:
    """Returns a part, and the parts that cannot be judged while it is unreadable."""
    if path == ("tools",):
        return ((),)
    if path[0] == "resources":
        return (path, ("resources",))
    return (path[:2],) if path[2:] == ("inputs",) else (path,)


def _reshaping_fix(path: JsonPath, value: Any, needed: str) -> Fix | None:
    mended: Any = None
    if value is None:
        return fix(tr("Remove the empty entry"), SetValue(path, ABSENT))
    if (
        needed == "string"
        and isinstance(value, list)
        and all(isinstance(item, str) for item in value)
    ):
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
    if mended is None:
        return None
    return fix(tr("Make it {type}", type=TYPES_WITH_ARTICLES[needed]), SetValue(path, mended))

"""Each way in which what a server lists and answers departs from the design."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from manifest_server.common.values import (
    ABSENT,
    JsonObject,
    as_list,
    as_object,
    as_text,
    compact,
    walk,
)
from manifest_server.common.words import listed, shortened
from manifest_server.manifest import Manifest, Project, Tool, listed_tool
from manifest_server.manifest.schemas import subschemas, types_of
from manifest_studio.clients.in_memory import ToolReply
from manifest_studio.clients.remote import ServerListing
from manifest_studio.publishing.agreement.normal_form import normal_form

_UNSAID_HINTS = {
    "readOnlyHint": False,
    "destructiveHint": True,
    "idempotentHint": False,
    "openWorldHint": True,
}
_CONTEXT = 30


class ServerBehaviour(NamedTuple):
    listing: ServerListing
    outcomes: dict[str, ToolReply]
    texts: dict[str, str | None]


class Difference(NamedTuple):
    kind: str
    """tool, input, description, annotation, output, example, resource or prompt."""
    name: str
    message: str

    def __str__(self) -> str:
        return f"{self.name}: {self.message}"


def differences(project: Project, observed: ServerBehaviour) -> Iterator[Difference]:
    design, served = (
        Manifest(project.manifest),
        {one["name"]: one for one in observed.listing.tools},
    )
    yield from _missing_and_extra("tool", [tool.name for tool in design.tools], served)
    for tool in (one for one in design.tools if one.name in served):
        wanted = listed_tool(tool, project.binding.of_tool(tool))
        found = _of_tool(tool, wanted, served[tool.name], observed.outcomes.get(tool.name))
        yield from (Difference(kind, tool.name, message) for kind, message in found)
    yield from _of_resources(project, design, observed)
    prompts = {one["name"]: one for one in observed.listing.prompts}
    yield from _missing_and_extra("prompt", [one.name for one in design.prompts], prompts)
    for prompt in (one for one in design.prompts if one.name in prompts):
        theirs = sorted(one["name"] for one in as_list(prompts[prompt.name].get("arguments")))
        if (ours := sorted(one["name"] for one in prompt.arguments)) != theirs:
            yield Difference("prompt", prompt.name, _differs("The list of blanks", ours, theirs))
        if (said := _words(prompts[prompt.name].get("description"))) and said != _words(
            prompt.description
        ):
            yield Difference(
                "prompt", prompt.name, _differs("The description", _words(prompt.description), said)
            )


def _missing_and_extra(
    kind: str, designed: list[str], served: Iterable[str]
) -> Iterator[Difference]:
    yield from (
        Difference(kind, name, f"The server lacks this {kind}.")
        for name in designed
        if name not in served
    )
    extra = (name for name in served if name not in designed)
    yield from (
        Difference(kind, name, f"The design lacks this {kind}, and the server has it.")
        for name in extra
    )


def _words(text: object) -> str:
    return " ".join(as_text(text).split())


def _differs(what: str, ours: Any, theirs: Any) -> str:
    if isinstance(ours, str) and isinstance(theirs, str):
        same = next(
            (at for at, (a, b) in enumerate(zip(ours, theirs, strict=False)) if a != b),
            min(len(ours), len(theirs)),
        )
        if same > _CONTEXT:
            ours, theirs = ("…" + text[same - _CONTEXT :] for text in (ours, theirs))
    shown = (
        "not given" if one is ABSENT else shortened(compact(one), 160) for one in (ours, theirs)
    )
    return "{} is {} in the design and {} on the server.".format(what, *shown)


def _of_tool(
    tool: Tool, wanted: JsonObject, served: JsonObject, outcome: ToolReply | None
) -> Iterator[tuple[str, str]]:
    ours, theirs = _words(tool.description), _words(served.get("description"))
    if ours != theirs:
        yield "description", _differs("The description", ours, theirs)
    hints, their_hints = (
        _UNSAID_HINTS
        | {k: v for k, v in as_object(one.get("annotations")).items() if v is not None}
        for one in (wanted, served)
    )
    title = served.get("title") or their_hints.get("title") or ABSENT
    if (tool.text("title") or "title" in hints) and wanted["title"] != title:
        yield "description", _differs("The title", wanted["title"], title)
    for name in _UNSAID_HINTS:
        # MCP gives these two a meaning only for a tool that writes.
        is_moot = hints["readOnlyHint"] and name in ("destructiveHint", "idempotentHint")
        if hints[name] != their_hints[name] and not is_moot:
            yield "annotation", _differs(name, hints[name], their_hints[name])
    yield from (
        ("input", one) for one in _of_inputs(tool, wanted["inputSchema"], served["inputSchema"])
    )
    yield from (("output", one) for one in _of_outputs(tool, wanted, served, outcome))
    if outcome and outcome.is_error:
        yield "example", f"The example call fails: {shortened(outcome.text, 400)}"


def _of_inputs(tool: Tool, wanted: JsonObject, served: JsonObject) -> Iterator[str]:
    ours, theirs = normal_form(wanted), normal_form(served)
    inputs, their_inputs = (as_object(one.pop("properties", {})) for one in (ours, theirs))
    required, their_required = (as_list(one.pop("required", [])) for one in (ours, theirs))
    for name in dict.fromkeys([*inputs, *their_inputs]):
        if name not in inputs or name not in their_inputs:
            yield f"The {'server' if name in inputs else 'design'} lacks the input {name}."
            continue
        if (name in required) != (name in their_required):
            yield _differs(
                f"The input {name}",
                *("required" if name in one else "optional" for one in (required, their_required)),
            )
        one, other = (as_object(side[name]) for side in (inputs, their_inputs))
        if (name in required) != (name in their_required):
            one, other = (
                {**side, "type": [t for t in types_of(side) if t != "null"]}
                for side in (one, other)
            )
        if other.get("description", "") == _words(tool.inputs[name].description):
            one, other = (
                {k: v for k, v in side.items() if k != "description"} for side in (one, other)
            )
        yield from _of_schemas(f"the input {name}", one, other)
    # Our own listing closes the inputs to strays, which the design itself does not ask for.
    unsaid = {"description", *({"additionalProperties"} - tool.schema_extras.keys())}
    ours, theirs = ({k: v for k, v in side.items() if k not in unsaid} for side in (ours, theirs))
    yield from _of_schemas("the inputs", ours, theirs)


def _of_schemas(what: str, ours: JsonObject, theirs: JsonObject) -> Iterator[str]:
    for key in dict.fromkeys([*ours, *theirs]):
        one, other = ours.get(key, ABSENT), theirs.get(key, ABSENT)
        if one == other:
            continue
        if key == "items" and isinstance(one, dict) and isinstance(other, dict):
            yield from _of_schemas(f"each item of {what}", one, other)
        elif key == "properties":
            one, other = as_object(one), as_object(other)
            for name in dict.fromkeys([*one, *other]):
                if name in one and name in other:
                    yield from _of_schemas(
                        f"{name} in {what}", as_object(one[name]), as_object(other[name])
                    )
                else:
                    yield f"The {'server' if name in one else 'design'} lacks {name} in {what}."
        else:
            shown = (
                listed(side, "or") if key == "type" and side is not ABSENT else side
                for side in (one, other)
            )
            yield _differs(f"The {key} of {what}", *shown)


def _named_in(schema: JsonObject) -> dict[str, JsonObject]:
    """Fields at any depth, because an output may be a field of each row."""
    parts = reversed(list(subschemas(schema)))
    return {
        name: as_object(one)
        for _, part in parts
        for name, one in as_object(part.get("properties")).items()
    }


def _of_outputs(
    tool: Tool, wanted: JsonObject, served: JsonObject, outcome: ToolReply | None
) -> Iterator[str]:
    ours, theirs = (normal_form(as_object(one.get("outputSchema"))) for one in (wanted, served))
    if "outputSchema" in tool.raw:
        yield from (
            _of_schemas("the outputs", ours, theirs)
            if theirs
            else ["The server has no output schema."]
        )
        return
    fields, their_fields = _named_in(ours), _named_in(theirs)
    if their_fields.keys() - {"result"}:
        given = set(their_fields)
        known = {*fields, *tool.outputs}
        # A list's own fields count only where the design names some of them.
        for _, part in subschemas(theirs) if tool.outputs else ():
            own = as_object(part.get("properties"))
            for name in own if part is theirs or own.keys() & known else ():
                if name not in known and not _named_in(as_object(own[name])).keys() & known:
                    yield f"The design lacks the output {name}."
    elif shown := fields_in_reply(outcome):
        given = shown  # it declares none, so its answer to the example has to show them
    else:
        return
    yield from (
        f"The server lacks the output {name}."
        for name in tool.outputs
        if name not in given | {"result"}
    )
    for name in sorted(fields.keys() & their_fields.keys()):
        one, other = (set(types_of(side[name])) - {"null"} for side in (fields, their_fields))
        if one and other and not (one | ({"integer"} if "number" in one else set())) & other:
            yield _differs(
                f"The type of the output {name}",
                listed(sorted(one), "or"),
                listed(sorted(other), "or"),
            )


def fields_in_reply(outcome: ToolReply | None) -> set[str]:
    """The fields in an answer. Empty if it cannot tell, as when it has no rows."""
    if outcome is None or outcome.is_error:
        return set()
    for text in (outcome.text, compact(outcome.structured)):
        with suppress(ValueError, RecursionError):
            if isinstance(answer := json.loads(text), dict | list) and as_object(answer).keys() != {
                "result"
            }:
                parts = list(walk(answer))
                return (
                    set()
                    if any(value == [] for _, value in parts)
                    else {str(path[-1]) for path, _ in parts if path}
                )
    return set(re.findall(r"\w+", outcome.text))


def _of_resources(
    project: Project, design: Manifest, observed: ServerBehaviour
) -> Iterator[Difference]:
    served = {one["uri"]: one for one in observed.listing.resources}
    # Guidance may reach a model as the server's instructions instead.
    said = _words(observed.listing.instructions)
    designed = [one for one in design.resources if one.uri in served or _words(one.content) != said]
    yield from _missing_and_extra("resource", [one.uri for one in designed], served)
    for resource in (one for one in designed if one.uri in served):
        theirs, text = served[resource.uri], observed.texts[resource.uri]
        pairs = {
            key: (resource.text(key), theirs.get(key))
            for key in ("name", "mimeType")
            if resource.text(key)
        }
        pairs["description"] = (
            resource.description,
            theirs.get("description") or theirs.get("title") or theirs["name"],
        )
        if text is None and resource.text("text"):
            yield Difference("resource", resource.uri, "It cannot be read as text.")
        elif resource.text("text") and not project.binding.of_resource(resource):
            pairs["text"] = resource.text("text"), text
        for key, (ours, other) in pairs.items():
            if _words(ours) != _words(other):
                yield Difference(
                    "resource", resource.uri, _differs(f"The {key}", _words(ours), _words(other))
                )

"""Compares a tool's outputs with the server's schema or, where it has none, with its answer."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject, as_object, compact, walk
from manifest_server.common.words import listed
from manifest_server.manifest import Tool
from manifest_server.manifest.schemas import subschemas, types_of
from manifest_studio.clients.in_memory import ToolReply
from manifest_studio.publishing.agreement.mismatches import mismatch, schema_mismatches
from manifest_studio.publishing.agreement.normal_form import normal_form

_WRAPPER = "result"
"""MCP's SDKs put an answer that is not an object under this key."""


def output_mismatches(
    tool: Tool, designed: JsonObject, served: JsonObject, reply: ToolReply | None
) -> Iterator[str]:
    """Takes the tool as the design would list it, and as the server does."""
    ours = normal_form(as_object(designed.get("outputSchema")))
    theirs = normal_form(as_object(served.get("outputSchema")))
    if "outputSchema" in tool.raw:
        if theirs:
            yield from schema_mismatches(tr("the outputs"), ours, theirs)
        else:
            yield tr("The server has no output schema.")
        return
    our_fields, their_fields = _fields_in_schema(ours), _fields_in_schema(theirs)
    if their_fields.keys() - {_WRAPPER}:
        served_names = set(their_fields)
        if tool.outputs:
            for name in _fields_beyond({*our_fields, *tool.outputs}, theirs):
                yield tr("The design lacks the output {name}.", name=name)
    elif not (served_names := fields_in_reply(reply)):
        return
    for name in tool.outputs:
        if name not in served_names and name != _WRAPPER:
            yield tr("The server lacks the output {name}.", name=name)
    for name in sorted(our_fields.keys() & their_fields.keys()):
        yield from _type_mismatch(name, our_fields[name], their_fields[name])


def fields_in_reply(reply: ToolReply | None) -> set[str]:
    """Returns the fields in an answer, or none if it cannot tell, as when it has no rows."""
    if reply is None or reply.is_error:
        return set()
    for text in (reply.text, compact(reply.structured)):
        with suppress(ValueError, RecursionError):
            answer = json.loads(text)
            if isinstance(answer, dict | list) and as_object(answer).keys() != {_WRAPPER}:
                parts = list(walk(answer))
                if any(value == [] for _, value in parts):
                    return set()
                return {str(path[-1]) for path, _ in parts if path}
    return set(re.findall(r"\w+", reply.text))


def _fields_in_schema(schema: JsonObject) -> dict[str, JsonObject]:
    """Returns the fields at any depth, because an output may be a field of each row."""
    return {
        name: as_object(field)
        for _, part in reversed(list(subschemas(schema)))
        for name, field in as_object(part.get("properties")).items()
    }


def _fields_beyond(known: set[str], schema: JsonObject) -> Iterator[str]:
    """Yields the schema's other fields. A list's own count only where some of them are known."""
    for _, part in subschemas(schema):
        fields = as_object(part.get("properties"))
        if part is schema or fields.keys() & known:
            for name, field in fields.items():
                if name not in known and not _fields_in_schema(as_object(field)).keys() & known:
                    yield name


def _type_mismatch(name: str, designed: JsonObject, served: JsonObject) -> Iterator[str]:
    ours, theirs = set(types_of(designed)) - {"null"}, set(types_of(served)) - {"null"}
    allowed = ours | {"integer"} if "number" in ours else ours
    if ours and theirs and not allowed & theirs:
        subject = tr("The type of the output {name}", name=name)
        yield mismatch(subject, listed(sorted(ours), "or"), listed(sorted(theirs), "or"))

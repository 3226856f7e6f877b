"""Converts an OpenAPI document to Markdown, with a section for each operation and each schema."""

from collections.abc import Iterator
from typing import Any

from manifest_server.common.values import JsonObject, as_list, as_object, as_text, compact, value_at

_METHODS = ("get", "post", "put", "patch", "delete", "head", "options")


def from_openapi(document: JsonObject, twin: str) -> tuple[str, str]:
    """Returns the title and the Markdown. `twin` names the JSON file that is kept beside it."""
    info = as_object(document.get("info"))
    title = _line(info.get("title"))
    servers = [as_object(server).get("url") for server in as_list(document.get("servers"))]
    host = as_text(document.get("host")) + as_text(document.get("basePath"))
    blocks = [
        f"# {title or twin}",
        as_text(info.get("description")),
        *(f"Address: {_line(address)}" for address in (*servers, host) if address),
        f"The whole description is in {twin}, beside this file. Read it with jq.",
    ]
    for path, item in as_object(document.get("paths")).items():
        item = _resolve_reference(document, item)
        for method in (key for key in item if key.lower() in _METHODS):
            blocks += _operation(
                document, f"{method.upper()} {path}", item, as_object(item[method])
            )
    schemas = as_object(document.get("components")).get("schemas") or document.get("definitions")
    for name, schema in as_object(schemas).items():
        description = _line(as_object(schema).get("description"))
        blocks += [f"## Schema {_line(name)}", description, _fields(schema) or _kind(schema)]
    return title, "\n\n".join(block for block in blocks if block.strip())


def _operation(
    document: JsonObject, name: str, item: JsonObject, operation: JsonObject
) -> Iterator[str]:
    yield f"## {_line(name)}: {_line(operation.get('summary'))}".removesuffix(": ")
    yield _line(operation.get("description"))
    yield f"Operation: {_line(operation['operationId'])}" if operation.get("operationId") else ""
    yield "This operation is deprecated." if operation.get("deprecated") is True else ""
    listed = [*as_list(item.get("parameters")), *as_list(operation.get("parameters"))]
    rows = []
    for declared in (_resolve_reference(document, parameter) for parameter in listed):
        place = _line(declared.get("in"))
        if declared.get("required") is True:
            place += ", required"
        rows.append(
            _row(
                declared.get("name"),
                f"{place}; {_kind(declared.get('schema', declared))}",
                declared,
            )
        )
    yield "\n".join(["Parameters:", *rows]) if rows else ""
    for body in _schemas_in(_resolve_reference(document, operation.get("requestBody"))):
        yield f"Body: {_kind(body)}\n{_fields(body)}".strip()
    rows = []
    for status, written in as_object(operation.get("responses")).items():
        reply = _resolve_reference(document, written)
        rows.append(_row(status, ", ".join(map(_kind, _schemas_in(reply))), reply))
    yield "\n".join(["Responses:", *rows]) if rows else ""


def _resolve_reference(document: JsonObject, part: Any) -> JsonObject:
    if not (reference := as_text(as_object(part).get("$ref"))).startswith("#/"):
        return as_object(part)
    steps = (step.replace("~1", "/").replace("~0", "~") for step in reference[2:].split("/"))
    return as_object(value_at(document, tuple(steps)))


def _schemas_in(holder: JsonObject) -> list[Any]:
    holders = [holder, *map(as_object, as_object(holder.get("content")).values())]
    return [candidate["schema"] for candidate in holders if "schema" in candidate][:1]


def _fields(schema: Any) -> str:
    parts = [schema, *as_list(as_object(schema).get("allOf"))]
    fields = (
        item for part in parts for item in as_object(as_object(part).get("properties")).items()
    )
    return "\n".join(_row(name, _kind(member), as_object(member)) for name, member in fields)


def _kind(written: Any) -> str:
    schema = as_object(written)
    if reference := as_text(schema.get("$ref")):
        return _line(reference.rpartition("/")[2])
    kind = f"list of {_kind(schema['items'])}" if "items" in schema else _line(schema.get("type"))
    facts = (f"{key} {compact(schema[key])}" for key in ("enum", "default") if key in schema)
    return ", ".join([kind or "any", *facts])


def _row(name: Any, facts: str, holder: JsonObject) -> str:
    description = _line(holder.get("description"))
    return (
        f"- `{_line(name)}`"
        + (f" ({facts})" if facts else "")
        + (f": {description}" if description else "")
    )


def _line(text: Any) -> str:
    """Puts a text on one line, so that it can open no heading or code block."""
    return " ".join(as_text(text).split()).lstrip("#`~ ")

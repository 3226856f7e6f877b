"""An OpenAPI document as Markdown: a section for each operation and each schema."""

from collections.abc import Iterator
from typing import Any

from manifest_server.common.values import JsonObject, as_list, as_object, as_text, compact, value_at

_METHODS = ("get", "post", "put", "patch", "delete", "head", "options")


def from_openapi(document: JsonObject, twin: str) -> tuple[str, str]:
    """`twin` is the name of the JSON file that is kept beside it."""
    info = as_object(document.get("info"))
    title = _line(info.get("title"))
    servers = [as_object(one).get("url") for one in as_list(document.get("servers"))]
    host = as_text(document.get("host")) + as_text(document.get("basePath"))
    blocks = [
        f"# {title or twin}",
        as_text(info.get("description")),
        *(f"Address: {_line(one)}" for one in (*servers, host) if one),
        f"The whole description is in {twin}, beside this file. Read it with jq.",
    ]
    for path, item in as_object(document.get("paths")).items():
        item = _resolve_reference(document, item)
        for method in (one for one in item if one.lower() in _METHODS):
            blocks += _operation(
                document, f"{method.upper()} {path}", item, as_object(item[method])
            )
    schemas = as_object(document.get("components")).get("schemas") or document.get("definitions")
    for name, schema in as_object(schemas).items():
        said = _line(as_object(schema).get("description"))
        blocks += [f"## Schema {_line(name)}", said, _fields(schema) or _kind(schema)]
    return title, "\n\n".join(block for block in blocks if block.strip())


def _operation(document: JsonObject, name: str, item: JsonObject, own: JsonObject) -> Iterator[str]:
    yield f"## {_line(name)}: {_line(own.get('summary'))}".removesuffix(": ")
    yield _line(own.get("description"))
    yield f"Operation: {_line(own['operationId'])}" if own.get("operationId") else ""
    yield "This operation is deprecated." if own.get("deprecated") is True else ""
    listed = [*as_list(item.get("parameters")), *as_list(own.get("parameters"))]
    rows = []
    for one in (_resolve_reference(document, parameter) for parameter in listed):
        place = _line(one.get("in")) + ", required" * (one.get("required") is True)
        rows.append(_row(one.get("name"), f"{place}; {_kind(one.get('schema', one))}", one))
    yield "\n".join(["Parameters:", *rows]) if rows else ""
    for body in _schemas_in(_resolve_reference(document, own.get("requestBody"))):
        yield f"Body: {_kind(body)}\n{_fields(body)}".strip()
    rows = []
    for status, written in as_object(own.get("responses")).items():
        reply = _resolve_reference(document, written)
        rows.append(_row(status, ", ".join(map(_kind, _schemas_in(reply))), reply))
    yield "\n".join(["Responses:", *rows]) if rows else ""


def _resolve_reference(document: JsonObject, part: Any) -> JsonObject:
    if not (reference := as_text(as_object(part).get("$ref"))).startswith("#/"):
        return as_object(part)
    steps = (one.replace("~1", "/").replace("~0", "~") for one in reference[2:].split("/"))
    return as_object(value_at(document, tuple(steps)))


def _schemas_in(holder: JsonObject) -> list[Any]:
    holders = [holder, *map(as_object, as_object(holder.get("content")).values())]
    return [one["schema"] for one in holders if "schema" in one][:1]


def _fields(schema: Any) -> str:
    parts = [schema, *as_list(as_object(schema).get("allOf"))]
    fields = (
        item for part in parts for item in as_object(as_object(part).get("properties")).items()
    )
    return "\n".join(_row(name, _kind(one), as_object(one)) for name, one in fields)


def _kind(written: Any) -> str:
    schema = as_object(written)
    if reference := as_text(schema.get("$ref")):
        return _line(reference.rpartition("/")[2])
    kind = f"list of {_kind(schema['items'])}" if "items" in schema else _line(schema.get("type"))
    facts = (f"{key} {compact(schema[key])}" for key in ("enum", "default") if key in schema)
    return ", ".join([kind or "any", *facts])


def _row(name: Any, facts: str, holder: JsonObject) -> str:
    said = _line(holder.get("description"))
    return f"- `{_line(name)}`" + (f" ({facts})" if facts else "") + (f": {said}" if said else "")


def _line(text: Any) -> str:
    """On one line, so that it can open no heading or code block."""
    return " ".join(as_text(text).split()).lstrip("#`~ ")

"""Fits a tool to OpenAI's strict mode: closed objects, required fields and few keywords."""

from manifest_server.common.messages import tr
from manifest_server.common.values import (
    JsonObject,
    JsonPath,
    as_list,
    as_object,
    compact,
    texts_in,
)
from manifest_server.common.words import listed
from manifest_server.manifest.schemas import rewrite_schemas, subschemas, types_of
from manifest_studio.design.preview.fitting import AdaptedTool, input_at

_KEPT = {
    *("type", "title", "description", "properties", "required", "additionalProperties", "items"),
    *("anyOf", "$defs", "definitions", "$ref", "enum", "const", "pattern", "minItems", "maxItems"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
}
_FORMATS = ("date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid")
_TYPING_KEYWORDS = {"type", "anyOf", "oneOf", "$ref", "enum", "const"}
_MOST_LEVELS = 10
_MOST_PROPERTIES = 5000
_MOST_CHOICES = 1000


def make_strict(tool: AdaptedTool) -> bool:
    """Tells whether it could be done. If not, the tool is left as it was, with a note of why."""
    if refusal := _refusal(tool.schema):
        tool.changes.append(refusal)
        return False
    moved: dict[str, None] = {}
    optional = as_object(tool.schema.get("properties")).keys() - texts_in(
        tool.schema.get("required")
    )

    def strict(schema: JsonObject, _: JsonPath) -> JsonObject:
        if "oneOf" in schema and "anyOf" not in schema:
            schema = {"anyOf" if key == "oneOf" else key: value for key, value in schema.items()}
        kept = {
            key: value
            for key, value in schema.items()
            if key in _KEPT or (key == "format" and value in _FORMATS)
        }
        others = {
            key: value for key, value in schema.items() if key not in kept and value is not None
        }
        if others:
            moved.update(dict.fromkeys(others))
            in_words = "; ".join(f"{key}: {compact(value)}" for key, value in others.items())
            kept["description"] = f"{kept.get('description', '')} ({in_words})".lstrip()
        return _closed(kept) if "object" in types_of(kept) or "properties" in kept else kept

    tool.schema = rewrite_schemas(tool.schema, strict)
    if optional:
        names = listed(sorted(optional))
        tool.changes.append(
            tr("Every input is now required, so null leaves out {names}.", names=names)
        )
    if moved:
        tool.changes.append(
            tr(
                "Strict mode has no {keywords}: moved into the descriptions.",
                keywords=listed(moved, "or"),
            )
        )
    return True


def _closed(schema: JsonObject) -> JsonObject:
    required = texts_in(schema.get("required"))
    properties = {
        name: field if name in required else _nullable(field)
        for name, field in as_object(schema.get("properties")).items()
    }
    closed = {"properties": properties, "required": list(properties), "additionalProperties": False}
    return schema | closed


def _nullable(schema: JsonObject) -> JsonObject:
    branches = map(as_object, as_list(schema.get("anyOf")))
    if any("null" in types_of(branch) for branch in (schema, *branches)):
        return schema
    if "type" not in schema or "const" in schema or "$ref" in schema:
        return {"anyOf": [schema, {"type": "null"}]}
    choices = {"enum": [*as_list(schema["enum"]), None]} if "enum" in schema else {}
    return schema | {"type": [*types_of(schema), "null"]} | choices


def _refusal(root: JsonObject) -> str | None:
    """Returns the sentence that says why strict mode cannot take a schema, if it cannot."""
    schemas = dict(subschemas(root))
    for path, schema in schemas.items():
        if refusal := _refusal_of_part(path, schema):
            return refusal
    if sum(len(as_list(schema.get("enum"))) for schema in schemas.values()) > _MOST_CHOICES:
        return tr(
            "Strict mode is off for this tool: it has more than {most:,} choices.",
            most=_MOST_CHOICES,
        )
    fields = sum(len(as_object(schema.get("properties"))) for schema in schemas.values())
    if fields > _MOST_PROPERTIES:
        return tr(
            "Strict mode is off for this tool: it has more than {most:,} fields.",
            most=_MOST_PROPERTIES,
        )
    return None


def _refusal_of_part(path: JsonPath, schema: JsonObject) -> str | None:
    properties, name = as_object(schema.get("properties")), input_at(path)
    is_for_extra_fields = path[-1:] == ("additionalProperties",)
    is_open = schema.get("additionalProperties", not properties) is not False
    if path and "object" in types_of(schema) and is_open and not is_for_extra_fields:
        if name:
            return tr(
                "Strict mode is off for this tool: {input} may hold fields that have no names yet.",
                input=name,
            )
        return tr(
            "Strict mode is off for this tool: the inputs may hold fields that have no names yet."
        )
    is_typed = is_for_extra_fields or not _TYPING_KEYWORDS.isdisjoint(schema)
    if not is_typed or not all(isinstance(field, dict) for field in properties.values()):
        if name:
            return tr(
                "Strict mode is off for this tool: {input} has a part with no type.", input=name
            )
        return tr("Strict mode is off for this tool: the inputs has a part with no type.")
    if path.count("properties") + path.count("items") > _MOST_LEVELS:
        return tr(
            "Strict mode is off for this tool: it is nested more than {most} levels deep.",
            most=_MOST_LEVELS,
        )
    return None

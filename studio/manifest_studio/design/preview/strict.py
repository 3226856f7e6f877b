"""OpenAI's strict mode: every object closed, every field required, and few keywords."""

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
_MOST_LEVELS = 10
_MOST_PROPERTIES = 5000
_MOST_CHOICES = 1000


def make_strict(tool: AdaptedTool) -> bool:
    """Whether it could be done. If not, the tool is left as it was, with a note of why."""
    if cause := _obstacle(tool.schema):
        tool.changes.append(f"Strict mode is off for this tool: {cause}.")
        return False
    moved: dict[str, None] = {}
    optional = as_object(tool.schema.get("properties")).keys() - texts_in(
        tool.schema.get("required")
    )

    def strict(schema: JsonObject, _: JsonPath) -> JsonObject:
        if "oneOf" in schema and "anyOf" not in schema:
            schema = {"anyOf" if key == "oneOf" else key: value for key, value in schema.items()}
        kept = {k: v for k, v in schema.items() if k in _KEPT or (k == "format" and v in _FORMATS)}
        if others := {k: v for k, v in schema.items() if k not in kept and v is not None}:
            moved.update(dict.fromkeys(others))
            said = "; ".join(f"{key}: {compact(value)}" for key, value in others.items())
            kept["description"] = f"{kept.get('description', '')} ({said})".lstrip()
        return _closed(kept) if "object" in types_of(kept) or "properties" in kept else kept

    tool.schema = rewrite_schemas(tool.schema, strict)
    if optional:
        names = listed(sorted(optional))
        tool.changes.append(f"Every input is now required, so null leaves out {names}.")
    if moved:
        tool.changes.append(
            f"Strict mode has no {listed(moved, 'or')}: moved into the descriptions."
        )
    return True


def _closed(schema: JsonObject) -> JsonObject:
    required = texts_in(schema.get("required"))
    properties = {
        name: one if name in required else _nullable(one)
        for name, one in as_object(schema.get("properties")).items()
    }
    closed = {"properties": properties, "required": list(properties), "additionalProperties": False}
    return schema | closed


def _nullable(schema: JsonObject) -> JsonObject:
    branches = map(as_object, as_list(schema.get("anyOf")))
    if any("null" in types_of(one) for one in (schema, *branches)):
        return schema
    if "type" not in schema or "const" in schema or "$ref" in schema:
        return {"anyOf": [schema, {"type": "null"}]}
    choices = {"enum": [*as_list(schema["enum"]), None]} if "enum" in schema else {}
    return schema | {"type": [*types_of(schema), "null"]} | choices


def _obstacle(root: JsonObject) -> str | None:
    schemas = list(subschemas(root))
    for path, schema in schemas:
        properties = as_object(schema.get("properties"))
        is_open = schema.get("additionalProperties", not properties) is not False
        if path and "object" in types_of(schema) and is_open and path[-1] != "additionalProperties":
            return f"{input_at(path)} may hold fields that have no names yet"
        is_typed = {"type", "anyOf", "oneOf", "$ref", "enum", "const"} & schema.keys()
        if (not is_typed and path[-1:] != ("additionalProperties",)) or any(
            not isinstance(one, dict) for one in properties.values()
        ):
            return f"{input_at(path)} has a part with no type"
        if path.count("properties") + path.count("items") > _MOST_LEVELS:
            return f"it is nested more than {_MOST_LEVELS} levels deep"
    if sum(len(as_list(one.get("enum"))) for _, one in schemas) > _MOST_CHOICES:
        return f"it has more than {_MOST_CHOICES:,} choices"
    if sum(len(as_object(one.get("properties"))) for _, one in schemas) > _MOST_PROPERTIES:
        return f"it has more than {_MOST_PROPERTIES:,} fields"
    return None

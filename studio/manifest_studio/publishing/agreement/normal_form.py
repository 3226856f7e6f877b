"""One spelling for each schema, so that only a difference in meaning shows."""

from typing import Any
from urllib.parse import unquote

from manifest_server.common.values import (
    JsonObject,
    JsonPath,
    as_list,
    as_object,
    compact,
    is_number,
    value_at_pointer,
    with_sorted_keys,
)
from manifest_server.manifest.schemas import rewrite_schemas, type_of_value, types_of

_SAY_NOTHING = {
    "title",
    "$schema",
    "$id",
    "$comment",
    "$defs",
    "definitions",
    "examples",
    "example",
}
_AS_IF_ABSENT: JsonObject = {
    "additionalProperties": [True, {}],
    "items": [True, {}],
    "properties": [{}],
    "required": [[]],
    "description": [""],
    "default": [None],
    "uniqueItems": [False],
    "deprecated": [False],
    "minItems": [0],
    "minLength": [0],
}
_MOST_EXPANSIONS = 5_000


def normal_form(root: JsonObject) -> JsonObject:
    left = _MOST_EXPANSIONS

    def normal(schema: JsonObject, inside: tuple[str, ...]) -> JsonObject:
        def step(part: JsonObject, _: JsonPath) -> JsonObject:
            nonlocal left
            reference = part.get("$ref")
            if isinstance(reference, str) and reference.startswith("#"):
                left -= 1
                del part["$ref"]
                if reference in inside or left < 0:
                    return part | {"$ref": "itself"}
                target = as_object(value_at_pointer(root, unquote(reference[1:])))
                part = normal(target, (*inside, reference)) | part
            return _simplified(part)

        return as_object(
            rewrite_schemas({k: v for k, v in schema.items() if k not in _SAY_NOTHING}, step)
        )

    return normal(root, ())


def _simplified(schema: JsonObject) -> JsonObject:
    schema = {k: v for k, v in schema.items() if k not in _SAY_NOTHING and not k.startswith("x-")}
    if len(parts := as_list(schema.get("allOf"))) == 1:
        schema = as_object(parts[0]) | {k: v for k, v in schema.items() if k != "allOf"}
    if "const" in schema:
        schema["enum"] = [schema.pop("const")]
    schema = _without_branches(schema)
    types = set(types_of(schema)) | ({"null"} if schema.pop("nullable", False) else set())
    if isinstance(schema.get("enum"), list):
        types = set(map(type_of_value, schema["enum"]))
        schema["enum"] = _sorted(one for one in schema["enum"] if one is not None)
    if types:
        schema["type"] = sorted(types - ({"integer"} if "number" in types else set()))
    if types - {"null"} == {"integer"}:
        for exclusive, inclusive, step in (
            ("exclusiveMinimum", "minimum", 1),
            ("exclusiveMaximum", "maximum", -1),
        ):
            if is_number(schema.get(exclusive)) and schema[exclusive] % 1 == 0:
                schema[inclusive] = int(schema.pop(exclusive)) + step
    required = schema["required"] = _sorted(as_list(schema.get("required")))
    members = as_object(schema.get("properties")).items()
    schema["properties"] = {
        n: one if n in required else _without_null(as_object(one)) for n, one in members
    }
    if isinstance(schema.get("description"), str):
        schema["description"] = " ".join(schema["description"].split())
    return {key: value for key, value in schema.items() if value not in _AS_IF_ABSENT.get(key, ())}


def _without_branches(schema: JsonObject) -> JsonObject:
    """Where the branches only add null, other types or other choices."""
    key = "anyOf" if "anyOf" in schema else "oneOf"
    if not (branches := [as_object(one) for one in as_list(schema.get(key))]):
        return schema
    rest = {name: value for name, value in schema.items() if name != key}
    types = sorted({kind for one in branches for kind in types_of(one)})
    others = [one for one in branches if one != {"type": ["null"]}]
    if others and all(
        "enum" in one and one.keys() <= {"type", "enum", "description"} for one in others
    ):
        choices = [choice for one in others for choice in one["enum"]] + [None] * ("null" in types)
        return (others[0] if len(others) == 1 else {}) | {"enum": choices} | rest
    # Each keyword speaks of one type, so branches of different types can stand as one schema.
    keywords = [name for one in others for name in one if name != "type"]
    are_apart = (
        len(types) == len(branches)
        and len(set(keywords)) == len(keywords)
        and "enum" not in keywords
    )
    if all("type" in one for one in others) and (len(others) == 1 or are_apart):
        return (
            {name: value for one in others for name, value in one.items()} | {"type": types} | rest
        )
    return rest | {key: _sorted(branches)}


def _sorted(values: Any) -> list[Any]:
    distinct = {compact(with_sorted_keys(value)): value for value in values}
    return [distinct[key] for key in sorted(distinct)]


def _without_null(schema: JsonObject) -> JsonObject:
    """For a field that may be left out, null says the same."""
    types = [one for one in types_of(schema) if one != "null"]
    branches = [one for one in as_list(schema.get("anyOf")) if one != {"type": ["null"]}]
    return schema | ({"type": types} if types else {}) | ({"anyOf": branches} if branches else {})

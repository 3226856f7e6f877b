"""Gives each schema one spelling, so that only a difference in meaning shows."""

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
    """Returns the schema with its references expanded, and with nothing that has no meaning."""
    expansions_left = _MOST_EXPANSIONS

    def normal(schema: JsonObject, inside: tuple[str, ...]) -> JsonObject:
        def step(part: JsonObject, _: JsonPath) -> JsonObject:
            nonlocal expansions_left
            reference = part.get("$ref")
            if isinstance(reference, str) and reference.startswith("#"):
                expansions_left -= 1
                del part["$ref"]
                if reference in inside or expansions_left < 0:
                    return part | {"$ref": "itself"}
                target = as_object(value_at_pointer(root, unquote(reference[1:])))
                part = normal(target, (*inside, reference)) | part
            return _simplified(part)

        return as_object(rewrite_schemas(without_keys(schema, *_SAY_NOTHING), step))

    return normal(root, ())


def without_keys(schema: JsonObject, *keys: str) -> JsonObject:
    return {key: value for key, value in schema.items() if key not in keys}


def _simplified(schema: JsonObject) -> JsonObject:
    schema = without_keys(schema, *_SAY_NOTHING, *(key for key in schema if key.startswith("x-")))
    if len(parts := as_list(schema.get("allOf"))) == 1:
        schema = as_object(parts[0]) | without_keys(schema, "allOf")
    if "const" in schema:
        schema["enum"] = [schema.pop("const")]
    schema = _without_branches(schema)
    types = set(types_of(schema)) | ({"null"} if schema.pop("nullable", False) else set())
    if isinstance(schema.get("enum"), list):
        types = set(map(type_of_value, schema["enum"]))
        schema["enum"] = _sorted(choice for choice in schema["enum"] if choice is not None)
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
        name: member if name in required else _without_null(as_object(member))
        for name, member in members
    }
    if isinstance(schema.get("description"), str):
        schema["description"] = " ".join(schema["description"].split())
    return {key: value for key, value in schema.items() if value not in _AS_IF_ABSENT.get(key, ())}


def _without_branches(schema: JsonObject) -> JsonObject:
    """Folds the branches into the schema, where they only add null, types or choices."""
    key = "anyOf" if "anyOf" in schema else "oneOf"
    if not (branches := [as_object(branch) for branch in as_list(schema.get(key))]):
        return schema
    rest = without_keys(schema, key)
    types = sorted({kind for branch in branches for kind in types_of(branch)})
    others = [branch for branch in branches if branch != {"type": ["null"]}]
    if others and all(
        "enum" in branch and branch.keys() <= {"type", "enum", "description"} for branch in others
    ):
        choices = [choice for branch in others for choice in branch["enum"]]
        if "null" in types:
            choices.append(None)
        return (others[0] if len(others) == 1 else {}) | {"enum": choices} | rest
    # Each keyword speaks of one type, so branches of different types can stand as one schema.
    keywords = [name for branch in others for name in branch if name != "type"]
    are_apart = (
        len(types) == len(branches)
        and len(set(keywords)) == len(keywords)
        and "enum" not in keywords
    )
    if all("type" in branch for branch in others) and (len(others) == 1 or are_apart):
        return (
            {name: value for branch in others for name, value in branch.items()}
            | {"type": types}
            | rest
        )
    return rest | {key: _sorted(branches)}


def _sorted(values: Any) -> list[Any]:
    distinct = {compact(with_sorted_keys(value)): value for value in values}
    return [distinct[key] for key in sorted(distinct)]


def _without_null(schema: JsonObject) -> JsonObject:
    """Drops null from a field that may be left out, where it says the same."""
    types = [kind for kind in types_of(schema) if kind != "null"]
    branches = [branch for branch in as_list(schema.get("anyOf")) if branch != {"type": ["null"]}]
    return schema | ({"type": types} if types else {}) | ({"anyOf": branches} if branches else {})

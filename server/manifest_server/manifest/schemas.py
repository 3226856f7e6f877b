"""Finding one's way in a JSON Schema, where a property may be named like a keyword."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from manifest_server.common.values import (
    ABSENT,
    JsonObject,
    JsonPath,
    as_list,
    as_object,
    texts_in,
    with_value,
)

TYPE_WORDS = {
    "string": "text",
    "integer": "whole number",
    "number": "number",
    "boolean": "yes or no",
    "array": "list",
    "object": "group of fields",
    "null": "nothing",
}
COMBINATORS = ("oneOf", "anyOf", "allOf")

_TYPES_OF_VALUES = {bool: "boolean", int: "integer", float: "number", str: "string", list: "array"}
_HOLDS_ONE = {
    *("items", "additionalProperties", "contains", "propertyNames", "not", "if", "then", "else"),
    *("additionalItems", "unevaluatedItems", "unevaluatedProperties"),
}
_HOLDS_LIST = {*COMBINATORS, "prefixItems", "items"}
_HOLDS_NAMED = {"properties", "patternProperties", "dependentSchemas", "$defs", "definitions"}
_STEP_WORDS = {"items": "each item", "additionalProperties": "any other field"}
KEYWORDS = frozenset(
    {
        *_HOLDS_ONE,
        *_HOLDS_LIST,
        *_HOLDS_NAMED,
        *(
            "type",
            "title",
            "description",
            "default",
            "enum",
            "const",
            "examples",
            "format",
            "pattern",
        ),
        *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "required"),
        *("minLength", "maxLength", "minItems", "maxItems", "uniqueItems", "minProperties"),
        *(
            "maxProperties",
            "minContains",
            "maxContains",
            "dependentRequired",
            "deprecated",
            "readOnly",
        ),
        *("writeOnly", "contentEncoding", "contentMediaType", "$ref", "$schema", "$id", "$comment"),
        *("example", "nullable"),  # OpenAPI's, and common in imported tools
    }
)


def types_of(schema: JsonObject) -> list[str]:
    declared = schema.get("type")
    return [declared] if isinstance(declared, str) else texts_in(declared)


def main_type(schema: JsonObject) -> str:
    """The one type that a schema allows beside null, or "" if it has none or several."""
    branches = [schema, *map(as_object, as_list(schema.get("anyOf")))]
    types = {name for branch in branches for name in types_of(branch)} - {"null"}
    return types.pop() if len(types) == 1 else ""


def subschemas(schema: Any, path: JsonPath = ()) -> Iterator[tuple[JsonPath, JsonObject]]:
    """The schema and every schema inside it, parents first."""
    if not isinstance(schema, dict):
        return
    yield path, schema
    for key, value in schema.items():
        if key in _HOLDS_NAMED and isinstance(value, dict):
            for name, member in value.items():
                yield from subschemas(member, (*path, key, name))
        elif key in _HOLDS_LIST and isinstance(value, list):
            for index, member in enumerate(value):
                yield from subschemas(member, (*path, key, index))
        elif key in _HOLDS_ONE:
            yield from subschemas(value, (*path, key))


def inner_descriptions(schema: Any) -> Iterator[JsonPath]:
    """Where a description stands inside a schema, or could: each field and definition has one."""
    for path, inner in subschemas(schema):
        is_member = len(path) > 1 and path[-2] in ("properties", "$defs", "definitions")
        if path and (is_member or isinstance(inner.get("description"), str)):
            yield (*path, "description")


def path_in_words(path: Iterable[str | int]) -> str:
    """The way to an inner schema in an officer's words, such as "filters > each item > op"."""
    steps, words = iter(path), []
    for step in steps:
        if step in _HOLDS_NAMED:
            words.append(str(next(steps, "")))
        elif step in COMBINATORS or step == "prefixItems":
            number = str(next(steps, ""))
            noun = {"allOf": "part", "prefixItems": "item"}.get(str(step), "option")
            words.append(f"{noun} {int(number) + 1}" if number.isdecimal() else noun)
        else:
            words.append(_STEP_WORDS.get(str(step), str(step)))
    return " > ".join(words)


def rewrite_schemas(
    schema: Any, rewrite: Callable[[JsonObject, JsonPath], JsonObject], path: JsonPath = ()
) -> Any:
    """A copy in which `rewrite` has changed each schema, children first."""
    if not isinstance(schema, dict):
        return schema
    copy: JsonObject = {}
    for key, value in schema.items():
        at = (*path, key)
        if key in _HOLDS_NAMED and isinstance(value, dict):
            copy[key] = {
                name: rewrite_schemas(one, rewrite, (*at, name)) for name, one in value.items()
            }
        elif key in _HOLDS_LIST and isinstance(value, list):
            copy[key] = [
                rewrite_schemas(one, rewrite, (*at, index)) for index, one in enumerate(value)
            ]
        else:
            copy[key] = rewrite_schemas(value, rewrite, at) if key in _HOLDS_ONE else value
    return rewrite(copy, path)


def without_descriptions(schema: Any) -> Any:
    return rewrite_schemas(schema, lambda inner, _: with_value(inner, ("description",), ABSENT))


def type_in_words(schema: JsonObject) -> str:
    kind = main_type(schema)
    if kind == "array" and (item := main_type(as_object(schema.get("items")))) in TYPE_WORDS:
        return f"list of {TYPE_WORDS[item]}"
    if kind:
        return TYPE_WORDS.get(kind, kind)
    return " or ".join(TYPE_WORDS.get(name, name) for name in types_of(schema)) or "any value"


def type_of_value(value: Any) -> str:
    return "null" if value is None else _TYPES_OF_VALUES.get(type(value), "object")

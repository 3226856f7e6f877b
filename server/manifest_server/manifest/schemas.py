"""Finds the way in a JSON Schema, where a property may be named like a keyword."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from manifest_server.common.messages import join_texts, tr, trc
from manifest_server.common.values import (
    ABSENT,
    JsonObject,
    JsonPath,
    as_list,
    as_object,
    texts_in,
    with_value,
)
from manifest_server.common.words import listed

TYPE_WORDS: dict[str, str] = {
    "string": trc("a type", "text"),
    "integer": trc("a type", "whole number"),
    "number": trc("a type", "number"),
    "boolean": trc("a type", "yes or no"),
    "array": trc("a type", "list"),
    "object": trc("a type", "group of fields"),
    "null": trc("a type", "nothing"),
}
TYPES_WITH_ARTICLES: dict[str, str] = {
    "string": trc("what a value is", "text"),
    "integer": trc("what a value is", "a whole number"),
    "number": trc("what a value is", "a number"),
    "boolean": trc("what a value is", "yes or no"),
    "array": trc("what a value is", "a list"),
    "object": trc("what a value is", "a group of fields"),
    "null": trc("what a value is", "nothing"),
}
COMBINATORS = ("oneOf", "anyOf", "allOf")

_TYPES_OF_VALUES = {bool: "boolean", int: "integer", float: "number", list: "array"}
_HOLDS_ONE = {
    *("items", "additionalProperties", "contains", "propertyNames", "not", "if", "then", "else"),
    *("additionalItems", "unevaluatedItems", "unevaluatedProperties"),
}
_HOLDS_LIST = {*COMBINATORS, "prefixItems", "items"}
_HOLDS_NAMED = {"properties", "patternProperties", "dependentSchemas", "$defs", "definitions"}
_STEP_WORDS = {"items": tr("each item"), "additionalProperties": tr("any other field")}
_OTHER_KEYWORDS = """
    type title description default enum const examples format pattern required
    minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength
    minItems maxItems uniqueItems minContains maxContains minProperties maxProperties
    dependentRequired deprecated readOnly writeOnly contentEncoding contentMediaType
    $ref $schema $id $comment
""".split()
_OPENAPI_KEYWORDS = ("example", "nullable")  # common in imported tools
KEYWORDS = frozenset(
    {*_HOLDS_ONE, *_HOLDS_LIST, *_HOLDS_NAMED, *_OTHER_KEYWORDS, *_OPENAPI_KEYWORDS}
)


def types_of(schema: JsonObject) -> list[str]:
    declared = schema.get("type")
    return [declared] if isinstance(declared, str) else texts_in(declared)


def main_type(schema: JsonObject) -> str:
    """Returns the one type that a schema allows beside null, or "" if it has none or several."""
    branches = [schema, *map(as_object, as_list(schema.get("anyOf")))]
    types = {name for branch in branches for name in types_of(branch)} - {"null"}
    return types.pop() if len(types) == 1 else ""


def subschemas(schema: Any, path: JsonPath = ()) -> Iterator[tuple[JsonPath, JsonObject]]:
    """Yields the schema and every schema inside it, parents first."""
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
    """Yields the path of each inner description, and of each that a field or definition lacks."""
    for path, inner in subschemas(schema):
        is_member = len(path) > 1 and path[-2] in ("properties", "$defs", "definitions")
        if path and (is_member or isinstance(inner.get("description"), str)):
            yield (*path, "description")


def path_in_words(path: Iterable[str | int]) -> str:
    """Returns an inner schema's path in an officer's words, such as "filters > each item > op"."""
    steps, words = iter(path), []
    for step in steps:
        if step in _HOLDS_NAMED:
            words.append(str(next(steps, "")))
        elif step in COMBINATORS or step == "prefixItems":
            words.append(_branch_in_words(step, str(next(steps, ""))))
        else:
            words.append(_STEP_WORDS.get(str(step), str(step)))
    return join_texts(" > ", words)


def _branch_in_words(keyword: str | int, index: str) -> str:
    if not index.isdecimal():
        return str(keyword)
    if keyword == "allOf":
        return tr("part {number}", number=int(index) + 1)
    if keyword == "prefixItems":
        return tr("item {number}", number=int(index) + 1)
    return tr("option {number}", number=int(index) + 1)


def rewrite_schemas(
    schema: Any, rewrite: Callable[[JsonObject, JsonPath], JsonObject], path: JsonPath = ()
) -> Any:
    """Returns a copy in which `rewrite` has changed each schema, children first."""
    if not isinstance(schema, dict):
        return schema
    copy: JsonObject = {}
    for key, value in schema.items():
        key_path = (*path, key)
        if key in _HOLDS_NAMED and isinstance(value, dict):
            copy[key] = {
                name: rewrite_schemas(member, rewrite, (*key_path, name))
                for name, member in value.items()
            }
        elif key in _HOLDS_LIST and isinstance(value, list):
            copy[key] = [
                rewrite_schemas(member, rewrite, (*key_path, index))
                for index, member in enumerate(value)
            ]
        else:
            copy[key] = rewrite_schemas(value, rewrite, key_path) if key in _HOLDS_ONE else value
    return rewrite(copy, path)


def without_descriptions(schema: Any) -> Any:
    return rewrite_schemas(schema, lambda inner, _: with_value(inner, ("description",), ABSENT))


def type_in_words(schema: JsonObject, with_article: bool = False) -> str:
    """Returns a schema's type in an officer's words, such as "list of text"."""
    kind = main_type(schema)
    if kind == "array" and (item := main_type(as_object(schema.get("items")))) in TYPE_WORDS:
        if with_article:
            return tr("a list of {type}", type=TYPE_WORDS[item])
        return tr("list of {type}", type=TYPE_WORDS[item])
    kinds = [kind] if kind else types_of(schema)
    if not any(kinds):
        return tr("any value")
    words = (TYPES_WITH_ARTICLES if with_article else TYPE_WORDS).get(kinds[0], kinds[0])
    for other in kinds[1:]:
        words = listed([words, TYPE_WORDS.get(other, other)], "or")
    return words


def type_of_value(value: Any) -> str:
    if isinstance(value, str):  # which a message is too
        return "string"
    return "null" if value is None else _TYPES_OF_VALUES.get(type(value), "object")

"""Values held against a schema, with the faults in plain words."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from manifest_server.common.values import (
    JsonObject,
    JsonPath,
    as_object,
    as_text,
    compact,
    is_number,
    texts_in,
)
from manifest_server.common.words import listed, nearest_spellings, quoted, shortened
from manifest_server.manifest.schemas import TYPE_WORDS, type_in_words, type_of_value

if TYPE_CHECKING:
    from jsonschema import ValidationError

Fault = tuple[JsonPath, str]
"""A place that is wrong, and the rest of a sentence about it: "must be at most 20"."""

_NEEDS = {
    "minimum": "be at least {}",
    "maximum": "be at most {}",
    "exclusiveMinimum": "be more than {}",
    "exclusiveMaximum": "be less than {}",
    "minLength": "have at least {} characters",
    "maxLength": "have at most {} characters",
    "minItems": "have at least {} items",
    "maxItems": "have at most {} items",
    "multipleOf": "be a multiple of {}",
    "pattern": "match the pattern {}",
    "format": "be written in the format {}",
    "const": "be {}",
}


class Validator:
    def __init__(self, schema: JsonObject) -> None:
        # Imported here, because it takes longer to import than a check takes to run.
        from jsonschema import FormatChecker
        from referencing import Registry

        # An empty registry, so that a $ref to an address is never fetched.
        self._validator = _dialect_of(schema)(
            schema, registry=Registry(), format_checker=FormatChecker(["date"])
        )

    def faults(self, value: Any) -> list[Fault]:
        return _first_at_each_place(self._validator.iter_errors(value))


def value_faults(schema: JsonObject, value: Any) -> list[Fault]:
    """For a draft's schema, which may itself be invalid and then finds no fault."""
    return [] if _plainly_fits(schema, value) else _value_faults(compact(schema), compact(value))


def _plainly_fits(schema: Any, value: Any) -> bool:
    """True only where there is no doubt. It spares most checks the import of jsonschema."""
    if _is_plain(schema):
        lowest, highest = schema.get("minimum", -math.inf), schema.get("maximum", math.inf)
        is_in_range = not is_number(value) or lowest <= value <= highest
        return schema["type"] == type_of_value(value) and is_in_range
    if not (isinstance(schema, dict) and isinstance(value, dict) and has_plain_root(schema)):
        return False
    inputs = as_object(schema.get("properties"))
    return value.keys() >= set(schema.get("required", ())) and all(
        _plainly_fits(inputs.get(name), given) for name, given in value.items()
    )


@lru_cache(maxsize=1024)
def _value_faults(schema: str, value: str) -> list[Fault]:
    try:
        return Validator(json.loads(schema)).faults(json.loads(value))
    except Exception:  # what jsonschema raises for an invalid schema is undefined
        return []


def short_json(value: Any) -> str:
    return shortened(compact(value))


def _explain_error(error: "ValidationError") -> Iterator[Fault]:
    path: JsonPath = tuple(error.absolute_path)
    schema, given = as_object(error.schema), error.instance
    keyword, asked = str(error.validator), error.validator_value
    if keyword == "required":
        for name in schema["required"]:
            if name not in as_object(given):
                yield (*path, name), "is required"
    elif keyword == "additionalProperties":
        known, patterns = schema.get("properties", {}), schema.get("patternProperties", {})
        for name in as_object(given):
            if name not in known and not any(re.search(one, name) for one in patterns):
                yield (*path, name), unknown_input_fault(name, list(known))
    elif keyword == "type":
        yield path, f"must be {with_article(type_in_words(schema))}, and is {short_json(given)}"
    elif keyword == "enum":
        choices = [str(choice) for choice in schema["enum"]]
        choices = list(dict.fromkeys([*nearest_spellings(str(given), choices), *choices]))
        choices = [quoted(choice) if "," in choice else choice for choice in choices]
        yield path, f"must be one of {listed(choices, 'or')}, and is {short_json(given)}"
    elif keyword == "uniqueItems":
        yield path, "must not hold the same entry twice"
    elif keyword in _NEEDS:
        yield path, f"must {_NEEDS[keyword].format(asked)}, and is {short_json(given)}"
    else:
        yield path, f"does not fit its schema ({shortened(error.message, 200)})"


def unknown_input_fault(name: str, known: list[str]) -> str:
    if close := nearest_spellings(name, known, 1):
        return f"is not an input (did you mean {close[0]}?)"
    return f"is not an input (the inputs are {listed(known)})" if known else "is not an input"


def with_article(type_words: str) -> str:
    takes_none = type_words.startswith(("text", "yes", "nothing", "any"))
    return type_words if takes_none else f"a {type_words}"


def schema_faults(schema: JsonObject) -> list[Fault]:
    """Each keyword that its own dialect of JSON Schema does not allow."""
    # Judging a schema is slow, and most inputs hold nothing that could be invalid.
    inputs = schema.get("properties")
    if isinstance(inputs, dict):
        schema = schema | {"properties": {k: v for k, v in inputs.items() if not _is_plain(v)}}
    return (
        []
        if schema.get("properties") == {} and has_plain_root(schema)
        else _schema_faults(compact(schema))
    )


def has_plain_root(schema: JsonObject) -> bool:
    """It names its inputs and which are required, and sets no rule across them."""
    required = schema.get("required", [])
    return (
        schema.keys() <= {"type", "properties", "required", "additionalProperties", "examples"}
        and schema.get("type") == "object"
        and isinstance(schema.get("additionalProperties", False), bool)
        and isinstance(schema.get("examples", []), list)
        and required == list(dict.fromkeys(texts_in(required)))
    )


def _is_plain(schema: Any) -> bool:
    keywords = as_object(schema)
    return as_text(keywords.get("type")) in TYPE_WORDS and all(
        key == "default"
        or (key in ("type", "description") and isinstance(value, str))
        or (key in ("minimum", "maximum") and is_number(value))
        for key, value in keywords.items()
    )


@lru_cache(maxsize=1024)
def _schema_faults(schema: str) -> list[Fault]:
    from jsonschema import FormatChecker
    from jsonschema.exceptions import best_match

    dialect = _dialect_of(parsed := json.loads(schema))
    judge = dialect(dialect.META_SCHEMA, format_checker=FormatChecker(["regex"]))
    return _first_at_each_place(best_match([error]) for error in judge.iter_errors(parsed))


def _first_at_each_place(errors: Iterable["ValidationError"]) -> list[Fault]:
    faults: dict[JsonPath, str] = {}
    for error in errors:
        for path, fault in _explain_error(error):
            faults.setdefault(path, fault)
    return list(faults.items())


def _dialect_of(schema: JsonObject) -> Any:
    from jsonschema import Draft202012Validator, validators

    declared = {"$schema": name} if isinstance(name := schema.get("$schema"), str) else {}
    try:
        return validators.validator_for(declared, default=Draft202012Validator)
    except ValueError:  # not an address at all
        return Draft202012Validator

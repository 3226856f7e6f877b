"""Holds values against a schema, and puts the faults in plain words."""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from manifest_server.common.messages import Message, tr, trn, with_parameters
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

_UNNAMED = ""
"""Stands for the subject of a requirement, which `Fault.about` names later."""

_REQUIREMENTS: dict[str, Callable[[Any], Message]] = {
    "minimum": lambda bound: tr(
        "{subject} must be at least {bound}", subject=_UNNAMED, bound=bound
    ),
    "maximum": lambda bound: tr("{subject} must be at most {bound}", subject=_UNNAMED, bound=bound),
    "exclusiveMinimum": lambda bound: tr(
        "{subject} must be more than {bound}", subject=_UNNAMED, bound=bound
    ),
    "exclusiveMaximum": lambda bound: tr(
        "{subject} must be less than {bound}", subject=_UNNAMED, bound=bound
    ),
    "multipleOf": lambda factor: tr(
        "{subject} must be a multiple of {factor}", subject=_UNNAMED, factor=factor
    ),
    "pattern": lambda pattern: tr(
        "{subject} must match the pattern {pattern}", subject=_UNNAMED, pattern=pattern
    ),
    "format": lambda name: tr(
        "{subject} must be written in the format {name}", subject=_UNNAMED, name=name
    ),
    "const": lambda value: tr("{subject} must be {value}", subject=_UNNAMED, value=str(value)),
    "minLength": lambda count: trn(
        "{subject} must have at least {count} characters",
        "{subject} must have at least {count} characters",
        count,
        subject=_UNNAMED,
    ),
    "maxLength": lambda count: trn(
        "{subject} must have at most {count} characters",
        "{subject} must have at most {count} characters",
        count,
        subject=_UNNAMED,
    ),
    "minItems": lambda count: trn(
        "{subject} must have at least {count} items",
        "{subject} must have at least {count} items",
        count,
        subject=_UNNAMED,
    ),
    "maxItems": lambda count: trn(
        "{subject} must have at most {count} items",
        "{subject} must have at most {count} items",
        count,
        subject=_UNNAMED,
    ),
}


class Fault(NamedTuple):
    """Holds a place in a value that does not fit its schema.

    The caller has the words for that place.
    """

    path: JsonPath
    requirement: Message
    """A clause about a `{subject}`, such as "{subject} must be at most 20"."""
    given: str | None = None
    """The value as JSON, where it helps to show it."""

    def about(self, subject: str) -> str:
        """Returns a whole sentence, such as "limit must be at most 20, and is 50."."""
        requirement = with_parameters(self.requirement, subject=subject)
        if self.given is None:
            return tr("{requirement}.", requirement=requirement)
        # Translators: {requirement} is a whole clause, such as "limit must be at most 20".
        return tr("{requirement}, and is {given}.", requirement=requirement, given=self.given)

    def about_each(self, subject: str) -> str:
        """Returns a whole sentence about the items of a list, one of which is at fault."""
        if self.given is None:
            return self.about(subject)
        requirement = with_parameters(self.requirement, subject=subject)
        return tr("{requirement}, and one is {given}.", requirement=requirement, given=self.given)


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
    """Returns a value's faults. A draft's schema may itself be invalid, and then finds none."""
    return [] if _plainly_fits(schema, value) else _value_faults(compact(schema), compact(value))


def _plainly_fits(schema: Any, value: Any) -> bool:
    """Tells whether a value fits beyond doubt. It spares most checks the import of jsonschema."""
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
    schema, given, keyword = as_object(error.schema), error.instance, str(error.validator)
    if keyword == "required":
        for name in schema["required"]:
            if name not in as_object(given):
                yield Fault((*path, name), tr("{subject} is required", subject=_UNNAMED))
    elif keyword == "additionalProperties":
        known, patterns = schema.get("properties", {}), schema.get("patternProperties", {})
        for name in as_object(given):
            if name not in known and not any(re.search(pattern, name) for pattern in patterns):
                yield unknown_input_fault(name, list(known), path)
    elif keyword == "uniqueItems":
        yield Fault(path, tr("{subject} must not hold the same entry twice", subject=_UNNAMED))
    elif requirement := _requirement_of(keyword, schema, given):
        yield Fault(path, requirement, short_json(given))
    else:
        reason = shortened(error.message, 200)
        yield Fault(
            path,
            tr("{subject} does not fit its schema ({reason})", subject=_UNNAMED, reason=reason),
        )


def _requirement_of(keyword: str, schema: JsonObject, given: Any) -> Message | None:
    if keyword == "type":
        needed = type_in_words(schema, with_article=True)
        return tr("{subject} must be {type}", subject=_UNNAMED, type=needed)
    if keyword == "enum":
        choices = [str(choice) for choice in schema["enum"]]
        choices = list(dict.fromkeys([*nearest_spellings(str(given), choices), *choices]))
        shown = listed((quoted(choice) if "," in choice else choice for choice in choices), "or")
        return tr("{subject} must be one of {choices}", subject=_UNNAMED, choices=shown)
    return _REQUIREMENTS[keyword](schema[keyword]) if keyword in _REQUIREMENTS else None


def unknown_input_fault(name: str, known: list[str], parent: JsonPath = ()) -> Fault:
    if close := nearest_spellings(name, known, 1):
        clause = tr(
            "{subject} is not an input (did you mean {name}?)", subject=_UNNAMED, name=close[0]
        )
    elif known:
        clause = tr(
            "{subject} is not an input (the inputs are {names})",
            subject=_UNNAMED,
            names=listed(known),
        )
    else:
        clause = tr("{subject} is not an input", subject=_UNNAMED)
    return Fault((*parent, name), clause)


def schema_faults(schema: JsonObject) -> list[Fault]:
    """Returns a fault for each keyword that its own dialect of JSON Schema does not allow."""
    # Judging a schema is slow, and most inputs hold nothing that could be invalid.
    inputs = schema.get("properties")
    if isinstance(inputs, dict):
        schema = schema | {
            "properties": {name: inner for name, inner in inputs.items() if not _is_plain(inner)}
        }
    if schema.get("properties") == {} and has_plain_root(schema):
        return []
    return _schema_faults(compact(schema))


def has_plain_root(schema: JsonObject) -> bool:
    """Tells whether a schema only lists inputs and requires some, with no rule across them."""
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
    faults: dict[JsonPath, Fault] = {}
    for error in errors:
        for fault in _explain_error(error):
            faults.setdefault(fault.path, fault)
    return list(faults.values())


def _dialect_of(schema: JsonObject) -> Any:
    from jsonschema import Draft202012Validator, validators

    declared = {"$schema": name} if isinstance(name := schema.get("$schema"), str) else {}
    try:
        return validators.validator_for(declared, default=Draft202012Validator)
    except ValueError:  # not an address at all
        return Draft202012Validator

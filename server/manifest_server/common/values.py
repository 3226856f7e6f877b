"""Reads and edits JSON values of unknown shape, by paths into them."""

import json
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import Any, Final

JsonObject = dict[str, Any]
JsonPath = tuple[str | int, ...]

_COMPACT = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":"))


class _Absent(Enum):
    ABSENT = "absent"


ABSENT: Final = _Absent.ABSENT
"""No value at all, which differs from JSON's null."""


def as_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def as_object(value: object) -> JsonObject:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def texts_in(value: object) -> list[str]:
    return [item for item in as_list(value) if isinstance(item, str)]


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def compact(value: object) -> str:
    return _COMPACT.encode(value)


def same_json(first: object, other: object) -> bool:
    """Compares as a file would show it. Python alone takes true for 1 and ignores key order."""
    if first is ABSENT or other is ABSENT:
        return first is other
    return first is other or (first == other and compact(first) == compact(other))


def with_sorted_keys(value: Any) -> Any:
    """Returns a copy with the keys of every object sorted, for comparing."""
    if isinstance(value, dict):
        return {key: with_sorted_keys(value[key]) for key in sorted(value)}
    return [with_sorted_keys(item) for item in value] if isinstance(value, list) else value


def pointer(path: Iterable[str | int]) -> str:
    """Returns the path as a JSON Pointer (RFC 6901)."""
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in path)


def value_at(document: Any, path: Iterable[str | int]) -> Any:
    for step in path:
        if isinstance(document, dict):
            document = document.get(step, ABSENT)
        elif isinstance(document, list) and isinstance(step, int) and step < len(document):
            document = document[step]
        else:
            return ABSENT
    return document


def value_at_pointer(document: Any, place: str) -> Any:
    """Returns the value that a JSON Pointer names, or ABSENT."""
    for written in place.split("/")[1:]:
        step = written.replace("~1", "/").replace("~0", "~")
        is_index = isinstance(document, list) and step.isascii() and step.isdigit()
        document = value_at(document, (int(step) if is_index else step,))
    return document if place[:1] in ("", "/") else ABSENT


def with_value(document: Any, path: JsonPath, value: Any) -> Any:
    """Returns a copy with `value` at `path`, sharing all that is unchanged. ABSENT removes."""
    if not path:
        return value
    step, rest = path[0], path[1:]
    if value is ABSENT and value_at(document, path) is ABSENT:
        return document
    child = with_value(value_at(document, (step,)), rest, value)
    if isinstance(step, int):
        items = as_list(document)
        return [*items[:step], *([] if child is ABSENT else [child]), *items[step + 1 :]]
    members = {**as_object(document), step: child}
    if child is ABSENT:
        del members[step]
    return members


def walk(value: Any, path: JsonPath = ()) -> Iterator[tuple[JsonPath, Any]]:
    """Yields the value and everything inside it, parents first."""
    yield path, value
    if isinstance(value, dict):
        for key, member in value.items():
            yield from walk(member, (*path, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from walk(item, (*path, index))

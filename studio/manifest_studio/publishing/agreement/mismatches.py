"""Words the ways in which a value or a schema on a server differs from the design's."""

from collections.abc import Iterator
from typing import Any

from manifest_server.common.messages import Message, tr
from manifest_server.common.values import ABSENT, JsonObject, as_object, as_text, compact
from manifest_server.common.words import listed, quoted, shortened
from manifest_studio.design.merge import shared_ends

_CHARACTERS_BEFORE_A_DIFFERENCE = 30


def single_spaced(text: object) -> str:
    return " ".join(as_text(text).split())


def mismatch(subject: str, designed: Any, served: Any) -> str:
    """Returns a sentence with both values. Long texts start shortly before their difference."""
    if isinstance(designed, str) and isinstance(served, str):
        start = shared_ends(designed, served)[0] - _CHARACTERS_BEFORE_A_DIFFERENCE
        if start > 0:
            designed, served = f"…{designed[start:]}", f"…{served[start:]}"
    # Translators: {subject} is a label such as "The title". It may stand before a colon.
    return tr(
        "{subject} is {designed} in the design and {served} on the server.",
        subject=subject,
        designed=_value_in_words(designed),
        served=_value_in_words(served),
    )


def schema_mismatches(place: str, designed: JsonObject, served: JsonObject) -> Iterator[str]:
    """Compares two schemas in normal form. `place` names what they describe."""
    for key in designed | served:
        ours, theirs = designed.get(key, ABSENT), served.get(key, ABSENT)
        if ours == theirs:
            continue
        if key == "items" and isinstance(ours, dict) and isinstance(theirs, dict):
            # Translators: {place} is a part of a schema, such as "the input year".
            yield from schema_mismatches(tr("each item of {place}", place=place), ours, theirs)
        elif key == "properties":
            yield from _property_mismatches(place, as_object(ours), as_object(theirs))
        else:
            if key == "type":
                ours, theirs = _types_in_words(ours), _types_in_words(theirs)
            # Translators: {keyword} is a word of JSON Schema, such as maximum.
            yield mismatch(tr("The {keyword} of {place}", keyword=key, place=place), ours, theirs)


def _property_mismatches(place: str, designed: JsonObject, served: JsonObject) -> Iterator[str]:
    for name in designed | served:
        if name not in served:
            yield tr("The server lacks {name} in {place}.", name=name, place=place)
        elif name not in designed:
            yield tr("The design lacks {name} in {place}.", name=name, place=place)
        else:
            inner = tr("{name} in {place}", name=name, place=place)
            yield from schema_mismatches(inner, as_object(designed[name]), as_object(served[name]))


def _types_in_words(types: Any) -> Any:
    return types if types is ABSENT else listed(types, "or")


def _value_in_words(value: Any) -> str:
    if value is ABSENT:
        return tr("not given")
    return quoted(value) if isinstance(value, Message) else shortened(compact(value), 160)

"""Converts between an input's value and the text that an officer types for it."""

import json
import re
from typing import Any

from manifest_server.common.values import ABSENT, JsonObject, as_object, compact
from manifest_server.manifest.schemas import main_type

_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]{1,17})?([eE][-+]?[0-9]{1,2})?")
_YES_OR_NO = {
    **dict.fromkeys(("yes", "true", "oui", "sí", "si"), True),
    **dict.fromkeys(("no", "false", "non"), False),
}


def to_text(value: Any) -> str:
    """A list has one item on each line."""
    if value is ABSENT or value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return "\n".join(map(to_text, value))
    return value if isinstance(value, str) else compact(value)


def from_text(text: str, schema: JsonObject) -> Any:
    """What does not fit the type is kept as typed, for the check to point at."""
    kind, bare = main_type(schema), text.strip()
    if not bare:
        return ABSENT
    if kind == "array":
        item = as_object(schema.get("items"))
        if main_type(item) in ("integer", "number"):  # no number has a space after a comma
            text = text.replace(", ", "\n")
        return [from_text(line.strip(), item) for line in text.splitlines() if line.strip()]
    if kind in ("integer", "number") and _NUMBER.fullmatch(bare):
        return json.loads(bare)
    if kind == "boolean":
        return _YES_OR_NO.get(bare.lower(), text)
    return text


def fits_a_form(value: Any) -> bool:
    """Tells whether a value is plain, or a list of plain ones, so that it can be typed."""
    items = value if isinstance(value, list) else [value]
    return not any(isinstance(item, dict | list) for item in items)

"""Writes a field's value as the text that a browser holds, and reads it back."""

import json
from typing import Any, Literal, NamedTuple

from manifest_server.common.values import ABSENT, JsonObject, compact
from manifest_studio.design.edits.typed import from_text, to_text


class Notation(NamedTuple):
    kind: Literal["text", "optional", "name", "typed", "json"]
    """An optional text that is emptied leaves the manifest, and a choice travels as JSON."""
    schema: JsonObject | None = None
    """This is the type that a typed value is read as."""

    def text_of(self, value: Any) -> str:
        if self.kind != "json":
            return to_text(value)
        return "" if value is ABSENT else compact(value)

    def value_of(self, text: str) -> Any:
        match self.kind:
            case "json":
                return json.loads(text) if text else ABSENT
            case "typed":
                return from_text(text, self.schema or {})
            case "optional":
                return text or ABSENT
            case "name":
                return text.strip()
        return text


JSON = Notation("json")

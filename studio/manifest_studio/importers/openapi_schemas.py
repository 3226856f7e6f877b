"""Converts an OpenAPI document's schemas to plain JSON Schema, with no reference left in them."""

from typing import Any
from urllib.parse import unquote

from manifest_server.common.messages import tr
from manifest_server.common.values import (
    ABSENT,
    JsonObject,
    JsonPath,
    as_list,
    as_object,
    as_text,
    compact,
    value_at_pointer,
)
from manifest_server.common.words import quoted
from manifest_server.manifest.schemas import KEYWORDS, main_type, rewrite_schemas, type_of_value

_MOST_EXPANSIONS = 300
"""Limits one operation. A few schemas that refer to each other can expand to millions."""
_DEEPEST = 8
_NOT_FOR_A_MODEL = {"nullable", "example", "$id", "$schema", "writeOnly"}


class ReferenceResolver:
    """Follows the references inside a document. Whatever it cannot follow goes into `notes`."""

    def __init__(self, document: JsonObject, notes: list[str]) -> None:
        self._document = document
        self._notes = notes
        self._expansions_left = _MOST_EXPANSIONS
        self._has_noted_size = False

    def _note(self, text: str) -> None:
        if text not in self._notes:
            self._notes.append(text)

    def resolve(self, part: Any) -> JsonObject:
        """Returns the parameter, response or the like that a part refers to, or an empty one."""
        for _ in range(_DEEPEST):
            reference = as_object(part).get("$ref")
            if not isinstance(reference, str):
                return as_object(part)
            part = self._target(reference)
        return {}

    def _target(self, reference: str) -> Any:
        if not reference.startswith("#"):
            self._note(
                tr(
                    "{reference} is outside the document, and was not fetched.",
                    reference=quoted(reference),
                )
            )
            return {}
        if (target := value_at_pointer(self._document, unquote(reference[1:]))) is ABSENT:
            self._note(tr("{reference} points at nothing.", reference=quoted(reference)))
        return as_object(target)

    def schema(self, schema: Any, inside: tuple[str, ...] = ()) -> JsonObject:
        """Returns a schema with its references expanded. `inside` holds those being expanded."""

        def converted(part: JsonObject, path: JsonPath) -> JsonObject:
            if isinstance(reference := part.pop("$ref", None), str):
                part = self._expanded(reference, path, inside) | part
            return _as_json_schema(part)

        return as_object(rewrite_schemas(schema, converted))

    def _expanded(self, reference: str, path: JsonPath, inside: tuple[str, ...]) -> JsonObject:
        """Returns the schema that a reference names, or only its type where expanding must stop."""
        target, name = self._target(reference), reference.rpartition("/")[2]
        self._expansions_left -= 1
        if reference in inside or len(inside) >= _DEEPEST or self._expansions_left < 0:
            steps = (inside[-1].rpartition("/")[2] if inside else "", *map(str, path))
            place = ".".join(step for step in steps if step not in ("", "properties", "items"))
            if reference in inside:
                self._note(
                    tr(
                        "Stopped expanding the schema at {place}, because {name} refers to itself.",
                        place=place,
                        name=name,
                    )
                )
            elif not self._has_noted_size:
                self._has_noted_size = True
                self._note(
                    tr(
                        "Stopped expanding the schema at {place}, because it is very large.",
                        place=place,
                    )
                )
            return {"type": main_type(target) or "object"}
        return self.schema(target, (*inside, reference))


def _as_json_schema(schema: JsonObject) -> JsonObject:
    """Returns one level of an OpenAPI schema as JSON Schema, with its implied type."""
    if isinstance(parts := schema.get("allOf"), list):
        rest = {key: value for key, value in schema.items() if key != "allOf"}
        schema = _merge_schemas([*map(as_object, parts), rest])
    plain = {key: value for key, value in schema.items() if key in KEYWORDS - _NOT_FOR_A_MODEL}
    if "example" in schema:
        plain["examples"] = [schema["example"]]
    for key, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if isinstance(plain.get(key), bool) and plain.pop(key) and bound in plain:
            plain[key] = plain.pop(bound)
    if not isinstance(plain.get("required", []), list):
        del plain["required"]
    implied = {type_of_value(choice) for choice in as_list(plain.get("enum"))}
    implied |= {
        kind for key, kind in (("properties", "object"), ("items", "array")) if key in plain
    }
    if len(implied) == 1:
        plain.setdefault("type", implied.pop())
    if plain.get("type") == "array":
        plain.setdefault("items", {"type": "string"})
    if plain.get("type") == "string":
        plain |= {
            key: _as_texts(plain[key]) for key in ("enum", "default", "examples") if key in plain
        }
    if schema.get("nullable") is True and as_text(plain.get("type")):
        plain["type"] = [plain["type"], "null"]
    return plain


def _as_texts(value: Any) -> Any:
    """Returns as text the codes of a text input that were written without quotes."""
    if isinstance(value, list):
        return list(map(_as_texts, value))
    return compact(value) if isinstance(value, int | float) else value


def _merge_schemas(parts: list[JsonObject]) -> JsonObject:
    merged: JsonObject = {}
    for part in parts:
        properties = as_object(merged.get("properties")) | as_object(part.get("properties"))
        lists = (schema.get("required") for schema in (merged, part))
        required = [name for names in lists if isinstance(names, list) for name in names]
        merged |= part | ({"properties": properties} if properties else {})
        merged |= {"required": list(dict.fromkeys(map(str, required)))} if required else {}
    return merged

"""Declares an answer's fields. One shape gives the output schema and the answer, so they agree."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from manifest_server.common.values import JsonObject
from manifest_server.statistics import RECORD_FIELDS, VOCABULARY, added_field_schema, field_schema


class OutputField(NamedTuple):
    """Describes a field that an operation gives and the shared vocabulary lacks."""

    meaning: str
    type: str = "string"

    def schema(self) -> JsonObject:
        items: JsonObject = {"items": {}} if self.type == "array" else {}
        return {"type": [self.type, "null"], "description": self.meaning, **items}


class ListField(NamedTuple):
    """Declares the list of rows in an answer."""

    name: str
    fields: tuple[str, ...]
    chosen_singly: bool = False
    """The outputs name the rows' fields, not the list."""
    carries_codes: bool = False
    """Each row also holds its breakdown codes and attributes, whatever they are called."""
    always: tuple[str, ...] = ()
    """What a row that has it keeps whatever the outputs list."""


@dataclass(frozen=True)
class AnswerShape:
    """Declares the fields of an answer, and which of them a tool may leave out."""

    fields: tuple[str, ...]
    rows: ListField | None = None
    always: tuple[str, ...] = ("notice",)
    """What a reader needs whatever the outputs list. Left out only where there is none."""
    takes_record_fields: bool = False
    """Any field of a series' record may be an output too."""
    new_fields: Mapping[str, OutputField] = field(default_factory=dict, hash=False)
    """Describes the names, of the answer or of its rows, that are not in the vocabulary."""

    @property
    def outputs(self) -> list[str]:
        """Returns the names that an officer can choose among."""
        if self.rows is None:
            return list(self.fields)
        return [*self.fields, *(self.rows.fields if self.rows.chosen_singly else [self.rows.name])]

    def meaning_of(self, output: str) -> str:
        """Returns what an output holds, or an empty text if nothing describes it."""
        description = self.new_fields.get(output) or VOCABULARY.get(output)
        return description.meaning if description else ""

    def gives(self, output: str) -> bool:
        row_names = (self.rows.name, *self.rows.fields) if self.rows else ()
        return output in (*self.fields, *self.always, *row_names)

    def narrowed_to(self, outputs: list[str]) -> "AnswerShape":
        """Returns the shape for a tool that lists only these outputs."""
        chosen = tuple(
            name
            for name in dict.fromkeys(outputs)
            if name in self.outputs
            or (self.takes_record_fields and (name in RECORD_FIELDS or not self.gives(name)))
        )
        rows = self.rows
        if rows is None:
            return replace(self, fields=chosen)
        if rows.chosen_singly:
            return replace(self, rows=rows._replace(fields=chosen) if chosen else rows)
        wanted = any(name in outputs for name in (rows.name, *rows.fields))
        fields = tuple(name for name in chosen if name != rows.name)
        return replace(self, fields=fields, rows=rows if wanted else None)

    def schema(self) -> JsonObject:
        """Returns the JSON Schema that every answer of this shape satisfies."""
        schema = self._record_schema(self.fields)
        if rows := self.rows:
            item = self._record_schema(rows.fields)
            item["properties"] |= self._added_properties(rows.always)
            if rows.carries_codes:
                item["additionalProperties"] = {"type": ["string", "integer"]}
            list_schema = self._new_field_schema(rows.name) or field_schema(rows.name)
            schema["properties"][rows.name] = {**list_schema, "items": item}
            schema["required"].append(rows.name)
        schema["properties"] |= self._added_properties(self.always)
        return schema

    def _record_schema(self, names: tuple[str, ...]) -> JsonObject:
        properties = {
            name: self._new_field_schema(name) or field_schema(name, otherwise=["string", "null"])
            for name in names
        }
        return {"type": "object", "properties": properties, "required": list(names)}

    def _added_properties(self, names: tuple[str, ...]) -> JsonObject:
        return {name: self._new_field_schema(name) or added_field_schema(name) for name in names}

    def _new_field_schema(self, name: str) -> JsonObject | None:
        return self.new_fields[name].schema() if name in self.new_fields else None

    def applied_to(self, answer: JsonObject) -> JsonObject:
        """Returns a handler's answer with exactly the fields of this shape."""
        shaped = {name: answer.get(name) for name in self.fields}
        if rows := self.rows:
            records = answer[rows.name]
            if rows.chosen_singly:
                records = [_keep_fields(row, rows.fields, rows.always) for row in records]
            shaped[rows.name] = records
        return shaped | _keep_fields(answer, (), self.always)


def _keep_fields(
    record: JsonObject, fields: tuple[str, ...], optional: tuple[str, ...]
) -> JsonObject:
    kept = {name: record.get(name) for name in fields}
    return kept | {name: record[name] for name in optional if record.get(name) is not None}

"""The fields of an answer. One shape gives both the output schema and the answer, so they agree."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from manifest_server.common.values import JsonObject
from manifest_server.statistics import RECORD_FIELDS, added_field_schema, field_schema


class ListField(NamedTuple):
    """The list in an answer."""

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
    fields: tuple[str, ...]
    rows: ListField | None = None
    always: tuple[str, ...] = ("notice",)
    """What a reader needs whatever the outputs list. Left out only where there is none."""
    takes_record_fields: bool = False
    """Any field of a series' record may be an output too."""

    @property
    def outputs(self) -> list[str]:
        """The names that an officer can choose among."""
        rows = self.rows
        of_rows = [] if rows is None else rows.fields if rows.chosen_singly else [rows.name]
        return [*self.fields, *of_rows]

    def gives(self, output: str) -> bool:
        of_rows = (self.rows.name, *self.rows.fields) if self.rows else ()
        return output in (*self.fields, *self.always, *of_rows)

    def narrowed_to(self, outputs: list[str]) -> "AnswerShape":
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
        schema = _record_schema(self.fields)
        if self.rows:
            item = _record_schema(self.rows.fields)
            item["properties"] |= {name: added_field_schema(name) for name in self.rows.always}
            if self.rows.carries_codes:
                item["additionalProperties"] = {"type": ["string", "integer"]}
            schema["properties"][self.rows.name] = {**field_schema(self.rows.name), "items": item}
            schema["required"].append(self.rows.name)
        schema["properties"] |= {name: added_field_schema(name) for name in self.always}
        return schema

    def applied_to(self, answer: JsonObject) -> JsonObject:
        shaped = {name: answer.get(name) for name in self.fields}
        if rows := self.rows:
            found = answer[rows.name]
            if rows.chosen_singly:
                found = [_cut_to(row, rows.fields, rows.always) for row in found]
            shaped[rows.name] = found
        return shaped | _cut_to(answer, (), self.always)


def _cut_to(record: JsonObject, fields: tuple[str, ...], optional: tuple[str, ...]) -> JsonObject:
    kept = {name: record.get(name) for name in fields}
    return kept | {name: record[name] for name in optional if record.get(name) is not None}


def _record_schema(fields: tuple[str, ...]) -> JsonObject:
    properties = {name: field_schema(name, otherwise=["string", "null"]) for name in fields}
    return {"type": "object", "properties": properties, "required": list(fields)}

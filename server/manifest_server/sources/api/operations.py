"""Reads the operations of an API source from its settings. A draft's may be unfinished."""

import re
from dataclasses import dataclass, replace

from manifest_server.common.values import JsonObject, as_object, as_text, compact, texts_in
from manifest_server.sources.base import Operation, Parameter
from manifest_server.sources.shapes import AnswerShape, ListField
from manifest_server.sources.tables.operations import FIGURE_FIELDS, OBSERVATIONS
from manifest_server.statistics import added_field_schema, field_schema, scale_in_words

BLANK = re.compile(r"\{([^{}]+)\}")
"""Matches where a parameter's value goes, in a path or in what is always sent."""
LIST_NAMES = ("observations", "results")
WHOLE_REPLY = "result"
"""Names the output that holds a reply that is not an object."""

_ANY_VALUE = ["string", "number", "boolean", "object", "array", "null"]
_NEEDED_TO_READ_A_FIGURE = (*FIGURE_FIELDS, "UNIT_MULT", "UNIT_MEASURE", "REF_AREA")


@dataclass(frozen=True)
class WholeReply(AnswerShape):
    """Passes a reply on as it came. `fields` are those that the API's description promises."""

    dropped: tuple[str, ...] = ()

    def gives(self, output: str) -> bool:
        return output in (*self.fields, WHOLE_REPLY)

    def narrowed_to(self, outputs: list[str]) -> AnswerShape:
        kept = tuple(name for name in self.fields if name in outputs or WHOLE_REPLY in outputs)
        return replace(self, fields=kept, dropped=tuple(set(self.fields) - set(kept)))

    def schema(self) -> JsonObject:
        # No type is promised, because APIs send null where their own description says number.
        anything = {"type": _ANY_VALUE, "items": {}}
        return {
            "type": "object",
            "properties": dict.fromkeys(self.fields or [WHOLE_REPLY], anything),
        }

    def applied_to(self, answer: JsonObject) -> JsonObject:
        return {name: value for name, value in answer.items() if name not in self.dropped}


@dataclass(frozen=True)
class MappedReply(AnswerShape):
    """Gives the outputs that the binding maps from a reply and from its rows."""

    def narrowed_to(self, outputs: list[str]) -> AnswerShape:
        rows = self.rows
        if rows and rows.name not in outputs and set(rows.fields) & set(outputs):
            needed = _NEEDED_TO_READ_A_FIGURE if "OBS_VALUE" in rows.fields else ()
            rows = rows._replace(
                fields=tuple(name for name in rows.fields if name in (*outputs, *needed))
            )
        fields = tuple(name for name in self.fields if name in (*outputs, "UNIT_MULT"))
        return replace(self, fields=fields, rows=rows)

    def schema(self) -> JsonObject:
        schema = _record_schema(self.fields)
        if self.rows:
            items = _record_schema(self.rows.fields)
            schema["properties"][self.rows.name] = field_schema(self.rows.name) | {"items": items}
            schema["required"].append(self.rows.name)
        if "UNIT_MULT" in (*self.fields, *(self.rows.fields if self.rows else ())):
            schema["properties"]["UNIT_MULT_meaning"] = added_field_schema("UNIT_MULT_meaning")
        schema["properties"]["notice"] = field_schema("notice")
        return schema

    def applied_to(self, answer: JsonObject) -> JsonObject:
        shaped = {name: answer[name] for name in self.fields}
        if rows := self.rows:
            kept = (*rows.fields, "OBS_VALUE_TEXT")
            shaped[rows.name] = [
                {name: row[name] for name in kept if name in row} if rows.fields else row
                for row in answer[rows.name]
            ]
        records = shaped[rows.name] if rows and "UNIT_MULT" in rows.fields else [shaped]
        if scale := scale_in_words({record.get("UNIT_MULT") for record in records}):
            shaped.setdefault("UNIT_MULT_meaning", scale)
        return shaped | ({"notice": answer["notice"]} if "notice" in answer else {})


def _record_schema(names: tuple[str, ...]) -> JsonObject:
    properties = {name: field_schema(name) for name in names}
    return {"type": "object", "properties": properties, "required": list(names)}


def operations_of(settings: JsonObject) -> dict[str, Operation]:
    requests = as_object(settings.get("operations"))
    return {name: _operation(name, as_object(request)) for name, request in requests.items()}


def list_name(request: JsonObject) -> str:
    """Returns what the list of rows is called: observations if they hold figures."""
    return LIST_NAMES[0] if "OBS_VALUE" in _row_outputs(request) else LIST_NAMES[1]


def _row_outputs(request: JsonObject) -> tuple[str, ...]:
    outputs = as_object(request.get("outputs"))
    return tuple(name for name, origin in outputs.items() if "row" in as_object(origin))


def _parameter(key: str, settings: JsonObject) -> Parameter:
    return Parameter(as_text(settings.get("name")) or key, (), settings.get("required") == "yes")


def _operation(name: str, request: JsonObject) -> Operation:
    path = as_text(request.get("path"))
    parameters = {
        key: _parameter(key, as_object(settings))
        for key, settings in as_object(request.get("parameters")).items()
    }
    for key in BLANK.findall(f"{request.get('always', '')} {request.get('always_in_body', '')}"):
        parameters.setdefault(key, Parameter(key, ()))
    parameters |= {key: Parameter(key, (), required=True) for key in BLANK.findall(path)}
    shape = _shape(request)
    has_figures = shape.rows and {"TIME_PERIOD", "OBS_VALUE"} <= set(shape.rows.fields)
    title = f"{name}, {as_text(request.get('method')) or 'GET'} {path}"
    return Operation(
        name, title, parameters, shape, OBSERVATIONS.render if has_figures else compact
    )


def _shape(request: JsonObject) -> AnswerShape:
    outputs = as_object(request.get("outputs"))
    if not outputs and "rows" not in request:
        return WholeReply(tuple(texts_in(request.get("promised"))))
    in_rows = _row_outputs(request)
    rows = ListField(list_name(request), in_rows) if "rows" in request else None
    return MappedReply(tuple(name for name in outputs if name not in in_rows), rows)

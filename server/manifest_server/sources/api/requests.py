"""Writes a call's arguments as an address and a body, in the API's own spellings."""

import json
import re
from collections.abc import Callable, Iterator
from enum import StrEnum
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from manifest_server.common.errors import CallError, InputError
from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject, as_object, as_text, compact
from manifest_server.common.words import listed, quoted
from manifest_server.sources.api.operations import BLANK
from manifest_server.sources.base import Call

SEPARATORS = {
    "comma": ",",
    "semicolon": ";",
    "space": "%20",
    "pipe": "%7C",
    "tab": "%09",
    "plus": "+",
}
"""The styles that join a list. The others are repeat, deep, json, label and matrix."""

# RFC 3986's reserved characters but # [ ] & = +, which would change the query, and the percent sign
# of what is encoded already.
_RESERVED = re.compile("%(2F|3F|40|21|24|27|28|29|2A|2C|3B|25(?=[0-9A-Fa-f]{2}))")
_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
SET_BY_HTTP = re.compile(
    r"accept(-encoding)?|host|connection|upgrade|te|(content|transfer)-.*", re.I
)
"""The headers that say where a request goes and how it is framed, which no input may set."""
_LITERAL = re.compile(r'true|false|-?(0|[1-9]\d*)(\.\d+)?|"[^"\\]*"')


class Placement(StrEnum):
    """Says where in a request a parameter is sent."""

    QUERY = "query"
    HEADER = "header"
    BODY = "body"
    WHOLE_BODY = "whole body"


class Request(NamedTuple):
    """Holds the parts of a request to an API, short of the API's own address."""

    path: str
    query: list[tuple[str, str]]
    """The names and values are encoded already."""
    body: Any
    headers: dict[str, str]

    def address(self, base: str) -> str:
        query = "&".join(f"{name}={value}" for name, value in self.query)
        return base + self.path + (f"?{query}" if query else "")

    def with_parameter(self, name: str, value: Any, in_body: bool) -> "Request":
        if in_body:
            return self._replace(body=as_object(self.body) | {name: value})
        others = [pair for pair in self.query if pair[0] != _encoded(name)]
        return self._replace(query=[*others, (_encoded(name), _encoded(value))])

    def value_of(self, name: str) -> Any:
        in_query = (unquote(value) for key, value in self.query if key == _encoded(name))
        return next(in_query, as_object(self.body).get(name))


def request_for(definition: JsonObject, call: Call) -> Request:
    """Returns the request that a binding's definition makes of a call's arguments."""
    template, method = as_text(definition.get("path")), definition.get("method", "GET")
    if not template.startswith("/") or method not in ("GET", "POST"):
        raise InputError(
            tr("The request {name} needs GET or POST, and a path from /.", name=call.operation)
        )
    parameters = {
        key: as_object(entry) for key, entry in as_object(definition.get("parameters")).items()
    }
    template, _, written_query = template.partition("#")[0].partition("?")
    always = written_query.replace("&", "\n") + "\n" + as_text(definition.get("always"))
    in_body = as_text(definition.get("always_in_body"))
    path = _fill_path(template, parameters, call)
    query = [(_encoded(name), _encoded(value)) for name, value in _fill_lines(always, call)]
    body: Any = {name: _typed_value(value) for name, value in _fill_lines(in_body, call)}
    headers: dict[str, str] = {}
    used = BLANK.findall(f"{template} {always} {in_body}")
    for key, value in call.arguments.items():
        parameter = parameters.get(key, {})
        name, place = as_text(parameter.get("name")) or key, parameter.get("in", Placement.QUERY)
        if key in used:
            continue
        if place == Placement.HEADER:
            headers[name] = _header_value(name, value, parameter, call.input_name(key))
            continue
        if place != Placement.QUERY and method == "GET":
            raise InputError(
                tr("The request {name} is a GET, and cannot have a body.", name=call.operation)
            )
        if place == Placement.QUERY:
            pairs = _query_pairs(name, value, as_text(parameter.get("style")) or "repeat")
            if parameter.get("reserved") == "yes":
                pairs = [(label, _with_reserved_characters(text)) for label, text in pairs]
            query += pairs
        else:
            body = value if place == Placement.WHOLE_BODY else as_object(body) | {name: value}
    return Request(path, query, body if method == "POST" else None, headers)


def _with_reserved_characters(encoded: str) -> str:
    return _RESERVED.sub(lambda match: unquote(match[0]), encoded)


def _fill_path(template: str, parameters: dict[str, JsonObject], call: Call) -> str:
    """Fills the blanks of a path, and refuses a value that could lead to another path."""

    def filled(match: re.Match[str]) -> str:
        key = match[1]
        value, parameter = call.arguments[key], parameters.get(key, {})
        for item in _items(value):
            # Encoding is not enough: some servers decode a slash before they resolve the path.
            steps = re.split(r"[/\\;]", unquote(unquote(_plain_text(item))))
            if any(step.strip() in (".", "..") for step in steps) or not _plain_text(item).strip():
                raise CallError(
                    tr(
                        "{name} cannot be {value}.",
                        name=call.input_name(key),
                        value=quoted(_plain_text(item)),
                    )
                )
        if not _items(value):
            raise CallError(tr("{name} cannot be empty.", name=call.input_name(key)))
        return _expand_value(as_text(parameter.get("name")) or key, value, parameter, _encoded)

    return BLANK.sub(filled, template)


def _header_value(name: str, value: Any, parameter: JsonObject, input_name: str) -> str:
    if SET_BY_HTTP.fullmatch(name) or not _HEADER_NAME.fullmatch(name):
        raise InputError(tr("An input cannot be sent as the header {name}.", name=quoted(name)))
    text = _expand_value(name, value, parameter, _plain_text).strip()
    if not (text.isascii() and text.isprintable()):
        raise CallError(tr("{name} can only have plain ASCII characters.", name=input_name))
    return text


def _expand_value(name: str, value: Any, parameter: JsonObject, spell: Callable[[Any], str]) -> str:
    """Returns a value for a path or a header, in OpenAPI's simple, label or matrix style."""
    style = as_text(parameter.get("style"))
    if style == "json":
        return spell(compact(value))
    start = {"label": ".", "matrix": ";"}.get(style, "")
    named = f"{spell(name)}=" if style == "matrix" else ""
    if parameter.get("explode") != "yes":
        return start + named + SEPARATORS.get(style, ",").join(map(spell, _items(value)))
    if isinstance(value, dict):
        parts = [f"{spell(key)}={spell(member)}" for key, member in value.items()]
    else:
        parts = [named + spell(item) for item in _items(value)]
    return start + (start or ",").join(parts)


def _fill_lines(lines: str, call: Call) -> Iterator[tuple[str, str]]:
    """Yields a pair for each line of name=value, unless its blanks are all left out."""
    for line in filter(str.strip, lines.splitlines()):
        name, _, value = (part.strip() for part in line.partition("="))
        keys = BLANK.findall(value)
        if all(key in call.arguments for key in keys):
            yield (
                name,
                BLANK.sub(
                    lambda match: ",".join(map(_plain_text, _items(call.arguments[match[1]]))),
                    value,
                ),
            )
        elif any(key in call.arguments for key in keys):
            raise CallError(
                tr("Give {names} together, or neither.", names=listed(map(call.input_name, keys)))
            )


def _query_pairs(name: str, value: Any, style: str) -> list[tuple[str, str]]:
    """Returns a value's encoded pairs.

    The style repeat is OpenAPI's form with explode, and comma is form without.
    """
    if style == "json":
        return [(_encoded(name), _encoded(compact(value)))]
    if isinstance(value, dict) and style in ("deep", "repeat"):
        names = {key: f"{name}[{key}]" if style == "deep" else key for key in value}
        return [
            pair
            for key in value
            for pair in _query_pairs(names[key], value[key], "comma" if style == "deep" else style)
        ]
    items = list(map(_encoded, _items(value)))
    if style in SEPARATORS and items:
        items = [SEPARATORS[style].join(items)]
    return [(_encoded(name), item) for item in items]


def _items(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [part for pair in value.items() for part in pair]
    return value if isinstance(value, list) else [value]


def _plain_text(value: Any) -> str:
    is_whole = isinstance(value, float) and value.is_integer()  # JSON Schema takes 5.0 for 5
    return value if isinstance(value, str) else compact(int(value) if is_whole else value)


def _encoded(value: Any) -> str:
    return quote(_plain_text(value), safe=":")


def _typed_value(text: str) -> Any:
    """Reads true, 5 and "5" as JSON, and anything else as text."""
    return json.loads(text) if _LITERAL.fullmatch(text) else text

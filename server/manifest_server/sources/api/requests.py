"""A call's arguments as an address and a body, in the API's own spellings."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from manifest_server.common.errors import CallError, InputError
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


class Request(NamedTuple):
    path: str
    query: list[tuple[str, str]]
    """Already encoded."""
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


def request_for(described: JsonObject, call: Call) -> Request:
    template, method = as_text(described.get("path")), described.get("method", "GET")
    if not template.startswith("/") or method not in ("GET", "POST"):
        raise InputError(f"The request {call.operation} needs GET or POST, and a path from /.")
    parameters = {k: as_object(one) for k, one in as_object(described.get("parameters")).items()}
    template, _, written_query = template.partition("#")[0].partition("?")
    always = written_query.replace("&", "\n") + "\n" + as_text(described.get("always"))
    in_body = as_text(described.get("always_in_body"))
    path = _path(template, parameters, call)
    query = [(_encoded(name), _encoded(value)) for name, value in _filled(always, call)]
    body: Any = {name: _typed(value) for name, value in _filled(in_body, call)}
    headers: dict[str, str] = {}
    used = BLANK.findall(f"{template} {always} {in_body}")
    for key, value in call.arguments.items():
        parameter = parameters.get(key, {})
        name, place = as_text(parameter.get("name")) or key, parameter.get("in", "query")
        if key in used:
            continue
        if place == "header":
            headers[name] = _header(name, value, parameter, call.input_name(key))
            continue
        if place != "query" and method == "GET":
            raise InputError(f"The request {call.operation} is a GET, and cannot have a body.")
        if place == "query":
            pairs = _pairs(name, value, as_text(parameter.get("style")) or "repeat")
            if parameter.get("reserved") == "yes":
                pairs = [(n, _RESERVED.sub(lambda m: unquote(m[0]), text)) for n, text in pairs]
            query += pairs
        else:
            body = value if place == "whole body" else as_object(body) | {name: value}
    return Request(path, query, body if method == "POST" else None, headers)


def _path(template: str, parameters: dict[str, JsonObject], call: Call) -> str:
    def filled(match: re.Match[str]) -> str:
        key = match[1]
        value, parameter = call.arguments[key], parameters.get(key, {})
        for item in _items(value):
            # Encoding is not enough: some servers decode a slash before they resolve the path.
            steps = re.split(r"[/\\;]", unquote(unquote(_plain(item))))
            if any(step.strip() in (".", "..") for step in steps) or not _plain(item).strip():
                raise CallError(f"{call.input_name(key)} cannot be {quoted(_plain(item))}.")
        if not _items(value):
            raise CallError(f"{call.input_name(key)} cannot be empty.")
        return _expanded(as_text(parameter.get("name")) or key, value, parameter, _encoded)

    return BLANK.sub(filled, template)


def _header(name: str, value: Any, parameter: JsonObject, input_name: str) -> str:
    if SET_BY_HTTP.fullmatch(name) or not _HEADER_NAME.fullmatch(name):
        raise InputError(f"An input cannot be sent as the header {quoted(name)}.")
    text = _expanded(name, value, parameter, _plain).strip()
    if not (text.isascii() and text.isprintable()):
        raise CallError(f"{input_name} can only have plain ASCII characters.")
    return text


def _expanded(name: str, value: Any, parameter: JsonObject, spelt: Callable[[Any], str]) -> str:
    """Returns a value for a path or a header, in OpenAPI's simple, label or matrix style."""
    style = as_text(parameter.get("style"))
    if style == "json":
        return spelt(compact(value))
    start = {"label": ".", "matrix": ";"}.get(style, "")
    named = f"{spelt(name)}=" if style == "matrix" else ""
    if parameter.get("explode") != "yes":
        return start + named + SEPARATORS.get(style, ",").join(map(spelt, _items(value)))
    if isinstance(value, dict):
        parts = [f"{spelt(key)}={spelt(member)}" for key, member in value.items()]
    else:
        parts = [named + spelt(item) for item in _items(value)]
    return start + (start or ",").join(parts)


def _filled(lines: str, call: Call) -> Iterator[tuple[str, str]]:
    """From lines of name=value. A line whose blanks are all left out is not sent."""
    for line in filter(str.strip, lines.splitlines()):
        name, _, value = (part.strip() for part in line.partition("="))
        keys = BLANK.findall(value)
        if all(key in call.arguments for key in keys):
            yield (
                name,
                BLANK.sub(lambda m: ",".join(map(_plain, _items(call.arguments[m[1]]))), value),
            )
        elif any(key in call.arguments for key in keys):
            raise CallError(f"Give {listed(map(call.input_name, keys))} together, or neither.")


def _pairs(name: str, value: Any, style: str) -> list[tuple[str, str]]:
    """As OpenAPI's styles have it: repeat is form with explode, and comma is form without."""
    if style == "json":
        return [(_encoded(name), _encoded(compact(value)))]
    if isinstance(value, dict) and style in ("deep", "repeat"):
        names = {key: f"{name}[{key}]" if style == "deep" else key for key in value}
        return [
            pair
            for key in value
            for pair in _pairs(names[key], value[key], "comma" if style == "deep" else style)
        ]
    items = list(map(_encoded, _items(value)))
    if style in SEPARATORS and items:
        items = [SEPARATORS[style].join(items)]
    return [(_encoded(name), item) for item in items]


def _items(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return [part for pair in value.items() for part in pair]
    return value if isinstance(value, list) else [value]


def _plain(value: Any) -> str:
    is_whole = isinstance(value, float) and value.is_integer()  # JSON Schema takes 5.0 for 5
    return value if isinstance(value, str) else compact(int(value) if is_whole else value)


def _encoded(value: Any) -> str:
    return quote(_plain(value), safe=":")


def _typed(text: str) -> Any:
    return json.loads(text) if _LITERAL.fullmatch(text) else text

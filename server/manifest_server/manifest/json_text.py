"""Reads JSON strictly, so that nothing in a file is dropped or changed unseen."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from manifest_server.common.messages import tr
from manifest_server.common.values import JsonPath
from manifest_server.common.words import quoted
from manifest_server.manifest.limits import (
    MAX_DEPTH,
    MAX_VALUES,
    TOO_DEEP,
    TOO_MANY_VALUES,
    MalformedTextError,
)

_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[{}\[\],:]|[^\s{}\[\],:"]+')

_CAUSES = {
    "Expecting ',' delimiter": tr("a comma or a closing bracket is missing"),
    "Expecting ':' delimiter": tr("a colon is missing after the name"),
    "Expecting property name": tr('a name in straight double quotes (") should start here'),
    "Expecting value": tr("a value should start here; text needs straight double quotes"),
    "Unterminated string": tr("the text that starts here has no closing quote"),
    "Invalid control character": tr("a line break or a tab stands inside quotes"),
    "Invalid \\": tr("a backslash inside quotes must be written twice"),
    "Extra data": tr("more follows after the closing bracket"),
}


def parse_json(text: str) -> tuple[Any, dict[JsonPath, int]]:
    """Returns the value, and the offset at which each of its parts starts."""
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise _explain_error(text, error) from None
    except RecursionError:
        raise MalformedTextError(TOO_DEEP) from None
    except ValueError:
        raise MalformedTextError(tr("it holds a number with thousands of digits")) from None
    offsets: dict[JsonPath, int] = {}
    for path, offset in _places(text):
        if path in offsets:
            raise MalformedTextError(repeated_key_cause(str(path[-1])), offset)
        if len(path) > MAX_DEPTH:
            raise MalformedTextError(TOO_DEEP, offset)
        if len(offsets) > MAX_VALUES:
            raise MalformedTextError(TOO_MANY_VALUES)
        offsets[path] = offset
    return value, offsets


def repeated_key_cause(key: str) -> str:
    return tr("the key {key} is repeated, and one of its values would be lost", key=quoted(key))


def _places(text: str) -> Iterator[tuple[JsonPath, int]]:
    """Yields where each member and item of valid JSON starts."""
    path: list[str | int] = []
    previous = ""
    for match in _TOKEN.finditer(text):
        token = match[0]
        if token in ("}", "]"):
            path.pop()
        elif token not in (",", ":"):
            if previous != ":":
                if path:
                    path[-1] = path[-1] + 1 if isinstance(path[-1], int) else json.loads(token)
                yield tuple(path), match.start()
            if token in ("{", "["):
                path.append("" if token == "{" else -1)
            elif token[0] not in '"tfn' and not math.isfinite(float(token)):
                raise MalformedTextError(
                    tr("{token} is not a number that JSON allows", token=quoted(token)),
                    match.start(),
                )
        previous = token


def _explain_error(text: str, error: json.JSONDecodeError) -> MalformedTextError:
    before, after = text[: error.pos].rstrip(), text[error.pos :].lstrip()
    if after.startswith(",") and "trailing comma" in error.msg:
        return MalformedTextError(tr("the last item has a comma after it"), error.pos)
    if before.endswith(",") and after.startswith(("}", "]")):
        return MalformedTextError(tr("the last item has a comma after it"), len(before) - 1)
    if not after:
        return MalformedTextError(tr("the file ends before its closing bracket"), error.pos)
    if after.startswith(("//", "/*", "#")):
        return MalformedTextError(tr("JSON does not allow comments"), error.pos)
    causes = (cause for start, cause in _CAUSES.items() if error.msg.startswith(start))
    return MalformedTextError(next(causes, error.msg), error.pos)

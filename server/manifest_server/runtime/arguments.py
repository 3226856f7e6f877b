"""Converts a call's arguments from how real clients send them to what the tool's inputs mean."""

import re
from typing import Any

from manifest_server.common.values import JsonObject
from manifest_server.manifest import Tool

_WHOLE_NUMBER = re.compile(r"([-+]?[0-9]{1,18})(\.0*)?")
_NUMBER = re.compile(r"[-+]?[0-9]{0,18}\.[0-9]{1,18}")


class InputTypes:
    def __init__(self, tool: Tool) -> None:
        self._types = {name: tool_input.type for name, tool_input in tool.inputs.items()}

    def converted(self, arguments: JsonObject) -> JsonObject:
        """Returns the arguments with "3" as a number and 2021 as text, where that is needed."""
        return {
            name: _convert(value, self._types.get(name, "")) for name, value in arguments.items()
        }


def _convert(value: Any, wanted: str) -> Any:
    if isinstance(value, str):
        if wanted in ("integer", "number") and (whole := _WHOLE_NUMBER.fullmatch(value.strip())):
            return int(whole[1])
        if wanted == "number" and _NUMBER.fullmatch(value.strip()):
            return float(value)
        if wanted == "boolean":
            return {"true": True, "false": False}.get(value.strip().lower(), value)
    # A fraction has lost its own digits on the way: 2021.10 arrives as 2021.1.
    elif type(value) is int or (type(value) is float and value.is_integer()):
        return {"string": str(int(value)), "integer": int(value)}.get(wanted, value)
    return value

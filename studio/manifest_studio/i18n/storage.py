"""Stores a message beside its English text, so that each later reader gets their own language."""

import json
from datetime import date, datetime
from numbers import Integral, Real
from typing import Any

from manifest_server.common.messages import Message, Template


def dump_message(text: str) -> str | None:
    """Returns a message's template and parameters as JSON, or None for any other text."""
    return json.dumps(_encoded(text)) if isinstance(text, Message) else None


def load_message(english: str, stored: str | None) -> str:
    """Returns the stored message, or the English text if none was stored with it."""
    return english if stored is None else _message(json.loads(stored))


def _encoded(value: Any) -> Any:
    match value:
        case Message():
            parameters = {name: _encoded(inner) for name, inner in value.parameters.items()}
            return {"template": value.template, "parameters": parameters}
        case datetime():
            return {"datetime": value.isoformat()}
        case date():
            return {"date": value.isoformat()}
        case bool() | None:
            return value
        case Integral():
            return int(value)
        case Real():
            return float(value)
        case BaseException():
            return _encoded(str(value))
    return str(value)


def _decoded(value: Any) -> Any:
    match value:
        case {"template": _}:
            return _message(value)
        case {"datetime": moment}:
            return datetime.fromisoformat(moment)
        case {"date": day}:
            return date.fromisoformat(day)
    return value


def _message(stored: dict[str, Any]) -> Message:
    template = Template(*stored["template"])
    parameters = {name: _decoded(value) for name, value in stored["parameters"].items()}
    wording = template.plural if template.plural and parameters["count"] != 1 else template.singular
    return Message(wording.format_map(parameters), template, parameters)

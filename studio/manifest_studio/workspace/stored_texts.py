"""Turns a text into two columns, its English and its message, and back.

A row without a message is shown as it is. That is so for a person's own words, and for all that was
stored before there were messages.
"""

import json
from collections.abc import Iterator
from typing import Any

from manifest_server.common.messages import Message
from manifest_server.common.values import JsonPath, compact
from manifest_studio.i18n import dump_message, in_english, load_message


def text_columns(text: str) -> tuple[str, str | None]:
    """Returns the text in English and its message, which `load_message` puts together again."""
    return in_english(text), dump_message(text)


def json_columns(value: Any) -> tuple[str, str]:
    """Returns the value as JSON in English, and each message in it with its path.

    The messages are kept apart, so that nothing a person or a model wrote can pass for one.
    """
    messages = [(path, json.loads(stored)) for path, stored in _dumped_messages(value, ())]
    return _storable(_with_english_texts(value)), _storable(messages)


def load_json(english: str, messages: str | None) -> Any:
    """Returns the list or object that `json_columns` was given, with its messages in place."""
    value = json.loads(english)
    for (*steps, key), message in json.loads(messages or "[]"):
        holder = value
        for step in steps:
            holder = holder[step]
        holder[key] = load_message(holder[key], json.dumps(message))
    return value


def _dumped_messages(value: Any, path: JsonPath) -> Iterator[tuple[JsonPath, str]]:
    if isinstance(value, str) and (stored := dump_message(value)):
        yield path, stored
    elif isinstance(value, dict):
        for key, member in value.items():
            yield from _dumped_messages(member, (*path, key))
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value):
            yield from _dumped_messages(item, (*path, index))


def _with_english_texts(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_english_texts(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [_with_english_texts(item) for item in value]
    return in_english(value) if isinstance(value, Message) else value


def _storable(value: Any) -> str:
    # A model may write half of a surrogate pair, which SQLite refuses.
    return compact(value).encode(errors="replace").decode()

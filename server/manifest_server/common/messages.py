"""Messages are English texts that keep their template and parameters, so they can be translated.

A message is a `str`, so the commands, the logs and the server use it as it is. The studio's pages
translate it when they show it, which lets one cached finding serve readers in several languages.
Adding to a message, or putting it in an f-string, gives plain English: make it a parameter instead.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self


class Template(NamedTuple):
    """Holds the English wording by which a message is looked up in a gettext catalogue."""

    singular: str
    plural: str | None = None
    context: str | None = None


class Message(str):
    """Holds a text, with the template and the named parameters that it was made from."""

    __slots__ = ("parameters", "template")
    template: Template
    parameters: dict[str, Any]

    def __new__(cls, text: str, template: Template, parameters: dict[str, Any]) -> Self:
        message = super().__new__(cls, text)
        message.template, message.parameters = template, parameters
        return message

    def __str__(self) -> str:
        """Returns the message itself, so that `str(error)` can still be translated."""
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self[:], self.template, self.parameters)


def tr(text: str, /, **parameters: Any) -> Message:
    """Marks a text for translation, and fills in its parameters as `str.format` does."""
    return Message(text.format_map(parameters), Template(text), parameters)


def trn(singular: str, plural: str, count: int, /, **parameters: Any) -> Message:
    """Marks a text whose wording depends on a number, which it can show as `{count}`."""
    parameters["count"] = count
    text = (singular if count == 1 else plural).format_map(parameters)
    return Message(text, Template(singular, plural), parameters)


def trc(context: str, text: str, /, **parameters: Any) -> Message:
    """Marks a text that is translated differently in different places, such as "Open"."""
    return Message(text.format_map(parameters), Template(text, None, context), parameters)


def with_parameters(message: Message, /, **parameters: Any) -> Message:
    """Returns the same message about something else, such as another subject."""
    template, parameters = message.template, message.parameters | parameters
    wording = template.plural if template.plural and parameters["count"] != 1 else template.singular
    return Message(wording.format_map(parameters), template, parameters)


def plain_text(text: str) -> str:
    """Returns a text that no page will translate, for what a model or a file is given."""
    return text[:]


def join_texts(separator: str, texts: Iterable[str]) -> str:
    """Does what `str.join` does, and keeps each message among the texts translatable."""
    parts = list(texts)
    if len(parts) == 1:
        return parts[0]
    joined = separator.join(parts)
    if not any(isinstance(part, Message) for part in parts):
        return joined
    parameters = {f"_{index}": part for index, part in enumerate(parts)}
    template = "{separator}".join(f"{{{name}}}" for name in parameters)
    return Message(joined, Template(template), parameters | {"separator": separator})


def sentences(*texts: str) -> str:
    """Joins whole sentences with spaces, and leaves out the empty ones."""
    return join_texts(" ", filter(None, texts))

"""The language of the person for whom a page is being drawn.

The pages import `tr`, `trn` and `trc` from here. These give a message that already reads in that
language, because Streamlit takes a label as it is. It can still be stored and translated anew.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from manifest_server.common import messages
from manifest_server.common.messages import Message
from manifest_studio.i18n.translator import ENGLISH, Translator

_translator: ContextVar[Translator] = ContextVar("translator", default=ENGLISH)


def reader_translator() -> Translator:
    return _translator.get()


@contextmanager
def reading_with(translator: Translator) -> Iterator[None]:
    token = _translator.set(translator)
    try:
        yield
    finally:
        _translator.reset(token)


def translated(text: str) -> str:
    """Returns a message in the reader's language, and any other text as it is."""
    if not isinstance(text, Message):
        return text
    return Message(_translator.get().render(text), text.template, text.parameters)


def tr(text: str, /, **parameters: Any) -> str:
    return translated(messages.tr(text, **parameters))


def trn(singular: str, plural: str, count: int, /, **parameters: Any) -> str:
    return translated(messages.trn(singular, plural, count, **parameters))


def trc(context: str, text: str, /, **parameters: Any) -> str:
    return translated(messages.trc(context, text, **parameters))

"""Holds the language of the person for whom a page is being drawn.

The pages import `tr`, `trn` and `trc` from here. These give a message that already reads in that
language, because Streamlit takes a label as it is. It can still be stored and translated anew.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from manifest_server.common import messages
from manifest_server.common.messages import Message
from manifest_studio.i18n.translator import ENGLISH, Translator

_P = ParamSpec("_P")
_T = TypeVar("_T")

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


def in_reader_language(function: Callable[_P, _T]) -> Callable[_P, _T]:
    """Returns a function that keeps the present reader's language, whenever it is called.

    Another thread, a fragment and a download that is made on the click all run outside the drawing.
    """
    translator = reader_translator()

    @wraps(function)
    def call(*arguments: _P.args, **keywords: _P.kwargs) -> _T:
        with reading_with(translator):
            return function(*arguments, **keywords)

    return call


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

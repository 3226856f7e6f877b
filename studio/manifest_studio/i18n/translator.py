"""Writes a message in one language, with that language's numbers and dates."""

import re
from collections.abc import Callable
from datetime import date
from functools import cached_property, lru_cache
from gettext import NullTranslations
from numbers import Number
from string import Formatter
from typing import TYPE_CHECKING, Any

from manifest_server.common.messages import Message

if TYPE_CHECKING:
    from babel import Locale


class Translator:
    """Holds a language's catalogue and conventions. A message that it lacks stays in English."""

    def __init__(self, code: str, catalogue: NullTranslations) -> None:
        self.code = code
        self._catalogue = catalogue

    @cached_property
    def locale(self) -> "Locale":
        from babel import Locale  # slow to import, and the commands never need it

        return Locale.parse(self.code)

    @property
    def name(self) -> str:
        """Returns the language's name for itself, as a menu shows it."""
        name = self.locale.display_name or self.code
        return name[0].upper() + name[1:]

    @property
    def tag(self) -> str:
        """Returns the language's code as HTML writes it, such as "pt-BR"."""
        return self.code.replace("_", "-")

    def render(self, text: str, escape: Callable[[str], str] = str) -> str:
        """Returns a message as plain text in this language, and any other text as it is.

        `escape` is given each piece of the wording and each parameter, for use in markup.
        """
        if not isinstance(text, Message):
            return escape(text)
        pieces = []
        for words, name, specification in _parsed(self.wording_of(text)):
            pieces.append(escape(words))
            if name is not None:
                pieces.append(self._parameter(text.parameters[name], specification, escape))
        return "".join(pieces)

    def number(self, value: Any, specification: str = ",") -> str:
        """Formats a number as `format` does, with this language's marks."""
        return format(value, specification).translate(self._number_marks)

    def date(self, value: date, pattern: str) -> str:
        """Formats a date as `strftime` does, with this language's months and days."""
        if self.code == "en":
            return format(value, pattern)
        months, days = self.locale.months["format"], self.locale.days["format"]
        names = {
            "%b": months["abbreviated"][value.month],
            "%B": months["wide"][value.month],
            "%a": days["abbreviated"][value.weekday()],
            "%A": days["wide"][value.weekday()],
        }
        return format(value, re.sub("%.", lambda code: names.get(code[0], code[0]), pattern))

    def wording_of(self, message: Message) -> str:
        """Returns a message's template in this language, with its parameters still to fill in."""
        singular, plural, context = message.template
        if plural is not None:
            return self._catalogue.ngettext(singular, plural, message.parameters["count"])
        if context is not None:
            return self._catalogue.pgettext(context, singular)
        # A catalogue keeps its own header under the empty text.
        return singular and self._catalogue.gettext(singular)

    def _parameter(self, value: Any, specification: str, escape: Callable[[str], str]) -> str:
        if isinstance(value, date):
            return escape(self.date(value, specification))
        if isinstance(value, Number):
            return escape(self.number(value, specification))
        return self.render(value if isinstance(value, str) else str(value), escape)

    @cached_property
    def _number_marks(self) -> dict[int, str]:
        if self.code == "en":
            return {}
        symbols = self.locale.number_symbols["latn"]
        percent = self.locale.percent_formats[None].suffix[0] or "%"
        return {ord(","): symbols["group"], ord("."): symbols["decimal"], ord("%"): percent}


ENGLISH = Translator("en", NullTranslations())


def in_english(text: str) -> str:
    """Returns plain English text, whichever language a message was last shown in."""
    return ENGLISH.render(text)


@lru_cache(maxsize=8192)
def _parsed(template: str) -> list[tuple[str, str | None, str]]:
    fields = Formatter().parse(template)
    return [(words, name, specification or "") for words, name, specification, _ in fields]

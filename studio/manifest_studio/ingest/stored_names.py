"""Gives a reader's words to the names that the studio makes up for sheets, levels and columns.

A name such as "Header row 2" is an identifier: plans store it, and `load --column` takes it. It is
spelt apart from its message, so that rewording the message cannot change what is stored.
"""

from manifest_server.common.messages import Message
from manifest_server.common.words import shortened


def shown_as(name: str, words: Message) -> str:
    """Returns a text that is stored, compared and printed as `name`, and is `words` on a page."""
    return Message(name, words.template, words.parameters)


def as_stored(name: str) -> str:
    """Returns a name as plain text, for where a page must not translate it."""
    return name[:]


def derived_key(name: str, words: Message) -> str:
    """Returns what `shown_as` does, for a name that is made of a column's title.

    A long one stays plain text, because quoting cuts only plain text short.
    """
    return shown_as(name, words) if shortened(name) == name else name

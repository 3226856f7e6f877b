"""Writes HTML and Markdown in which people's text stays text."""

import re
from html import escape

from manifest_server.common.words import printable
from manifest_studio.i18n import reader_translator


def literal(text: str) -> str:
    """Returns a text for use inside Markdown, which Streamlit reads in nearly every label.

    Only a code span stops links and images; backslashes do not.
    """
    text = reader_translator().render(text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {on_one_line(text) or ' '} {fence}"


def on_one_line(text: str) -> str:
    """Escapes what cannot be printed, but for the no-break spaces that French is written with."""
    return re.sub("[^\xa0\u202f]+", lambda run: printable(run[0]), text)


class Html(str):
    """Holds markup that is already safe."""


def tag(name: str, *children: str, css: str = "", **attributes: str) -> Html:
    """Returns an element whose children are escaped, unless they are Html."""
    attributes = {key.replace("_", "-"): value for key, value in attributes.items()}
    if css:
        attributes["class"] = css
    render = reader_translator().render
    written = "".join(f' {key}="{escape(render(value))}"' for key, value in attributes.items())
    return Html(f"<{name}{written}>{join_html(*children)}</{name}>")


def join_html(*children: str) -> Html:
    """Escapes each child that is not Html, and puts each message in the reader's language.

    A message's parameters may be Html, so that a link or an emphasis can stand inside a sentence.
    """
    render = reader_translator().render
    return Html("".join(render(child, _escaped) for child in children))


def _escaped(text: str) -> str:
    return text if isinstance(text, Html) else escape(text)


def prose(*children: str, css: str = "") -> Html:
    """Returns a person's paragraph, with its line breaks and its own direction."""
    return tag("p", *children, css=f"ms-prose {css}".strip(), dir="auto")

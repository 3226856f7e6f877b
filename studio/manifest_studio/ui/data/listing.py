"""Draws the links, search boxes and page numbers that the Data page's long lists share."""

from collections.abc import Callable, Sequence
from typing import TypeVar
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from manifest_server.common.values import compact
from manifest_server.common.words import fold
from manifest_studio.common.markup import Html, tag
from manifest_studio.i18n import tr
from manifest_studio.ui.session.data_place import DataPlace
from manifest_studio.ui.session.navigation import show_data
from manifest_studio.ui.session.pages import Page
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import components

_OPEN = "open"

_Item = TypeVar("_Item")


def link(view: View, place: DataPlace, *children: str, css: str = "", **attributes: str) -> Html:
    """Returns a link for `markup`, which can also be opened in a browser tab of its own."""
    query = place.as_query()
    href = f"{view.link_to(Page.DATA)}&{urlencode({'tab': place.tab, **query})}"
    pressed = compact([_OPEN, urlencode(query)])
    return tag("a", *children, css=css or "ms-link", href=href, data_action=pressed, **attributes)


def markup(key: str, html: Html, **verbs: Callable[..., object]) -> None:
    """Draws links, and buttons whose action is the name of one of `verbs` and its arguments."""
    handlers = {
        _OPEN: lambda query: show_data(DataPlace.from_query(dict(parse_qsl(query)))),
        **verbs,
    }

    def act(picked: list[str]) -> None:
        handlers[picked[0]](*picked[1:])

    components.markup(key, html, act)


def draw_way_back(view: View) -> None:
    markup("way-back", link(view, DataPlace(), tr("← All that you publish")))


def search_words(label: str, key: str) -> list[str]:
    """Draws a search box, and returns its words without case and accents."""
    typed = st.text_input(
        label,
        key=key,
        placeholder=label,
        label_visibility="collapsed",
        icon=":material/search:",
        autocomplete="off",
        live=True,
        persist_state="session",
    )
    return fold(typed).split()


def page_of(rows: Sequence[_Item], size: int, key: str, showing: int = 0) -> Sequence[_Item]:
    """Draws any page numbers, and returns the open page's rows. It starts at the row `showing`."""
    if (pages := -(-len(rows) // size)) < 2:
        return rows
    number = st.pagination(
        pages,
        default=showing // size + 1,
        max_visible_pages=5,
        key=f"{key}-{pages}",
        persist_state="session",
    )
    return rows[(number - 1) * size : number * size]

"""The pages follow the browser's language, unless the person has chosen another."""

from dataclasses import dataclass
from urllib.parse import urlencode

import streamlit as st

from manifest_studio.common.markup import tag
from manifest_studio.i18n import Languages, Translator, accepted_languages, reader_translator, tr
from manifest_studio.ui.session.state import replace_state, state_of
from manifest_studio.ui.web.language import COOKIE, PARAMETER, PATH
from manifest_studio.ui.widgets import controls


@dataclass(frozen=True)
class _Choice:
    """Holds the language chosen in the sidebar. Streamlit sees its cookie only after a reload."""

    code: str = ""


def current(languages: Languages) -> Translator:
    """Returns the language of the person at this session's browser."""
    return languages.best_for(
        [
            state_of(_Choice).code,
            st.context.cookies.get(COOKIE, ""),
            st.context.locale or "",
            *accepted_languages(st.context.headers.get("accept-language", "")),
        ]
    )


def address_of_choice() -> str | None:
    """Returns the address that a browser fetches to remember this session's choice, if any."""
    code = state_of(_Choice).code
    return _address(code, {}) if code else None


def draw_choice(languages: Languages) -> None:
    """Draws a list that changes the language without a reload, so that nothing typed is lost."""
    controls.choice(
        tr("Language"),
        [(code, translator.name) for code, translator in languages.translators.items()],
        reader_translator().code,
        lambda code: replace_state(_Choice(code)),
        key="language",
        is_label_hidden=True,
    )


def draw_links(languages: Languages) -> None:
    """Draws a link to each other language, for a visitor who may not load the studio's scripts."""
    query = st.query_params.to_dict()
    links = [
        tag("a", translator.name, href=_address(code, query), lang=translator.tag)
        for code, translator in languages.translators.items()
        if code != reader_translator().code
    ]
    st.html(tag("nav", *links, aria_label=tr("Language"), style="display: flex; gap: 1rem"))


def _address(code: str, query: dict[str, str]) -> str:
    return f".{PATH}?{urlencode(query | {PARAMETER: code})}"

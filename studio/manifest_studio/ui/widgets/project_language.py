"""Draws the choice of a project's language, which is not that of the pages."""

from functools import partial

import streamlit as st

from manifest_studio.design.edits.languages import with_language
from manifest_studio.design.language import supported_language
from manifest_studio.i18n import BUNDLED, bundled_translator, reader_translator, tr
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls


def options() -> controls.Options:
    return [(code, bundled_translator(code).name) for code in BUNDLED]


def nearest_to_reader() -> str:
    """Returns the reader's language if a project can be in it, or else the default one."""
    return supported_language(reader_translator().code)


def draw(view: View) -> None:
    """Draws the open project's language, for its editors to change."""

    def change(language: str) -> None:
        edit = partial(with_language, language=supported_language(language))
        view.edit(tr("Changed the project's language"), edit)()

    controls.choice(
        tr("Project's language"),
        options(),
        view.draft.translator.code,
        change,
        key=view.key("language"),
        disabled=view.is_read_only,
    )
    st.caption(
        tr(
            "The studio writes its own texts, the release note and the page about the tools in it. "
            "Paragraphs that you have written or changed are not translated."
        )
    )

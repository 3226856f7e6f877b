"""Offers to start a project from a template, from an example or from nothing."""

from dataclasses import dataclass

import streamlit as st

from manifest_studio import projects
from manifest_studio.catalog.edits.tables import holds_the_example
from manifest_studio.design.language import DEFAULT_LANGUAGE, supported_language
from manifest_studio.i18n import tr
from manifest_studio.ui.session.actions import attempt
from manifest_studio.ui.session.data_place import DataPlace, Section
from manifest_studio.ui.session.navigation import open_project, show_data, show_tab
from manifest_studio.ui.session.pages import DataTab
from manifest_studio.ui.session.state import state_of
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls, project_language


@dataclass
class _NewProject:
    chosen_language: str = ""

    @property
    def language(self) -> str:
        return self.chosen_language or project_language.nearest_to_reader()

    def choose_language(self, language: str) -> None:
        self.chosen_language = supported_language(language)


def draw(view: View) -> None:
    # The handlers read the language when they run, as a press may come before the next drawing.
    new = state_of(_NewProject)

    def start_with(template: str) -> None:
        _start_from_template(view, template, new.language)

    def start_empty() -> None:
        open_project(projects.start_empty(view.workspace, view.person, new.language))

    def start_example(template: str) -> None:
        open_project(projects.start_from_example(view.workspace, view.person, template))

    with st.container(border=True):
        st.subheader(tr("Start a project"))
        st.caption(tr("Your own figures get four ready tools, and your documents two."))
        controls.choice(
            tr("Project's language"),
            project_language.options(),
            new.language,
            new.choose_language,
            key="new-project-language",
        )
        with st.container(horizontal=True, gap="xsmall"):
            with_figures = attempt(start_with, "statistics")
            controls.button(tr("Start with our data"), type="primary", on_click=with_figures)
            with_documents = attempt(start_with, "documents")
            controls.button(tr("Start with our documents"), on_click=with_documents)
            controls.button(tr("Start empty"), on_click=attempt(start_empty))
        st.caption(
            tr(
                "The examples are of a fictional office, with invented figures and documents. "
                "They are in English."
            )
        )
        with st.container(horizontal=True, gap="xsmall"):
            example = attempt(start_example, "statistics")
            controls.button(tr("Start from the example"), on_click=example)
            controls.button(tr("Documents example"), on_click=attempt(start_example, "documents"))


def offer_own_language(view: View) -> None:
    """Leads a newcomer from the English example to a project in the language that they read."""
    language = project_language.nearest_to_reader()
    if view.is_read_only or language in (DEFAULT_LANGUAGE, view.draft.translator.code):
        return
    if not holds_the_example(view.draft) or len(view.workspace.projects()) > 1:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(tr("This example is in English."), width="content")
        controls.button(
            tr("Start a project in your language"),
            on_click=attempt(_start_from_template, view, "statistics", language),
        )


def _start_from_template(view: View, template: str, language: str) -> None:
    open_project(projects.start_from_template(view.workspace, view.person, template, language))
    if template == "documents":
        show_data(DataPlace(section=Section.DOCUMENTS))
    else:
        show_tab(DataTab.ADD)

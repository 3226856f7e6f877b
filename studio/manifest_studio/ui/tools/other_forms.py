"""Draws the forms for the server's own details, a resource and a prompt template."""

import streamlit as st

from manifest_server.common.values import ABSENT
from manifest_server.manifest import Prompt, Resource, guidance_of
from manifest_server.runtime import ANSWERED_BY
from manifest_studio.design.draft import SERVER
from manifest_studio.i18n import tr
from manifest_studio.ui.session.view import View
from manifest_studio.ui.tools import binding_form
from manifest_studio.ui.widgets import controls, fields, project_language

_KINDS_OF_TEXT = [(ABSENT, tr("Plain text")), ("text/markdown", "Markdown")]


def draw_server(view: View) -> None:
    with st.container(border=True):
        name_column, version_column = st.columns([2, 1])
        with name_column:
            hint = tr("Short, as in national-statistics. Clients put it before each tool's name.")
            fields.text(view, (*SERVER, "server"), tr("Server name"), hint)
        with version_column:
            hint = tr("Three numbers, as in 1.0.0.")
            fields.text(view, (*SERVER, "version"), tr("Version"), hint)
        hint = tr("Whose figures these are, and what they cover.")
        fields.text(view, (*SERVER, "description"), tr("Description"), hint, long=True)
        fields.text(
            view,
            (*SERVER, "publicAddress"),
            tr("Public address"),
            tr(
                "Where assistants will reach it, once IT knows. It goes on the page about the "
                "tools."
            ),
            optional=True,
            placeholder=tr("Such as {example}", example="https://mcp.example.org/mcp"),
        )
        project_language.draw(view)
    with st.container(horizontal=True):
        if not view.draft.keys("tools"):
            _draw_add_button(view, "tools", tr("Add the first tool"))
        if guidance_of(view.draft.manifest) is None:
            _draw_add_button(view, "resources", tr("Add the guidance"))


def _draw_add_button(view: View, section: str, label: str) -> None:
    if not view.is_read_only:
        key = fields.key_of(view, (*SERVER, section))
        controls.button(
            label, key=key, icon=":material/add:", on_click=view.add_item, args=(section,)
        )


def draw_resource(view: View) -> None:
    item, binding = view.item, view.draft.binding
    resource = Resource((), view.draft.get(item))
    documents = [
        ([source, operation], binding_form.words_for(binding, source, title))
        for source, titles in binding.resources.items()
        for operation, title in titles.items()
    ]
    with st.container(border=True):
        address_column, name_column = st.columns(2)
        with address_column:
            hint = tr("As in stats://guidance, with no spaces.")
            fields.text(view, (*item, "uri"), tr("Address"), hint)
        with name_column:
            hint = tr("A word or two, shown to people.")
            fields.text(
                view, (*item, "name"), tr("Name"), hint, optional=True, placeholder=resource.name
            )
        hint = tr("What it holds, so that a model knows when to read it.")
        fields.text(view, (*item, "description"), tr("Description"), hint, long=True)
        options = [(None, tr("The text below")), *documents]
        hint = tr("Where its content comes from.")
        fields.choice(view, (*item, ANSWERED_BY), tr("Answered by"), options, hint)
        if binding.of_resource(resource) is None:
            hint = tr("What a model gets when it reads this. Left empty, it gets the description.")
            fields.text(view, (*item, "text"), tr("Text"), hint, long=True, optional=True)
            fields.choice(view, (*item, "mimeType"), tr("Kind of text"), _KINDS_OF_TEXT)


def draw_prompt(view: View) -> None:
    item = view.item
    with st.container(border=True):
        name_column, title_column = st.columns(2)
        with name_column:
            hint = tr("One word or a few, as in latest_figure.")
            fields.text(view, (*item, "name"), tr("Name"), hint)
        with title_column:
            hint = tr("A few words, shown to people.")
            fields.text(view, (*item, "title"), tr("Title"), hint, optional=True)
        hint = tr("What it asks for, so that people can pick it from their assistant's menu.")
        fields.text(view, (*item, "description"), tr("Description"), hint, long=True)
        hint = tr("The message that is sent. Write {{topic}} for a blank that the person fills in.")
        fields.text(view, (*item, "text"), tr("Text"), hint, long=True)
    for argument in Prompt((), view.draft.get(item)).arguments:
        address = (*item, "arguments", argument["name"])
        with st.container(border=True):
            label = tr("What to fill in for {blank}", blank=argument["name"])
            fields.text(view, (*address, "description"), label, optional=True)
            fields.switch(view, (*address, "required"), tr("It must be filled in"))

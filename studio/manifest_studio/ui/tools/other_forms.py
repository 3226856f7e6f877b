"""Draws the forms for the server's own details, a resource and a prompt template."""

import streamlit as st

from manifest_server.common.values import ABSENT
from manifest_server.manifest import Prompt, Resource, guidance_of
from manifest_server.runtime import ANSWERED_BY
from manifest_studio.design.draft import SERVER
from manifest_studio.ui.session.view import View
from manifest_studio.ui.tools import binding_form
from manifest_studio.ui.widgets import controls, fields

_KINDS_OF_TEXT = [(ABSENT, "Plain text"), ("text/markdown", "Markdown")]


def server(view: View) -> None:
    with st.container(border=True):
        name, version = st.columns([2, 1])
        with name:
            hint = "Short, as in national-statistics. Clients put it before each tool's name."
            fields.text(view, (*SERVER, "server"), "Server name", hint)
        with version:
            fields.text(view, (*SERVER, "version"), "Version", "Three numbers, as in 1.0.0.")
        hint = "Whose figures these are, and what they cover."
        fields.text(view, (*SERVER, "description"), "Description", hint, long=True)
        hint = "Where assistants will reach it, once IT knows. It goes on the page about the tools."
        example = "Such as https://mcp.example.org/mcp"
        fields.text(
            view,
            (*SERVER, "publicAddress"),
            "Public address",
            hint,
            optional=True,
            placeholder=example,
        )
    with st.container(horizontal=True):
        _add_button(view, "tools", "Add the first tool", not view.draft.keys("tools"))
        _add_button(view, "resources", "Add the guidance", guidance_of(view.draft.manifest) is None)


def _add_button(view: View, section: str, label: str, is_needed: bool) -> None:
    if is_needed and not view.is_read_only:
        key = fields.key_of(view, (*SERVER, section))
        controls.button(
            label, key=key, icon=":material/add:", on_click=view.add_item, args=(section,)
        )


def resource(view: View) -> None:
    item, binding = view.item, view.draft.binding
    stored = Resource((), view.draft.get(item))
    documents = [
        ([source, operation], binding_form.words_for(binding, source, title))
        for source, titles in binding.resources.items()
        for operation, title in titles.items()
    ]
    with st.container(border=True):
        address, name = st.columns(2)
        with address:
            fields.text(view, (*item, "uri"), "Address", "As in stats://guidance, with no spaces.")
        with name:
            hint = "A word or two, shown to people."
            fields.text(view, (*item, "name"), "Name", hint, optional=True, placeholder=stored.name)
        hint = "What it holds, so that a model knows when to read it."
        fields.text(view, (*item, "description"), "Description", hint, long=True)
        options = [(None, "The text below"), *documents]
        fields.choice(
            view, (*item, ANSWERED_BY), "Answered by", options, "Where its content comes from."
        )
        if binding.of_resource(stored) is None:
            hint = "What a model gets when it reads this. Left empty, it gets the description."
            fields.text(view, (*item, "text"), "Text", hint, long=True, optional=True)
            fields.choice(view, (*item, "mimeType"), "Kind of text", _KINDS_OF_TEXT)


def prompt(view: View) -> None:
    item = view.item
    with st.container(border=True):
        name, title = st.columns(2)
        with name:
            fields.text(view, (*item, "name"), "Name", "One word or a few, as in latest_figure.")
        with title:
            fields.text(
                view, (*item, "title"), "Title", "A few words, shown to people.", optional=True
            )
        hint = "What it asks for, so that people can pick it from their assistant's menu."
        fields.text(view, (*item, "description"), "Description", hint, long=True)
        hint = "The message that is sent. Write {topic} for a blank that the person fills in."
        fields.text(view, (*item, "text"), "Text", hint, long=True)
    for argument in Prompt((), view.draft.get(item)).arguments:
        address = (*item, "arguments", argument["name"])
        with st.container(border=True):
            label = f"What to fill in for {argument['name']}"
            fields.text(view, (*address, "description"), label, optional=True)
            fields.switch(view, (*address, "required"), "It must be filled in")

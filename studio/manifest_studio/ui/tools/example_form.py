"""Edits a tool's example call, with a field for each input."""

import streamlit as st

from manifest_server.common.values import JsonObject, as_object, as_text
from manifest_server.manifest import Tool
from manifest_studio.common.markup import tag
from manifest_studio.design.draft import Address
from manifest_studio.i18n import tr
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import fields

_LONGEST_ADDRESS = 7
"""A group of fields that lies deeper than this is not split into its members."""


def draw(view: View, tool: Tool) -> None:
    address = (*view.item, "example")
    with st.container(key=fields.key_of(view, address)):
        if text := tool.text("example"):
            warning = tr("Filling in a value replaces this text: {text}", text=text)
            st.html(tag("p", warning, css="ms-quiet"))
        st.caption(
            tr("One call that works. Leave out the inputs that it does not need.")
            if tool.inputs
            else tr("This tool takes no inputs, so its example is the empty call.")
        )
        for index, (name, key) in enumerate(view.draft.input_keys(view.item[1]).items()):
            if index % 2 == 0:
                row = st.columns(2)
            with row[index % 2]:
                schema = tool.inputs[name].raw
                _draw_value(view, (*address, key), name, schema, name in tool.required)


def _draw_value(
    view: View, address: Address, name: str, schema: JsonObject, is_required: bool = False
) -> None:
    members = as_object(schema.get("properties"))
    if members and len(address) < _LONGEST_ADDRESS:
        for key, member in members.items():
            _draw_value(view, (*address, key), f"{name}: {key}", as_object(member))
        return
    label = tr("{name} (required)", name=name) if is_required else name
    fields.typed_value(view, address, label, schema, as_text(schema.get("description")))

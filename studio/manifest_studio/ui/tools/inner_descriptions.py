"""Edits the descriptions inside a nested schema, and leaves its structure as it is."""

from math import ceil

import streamlit as st

from manifest_server.common.values import JsonObject, as_object, as_text
from manifest_server.manifest.schemas import path_in_words, type_in_words
from manifest_studio.common.markup import join_html, tag
from manifest_studio.design.draft import ROOT_SCHEMAS, Address, inner_path
from manifest_studio.i18n import tr
from manifest_studio.ui.session.navigation import location
from manifest_studio.ui.session.state import set_widget_value
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import fields

_BOXES_ON_A_PAGE = 12
"""Each box slows every redraw, and an imported schema may have hundreds."""


def draw(view: View, schema: Address, title: str) -> None:
    addresses = view.draft.descriptions_inside(schema)
    if schema[-1] in ROOT_SCHEMAS and "description" in view.draft.keys(*schema):
        addresses.insert(0, (*schema, "description"))
    if not addresses:
        return
    key = f"inner-{fields.key_of(view, schema)}"
    if (wanted_field := location().wanted_field) in addresses:
        set_widget_value(key, True)
        set_widget_value(f"{key}-page", addresses.index(wanted_field) // _BOXES_ON_A_PAGE + 1)
    expander = st.expander(
        f"{title} ({len(addresses)})", key=key, on_change="rerun", type="compact"
    )
    if not expander.open:
        return
    with expander:
        page_count = ceil(len(addresses) / _BOXES_ON_A_PAGE)
        page = st.pagination(page_count, key=f"{key}-page") if page_count > 1 else 1
        for address in addresses[(page - 1) * _BOXES_ON_A_PAGE : page * _BOXES_ON_A_PAGE]:
            _draw_description(view, address)


def _draw_description(view: View, address: Address) -> None:
    path = inner_path(address)
    name = tag("span", path_in_words(path) or tr("The whole"), css="ms-name")
    label = join_html(name, " ", _describe_type(as_object(view.draft.get(address[:-1]))))
    # Without its description, a schema that is no field would lose its box under the cursor.
    is_member = path[-2:-1] in (("properties",), ("$defs",), ("definitions",))
    hint = tr("Say what this field holds, and how it is written.")
    fields.text(view, address, label, long=True, optional=is_member, placeholder=hint)


def _describe_type(schema: JsonObject) -> str:
    if reference := as_text(schema.get("$ref")):
        # Translators: follows a field's name, in place of its type.
        return tr("as defined by {definition}", definition=reference.rpartition("/")[2])
    if schema.keys() & {"anyOf", "oneOf"}:
        return tr("in one of several forms")
    return type_in_words(schema)

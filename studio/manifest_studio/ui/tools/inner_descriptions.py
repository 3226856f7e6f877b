"""Edits the descriptions inside a nested schema, and leaves its structure as it is."""

import streamlit as st

from manifest_server.common.values import JsonObject, as_object, as_text
from manifest_server.manifest.schemas import path_in_words, type_in_words
from manifest_studio.common.markup import join_html, tag
from manifest_studio.design.draft import ROOT_SCHEMAS, Address, inner_path
from manifest_studio.ui.session.navigation import location
from manifest_studio.ui.session.state import set_widget_value
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import fields

_AT_ONCE = 12
"""Each box slows every redraw, and an imported schema may have hundreds."""


def draw(view: View, schema: Address, title: str) -> None:
    addresses = view.draft.descriptions_inside(schema)
    if schema[-1] in ROOT_SCHEMAS and "description" in view.draft.keys(*schema):
        addresses.insert(0, (*schema, "description"))
    if not addresses:
        return
    key = f"inner-{fields.key_of(view, schema)}"
    if (wanted := location().wanted_field) in addresses:
        set_widget_value(key, True)
        set_widget_value(f"{key}-page", addresses.index(wanted) // _AT_ONCE + 1)
    holder = st.expander(f"{title} ({len(addresses)})", key=key, on_change="rerun", type="compact")
    if not holder.open:
        return
    with holder:
        pages = -(-len(addresses) // _AT_ONCE)
        page = st.pagination(pages, key=f"{key}-page") if pages > 1 else 1
        for address in addresses[(page - 1) * _AT_ONCE : page * _AT_ONCE]:
            _description(view, address)


def _description(view: View, address: Address) -> None:
    inner = inner_path(address)
    name = tag("span", path_in_words(inner) or "The whole", css="ms-name")
    label = join_html(name, f" {_kind(as_object(view.draft.get(address[:-1])))}")
    # Without its description, a schema that is no field would lose its box under the cursor.
    is_member = inner[-2:-1] in (("properties",), ("$defs",), ("definitions",))
    hint = "Say what this field holds, and how it is written."
    fields.text(view, address, label, long=True, optional=is_member, placeholder=hint)


def _kind(schema: JsonObject) -> str:
    if target := as_text(schema.get("$ref")):
        return f"as defined by {target.rpartition('/')[2]}"
    return (
        "in one of several forms" if schema.keys() & {"anyOf", "oneOf"} else type_in_words(schema)
    )

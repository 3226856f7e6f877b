"""Draws widgets that are bound to a field of the draft. Drawing one never writes."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from manifest_server.common.messages import sentences
from manifest_server.common.values import ABSENT, JsonObject, as_list, as_object
from manifest_server.manifest.schemas import main_type
from manifest_studio.common.markup import literal
from manifest_studio.design import labels
from manifest_studio.design.draft import Address, digest_of
from manifest_studio.design.edits import fields as stored
from manifest_studio.design.edits.notation import JSON, Notation
from manifest_studio.design.edits.typed import fits_a_form, to_text
from manifest_studio.i18n import tr
from manifest_studio.ui.session.navigation import location
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls, remarks


def key_of(view: View, address: Address) -> str:
    return f"field-{digest_of([view.project.id, address])[:16]}"


def wanted_keys(view: View) -> list[str]:
    """Returns the key of the widget that a finding leads to, then of the parts that hold it."""
    address = location().wanted_field
    shortest = len(view.item)
    return [key_of(view, address[:length]) for length in range(len(address), shortest, -1)]


def value_of(view: View, address: Address) -> Any:
    """Returns what a field shows: the draft's value, or the person's own if the two conflict."""
    conflict = view.conflicts.get(address)
    return conflict.value if conflict else stored.read(view.draft, address)


def _draw_bound(
    view: View, address: Address, widget: str, notation: Notation, label: str, **details: Any
) -> None:
    controls.field(
        widget,
        f"{key_of(view, address)}-{widget}",
        label,
        notation.text_of(value_of(view, address)),
        {"project": view.project.id, "address": address, "notation": notation},
        about=labels.label(address, view.draft),
        disabled=view.is_read_only,
        **details,
    )


def text(
    view: View,
    address: Address,
    label: str,
    hint: str = "",
    *,
    long: bool = False,
    optional: bool = False,
    placeholder: str = "",
) -> None:
    """Draws one line, or a box that grows. An optional text that is emptied leaves the manifest."""
    notation = Notation("optional" if optional else "name" if stored.is_name(address) else "text")
    # A half-typed name would be written into every text that mentions the old one.
    details = {"placeholder": placeholder, "isSentWhole": stored.is_renaming(address)}
    _draw_bound(view, address, "text" if long else "line", notation, label, hint=hint, **details)
    remarks.beside(view, address)


def typed_value(
    view: View, address: Address, label: str, schema: JsonObject, hint: str = ""
) -> None:
    """Draws a field for a value of the schema's type, such as a default or an example."""
    kind = main_type(schema)
    types = {"type": kind, "items": {"type": main_type(as_object(schema.get("items")))}}
    if not fits_a_form(value_of(view, address)):
        kept_as_it_is(literal(label), value_of(view, address))
    elif kind == "array":
        hint = sentences(hint, tr("One on each line."))
        _draw_bound(view, address, "text", Notation("typed", types), label, hint=hint)
    elif kind == "boolean" or as_list(schema.get("enum")):
        options = [
            (value, to_text(value)) for value in as_list(schema.get("enum")) or (True, False)
        ]
        choice(view, address, label, [(ABSENT, tr("Not given")), *options], hint)
    else:
        _draw_bound(view, address, "line", Notation("typed", types), label, hint=hint)


def choice(
    view: View,
    address: Address,
    label: str,
    options: controls.Options,
    hint: str = "",
    *,
    or_typed: bool = False,
) -> None:
    listed = controls.as_listed(options, value_of(view, address))
    _draw_bound(view, address, "choice", JSON, label, hint=hint, options=listed, orTyped=or_typed)


def switch(view: View, address: Address, label: str) -> None:
    _draw_bound(view, address, "switch", JSON, label)


def names(view: View, address: Address, label: str, meanings: Mapping[str, str], hint: str) -> None:
    """Draws a field for several names, which are picked by their meanings or typed."""
    _draw_bound(view, address, "names", JSON, label, hint=hint, meanings=list(meanings.items()))


def kept_as_it_is(label: str, value: Any) -> None:
    """Shows a part of the manifest that no form can edit."""
    with st.expander(
        tr("{part}: kept as it is", part=label), icon=":material/lock:", type="compact"
    ):
        st.caption(tr("The forms cannot show this part. It is saved and exported untouched."))
        st.json(value if isinstance(value, dict | list) else [value])

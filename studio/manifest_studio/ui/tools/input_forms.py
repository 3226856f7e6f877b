"""Edits a tool's inputs, and the example call that is made from them."""

from functools import partial

import streamlit as st

from manifest_server.common.values import ABSENT, JsonObject, as_object, as_text
from manifest_server.manifest import Input, Tool
from manifest_server.manifest.schemas import (
    TYPE_WORDS,
    main_type,
    type_in_words,
    without_descriptions,
)
from manifest_studio.common.markup import join_html, tag
from manifest_studio.design.draft import Address, new_key
from manifest_studio.design.edits import items
from manifest_studio.design.edits.fields import list_of
from manifest_studio.ui.session.navigation import location
from manifest_studio.ui.session.state import set_widget_value
from manifest_studio.ui.session.view import View
from manifest_studio.ui.tools import buttons, inner_descriptions
from manifest_studio.ui.widgets import fields

_ITEM_TYPES = [(name, TYPE_WORDS[name]) for name in ("string", "integer", "number", "boolean")]
_TYPES = [*_ITEM_TYPES, ("array", TYPE_WORDS["array"])]
_FORMATS = [
    (ABSENT, "Any text"),
    ("date", "A date, such as 2025-06-30"),
    ("date-time", "A date with a time"),
    ("uri", "A web address"),
    ("email", "An email address"),
]
_IN_THE_FORM = {"type", "description", "default", "enum", "codelist"}
_IN_THE_FORM_FOR = {
    "string": {"format"},
    "integer": {"minimum", "maximum"},
    "number": {"minimum", "maximum"},
    "array": {"items"},
}
_DEEPEST_EXAMPLE = 7


def inputs(view: View, tool: Tool) -> None:
    for name, key in view.draft.input_keys(view.item[1]).items():
        _input(view, tool, tool.inputs[name], (*view.item, "inputs", key))
    if not tool.inputs:
        st.caption("This tool takes no inputs. Add one for each thing that a model has to tell it.")

    def add() -> None:
        key = new_key()
        edit = partial(items.add_input, tool_key=view.item[1], key=key)
        view.edit(f"Added an input to {tool.name}", edit, (*view.item, "inputs", key, "name"))()

    with st.container(key=fields.key_of(view, (*view.item, "inputs"))):
        buttons.small(view, view.item, "Add an input", "add", add)
    if tool.schema_extras:
        extras = (*view.item, "inputSchemaExtras")
        inner_descriptions.draw(view, extras, "Descriptions in the shared definitions")
        fields.kept_as_it_is("Rules across the inputs", without_descriptions(tool.schema_extras))


def _input(view: View, tool: Tool, tool_input: Input, address: Address) -> None:
    is_required = "required" if tool_input.name in tool.required else "optional"
    label = join_html(
        tag("span", tool_input.name, css="ms-name"), f" {_safe_type(tool_input)}, {is_required}"
    )
    description = (*address, "schema", "description")
    details_key = f"details-{fields.key_of(view, address)}"
    wanted = location().wanted_field
    if wanted[:4] == address and wanted[-1] != "description":
        set_widget_value(details_key, True)
    with st.container(border=True, gap="xsmall", key=fields.key_of(view, address)):
        fields.text(
            view,
            description,
            label,
            long=True,
            placeholder="Say what to put here, where to get it, and how it is written.",
        )
        inner_descriptions.draw(view, (*address, "schema"), "Descriptions of its fields")
        details = st.expander(
            "Name, type and limits", key=details_key, on_change="rerun", type="compact"
        )
        if details.open:
            with details:
                _details(view, tool_input, address)
                with st.container(horizontal=True, gap="xsmall"):
                    buttons.reorder(view, address, f"the input {tool_input.name}")
                    buttons.remove(
                        view,
                        address,
                        f"the input {tool_input.name} of {tool.name}",
                        "Remove this input",
                    )
        shown = _IN_THE_FORM | _IN_THE_FORM_FOR.get(tool_input.type, set())
        shown -= set() if _has_plain_items(tool_input) else {"items"}
        if others := {key: value for key, value in tool_input.raw.items() if key not in shown}:
            fields.kept_as_it_is("Further settings", without_descriptions(others))


def _safe_type(tool_input: Input) -> str:
    return type_in_words(tool_input.raw) if tool_input.type in TYPE_WORDS else "no single type"


def _has_plain_items(tool_input: Input) -> bool:
    item = tool_input.raw.get("items", {})
    return (
        isinstance(item, dict) and item.keys() <= {"type", "enum"} and main_type(item) != "object"
    )


def _details(view: View, tool_input: Input, address: Address) -> None:
    schema = (*address, "schema")
    left, right = st.columns(2)
    with left:
        fields.text(
            view, (*address, "name"), "Input name", "Texts that mention it follow a rename."
        )
    with right:
        is_nested = (
            tool_input.type == "object"
            or {"anyOf", "oneOf", "allOf", "$ref"} & tool_input.raw.keys()
        )
        if (
            is_nested
            or isinstance(tool_input.raw.get("type"), list)
            or not _has_plain_items(tool_input)
        ):
            st.text_input(
                "Type", type_in_words(tool_input.raw), disabled=True, key=f"type-{address}"
            )
            return fields.switch(view, (*address, "required"), "Every call must give it")
        fields.choice(view, (*schema, "type"), "Type", _TYPES, "Codes and periods are text.")
    fields.switch(view, (*address, "required"), "Every call must give it")
    left, right = st.columns(2)
    with left:
        fields.typed_value(
            view, (*schema, "default"), "Default", tool_input.raw, "Used when a call leaves it out."
        )
    holder, item = schema, tool_input.raw
    if tool_input.type == "array":
        holder, item = (*schema, "items"), as_object(tool_input.raw.get("items"))
        with right:
            fields.choice(
                view, (*holder, "type"), "Each item is", _ITEM_TYPES, "What the list holds."
            )
    elif tool_input.type == "string":
        with right:
            fields.choice(
                view, (*schema, "format"), "Format", _FORMATS, "For a period, use the description."
            )
    elif tool_input.type in ("integer", "number"):
        for column, key, label in zip(
            right.columns(2), ("minimum", "maximum"), ("Lowest", "Highest"), strict=True
        ):
            with column:
                fields.typed_value(view, (*schema, key), label, {"type": "number"}, "Inclusive.")
    if main_type(item) != "boolean":
        _allowed_values(view, schema, holder, main_type(item))
    return None


def _allowed_values(view: View, schema: Address, holder: Address, kind: str) -> None:
    left, right = st.columns(2)
    with left:
        fields.typed_value(
            view,
            (*holder, "enum"),
            "List of choices",
            list_of({"type": kind}),
            "For a few fixed values.",
        )
    with right:
        known = dict.fromkeys(name for offer in view.offers.values() for name in offer.codelists)
        options = [(ABSENT, "None"), *((name, name) for name in known)]
        hint = "For many values, which a model looks up."
        fields.choice(view, (*schema, "codelist"), "Code list", options, hint, or_typed=True)


def example(view: View, tool: Tool) -> None:
    address = (*view.item, "example")
    with st.container(key=fields.key_of(view, address)):
        if text := tool.text("example"):
            st.html(tag("p", f"Filling in a value replaces this text: {text}", css="ms-quiet"))
        st.caption(
            "One call that works. Leave out the inputs that it does not need."
            if tool.inputs
            else "This tool takes no inputs, so its example is the empty call."
        )
        for index, (name, key) in enumerate(view.draft.input_keys(view.item[1]).items()):
            if index % 2 == 0:
                row = st.columns(2)
            with row[index % 2]:
                schema = tool.inputs[name].raw
                _example_value(view, (*address, key), name, schema, name in tool.required)


def _example_value(
    view: View, address: Address, name: str, schema: JsonObject, is_required: bool
) -> None:
    members = as_object(schema.get("properties"))
    if members and len(address) < _DEEPEST_EXAMPLE:
        for inner, member in members.items():
            _example_value(view, (*address, inner), f"{name}: {inner}", as_object(member), False)
        return
    label = name + (" (required)" if is_required else "")
    fields.typed_value(view, address, label, schema, as_text(schema.get("description")))

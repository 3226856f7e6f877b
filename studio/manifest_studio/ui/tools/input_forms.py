"""Edits a tool's inputs."""

from functools import partial

import streamlit as st

from manifest_server.common.values import ABSENT, JsonObject, as_object
from manifest_server.manifest import Input, Tool
from manifest_server.manifest.schemas import (
    COMBINATORS,
    TYPE_WORDS,
    main_type,
    type_in_words,
    without_descriptions,
)
from manifest_studio.common.markup import Html, join_html, tag
from manifest_studio.design.draft import Address, new_key
from manifest_studio.design.edits import items
from manifest_studio.design.edits.fields import list_of
from manifest_studio.i18n import tr, translated, trc
from manifest_studio.ui.session.navigation import location
from manifest_studio.ui.session.state import set_widget_value
from manifest_studio.ui.session.view import View
from manifest_studio.ui.tools import buttons, inner_descriptions
from manifest_studio.ui.widgets import fields

_ITEM_TYPES = [(name, TYPE_WORDS[name]) for name in ("string", "integer", "number", "boolean")]
_TYPES = [*_ITEM_TYPES, ("array", TYPE_WORDS["array"])]
_FORMATS = [
    (ABSENT, tr("Any text")),
    ("date", tr("A date, such as 2025-06-30")),
    ("date-time", tr("A date with a time")),
    ("uri", tr("A web address")),
    ("email", tr("An email address")),
]
_EDITABLE_KEYWORDS = {"type", "description", "default", "enum", "codelist"}
_EDITABLE_KEYWORDS_BY_TYPE = {
    "string": {"format"},
    "integer": {"minimum", "maximum"},
    "number": {"minimum", "maximum"},
    "array": {"items"},
}


def draw(view: View, tool: Tool) -> None:
    for name, key in view.draft.input_keys(view.item[1]).items():
        _draw_input(view, tool, tool.inputs[name], (*view.item, "inputs", key))
    if not tool.inputs:
        st.caption(
            tr("This tool takes no inputs. Add one for each thing that a model has to tell it.")
        )

    def add_input() -> None:
        key = new_key()
        edit = partial(items.add_input, tool_key=view.item[1], key=key)
        history_entry = tr("Added an input to {tool}", tool=tool.name)
        view.edit(history_entry, edit, then_open=(*view.item, "inputs", key, "name"))()

    with st.container(key=fields.key_of(view, (*view.item, "inputs"))):
        buttons.draw_small(view, view.item, tr("Add an input"), "add", add_input)
    if tool.schema_extras:
        extras = (*view.item, "inputSchemaExtras")
        inner_descriptions.draw(view, extras, tr("Descriptions in the shared definitions"))
        rules = without_descriptions(tool.schema_extras)
        fields.kept_as_it_is(tr("Rules across the inputs"), rules)


def _draw_input(view: View, tool: Tool, tool_input: Input, address: Address) -> None:
    details_key = f"details-{fields.key_of(view, address)}"
    wanted_field = location().wanted_field
    if wanted_field[:4] == address and wanted_field[-1] != "description":
        set_widget_value(details_key, True)
    with st.container(border=True, gap="xsmall", key=fields.key_of(view, address)):
        fields.text(
            view,
            (*address, "schema", "description"),
            _input_label(tool, tool_input),
            long=True,
            placeholder=tr("Say what to put here, where to get it, and how it is written."),
        )
        inner_descriptions.draw(view, (*address, "schema"), tr("Descriptions of its fields"))
        details = st.expander(
            tr("Name, type and limits"), key=details_key, on_change="rerun", type="compact"
        )
        if details.open:
            with details:
                _draw_details(view, tool_input, address)
                _draw_buttons(view, tool, tool_input.name, address)
        if settings := _uneditable_settings(tool_input):
            fields.kept_as_it_is(tr("Further settings"), without_descriptions(settings))


def _input_label(tool: Tool, tool_input: Input) -> Html:
    has_one_type = tool_input.type in TYPE_WORDS
    type_words = type_in_words(tool_input.raw) if has_one_type else tr("no single type")
    if tool_input.name in tool.required:
        # Translators: follows an input's name. The type is such as "whole number".
        summary = tr("{type}, required", type=type_words)
    else:
        summary = tr("{type}, optional", type=type_words)
    return join_html(tag("span", tool_input.name, css="ms-name"), " ", summary)


def _draw_buttons(view: View, tool: Tool, name: str, address: Address) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        buttons.draw_up_and_down(
            view,
            address,
            tr("Moved the input {name} up", name=name),
            tr("Moved the input {name} down", name=name),
        )
        history_entry = tr("Removed the input {name} of {tool}", name=name, tool=tool.name)
        buttons.draw_remove(view, address, history_entry, tr("Remove this input"))


def _uneditable_settings(tool_input: Input) -> JsonObject:
    """Returns the keywords of an input's schema for which the form has no field."""
    editable = _EDITABLE_KEYWORDS | _EDITABLE_KEYWORDS_BY_TYPE.get(tool_input.type, set())
    if not _has_plain_items(tool_input):
        editable.discard("items")
    return {key: value for key, value in tool_input.raw.items() if key not in editable}


def _has_plain_items(tool_input: Input) -> bool:
    item = tool_input.raw.get("items", {})
    return (
        isinstance(item, dict) and item.keys() <= {"type", "enum"} and main_type(item) != "object"
    )


def _has_plain_type(tool_input: Input) -> bool:
    """Tells whether the form can change the type without losing a part of the schema."""
    return (
        tool_input.type != "object"
        and tool_input.raw.keys().isdisjoint({*COMBINATORS, "$ref"})
        and not isinstance(tool_input.raw.get("type"), list)
        and _has_plain_items(tool_input)
    )


def _draw_details(view: View, tool_input: Input, address: Address) -> None:
    schema, is_plain = (*address, "schema"), _has_plain_type(tool_input)
    left, right = st.columns(2)
    with left:
        hint = tr("Texts that mention it follow a rename.")
        fields.text(view, (*address, "name"), tr("Input name"), hint)
    with right:
        if is_plain:
            hint = tr("Codes and periods are text.")
            fields.choice(view, (*schema, "type"), tr("Type"), _TYPES, hint)
        else:
            key = f"type-{address}"
            set_widget_value(key, translated(type_in_words(tool_input.raw)))
            st.text_input(tr("Type"), disabled=True, key=key)
    fields.switch(view, (*address, "required"), tr("Every call must give it"))
    if is_plain:
        _draw_limits(view, tool_input, schema)


def _draw_limits(view: View, tool_input: Input, schema: Address) -> None:
    """Draws the default, and the fields that narrow down the values of this type."""
    # A list's choices belong to its items.
    value_address, value_schema = schema, tool_input.raw
    if tool_input.type == "array":
        value_address, value_schema = (*schema, "items"), as_object(tool_input.raw.get("items"))
    left, right = st.columns(2)
    with left:
        hint = tr("Used when a call leaves it out.")
        fields.typed_value(view, (*schema, "default"), tr("Default"), tool_input.raw, hint)
    with right:
        if tool_input.type == "array":
            hint = tr("What the list holds.")
            fields.choice(view, (*value_address, "type"), tr("Each item is"), _ITEM_TYPES, hint)
        elif tool_input.type == "string":
            hint = tr("For a period, use the description.")
            fields.choice(view, (*schema, "format"), tr("Format"), _FORMATS, hint)
        elif tool_input.type in ("integer", "number"):
            _draw_bounds(view, schema)
    if (value_type := main_type(value_schema)) != "boolean":
        _draw_allowed_values(view, schema, value_address, value_type)


def _draw_bounds(view: View, schema: Address) -> None:
    labels = {"minimum": tr("Lowest"), "maximum": tr("Highest")}
    for column, (keyword, label) in zip(st.columns(2), labels.items(), strict=True):
        with column:
            hint = tr("Inclusive.")
            fields.typed_value(view, (*schema, keyword), label, {"type": "number"}, hint)


def _draw_allowed_values(
    view: View, schema: Address, value_address: Address, value_type: str
) -> None:
    left, right = st.columns(2)
    with left:
        fields.typed_value(
            view,
            (*value_address, "enum"),
            tr("List of choices"),
            list_of({"type": value_type}),
            tr("For a few fixed values."),
        )
    with right:
        names = dict.fromkeys(
            name for source in view.capabilities.values() for name in source.codelists
        )
        options = [(ABSENT, trc("no code list", "None")), *((name, name) for name in names)]
        hint = tr("For many values, which a model looks up.")
        fields.choice(view, (*schema, "codelist"), tr("Code list"), options, hint, or_typed=True)

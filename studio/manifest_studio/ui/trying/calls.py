"""Calls a tool from a form, and shows the answer as a person and as a model would see it."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from manifest_server.common.errors import ExplainedError, InputError
from manifest_server.common.values import ABSENT, JsonObject, as_list, as_object, compact
from manifest_server.manifest import Input, Tool, write_json
from manifest_server.sources.tables import cache
from manifest_studio.catalog.contents import data_folder
from manifest_studio.clients.in_memory import ToolReply, call_tool
from manifest_studio.common.markup import Html, literal, prose, tag
from manifest_studio.design.edits.typed import fits_a_form, from_text, to_text
from manifest_studio.i18n import tr, trc
from manifest_studio.ui.session.navigation import go_to, show_page
from manifest_studio.ui.session.pages import Page
from manifest_studio.ui.session.state import has_widget, replace_state, set_widget_value, state_of
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls, drop_down, figures
from manifest_studio.ui.widgets.text import note


@dataclass(frozen=True)
class _LastCall:
    """Holds the last call's reply, or why it failed. It is shown until the draft changes."""

    form_id: str = ""
    revision: int = 0
    arguments: JsonObject = field(default_factory=dict)
    outcome: ToolReply | str = ""


def draw(view: View) -> None:
    keys = view.draft.keys("tools")
    if not keys:
        st.write(tr("There is no tool to try yet."))
        controls.button(tr("Go to Tools"), on_click=show_page, args=(Page.TOOLS,))
        return
    form, result = st.columns(2, gap="medium")
    with form:
        start = view.item[1] if view.item[0] == "tools" else None
        names = {key: view.draft.name_of("tools", key) for key in keys}
        key = drop_down.choose(tr("Tool"), names, view.key("tool to call"), start)
        tool, form_id = view.draft.tool(key), f"{view.project.id}-{key}"
        with st.form(f"call-{form_id}"):
            arguments = _ask_arguments(view, tool, form_id)
            is_called = st.form_submit_button(
                trc("a button", "Call"), type="primary", key=f"submit-{form_id}"
            )
    with result, st.container(key="aside"):
        if is_called:
            with st.spinner(tr("Calling the server")):
                outcome = _call(view, tool, arguments)
                replace_state(_LastCall(form_id, view.revision, arguments, outcome))
        last = state_of(_LastCall)
        if (last.form_id, last.revision) != (form_id, view.revision):
            st.caption(tr("The form starts with the tool's example. Press Call to see the answer."))
        elif isinstance(last.outcome, str):
            st.html(note("error", last.outcome))
            with st.container(horizontal=True):
                controls.button(tr("Go to the tool"), on_click=go_to, args=(("tools", key),))
                controls.button(tr("Go to Data"), on_click=show_page, args=(Page.DATA,))
        else:
            _draw_reply(view, tool, last.arguments, last.outcome)


def _call(view: View, tool: Tool, arguments: JsonObject) -> ToolReply | str:
    """Returns the server's reply, or why the draft cannot be served."""
    try:
        return call_tool(
            view.workspace.laid_out(view.draft), view.settings.hosts, tool.name, arguments
        )
    except ExplainedError as error:
        return str(error)


def _ask_arguments(view: View, tool: Tool, form_id: str) -> JsonObject:
    """Draws a field for each input, and returns the values that are filled in."""
    with st.spinner(tr("Reading the tables")):
        codes = _codes_by_input(view, tool)
    values = {}
    for index, (name, tool_input) in enumerate(tool.inputs.items()):
        if index % 2 == 0:
            row = st.columns(2)
        with row[index % 2]:
            key = f"try-{form_id}-{compact(tool.example)}-{name}"
            values[name] = _ask_value(tool_input, tool, key, codes.get(name, {}))
    return {name: value for name, value in values.items() if value is not ABSENT}


def _codes_by_input(view: View, tool: Tool) -> dict[str, dict[str, str]]:
    """Returns the series and codes that each input can take, with their labels."""
    binding, codes = view.draft.binding.of_tool(tool), {}
    with suppress(InputError), cache.opened(data_folder(view.workspace, view.draft)) as index:
        for name, tool_input in tool.inputs.items():
            parameter = binding.inputs.get(name) if binding else None
            if parameter == "idno":
                codes[name] = {record["idno"]: record["name"] for record in index.records()}
            elif parameter == "codelist":
                codes[name] = dict.fromkeys(index.facts["codelists"], "")
            elif tool_input.codelist:
                codelist = index.codes(tool_input.codelist.upper())
                codes[name] = {code.code: code.label() or "" for code in codelist}
    return codes


def _ask_value(tool_input: Input, tool: Tool, key: str, codes: dict[str, str]) -> Any:
    """Draws the field that suits an input, filled in from the example, and returns its value."""
    label = literal(tool_input.name)
    if tool_input.name in tool.required:
        label = tr("{name} (required)", name=label)
    hint = literal(tool_input.description) if tool_input.description else None
    example = tool.example.get(tool_input.name, ABSENT)
    choices = as_list(tool_input.raw.get("enum"))
    if not choices and tool_input.type == "boolean":
        choices = [True, False]
    codes = {to_text(choice): "" for choice in choices} or codes
    if tool_input.type == "object" or not fits_a_form(example):
        start = "" if example is ABSENT else compact(example)
        typed = st.text_area(label, start, key=key, help=hint)
        with suppress(ValueError):
            return json.loads(typed)
    elif tool_input.type == "array":
        placeholder = tr("One on each line")
        typed = st.text_area(label, to_text(example), key=key, help=hint, placeholder=placeholder)
    elif codes:
        typed = _ask_code(label, codes, to_text(example), key, hint)
    else:
        typed = st.text_input(label, to_text(example), key=key, help=hint, autocomplete="off")
    return from_text(typed, tool_input.raw)


def _ask_code(label: str, codes: dict[str, str], start: str, key: str, hint: str | None) -> str:
    """Offers the known codes, and takes any other text too, as a model might send it."""
    options = [code for code in dict.fromkeys([*codes, start]) if code]
    words = {code: f"{code}: {name}" for code, name in codes.items() if name not in ("", code)}
    # Only a list that starts with nothing chosen can be cleared, so the example is set apart.
    if not has_widget(key):
        set_widget_value(key, start or None)
    picked = st.selectbox(
        label,
        options,
        None,
        lambda code: words.get(code, code),
        key=key,
        help=hint,
        placeholder=trc("an input of a call", "Left out"),
        accept_new_options=True,
    )
    return picked or ""


def _draw_reply(view: View, tool: Tool, arguments: JsonObject, reply: ToolReply) -> None:
    answer = reply.structured or {}
    if reply.is_error:
        st.html(note("error", tag("strong", tr("The model gets this error:")), " ", reply.text))
    elif notice := answer.get("notice"):
        st.html(note("warning", str(notice)))
    tables = (value for value in answer.values() if as_list(value) and all(map(as_object, value)))
    rows: list[JsonObject] = next(tables, [])
    if rows and all("suggestedReadCommand" in row for row in rows):
        st.html(tag("ul", *map(_document_section, rows), css="ms-list"))
    elif rows:
        if all({"TIME_PERIOD", "OBS_VALUE"} <= row.keys() for row in rows):
            figures.chart(
                rows, [name for source in view.capabilities.values() for name in source.breakdowns]
            )
        figures.table(rows, height=215)
    facts = (
        prose(tag("span", name, css="ms-name"), f" {value}")
        for name, value in answer.items()
        if isinstance(value, str | int | float) and name != "notice"
    )
    st.html(tag("div", *facts))
    with st.expander(tr("What the model gets"), expanded=not answer and not reply.is_error):
        st.code(f"{tool.name}({compact(arguments)})", language=None, wrap_lines=True)
        st.code(reply.text, language=None, wrap_lines=True)
        if answer:
            st.code(write_json(answer), language="json", wrap_lines=True)


def _document_section(result: JsonObject) -> Html:
    """Returns one result of a search of documents, as an item of a list."""
    titles = dict.fromkeys(str(result[key]) for key in ("title", "sectionTitle") if key in result)
    return tag(
        "li",
        tag("strong", " › ".join(titles), dir="auto"),
        prose(str(result.get("summary", ""))),
        tag("p", str(result["suggestedReadCommand"]), css="ms-quiet ms-name"),
    )

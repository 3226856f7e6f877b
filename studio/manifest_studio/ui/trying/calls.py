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
from manifest_studio.ui.session.navigation import go_to, show_page
from manifest_studio.ui.session.pages import Page
from manifest_studio.ui.session.state import replace_state, state_of
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls, figures
from manifest_studio.ui.widgets.text import note


@dataclass(frozen=True)
class _LastCall:
    """Holds the last call's reply, or why it failed. It is shown until the draft changes."""

    form: str = ""
    revision: int = 0
    arguments: JsonObject = field(default_factory=dict)
    outcome: ToolReply | str = ""


def draw(view: View) -> None:
    keys = view.draft.keys("tools")
    if not keys:
        st.write("There is no tool to try yet.")
        controls.button("Go to Tools", on_click=show_page, args=(Page.TOOLS,))
        return
    form, result = st.columns(2, gap="medium")
    with form:
        start = keys.index(view.item[1]) if view.item[0] == "tools" else 0
        names = {key: view.draft.name_of("tools", key) for key in keys}
        key = st.selectbox("Tool", keys, start, names.__getitem__)
        tool, place = view.draft.tool(key), f"{view.project.id}-{key}"
        with st.form(f"call-{place}"):
            arguments = _arguments(view, tool, place)
            is_called = st.form_submit_button("Call", type="primary")
    with result, st.container(key="aside"):
        if is_called:
            with st.spinner("Calling the server"):
                outcome = _call(view, tool, arguments)
                replace_state(_LastCall(place, view.revision, arguments, outcome))
        last = state_of(_LastCall)
        if (last.form, last.revision) != (place, view.revision):
            st.caption("The form starts with the tool's example. Press Call to see the answer.")
        elif isinstance(last.outcome, str):
            st.html(note("error", last.outcome))
            with st.container(horizontal=True):
                controls.button("Go to the tool", on_click=go_to, args=(("tools", key),))
                controls.button("Go to Data", on_click=show_page, args=(Page.DATA,))
        else:
            _outcome(view, tool, last.arguments, last.outcome)


def _call(view: View, tool: Tool, arguments: JsonObject) -> ToolReply | str:
    try:
        return call_tool(
            view.workspace.laid_out(view.draft), view.settings.hosts, tool.name, arguments
        )
    except ExplainedError as error:
        return str(error)


def _arguments(view: View, tool: Tool, place: str) -> JsonObject:
    with st.spinner("Reading the tables"):
        known = _known_values(view, tool)
    values = {}
    for index, (name, tool_input) in enumerate(tool.inputs.items()):
        if index % 2 == 0:
            row = st.columns(2)
        with row[index % 2]:
            key = f"try-{place}-{compact(tool.example)}-{name}"
            values[name] = _value(tool_input, tool, key, known.get(name, {}))
    return {name: value for name, value in values.items() if value is not ABSENT}


def _known_values(view: View, tool: Tool) -> dict[str, dict[str, str]]:
    """Returns the series and codes that each input can take, with their names."""
    bound, known = view.draft.binding.of_tool(tool), {}
    with suppress(InputError), cache.opened(data_folder(view.workspace, view.draft)) as index:
        for name, tool_input in tool.inputs.items():
            parameter = bound.inputs.get(name) if bound else None
            if parameter == "idno":
                known[name] = {record["idno"]: record["name"] for record in index.records()}
            elif parameter == "codelist":
                known[name] = dict.fromkeys(index.facts["codelists"], "")
            elif tool_input.codelist:
                known[name] = {
                    c.code: c.label() or "" for c in index.codes(tool_input.codelist.upper())
                }
    return known


def _value(tool_input: Input, tool: Tool, key: str, known: dict[str, str]) -> Any:
    label = literal(tool_input.name) + (" (required)" if tool_input.name in tool.required else "")
    example = tool.example.get(tool_input.name, ABSENT)
    start, hint = (
        to_text(example),
        literal(tool_input.description) if tool_input.description else None,
    )
    choices = as_list(tool_input.raw.get("enum")) or (
        [True, False] if tool_input.type == "boolean" else []
    )
    known = {to_text(choice): "" for choice in choices} or known
    if tool_input.type == "object" or not fits_a_form(example):
        typed = st.text_area(
            label, "" if example is ABSENT else compact(example), key=key, help=hint
        )
        with suppress(ValueError):
            return json.loads(typed)
    elif tool_input.type == "array":
        typed = st.text_area(label, start, key=key, help=hint, placeholder="One on each line")
    elif known:
        options = list(dict.fromkeys(["", *known, start]))
        words = {code: f"{code}: {name}" for code, name in known.items() if name not in ("", code)}
        picked = st.selectbox(
            label,
            options,
            options.index(start),
            lambda code: words.get(code, code or "Left out"),
            key=key,
            help=hint,
            accept_new_options=True,
        )
        typed = picked or ""
    else:
        typed = st.text_input(label, start, key=key, help=hint, autocomplete="off")
    return from_text(typed, tool_input.raw)


def _outcome(view: View, tool: Tool, arguments: JsonObject, outcome: ToolReply) -> None:
    answer = outcome.structured or {}
    if outcome.is_error:
        st.html(note("error", tag("strong", "The model gets this error: "), outcome.text))
    elif notice := answer.get("notice"):
        st.html(note("warning", str(notice)))
    lists = (value for value in answer.values() if as_list(value) and all(map(as_object, value)))
    rows: list[JsonObject] = next(lists, [])
    if rows and all("suggestedReadCommand" in row for row in rows):
        st.html(tag("ul", *map(_section, rows), css="ms-list"))
    elif rows:
        if all({"TIME_PERIOD", "OBS_VALUE"} <= row.keys() for row in rows):
            figures.chart(
                rows, [name for source in view.offers.values() for name in source.breakdowns]
            )
        figures.table(rows, height=215)
    facts = (
        prose(tag("span", name, css="ms-name"), f" {value}")
        for name, value in answer.items()
        if isinstance(value, str | int | float) and name != "notice"
    )
    st.html(tag("div", *facts))
    with st.expander("What the model gets", expanded=not answer and not outcome.is_error):
        st.code(f"{tool.name}({compact(arguments)})", language=None, wrap_lines=True)
        st.code(outcome.text, language=None, wrap_lines=True)
        if answer:
            st.code(write_json(answer), language="json", wrap_lines=True)


def _section(result: JsonObject) -> Html:
    names = dict.fromkeys(str(result[name]) for name in ("title", "sectionTitle") if name in result)
    return tag(
        "li",
        tag("strong", " › ".join(names), dir="auto"),
        prose(str(result.get("summary", ""))),
        tag("p", str(result["suggestedReadCommand"]), css="ms-quiet ms-name"),
    )

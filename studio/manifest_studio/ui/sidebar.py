"""The open project: its name, undo and redo, and its contents with their state."""

from collections.abc import Callable

import streamlit as st

from manifest_server.check.findings import tally
from manifest_server.values import JsonObject
from manifest_studio.draft import NAME_KEYS, Address, new_key
from manifest_studio.edits.items import add_item
from manifest_studio.labels import NOUNS
from manifest_studio.ui import components
from manifest_studio.ui.text import literal, tag
from manifest_studio.ui.view import SERVER, View, attempt, go_to


def draw(view: View, is_editor: bool) -> None:
    states = st.session_state.get("field_states", {})
    is_unsaved = any(state.failure and key in st.session_state for key, state in states.items())
    saved = "a field is not saved" if is_unsaved else "all changes saved"
    version = f"Version {view.draft.manifest.version} · {saved}"
    name = tag("p", view.project.name, css="ms-title", dir="auto")
    st.html(tag("div", name, tag("p", version, css="ms-quiet", role="status")))
    if not view.is_read_only:
        editing = view.editing
        with st.container(horizontal=True):
            _step_button("Undo", editing.next_undo(), attempt(editing.undo))
            _step_button("Redo", editing.next_redo(), attempt(editing.redo))
    groups = [_group(view, section, is_editor) for section in NAME_KEYS]
    server = {"title": "Server", "entries": [_entry(view, SERVER, "Name and version", is_editor)]}
    components.outline([*groups, server], lambda action: _act(view, action))


def _step_button(name: str, step: str | None, callback: Callable[[], None]) -> None:
    st.button(
        name,
        icon=f":material/{name.lower()}:",
        help=step and literal(step),
        disabled=step is None,
        on_click=callback,
        key=name,
        size="small",
    )


def _group(view: View, section: str, is_editor: bool) -> JsonObject:
    noun = NOUNS[section]
    entries = [
        _entry(view, (section, key), view.draft.name_of(section, key) or "(no name)", is_editor)
        for key in view.draft.keys(section)
    ]
    if not view.is_read_only:
        entries.append(
            {"action": ["add", section], "name": f"Add a {noun}", "state": "add", "hint": ""}
        )
    return {"title": f"{noun.capitalize()}s", "entries": entries}


def _entry(view: View, item: Address, name: str, is_editor: bool) -> JsonObject:
    findings = [one for one in view.findings.get(item, []) if not one.accepted_because]
    worst = findings[0].severity if findings else "suggestion"
    return {
        "action": ["open", *item],
        "name": name,
        "state": "good" if worst == "suggestion" else worst,
        "hint": tally(findings) if findings else "No findings",
        "open": is_editor and item == view.item,
    }


def _act(view: View, action: list[str]) -> None:
    if action[0] == "open":
        go_to(tuple(action[1:]))
    else:
        add(view, action[1])


def add(view: View, section: str) -> None:
    key = new_key()
    first_field = (section, key, NAME_KEYS[section])
    view.edit(
        f"Added a {NOUNS[section]}", lambda draft: add_item(draft, section, key), first_field
    )()

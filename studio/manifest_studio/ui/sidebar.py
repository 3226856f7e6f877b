"""The open project: its name, undo and redo, and its contents with their state."""

from collections.abc import Callable

import streamlit as st

from manifest_server.check.findings import tally
from manifest_studio.draft import NAME_KEYS, SERVER, Address, new_key
from manifest_studio.edits.items import add_item
from manifest_studio.labels import NOUNS
from manifest_studio.markup import Html, literal, tag
from manifest_studio.ui import components, controls, sign_in
from manifest_studio.ui.text import action
from manifest_studio.ui.view import View, attempt, go_to

# Only the browser knows what it still holds, so it shows the one of these that is true.
_SAVING = {
    "saved": "all changes saved",
    "saving": "saving…",
    "held": "press Enter to save",
    "unsaved": "a field is not saved",
}


def draw(view: View, is_editor: bool) -> None:
    states = (tag("span", words, css=f"ms-when-{state}") for state, words in _SAVING.items())
    version = tag("p", f"Version {view.draft.manifest.version} · ", *states, css="ms-quiet")
    name = tag("p", view.project.name, css="ms-title", dir="auto")
    skip = tag("button", "Skip to the page", css="ms-skip ms-action")
    st.html(tag("div", skip, name, version))
    if not view.is_read_only:
        editing = view.editing
        with st.container(horizontal=True):
            _step_button("Undo", editing.next_undo(), attempt(editing.undo))
            _step_button("Redo", editing.next_redo(), attempt(editing.redo))
    entries = [entry for section in NAME_KEYS for entry in _group(view, section, is_editor)]
    entries += [
        tag("div", "Server", css="ms-heading"),
        _entry(view, SERVER, "Name and version", is_editor),
    ]
    outline = tag("nav", *entries, css="ms-outline", aria_label="Contents")
    components.markup("outline", outline, lambda picked: _act(view, picked))
    if person := view.person.name:
        role = f", {view.person.role.name.lower()}" if view.settings.has_sign_in else ""
        st.html(tag("p", f"You are {person}{role}", css="ms-quiet"))
    sign_in.sign_out_button(view.settings)


def _step_button(name: str, step: str | None, callback: Callable[[], None]) -> None:
    controls.button(
        name,
        icon=f":material/{name.lower()}:",
        help=step and literal(step),
        disabled=step is None,
        on_click=callback,
        key=name,
        size="small",
    )


def _group(view: View, section: str, is_editor: bool) -> list[Html]:
    noun = NOUNS[section]
    entries = [
        _entry(view, (section, key), view.draft.name_of(section, key) or "(no name)", is_editor)
        for key in view.draft.keys(section)
    ]
    entries = [tag("div", *entries, css="ms-outline-group")]
    if not view.is_read_only:
        entries.append(action(f"Add a {noun}", "add", section, css="ms-entry", data_icon="add"))
    return [tag("div", f"{noun.capitalize()}s", css="ms-heading"), *entries]


def _entry(view: View, item: Address, name: str, is_editor: bool) -> Html:
    findings = [one for one in view.findings.get(item, []) if not one.accepted_because]
    is_sound = not findings or findings[0].severity == "suggestion"
    return action(
        name,
        "open",
        *item,
        css=f"ms-entry ms-{'good' if is_sound else findings[0].severity}",
        data_icon="check_circle" if is_sound else findings[0].severity,
        title=tally(findings) if findings else "No findings",
        aria_current="page" if is_editor and item == view.item else "false",
    )


def _act(view: View, picked: list[str]) -> None:
    if picked[0] == "open":
        go_to(tuple(picked[1:]))
    else:
        add(view, picked[1])


def add(view: View, section: str) -> None:
    key = new_key()
    first_field = (section, key, NAME_KEYS[section])
    view.edit(
        f"Added a {NOUNS[section]}", lambda draft: add_item(draft, section, key), first_field
    )()

"""The sidebar shows the project's name, Undo and Redo, its tools, and the state of its check."""

from collections import defaultdict
from collections.abc import Callable
from itertools import chain

import streamlit as st

from manifest_server.check import Finding, tally
from manifest_server.common.words import counted
from manifest_studio.catalog.check import is_design_alone
from manifest_studio.common.markup import Html, literal, tag
from manifest_studio.design.draft import NAME_KEYS, SERVER, Address
from manifest_studio.design.labels import NOUNS
from manifest_studio.i18n import Languages
from manifest_studio.ui.frame import language, sign_in
from manifest_studio.ui.session.actions import attempt
from manifest_studio.ui.session.navigation import go_to
from manifest_studio.ui.session.pages import Page
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import components, controls, states
from manifest_studio.ui.widgets.text import action

_PAGES_ABOUT_TOOLS = (Page.TOOLS, Page.PREVIEW, Page.TRY)
_ICONS = {"good": "check_circle", "warning": "warning", "error": "error"}
# Only the browser knows what it still holds, so it shows the one of these that is true.
_SAVING = {
    "saved": "all changes saved",
    "saving": "saving…",
    "held": "press Enter to save",
    "unsaved": "a field is not saved",
}


def draw(view: View, page: Page, languages: Languages) -> None:
    saving = (tag("span", words, css=f"ms-when-{state}") for state, words in _SAVING.items())
    version = tag("p", f"Version {view.draft.manifest.version} · ", *saving, css="ms-quiet")
    name = tag("p", view.project.name, css="ms-title", dir="auto")
    skip = tag("button", "Skip to the page", css="ms-skip ms-action")
    st.html(tag("div", skip, name, version))
    if not view.is_read_only:
        editing = view.editing
        with st.container(horizontal=True):
            _step_button("undo", "Undo", editing.next_undo(), attempt(editing.undo))
            _step_button("redo", "Redo", editing.next_redo(), attempt(editing.redo))
    if page in _PAGES_ABOUT_TOOLS:
        _outline(view, is_editor=page == Page.TOOLS)
    _check(view)
    if person := view.person.name:
        role = f", {view.person.role.name.lower()}" if view.settings.has_sign_in else ""
        st.html(tag("p", f"You are {person}{role}", css="ms-quiet"))
    language.draw_choice(languages)
    sign_in.sign_out_button(view.settings)


def _outline(view: View, is_editor: bool) -> None:
    entries = [entry for section in NAME_KEYS for entry in _group(view, section, is_editor)]
    entries += [
        tag("div", "Server", css="ms-heading"),
        _entry(view, SERVER, "Name and version", is_editor),
    ]
    outline = tag("nav", *entries, css="ms-outline", aria_label="Contents")
    components.markup("outline", outline, lambda picked: _act(view, picked))


def _check(view: View) -> None:
    """Each line leads to the tool or the table that has the gravest findings."""
    by_remedy: dict[Address, list[Finding]] = defaultdict(list)
    for subject, findings in view.findings.items():
        for finding in findings:
            # A tool that lacks its figures is mended on the Data page.
            is_lacking = subject[0] != "data" and finding.remedy[:1] == ("data",)
            by_remedy[("data", "") if is_lacking else subject].append(finding)
    lines = [tag("div", "Check", css="ms-heading")]
    for name, is_data, start in (("Design", False, view.item), ("Data", True, ("data", ""))):
        by_subject = {
            key: group for key, group in by_remedy.items() if (key[0] == "data") == is_data
        }
        gravest = max(by_subject, key=lambda key: states.counts(by_subject[key]), default=start)
        findings = list(chain(*by_subject.values()))
        (errors, warnings, _), state = states.counts(findings), _state_of(findings)
        lines.append(
            action(
                f"{name}: {counted(errors, 'error')}, {counted(warnings, 'warning')}",
                *(start if state == "good" else gravest),
                css=f"ms-entry ms-{state}",
                data_icon=_ICONS[state],
            )
        )
    html = tag("nav", *lines, css="ms-check", aria_label="State of the check")
    components.markup("check", html, lambda picked: go_to(tuple(picked)))


def _state_of(findings: list[Finding]) -> str:
    errors, warnings, _ = states.counts(findings)
    return "error" if errors else "warning" if warnings else "good"


def _step_button(name: str, label: str, step: str | None, callback: Callable[[], None]) -> None:
    controls.button(
        label,
        icon=f":material/{name}:",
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
    findings = [finding for finding in view.findings.get(item, []) if not finding.accepted_because]
    state = _state_of(findings)
    # A tool that cannot be served is never green.
    is_unanswered = state == "good" and item[0] == "tools" and is_design_alone(view.draft)
    no_findings = "Nothing answers it yet" if is_unanswered else "No findings"
    return action(
        name,
        "open",
        *item,
        css="ms-entry" if is_unanswered else f"ms-entry ms-{state}",
        data_icon="radio_button_unchecked" if is_unanswered else _ICONS[state],
        title=tally(findings) if findings else no_findings,
        aria_current="page" if is_editor and item == view.item else "false",
    )


def _act(view: View, picked: list[str]) -> None:
    if picked[0] == "open":
        go_to(tuple(picked[1:]))
    else:
        view.add_item(picked[1])

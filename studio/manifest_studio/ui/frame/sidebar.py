"""The sidebar shows the project's name, Undo and Redo, its tools, and the state of its check."""

from collections import defaultdict
from collections.abc import Callable
from itertools import chain
from typing import NamedTuple

import streamlit as st

from manifest_server.check import Finding, Severity, tally
from manifest_studio.catalog.check import is_design_alone
from manifest_studio.common.markup import Html, literal, tag
from manifest_studio.design.draft import NAME_KEYS, SERVER, Address
from manifest_studio.i18n import Languages, tr, trc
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
    "saved": tr("all changes saved"),
    "saving": tr("saving…"),
    "held": tr("press Enter to save"),
    "unsaved": tr("a field is not saved"),
}


class _SectionTexts(NamedTuple):
    heading: str
    add: str


_SECTIONS = {
    "tools": _SectionTexts(tr("Tools"), tr("Add a tool")),
    "resources": _SectionTexts(tr("Resources"), tr("Add a resource")),
    "prompts": _SectionTexts(tr("Prompt templates"), tr("Add a prompt template")),
}


def draw(view: View, page: Page, languages: Languages) -> None:
    saving = (tag("span", words, css=f"ms-when-{state}") for state, words in _SAVING.items())
    version = tr("Version {version}", version=view.draft.manifest.version)
    status = tag("p", version, " · ", *saving, css="ms-quiet")
    name = tag("p", view.project.name, css="ms-title", dir="auto")
    skip = tag("button", tr("Skip to the page"), css="ms-skip ms-action")
    st.html(tag("div", skip, name, status))
    if not view.is_read_only:
        editing = view.editing
        with st.container(horizontal=True):
            _draw_step_button("undo", tr("Undo"), editing.next_undo(), attempt(editing.undo))
            _draw_step_button("redo", tr("Redo"), editing.next_redo(), attempt(editing.redo))
    if page in _PAGES_ABOUT_TOOLS:
        _draw_outline(view, is_editor=page == Page.TOOLS)
    _draw_check(view)
    if view.person.name:
        st.html(tag("p", _identity(view), css="ms-quiet"))
    language.draw_choice(languages)
    sign_in.sign_out_button(view.settings)


def _identity(view: View) -> str:
    person = view.person
    if view.settings.has_sign_in:
        return tr("You are {name}, {role}", name=person.name, role=person.role.label)
    return tr("You are {name}", name=person.name)


def _draw_outline(view: View, is_editor: bool) -> None:
    entries = [
        entry for section in NAME_KEYS for entry in _section_entries(view, section, is_editor)
    ]
    entries += [
        tag("div", tr("Server"), css="ms-heading"),
        _entry(view, SERVER, tr("Name and version"), is_editor),
    ]
    outline = tag("nav", *entries, css="ms-outline", aria_label=tr("Contents"))
    components.markup("outline", outline, lambda picked: _open_or_add(view, picked))


def _draw_check(view: View) -> None:
    """Draws the check's totals. Each leads to the tool or table with the gravest findings."""
    by_remedy: dict[Address, list[Finding]] = defaultdict(list)
    for subject, findings in view.findings.items():
        for finding in findings:
            # A tool that lacks its figures is mended on the Data page.
            is_lacking = subject[0] != "data" and finding.remedy[:1] == ("data",)
            by_remedy[("data", "") if is_lacking else subject].append(finding)
    lines = [tag("div", trc("a heading", "Check"), css="ms-heading")]
    parts = (tr("Design"), False, view.item), (tr("Data"), True, ("data", ""))
    for name, is_data, start in parts:
        by_subject = {
            key: group for key, group in by_remedy.items() if (key[0] == "data") == is_data
        }
        gravest = max(by_subject, key=lambda key: states.counts(by_subject[key]), default=start)
        findings = list(chain(*by_subject.values()))
        (errors, warnings, _), state = states.counts(findings), _state_of(findings)
        # Translators: {part} is "Design" or "Data". The others are such as "2 errors".
        summary = tr(
            "{part}: {errors}, {warnings}",
            part=name,
            errors=Severity.ERROR.tally(errors),
            warnings=Severity.WARNING.tally(warnings),
        )
        lines.append(
            action(
                summary,
                *(start if state == "good" else gravest),
                css=f"ms-entry ms-{state}",
                data_icon=_ICONS[state],
            )
        )
    html = tag("nav", *lines, css="ms-check", aria_label=tr("State of the check"))
    components.markup("check", html, lambda picked: go_to(tuple(picked)))


def _state_of(findings: list[Finding]) -> str:
    errors, warnings, _ = states.counts(findings)
    return "error" if errors else "warning" if warnings else "good"


def _draw_step_button(
    name: str, label: str, step: str | None, callback: Callable[[], None]
) -> None:
    controls.button(
        label,
        icon=f":material/{name}:",
        help=step and literal(step),
        disabled=step is None,
        on_click=callback,
        key=name,
        size="small",
    )


def _section_entries(view: View, section: str, is_editor: bool) -> list[Html]:
    texts = _SECTIONS[section]
    entries = [
        _entry(view, (section, key), view.draft.name_of(section, key) or tr("(no name)"), is_editor)
        for key in view.draft.keys(section)
    ]
    entries = [tag("div", *entries, css="ms-outline-group")]
    if not view.is_read_only:
        entries.append(action(texts.add, "add", section, css="ms-entry", data_icon="add"))
    return [tag("div", texts.heading, css="ms-heading"), *entries]


def _entry(view: View, item: Address, name: str, is_editor: bool) -> Html:
    findings = [finding for finding in view.findings.get(item, []) if not finding.accepted_because]
    state = _state_of(findings)
    # A tool that cannot be served is never green.
    is_unanswered = state == "good" and item[0] == "tools" and is_design_alone(view.draft)
    no_findings = tr("Nothing answers it yet") if is_unanswered else tr("No findings")
    return action(
        name,
        "open",
        *item,
        css="ms-entry" if is_unanswered else f"ms-entry ms-{state}",
        data_icon="radio_button_unchecked" if is_unanswered else _ICONS[state],
        title=tally(findings) if findings else no_findings,
        aria_current="page" if is_editor and item == view.item else "false",
    )


def _open_or_add(view: View, picked: list[str]) -> None:
    if picked[0] == "open":
        go_to(tuple(picked[1:]))
    else:
        view.add_item(picked[1])

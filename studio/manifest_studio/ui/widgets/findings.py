"""Draws the check's findings on a page, and handles their buttons."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from manifest_server.check import Finding
from manifest_studio.catalog import check
from manifest_studio.design.draft import Address, Draft
from manifest_studio.design.edits import EditRefused
from manifest_studio.i18n import tr, translated, trn
from manifest_studio.ui.session.navigation import go_to
from manifest_studio.ui.session.state import replace_state, state_of
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import components, controls
from manifest_studio.ui.widgets.findings_panel import FindingAction, Panel, identity
from manifest_studio.ui.widgets.writing import TextBox


@dataclass
class _Acceptance:
    """Holds the identity of the finding whose reason is being asked for."""

    finding: str = ""


def draw(view: View) -> None:
    """Draws the open item's findings beside its form, under the project's totals."""
    components.markup("findings", _panel(view).beside(view.item), partial(_act, view))
    _draw_accept_form(view, [finding for group in view.findings.values() for finding in group])


def draw_for(view: View, subject: Address) -> None:
    """Draws the findings on one table or on the data as a whole, if there are any."""
    if findings := view.findings.get(subject):
        key = f"findings-{'-'.join(subject)}"
        components.markup(key, _panel(view).notes(findings), partial(_act, view))
        _draw_accept_form(view, findings)


def _panel(view: View) -> Panel:
    return Panel(view.workspace, view.draft, can_edit=not view.is_read_only)


def _finding_with(key: str, draft: Draft, findings: Iterable[Finding]) -> Finding | None:
    return next((finding for finding in findings if identity(draft, finding) == key), None)


def _act(view: View, picked: list[str]) -> None:
    verb, key = picked
    draft = view.editing.draft()
    finding = _finding_with(key, draft, check.check_draft(view.workspace, draft))
    if finding is None:
        raise EditRefused(tr("The project has changed, and that finding is gone."))
    if verb == FindingAction.GO:
        go_to(check.remedy_of(draft, finding))
    elif verb == FindingAction.ACCEPT:
        state_of(_Acceptance).finding = key
    elif verb == FindingAction.REOPEN:
        check.reopen(view.editing, finding)
    else:
        check.apply_fix(view.editing, finding)


def _draw_accept_form(view: View, findings: list[Finding]) -> None:
    """Asks for the reason, if one of these findings is being accepted."""
    key = state_of(_Acceptance).finding
    if not key or (finding := _finding_with(key, view.draft, findings)) is None:
        return
    reason = TextBox(view, "reason", key)
    alike = [
        candidate
        for subject, others in view.findings.items()
        for candidate in others
        if subject[0] == check.DATA
        and candidate.rule == finding.rule
        and not candidate.accepted_because
    ]

    def accept(findings: list[Finding]) -> None:
        check.accept(view.editing, findings, reason.typed or "")
        reason.forget()
        close()

    def close() -> None:
        replace_state(_Acceptance())

    with st.container(border=True):
        st.write(f"**{translated(finding.title)}**")
        reason.draw(tr("Why is it right as it is?"), is_short=True)
        st.caption(tr("The reason is published with the manifest, so leave out people's names."))
        with st.container(horizontal=True):
            controls.button(
                tr("Accept the warning"), on_click=accept, args=([finding],), type="primary"
            )
            if len(alike) > 1:
                label = trn(
                    "Accept the {count} of its kind", "Accept all {count} of its kind", len(alike)
                )
                controls.button(label, on_click=accept, args=(alike,))
            controls.button(tr("Cancel"), on_click=close)

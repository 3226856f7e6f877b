"""The design check beside the form, and what its buttons do."""

from functools import partial

import streamlit as st

from manifest_server.check import Finding
from manifest_studio.draft import Draft
from manifest_studio.edits import EditRefused, fixes
from manifest_studio.labels import item_label
from manifest_studio.ui import components, controls
from manifest_studio.ui.findings_panel import by_item, identity, panel
from manifest_studio.ui.view import View, go_to
from manifest_studio.ui.writing import Box


def draw(view: View) -> None:
    html = panel(view.draft, view.findings, view.item, can_edit=not view.is_read_only)
    components.markup("findings", html, lambda picked: _act(view, *picked))
    key = st.session_state.get("accepting")
    if key and (finding := _find(view.draft, key)):
        _accept_form(view, finding)


def _find(draft: Draft, key: str) -> Finding | None:
    findings = (one for group in by_item(draft).values() for one in group)
    return next((one for one in findings if identity(draft, one) == key), None)


def _act(view: View, verb: str, key: str) -> None:
    draft = view.editing.draft()
    if (finding := _find(draft, key)) is None:
        raise EditRefused("The text has changed, and that finding is gone.")
    address = draft.address_of(finding.place)
    if verb == "go":
        go_to(address)
    elif verb == "accept":
        st.session_state["accepting"] = key
    elif verb == "reopen":
        withdraw = partial(fixes.withdraw_acceptance, finding=finding)
        view.editing.apply(f"Reopened a warning: {finding.title}", withdraw)
    elif finding.fix:
        what = f"{finding.fix.label}, in {item_label(address, draft)}"
        view.editing.apply(what, partial(fixes.apply_fix, finding=finding))


def _accept_form(view: View, finding: Finding) -> None:
    reason = Box(view, "reason", identity(view.draft, finding))

    def accept() -> None:
        edit = partial(fixes.accept, finding=finding, reason=reason.typed or "")
        where = item_label(view.draft.address_of(finding.place), view.draft)
        view.editing.apply(f"Accepted a warning on {where}: {finding.title}", edit)
        reason.forget()
        close()

    def close() -> None:
        st.session_state.pop("accepting", None)

    with st.container(border=True):
        st.write(f"**{finding.title}**")
        reason.draw("Why is it right as it is?", is_short=True)
        st.caption("The reason is published with the manifest, so leave out people's names.")
        with st.container(horizontal=True):
            controls.button("Accept the warning", on_click=accept, type="primary")
            controls.button("Cancel", on_click=close)

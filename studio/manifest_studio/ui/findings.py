"""The design check beside the form."""

from collections import Counter
from functools import partial

import streamlit as st

from manifest_server.check import Finding
from manifest_server.check.rule import SEVERITIES
from manifest_server.words import counted
from manifest_studio.draft import Address, digest_of
from manifest_studio.edits import fixes
from manifest_studio.labels import item_label
from manifest_studio.ui.text import Html, literal, note, tag
from manifest_studio.ui.view import SERVER, View, go_to

_SHOWN_AT_ONCE = 5


def totals(findings: list[Finding]) -> Html:
    counts = Counter(one.severity for one in findings if not one.accepted_because)
    chips = [
        tag(
            "span",
            counted(counts[severity], severity),
            css=f"ms-chip ms-{severity}" if counts[severity] else "ms-chip",
        )
        for severity in SEVERITIES
        if counts[severity] or severity != "suggestion"
    ]
    return tag("div", *chips, css="ms-chips", role="status")


def draw(view: View) -> None:
    everywhere = [one for findings in view.findings.values() for one in findings]
    here = view.findings.get(view.item, [])
    if view.item != SERVER:
        here = [*here, *view.findings.get(SERVER, [])]
    here = sorted(here, key=lambda one: SEVERITIES.index(one.severity))
    open_here = [one for one in here if not one.accepted_because]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Design check", width="content")
        st.html(totals(everywhere), width="content")
    with st.container(gap="small"):
        if not open_here:
            st.html(note("good", "Nothing to mend here."))
        for finding in open_here[:_SHOWN_AT_ONCE]:
            _finding(view, finding)
        if rest := open_here[_SHOWN_AT_ONCE:]:
            more = st.expander(f"{len(rest)} more", key="more", on_change="rerun", type="compact")
            for finding in rest if more.open else ():
                with more:
                    _finding(view, finding)
        for finding in (one for one in here if one.accepted_because):
            _accepted(view, finding)
        _next_elsewhere(view)


def _key(view: View, finding: Finding) -> str:
    """Not by position: a click must not land on the finding that has moved into its place."""
    address = view.draft.address_of(finding.place)
    return digest_of([finding.rule, address, finding.place[2:], finding.cause or finding.detail])[
        :16
    ]


def _finding(view: View, finding: Finding) -> None:
    key, address = _key(view, finding), view.draft.address_of(finding.place)
    heading = tag("strong", f"{finding.title}:")
    why = tag("p", f"{finding.severity.capitalize()}. {finding.why}", css="ms-quiet")
    with st.container(gap="xxsmall"):
        st.html(note(finding.severity, heading, f" {finding.detail}", why))
        with st.container(horizontal=True):
            st.button(
                "Go to the field",
                key=f"go-{key}",
                type="tertiary",
                size="small",
                icon=":material/arrow_back:",
                on_click=go_to,
                args=(address,),
            )
            if finding.fix and not view.is_read_only:
                what = f"{finding.fix.label} in {item_label(address, view.draft)}"
                apply = view.edit(what, partial(fixes.apply_fix, finding=finding))
                st.button(
                    _label(finding.fix.label),
                    key=f"fix-{key}",
                    size="small",
                    icon=":material/build:",
                    on_click=apply,
                )
            if finding.severity == "warning" and not view.is_read_only:
                _accept_form(view, finding, key, address)


def _label(text: str) -> str:
    """A fix may name an identifier of the officer's."""
    return " ".join(word if word.isalnum() else literal(word) for word in text.split())


def _accept_form(view: View, finding: Finding, key: str, address: Address) -> None:
    def accept() -> None:
        reason = st.session_state[f"reason-{key}"]
        what = f"Accepted a warning on {item_label(address, view.draft)}: {finding.title}"
        view.edit(what, lambda draft: fixes.accept(draft, finding, reason))()

    with (
        st.popover("Accept", size="small", key=f"accept-{key}"),
        st.form(f"form-{key}", border=False),
    ):
        st.text_input("Why is it right as it is?", key=f"reason-{key}", autocomplete="off")
        st.caption("The reason is published with the manifest, so leave out people's names.")
        st.form_submit_button("Accept the warning", on_click=accept, type="primary")


def _accepted(view: View, finding: Finding) -> None:
    st.html(
        tag("p", f"Accepted: {finding.title}. Reason: {finding.accepted_because}", css="ms-quiet")
    )
    if not view.is_read_only:
        withdraw = partial(fixes.withdraw_acceptance, finding=finding)
        st.button(
            "Reopen",
            key=f"reopen-{_key(view, finding)}",
            type="tertiary",
            size="small",
            on_click=view.edit(f"Reopened a warning: {finding.title}", withdraw),
        )


def _next_elsewhere(view: View) -> None:
    others = [
        finding
        for item, findings in view.findings.items()
        for finding in findings
        if item not in (view.item, SERVER) and not finding.accepted_because
    ]
    if others:
        worst = min(others, key=lambda one: SEVERITIES.index(one.severity))
        address = view.draft.address_of(worst.place)
        label = f"Next: {worst.severity} in {literal(item_label(address, view.draft))}"
        st.button(
            label,
            key="next-finding",
            type="tertiary",
            size="small",
            icon=":material/arrow_forward:",
            on_click=go_to,
            args=(address,),
        )

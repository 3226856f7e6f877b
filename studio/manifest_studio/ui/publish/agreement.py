"""Compares the draft with a server that is running."""

import streamlit as st

from manifest_server.common.messages import sentences
from manifest_studio.common.markup import prose, tag
from manifest_studio.i18n import tr
from manifest_studio.publishing.agreement.records import compare_and_record, last_comparison
from manifest_studio.review.agenda import format_time
from manifest_studio.ui.session.actions import run_slowly
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls
from manifest_studio.ui.widgets.text import note
from manifest_studio.ui.widgets.writing import TextBox


def draw(view: View) -> None:
    st.subheader(tr("Compare with a running server"))
    last = last_comparison(view.editing, view.draft)
    if not view.is_read_only:
        box, earlier = TextBox(view, "server address"), last.address if last else ""

        def work() -> None:
            compare_and_record(view.editing, box.typed or earlier, view.settings.hosts)

        with st.container(horizontal=True, vertical_alignment="bottom"):
            box.draw(
                tr("Address of the server"),
                earlier,
                tr("Such as https://example.org/mcp"),
                is_short=True,
            )
            controls.button(
                tr("Compare"), on_click=run_slowly, args=(tr("Asking the server"), work)
            )
    if last is None:
        st.caption(tr("Any MCP server will do. Only the examples of read-only tools are called."))
        return
    since = "" if last.is_current else tr("The draft has changed since.")
    tone = "warning" if last.differences or since else "good"
    when = tr("Compared {time}.", time=format_time(last.created_at))
    st.html(note(tone, last.summary, prose(sentences(when, since), css="ms-quiet")))
    if last.differences:
        st.html(tag("ul", *(tag("li", prose(line)) for line in last.differences), css="ms-list"))
    if last.findings:
        findings = tag("ul", *(tag("li", prose(line)) for line in last.findings), css="ms-list")
        st.expander(tr("Findings on the server's listing")).html(findings)

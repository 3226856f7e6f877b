"""Offers each published version, and the draft, as files.

No field of the draft is on their page, so the last key press is saved before they are drawn.
"""

import streamlit as st

from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.publishing.editions import Edition, editions
from manifest_studio.review.agenda import format_time
from manifest_studio.review.approvals import authors_of
from manifest_studio.review.minutes import minutes_of
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls
from manifest_studio.ui.widgets.text import note

_ZIP = "application/zip"


def draw(view: View, can_export_draft: bool) -> None:
    st.subheader("Download")
    edition = _chosen(view)
    st.html(_about(edition))
    stem = edition.file_stem
    is_blocked = not (can_export_draft if edition.is_draft else edition.can_be_served())
    label = "Download the server" + (" as a draft" if edition.is_draft else "")
    with st.container(horizontal=True, gap="xsmall"):
        controls.download(label, edition.server, f"{stem}-server.zip", _ZIP, disabled=is_blocked)
        controls.download(
            "Desktop bundle", edition.bundle, f"{stem}.mcpb", _ZIP, disabled=is_blocked
        )
        controls.download(
            "Page about the tools",
            edition.reference_page,
            f"{stem}.html",
            "text/html",
            disabled=is_blocked,
        )
    st.caption(
        "The server cannot be exported until the errors under Readiness are mended."
        if is_blocked
        else "The server is for your IT colleagues. The bundle installs it in a desktop assistant, "
        "such as Claude Desktop, when you open it. The page is for your website."
    )
    with st.container(horizontal=True, gap="xsmall"):
        for syntax in ("json", "yaml"):
            download = edition.manifest(syntax)
            label = f"{'Draft' if edition.is_draft else 'Manifest'} as {syntax.upper()}"
            controls.download(label, download.text, download.file_name, f"application/{syntax}")
    st.caption("The design alone, to share or to open in another studio.")
    if not edition.is_draft:
        with st.container(horizontal=True, gap="xsmall"):
            minutes(edition)


def minutes(edition: Edition) -> None:
    name, review = f"{edition.file_stem}-minutes", edition.review
    controls.download(
        "Minutes to print", lambda: minutes_of(review).html, f"{name}.html", "text/html"
    )
    controls.download(
        "Minutes as Markdown", lambda: minutes_of(review).markdown, f"{name}.md", "text/markdown"
    )


def _chosen(view: View) -> Edition:
    """The latest published version comes first, so that a draft is never sent by mistake."""
    offered = editions(view.review)
    if len(offered) == 1:
        return offered[0]
    titles = [_title(edition) for edition in offered]
    position = st.selectbox(
        "Which version",
        range(len(offered)),
        format_func=titles.__getitem__,
        # A new publication makes a new list, in which it is the one chosen.
        key=f"edition-{view.review.publications[0].id}",
    )
    return offered[position]


def _title(edition: Edition) -> str:
    if (publication := edition.review.closed_by) is None:
        return "The draft, not published"
    return f"Version {publication.version}, published {format_time(publication.published_at)}"


def _about(edition: Edition) -> Html:
    review = edition.review
    if (publication := review.closed_by) is None:
        return note("warning", "This draft is not published. Each download says so.")
    approved = f", approved by {authors_of(review.approvals)}" if review.approvals else ""
    summary = f"Version {publication.version}, published by {publication.author}{approved}."
    record = "\n".join(filter(None, (publication.note, publication.notice)))
    return join_html(tag("p", summary, css="ms-quiet"), prose(record, css="ms-scrolls"))

"""Offers each published version, and the draft, as files.

No field of the draft is on their page, so the last key press is saved before they are drawn.
"""

import streamlit as st

from manifest_server.common.messages import join_texts
from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.i18n import tr, trc
from manifest_studio.publishing.editions import Edition, editions
from manifest_studio.review.agenda import format_time
from manifest_studio.review.approvals import authors_of
from manifest_studio.review.minutes import minutes_of
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls, drop_down
from manifest_studio.ui.widgets.text import note

_ZIP = "application/zip"


def draw(view: View, can_export_draft: bool) -> None:
    st.subheader(trc("a heading", "Download"))
    edition = _choose_edition(view)
    st.html(_description(edition))
    stem = edition.file_stem
    is_blocked = not (can_export_draft if edition.is_draft else edition.can_be_served())
    label = tr("Download the server as a draft") if edition.is_draft else tr("Download the server")
    with st.container(horizontal=True, gap="xsmall"):
        controls.download(label, edition.server, f"{stem}-server.zip", _ZIP, disabled=is_blocked)
        controls.download(
            tr("Desktop bundle"), edition.bundle, f"{stem}.mcpb", _ZIP, disabled=is_blocked
        )
        controls.download(
            tr("Page about the tools"),
            edition.reference_page,
            f"{stem}.html",
            "text/html",
            disabled=is_blocked,
        )
    st.caption(
        tr("The server cannot be exported until the errors under Readiness are mended.")
        if is_blocked
        else tr(
            "The server is for your IT colleagues. The bundle installs it in a desktop assistant, "
            "such as Claude Desktop, when you open it. The page is for your website."
        )
    )
    with st.container(horizontal=True, gap="xsmall"):
        for syntax in ("json", "yaml"):
            download = edition.manifest(syntax)
            if edition.is_draft:
                label = tr("Draft as {format}", format=syntax.upper())
            else:
                label = tr("Manifest as {format}", format=syntax.upper())
            controls.download(label, download.text, download.file_name, f"application/{syntax}")
    st.caption(tr("The design alone, to share or to open in another studio."))
    if not edition.is_draft:
        with st.container(horizontal=True, gap="xsmall"):
            minutes(edition)


def minutes(edition: Edition) -> None:
    """Draws the buttons that download a review's minutes."""
    name, review = f"{edition.file_stem}-minutes", edition.review
    controls.download(
        tr("Minutes to print"), lambda: minutes_of(review).html, f"{name}.html", "text/html"
    )
    controls.download(
        tr("Minutes as Markdown"),
        lambda: minutes_of(review).markdown,
        f"{name}.md",
        "text/markdown",
    )


def _choose_edition(view: View) -> Edition:
    """Asks which version to download. The latest comes first, so no draft is sent by mistake."""
    offered = editions(view.review)
    if len(offered) == 1:
        return offered[0]
    titles = dict(enumerate(map(_title, offered)))
    # A new publication makes a new list, in which it is the one chosen.
    key = f"edition-{view.review.publications[0].id}"
    return offered[drop_down.choose(tr("Which version"), titles, key)]


def _title(edition: Edition) -> str:
    if (publication := edition.review.closed_by) is None:
        return tr("The draft, not published")
    return tr(
        "Version {version}, published {time}",
        version=publication.version,
        time=format_time(publication.published_at),
    )


def _description(edition: Edition) -> Html:
    review = edition.review
    if (publication := review.closed_by) is None:
        return note("warning", tr("This draft is not published. Each download says so."))
    version, author = publication.version, publication.author
    if review.approvals:
        summary = tr(
            "Version {version}, published by {author}, approved by {approvers}.",
            version=version,
            author=author,
            approvers=authors_of(review.approvals),
        )
    else:
        summary = tr("Version {version}, published by {author}.", version=version, author=author)
    record = join_texts("\n", filter(None, (publication.note, publication.notice)))
    return join_html(tag("p", summary, css="ms-quiet"), prose(record, css="ms-scrolls"))

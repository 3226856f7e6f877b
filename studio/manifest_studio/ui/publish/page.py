"""Shows whether the draft is ready, and draws the button that publishes it."""

from dataclasses import dataclass

import streamlit as st

from manifest_server.common.messages import sentences
from manifest_server.common.words import listed
from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.design.draft import digest_of
from manifest_studio.i18n import tr, trc, trn
from manifest_studio.people import Role
from manifest_studio.publishing import outgoing, publish
from manifest_studio.publishing.destination import destination_of
from manifest_studio.publishing.readiness import (
    Readiness,
    Requirement,
    Shortfall,
    maturity,
    readiness,
)
from manifest_studio.ui.publish import agreement, repository
from manifest_studio.ui.review import reservations
from manifest_studio.ui.session.actions import run_slowly
from manifest_studio.ui.session.navigation import go_to, show_page
from manifest_studio.ui.session.pages import Page
from manifest_studio.ui.session.state import state_of, widget_value
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import components, controls, downloads
from manifest_studio.ui.widgets.findings_panel import link_label
from manifest_studio.ui.widgets.text import action, note
from manifest_studio.ui.widgets.writing import ask_name, signed
from manifest_studio.workspace.destinations import Destination
from manifest_studio.workspace.reviews import Publication

_SHORTFALLS_SHOWN = 6
_MARKS = {
    True: ("✓", "good", tr("Met")),
    False: ("✕", "error", tr("Not met")),
    None: ("○", "plain", tr("Not known")),
}


@dataclass
class _SharedFolder:
    """Holds the warning of an attempt to publish into a folder that another studio uses."""

    warning: str = ""


def draw(view: View) -> None:
    with st.spinner(tr("Trying the server")):
        ready = readiness(view.review)
    destination = destination_of(view.editing, view.settings)
    main, aside = st.columns([3, 2], gap="medium")
    with main:
        if view.review.publications and not view.review.has_news:
            st.html(_published(view.review.publications[0]))
        with st.container(border=True):
            st.subheader(tr("Readiness"))
            rows = map(_requirement, ready)
            html = join_html(tag("ul", *rows, css="ms-list"), _maturity(view, ready))
            components.markup("readiness", html, lambda picked: go_to(tuple(picked)))
        if asked_for := reservations.notes(view.review):
            st.html(asked_for)
        if publish.has_something_to_publish(view.review, destination):
            with st.container(border=True):
                _draw_publishing(view, ready, destination)
        with st.container(border=True):
            agreement.draw(view)
    with aside:
        with st.container(border=True):
            downloads.draw(view, can_export_draft=not ready.sound.shortfalls)
        with st.container(border=True):
            repository.draw(view, destination)


def _requirement(requirement: Requirement) -> Html:
    mark, tone, meaning = _MARKS[requirement.met]
    parts = [
        tag("span", mark, css=f"ms-mark ms-{tone}", role="img", aria_label=meaning),
        tag("span", requirement.title),
        tag("span", " · " if requirement.detail else "", requirement.detail, css="ms-quiet"),
        *map(_shortfall, requirement.shortfalls[:_SHORTFALLS_SHOWN]),
    ]
    if (more := len(requirement.shortfalls) - _SHORTFALLS_SHOWN) > 0:
        parts.append(tag("p", trn("And {count} more.", "And {count} more.", more), css="ms-quiet"))
    return tag("li", *parts)


def _shortfall(shortfall: Shortfall) -> Html:
    button = action(link_label(shortfall.remedy), *shortfall.remedy)
    place = (tr("In {subject}", subject=shortfall.subject), " · ") if shortfall.subject else ()
    subject = tag("span", *place, css="ms-quiet")
    return tag("div", tag("div", subject, shortfall.message), button, css="ms-row ms-indented")


def _maturity(view: View, ready: Readiness) -> Html:
    level = maturity(view.review, ready)
    name = tag("strong", level.reached or trc("a maturity level", "none yet"))
    text = tr("Maturity level reached: {level}.", level=name)
    if level.next:
        ahead = tr("{level} still lacks {needs}.", level=level.next, needs=listed(level.lacks))
        text = sentences(text, ahead)
    return tag("p", text, css="ms-quiet ms-spaced")


def _draw_publishing(view: View, ready: Readiness, destination: Destination | None) -> None:
    review = view.review
    st.html(
        join_html(
            tag("h2", tr("Version {version}", version=review.proposed_version), css="ms-title"),
            prose(publish.note_for(review), css="ms-scrolls"),
        )
    )
    if view.person.role < Role.PUBLISHER:
        st.caption(tr("Someone with the publisher role can publish it."))
        return
    if destination:
        _ask_about_server(view, destination)
    warning = _sharing_warning(view, destination)
    if warning:
        st.html(note("warning", warning))
    share_folder = bool(warning) and st.checkbox(
        tr("Publish into that folder all the same"), key=f"accept-{_shared_key(view, destination)}"
    )
    ask_name(view, "publish")
    approves_too = (
        not ready.approval.met and view.settings.is_alone and review.may_approve(view.person)
    )
    is_opposed = any(objection.author_id != view.person.id for objection in review.objections)
    is_ready = (
        (ready.unmet == [ready.approval] and not is_opposed) if approves_too else not ready.unmet
    )

    def publish_now(author: View) -> None:
        with_server = widget_value(_server_key(view, destination), False)
        try:
            publish.publish(
                author.review, with_server, approve=approves_too, share_folder=share_folder
            )
        except outgoing.FolderShared as refusal:
            state_of(_SharedFolder, _shared_key(view, destination)).warning = refusal.warning
            raise

    with st.container(horizontal=True):
        controls.button(
            tr("Approve and publish") if approves_too else tr("Publish"),
            type="primary",
            disabled=not is_ready or (bool(warning) and not share_folder),
            on_click=signed(
                view,
                "publish",
                lambda author: run_slowly(tr("Publishing"), lambda: publish_now(author)),
            ),
        )
        if not ready.approval.met:
            controls.button(tr("Go to the review"), on_click=show_page, args=(Page.REVIEW,))
    if not destination:
        st.caption(
            tr(
                "There is no repository, so publishing records the version. "
                "Then download the server."
            )
        )


def _server_key(view: View, destination: Destination | None) -> str:
    return f"with-server-{view.project.id}-{destination and destination.has_server}"


def _ask_about_server(view: View, destination: Destination) -> None:
    is_wanted = st.checkbox(
        tr("Put the runnable server in the repository too"),
        destination.has_server,
        key=_server_key(view, destination),
    )
    if destination.has_server and not is_wanted:
        st.caption(tr("It is kept up to date for as long as it is there. IT can remove it."))
    if large := outgoing.oversized_files(view.review):
        limit = outgoing.MOST_FILE_BYTES // 10**6
        warning = trn(
            "{files} is over {limit} MB, too large for a git host, so the data stays "
            "out of the repository. Send IT the downloaded server, which has it all.",
            "{files} are over {limit} MB, too large for a git host, so the data stays "
            "out of the repository. Send IT the downloaded server, which has it all.",
            len(large),
            files=listed(large),
            limit=limit,
        )
        st.html(note("warning", warning))


def _sharing_warning(view: View, destination: Destination | None) -> str:
    """Warns of another project in the folder. Another studio's is known only from an attempt."""
    if destination is None:
        return ""
    from_attempt = state_of(_SharedFolder, _shared_key(view, destination)).warning
    return outgoing.sharing_warning(view.review, destination) or from_attempt


def _shared_key(view: View, destination: Destination | None) -> str:
    return f"folder-shared-{digest_of([view.project.id, destination])}"


def _published(publication: Publication) -> Html:
    where = (
        tr("It is on the branch {branch}.", branch=publication.branch)
        if publication.commit
        else tr("Download the server and send it to IT.")
    )
    link = (
        tag(
            "a",
            tr("Ask for it to be merged"),
            href=publication.link,
            target="_blank",
            rel="noreferrer",
        )
        if publication.link
        else ""
    )
    headline = tag("strong", tr("Version {version} is published.", version=publication.version))
    kept = note("warning", publication.notice) if publication.notice else ""
    return join_html(note("good", headline, " ", where, " ", link), kept)

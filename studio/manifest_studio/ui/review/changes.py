"""The Changes tab compares the draft with the last publication, and takes the decision on it."""

import math
from functools import partial

import streamlit as st

from manifest_server.common.words import fold
from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.design.diff.wording import change_html
from manifest_studio.design.draft import digest_of
from manifest_studio.i18n import tr, translated, trc
from manifest_studio.review import approvals
from manifest_studio.review.agenda import (
    AgendaItem,
    agenda,
    decision_in_words,
    finding_in_words,
    format_time,
)
from manifest_studio.review.figures import overview
from manifest_studio.ui.review import comments, figures, reservations
from manifest_studio.ui.session.navigation import show_page
from manifest_studio.ui.session.pages import Page
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls
from manifest_studio.ui.widgets.text import note
from manifest_studio.ui.widgets.writing import TextBox, ask_name, signed
from manifest_studio.workspace.reviews import DecisionKind

_POINTS_AT_ONCE = 12
_FINDINGS_AT_ONCE = 20


def legend() -> Html:
    """Returns the sentences that explain how changed words are marked."""
    removed, added = tr("Removed words are struck out."), tr("Added words are underlined.")
    return join_html(tag("del", removed), " ", tag("ins", added))


def draw(view: View) -> None:
    review = view.review
    with st.spinner(tr("Comparing the figures")):
        points = [point for point in agenda(review) if point.changes or point.threads]
    listing, aside = st.columns([3, 2], gap="medium")
    with aside, st.container(key="aside"), st.container(border=True):
        _draw_approval(view)
    with listing:
        if last := review.last_publication:
            basis = tr("Compared with version {version}.", version=last.version)
        else:
            basis = tr("Nothing is published yet, so everything is new.")
        st.html(tag("p", basis, " ", legend(), css="ms-quiet"))
        if not points:
            controls.button(tr("Go to the tools"), on_click=show_page, args=(Page.TOOLS,))
        if len(tables := review.differences.figures) > 1:
            st.html(prose(overview(tables.values())))
        if review.differences.has_compared_data:
            figures.download(
                view, review.differences.full_list(), tr("Download all changes to the data"), ""
            )
        points = _filter_by_title(points)
        pages = math.ceil(len(points) / _POINTS_AT_ONCE)
        page = st.pagination(pages, key="review-page") if pages > 1 else 1
        for point in points[(page - 1) * _POINTS_AT_ONCE : page * _POINTS_AT_ONCE]:
            with st.container(border=True, gap="xsmall", key=f"point-{digest_of(point.item)[:12]}"):
                st.html(join_html(tag("h2", point.title, css="ms-title"), changes_of(point)))
                draw_table(view, point)
                comments.draw(view, point.item, point.threads, figures=point.figures)


def _filter_by_title(points: list[AgendaItem]) -> list[AgendaItem]:
    if len(points) <= _POINTS_AT_ONCE:
        return points
    label = tr("Find among the {total:,} tables and tools that changed", total=len(points))
    wanted = fold(st.text_input(label, key="review-find", live=True))
    return [point for point in points if wanted in fold(translated(point.title))]


def draw_table(view: View, point: AgendaItem) -> None:
    """Draws a table's figures and its findings. Any other point has neither here."""
    if point.figures:
        key = digest_of([view.project.id, point.item])[:12]
        figures.draw(point.figures, key)
        figures.download(
            view, view.review.differences.full_list(point.table), tr("Download this list"), key
        )
    if point.table is not None and point.findings:
        st.html(_findings(point))


def _findings(point: AgendaItem) -> Html:
    heading = tr("Findings of the check on this data: {total:,}", total=len(point.findings))
    notes = (
        note(finding.severity, finding_in_words(finding))
        for finding in point.findings[:_FINDINGS_AT_ONCE]
    )
    return tag("details", tag("summary", heading), *notes, css="ms-section")


def changes_of(point: AgendaItem) -> Html:
    return tag("ul", *(tag("li", change_html(change)) for change in point.changes), css="ms-list")


def _draw_approval(view: View) -> None:
    review = view.review
    st.subheader(tr("Approval"))
    tone = "good" if review.is_approved or not review.has_news else "suggestion"
    record = [
        tag(
            "li",
            prose(decision_in_words(review, decision)),
            tag("p", format_time(decision.created_at), css="ms-quiet"),
        )
        for decision in review.decisions
        if decision.kind in approvals.ON_THE_DRAFT
        and decision not in (*review.objections, *review.overtaken_objections)
    ]
    asked_for = reservations.notes(review)
    st.html(join_html(note(tone, review.status), asked_for, tag("ul", *record[-5:], css="ms-list")))
    if review.has_news:
        st.html(
            tag(
                "p",
                tr("It will be published as version {version}.", version=review.proposed_version),
                css="ms-quiet",
            )
        )
        if not view.is_read_only:
            _draw_decision_buttons(view)
    if view.settings.is_alone:
        st.caption(tr("The link to send to reviewers, on this computer"))
    else:
        st.caption(tr("The link to send to reviewers"))
    st.code(view.link_to(Page.REVIEW), language=None, wrap_lines=True)


def _draw_decision_buttons(view: View) -> None:
    box = TextBox(view, "decision")
    box.draw(trc("on a decision", "Note"), placeholder=tr("Optional, unless you ask for changes"))
    ask_name(view, "decision")

    def decide(kind: DecisionKind, author: View) -> None:
        approvals.decide(author.review, kind, box.typed or "")

    may_approve = view.review.may_approve(view.person)
    labels = {
        DecisionKind.REQUESTED: tr("Ask for a review"),
        DecisionKind.APPROVED: tr("Approve"),
        DecisionKind.REFUSED: tr("Ask for changes"),
    }
    if view.review.has_objected(view.person):
        labels[DecisionKind.WITHDRAWN] = tr("Withdraw my request")
    usual = DecisionKind.APPROVED if may_approve else DecisionKind.REQUESTED
    with st.container(horizontal=True, gap="xsmall"):
        for kind, label in labels.items():
            controls.button(
                label,
                type="primary" if kind == usual else "secondary",
                disabled=kind == DecisionKind.APPROVED and not may_approve,
                on_click=signed(view, "decision", partial(decide, kind), box),
            )
    if not may_approve:
        st.caption(translated(approvals.WRITER_MAY_NOT_APPROVE))

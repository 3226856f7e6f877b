"""The Changes tab compares the draft with the last publication, and takes the decision on it."""

from functools import partial

import streamlit as st

from manifest_server.common.words import fold
from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.design.diff.wording import change_html
from manifest_studio.design.draft import digest_of
from manifest_studio.review import approvals
from manifest_studio.review.agenda import AgendaItem, agenda, finding_in_words, format_time
from manifest_studio.review.figures import overview
from manifest_studio.review.minutes import describe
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
LEGEND = join_html(
    tag("del", "Removed"), " words are struck out, and ", tag("ins", "added"), " ones underlined."
)


def draw(view: View) -> None:
    review = view.review
    with st.spinner("Comparing the figures"):
        points = [point for point in agenda(review) if point.changes or point.threads]
    listing, aside = st.columns([3, 2], gap="medium")
    with aside, st.container(key="aside"), st.container(border=True):
        _decision(view)
    with listing:
        last = review.publications[:1]
        basis = (
            f"Compared with version {last[0].version}."
            if last
            else "Nothing is published yet, so everything is new."
        )
        st.html(tag("p", f"{basis} ", LEGEND, css="ms-quiet"))
        if not points:
            controls.button("Go to the tools", on_click=show_page, args=(Page.TOOLS,))
        if len(tables := review.differences.figures) > 1:
            st.html(prose(overview(tables.values())))
        if review.differences.has_compared_data:
            figures.download(
                view, review.differences.full_list(), "Download all changes to the data", ""
            )
        points = _wanted(points)
        pages = -(-len(points) // _POINTS_AT_ONCE)
        page = st.pagination(pages, key="review-page") if pages > 1 else 1
        for point in points[(page - 1) * _POINTS_AT_ONCE : page * _POINTS_AT_ONCE]:
            with st.container(border=True, gap="xsmall", key=f"point-{digest_of(point.item)[:12]}"):
                st.html(join_html(tag("h2", point.title, css="ms-title"), changes_of(point)))
                draw_table(view, point)
                comments.draw(view, point.item, point.threads, figures=point.figures)


def _wanted(points: list[AgendaItem]) -> list[AgendaItem]:
    if len(points) <= _POINTS_AT_ONCE:
        return points
    label = f"Find among the {len(points):,} tables and tools that changed"
    wanted = fold(st.text_input(label, key="review-find", live=True))
    return [point for point in points if wanted in fold(point.title)]


def draw_table(view: View, point: AgendaItem) -> None:
    """Draws a table's figures and its findings. Any other point has neither here."""
    if point.figures:
        key = digest_of([view.project.id, point.item])[:12]
        figures.draw(point.figures, key)
        figures.download(
            view, view.review.differences.full_list(point.table), "Download this list", key
        )
    if point.table is not None and point.findings:
        st.html(_findings(point))


def _findings(point: AgendaItem) -> Html:
    count = f"Findings of the check on this data: {len(point.findings):,}"
    notes = (
        note(finding.severity, finding_in_words(finding))
        for finding in point.findings[:_FINDINGS_AT_ONCE]
    )
    return tag("details", tag("summary", count), *notes, css="ms-section")


def changes_of(point: AgendaItem) -> Html:
    return tag("ul", *(tag("li", change_html(change)) for change in point.changes), css="ms-list")


def _decision(view: View) -> None:
    review = view.review
    st.subheader("Approval")
    kind = "good" if review.is_approved or not review.has_news else "suggestion"
    record = [
        tag(
            "li",
            prose(describe(review, decision)),
            tag("p", format_time(decision.created_at), css="ms-quiet"),
        )
        for decision in review.decisions
        if decision.kind in approvals.ON_THE_DRAFT
        and decision not in (*review.objections, *review.overtaken_objections)
    ]
    asked_for = reservations.notes(review)
    st.html(join_html(note(kind, review.status), asked_for, tag("ul", *record[-5:], css="ms-list")))
    if review.has_news:
        st.html(
            tag("p", f"It will be published as version {review.proposed_version}.", css="ms-quiet")
        )
        if not view.is_read_only:
            _buttons(view)
    st.caption(
        "The link to send to reviewers" + (", on this computer" if view.settings.is_alone else "")
    )
    st.code(view.link_to(Page.REVIEW), language=None, wrap_lines=True)


def _buttons(view: View) -> None:
    box = TextBox(view, "decision")
    box.draw("Note", placeholder="Optional, unless you ask for changes")
    ask_name(view, "decision")

    def decide(kind: DecisionKind, author: View) -> None:
        approvals.decide(author.review, kind, box.typed or "")

    may_approve = view.review.may_approve(view.person)
    labels = {
        DecisionKind.REQUESTED: "Ask for a review",
        DecisionKind.APPROVED: "Approve",
        DecisionKind.REFUSED: "Ask for changes",
    }
    if view.review.has_objected(view.person):
        labels[DecisionKind.WITHDRAWN] = "Withdraw my request"
    with st.container(horizontal=True, gap="xsmall"):
        for kind, label in labels.items():
            controls.button(
                label,
                type="primary"
                if kind == (DecisionKind.APPROVED if may_approve else DecisionKind.REQUESTED)
                else "secondary",
                disabled=kind == DecisionKind.APPROVED and not may_approve,
                on_click=signed(view, "decision", partial(decide, kind), box),
            )
    if not may_approve:
        st.caption("You wrote part of this change, so someone else has to approve it.")

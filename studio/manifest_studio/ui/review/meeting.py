"""The Meeting tab shows one tool or table at a time, large enough for a projector."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from manifest_server.manifest import listed_tool
from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.design.draft import Address
from manifest_studio.i18n import tr, trc
from manifest_studio.publishing.editions import Edition
from manifest_studio.review import approvals
from manifest_studio.review.agenda import AgendaItem, agenda, decision_in_words
from manifest_studio.ui.review import comments
from manifest_studio.ui.review.changes import changes_of, draw_table
from manifest_studio.ui.session.state import state_of
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls, downloads, model_view
from manifest_studio.ui.widgets.text import note
from manifest_studio.ui.widgets.writing import TextBox, ask_name, signed
from manifest_studio.workspace.reviews import DecisionKind

_MOST_TO_STEP_THROUGH = 12


@dataclass
class _Meeting:
    """Holds the item of the agenda that is on the screen."""

    item: Address = ()


def draw(view: View) -> None:
    points = agenda(view.review)
    if not points:
        st.write(tr("There is nothing to discuss yet."))
        return
    items = [point.item for point in points]
    meeting = state_of(_Meeting, view.project.id)
    current = items.index(meeting.item) if meeting.item in items else 0
    point = points[current]
    meeting.item = point.item

    def turn_to(position: int) -> None:
        meeting.item = items[position]

    with st.container(horizontal=True, vertical_alignment="center", key="meeting-bar"):
        count = tag(
            "span",
            " ",
            tr("{position} of {total}", position=current + 1, total=len(points)),
            css="ms-quiet",
        )
        st.html(tag("h2", point.title, count, css="ms-title"))
        for label, position in ((tr("Previous"), current - 1), (tr("Next"), current + 1)):
            exists = 0 <= position < len(points)
            controls.button(label, disabled=not exists, on_click=turn_to, args=(position,))
        _offer_minutes(view, points)
    text, aside = st.columns([3, 2], gap="large")
    with text, st.container(key="projected"):
        if point.table is None:
            st.html(_content(view, point))
        else:
            st.html(changes_of(point) if point.changes else prose(tr("Nothing has changed.")))
            draw_table(view, point)
    with aside:
        if len(points) > _MOST_TO_STEP_THROUGH:
            titles = [(number, listed_point.title) for number, listed_point in enumerate(points)]
            controls.choice(tr("Go to"), titles, current, turn_to, key="agenda")
        _draw_decision(view, point)
        comments.draw(view, point.item, point.threads, narrow=True, figures=point.figures)


def _content(view: View, point: AgendaItem) -> Html:
    text = prose(point.description or tr("It has no description yet."))
    if point.item[0] == "tools" and isinstance(view.draft.get(point.item), dict):
        tool = view.draft.tool(point.item[1])
        text = model_view.readable(listed_tool(tool, view.draft.binding.of_tool(tool)))
    is_new = [(change.kind, change.field) for change in point.changes] == [("added", "")]
    if is_new:
        changes = prose(tr("This is new."))
    else:
        changes = changes_of(point) if point.changes else prose(trc("changes", "None."))
    findings = join_html(*(note(finding.severity, finding.message) for finding in point.findings))
    return join_html(
        tag("p", tr("Changes"), css="ms-label"),
        changes,
        tag("p", tr("Findings"), css="ms-label"),
        findings or prose(trc("findings", "None.")),
        tag("p", tr("As it stands"), css="ms-label"),
        text,
    )


def _draw_decision(view: View, point: AgendaItem) -> None:
    with st.container(border=True):
        st.subheader(tr("Decision"))
        taken = [
            note("suggestion", decision_in_words(view.review, decision))
            for decision in point.decisions
        ]
        st.html(join_html(*taken) or tag("p", trc("decisions", "None yet."), css="ms-quiet"))
        if view.is_read_only:
            return
        box = TextBox(view, "meeting", point.item)
        box.draw(tr("For the minutes"))
        ask_name(view, "meeting")

        def decide(kind: DecisionKind, author: View) -> None:
            approvals.decide(author.review, kind, box.typed or "", "/".join(point.item))

        with st.container(horizontal=True, gap="xsmall"):
            for kind, label in approvals.ON_AN_ITEM.items():
                controls.button(
                    label,
                    key=f"{kind}-{point.item}",
                    on_click=signed(view, "meeting", partial(decide, kind), box),
                )


def _offer_minutes(view: View, points: list[AgendaItem]) -> None:
    """Offers the minutes of the version just published, until the next review begins."""
    review = view.review
    if not (review.has_news or review.decisions or _has_new_comments(review, points)):
        review = review.of_version(review.publications[0])
    downloads.minutes(Edition(review))


def _has_new_comments(review: approvals.Review, points: list[AgendaItem]) -> bool:
    threads = (thread for point in points for thread in point.threads)
    return any(
        thread.comments[-1].created_at > review.publications[0].published_at for thread in threads
    )

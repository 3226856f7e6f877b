"""Draws comment threads for the editor, the review and the meeting."""

import streamlit as st

from manifest_server.common.values import as_text
from manifest_studio.catalog.figures.comparison import TableFigures
from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.design.diff.changes import DATA
from manifest_studio.design.diff.wording import word_diff_html
from manifest_studio.design.draft import Address, digest_of
from manifest_studio.design.edits import fields
from manifest_studio.design.labels import field_label
from manifest_studio.review import threads
from manifest_studio.review.agenda import format_time
from manifest_studio.review.threads import Thread
from manifest_studio.ui.session.actions import attempt
from manifest_studio.ui.session.state import set_widget_value
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls
from manifest_studio.ui.widgets.writing import TextBox, ask_name, signed
from manifest_studio.workspace.comments import Comment, set_resolved

_SIDE_BY_SIDE = 3
_FIGURES_OFFERED = 25


def draw(
    view: View,
    item: Address,
    item_threads: list[Thread],
    narrow: bool = False,
    figures: TableFigures | None = None,
) -> None:
    for thread in (thread for thread in item_threads if not thread.resolved_at):
        with st.container(border=True, gap="xsmall"):
            _open_thread(view, thread, 1 if narrow else _SIDE_BY_SIDE)
    if resolved := [thread for thread in item_threads if thread.resolved_at]:
        with st.expander(f"{len(resolved)} resolved", type="compact"):
            for thread in resolved:
                st.html(join_html(_heading(view, thread), *map(_as_record, thread.comments)))
                _resolve_button(view, thread, "Reopen")
    if not view.is_read_only and (item[0] == DATA or isinstance(view.draft.get(item), dict)):
        _new_comment(view, item, item_threads, figures)


def _heading(view: View, thread: Thread) -> Html:
    return tag("p", f"On {thread.label(view.draft)}", css="ms-label")


def _said(comment: Comment, verb: str = "") -> Html:
    byline = tag(
        "p",
        tag("strong", comment.author),
        f"{verb} · {format_time(comment.created_at)}",
        css="ms-quiet",
    )
    return join_html(byline, prose(comment.text) if comment.text else "")


def _as_record(comment: Comment) -> Html:
    if comment.suggestion is None:
        return _said(comment)
    verb = " suggested this, and it was accepted" if comment.accepted else " suggested"
    return join_html(_said(comment, verb), prose(comment.suggestion, css="ms-quote"))


def _open_thread(view: View, thread: Thread, across: int) -> None:
    remarks = (_said(comment) for comment in thread.comments if comment.suggestion is None)
    st.html(join_html(_heading(view, thread), *remarks))
    suggestions = [comment for comment in thread.comments if comment.suggestion is not None]
    present, is_orphan = fields.read(view.draft, thread.address), thread.is_orphan(view.draft)
    for start in range(0, len(suggestions), across):
        row = suggestions[start : start + across]
        for column, comment in zip(st.columns(min(len(suggestions), across)), row, strict=False):
            column.html(
                tag(
                    "div",
                    _said(comment, " suggests"),
                    word_diff_html(present, comment.suggestion),
                    css="ms-note ms-suggestion",
                )
            )
            if not (view.is_read_only or is_orphan):
                accept = attempt(threads.accept, view.editing, thread, comment, present)
                with column:
                    controls.button(
                        "Accept this wording",
                        key=f"accept-{comment.id}",
                        size="small",
                        on_click=accept,
                    )
    with st.container(horizontal=True):
        if not (view.is_read_only or is_orphan):
            controls.button(
                "Reply", key=f"reply-{thread.id}", size="small", on_click=_reply, args=(thread,)
            )
        _resolve_button(view, thread, "Resolve")


def _resolve_button(view: View, thread: Thread, label: str) -> None:
    if not view.is_read_only:
        toggle = attempt(set_resolved, view.editing, thread, not thread.resolved_at)
        controls.button(label, key=f"{label}-{thread.id}", size="small", on_click=toggle)


def _place(item: Address) -> str:
    return digest_of(item)[:12]


def _reply(thread: Thread) -> None:
    set_widget_value(f"comment-{_place(thread.item)}", True)
    set_widget_value(f"about-{_place(thread.item)}", thread.address)


def _first_titles(figures: TableFigures) -> list[str]:
    return [figure.within(figures.title).title for figure in figures.first(_FIGURES_OFFERED)]


def _topics(
    view: View, item: Address, item_threads: list[Thread], figures: TableFigures | None
) -> dict[Address, str]:
    if item[0] != DATA:
        addresses = threads.fields_of(view.draft, item)
        return {address: f"The {field_label(address, view.draft)}" for address in addresses}
    titles = [
        *(_first_titles(figures) if figures else ()),
        *(thread.address[2] for thread in item_threads if thread.address[2:]),
    ]
    return {item: "All of these changes"} | {(*item, title): title for title in titles}


def _new_comment(
    view: View, item: Address, item_threads: list[Thread], figures: TableFigures | None
) -> None:
    place = _place(item)
    form = st.expander(
        "Comment on these changes" if item[0] == DATA else "Comment or suggest a wording",
        key=f"comment-{place}",
        on_change="rerun",
        type="compact",
        icon=":material/add_comment:",
    )
    if not form.open:
        return
    with form:
        labels = _topics(view, item, item_threads, figures)
        address = st.selectbox(
            "About",
            list(labels),
            format_func=labels.__getitem__,
            key=f"about-{place}",
        )
        remark, wording = TextBox(view, "comment", item), TextBox(view, "wording", address)
        present = as_text(fields.read(view.draft, address))
        remark.draw("Comment")
        if threads.takes_wording(address):
            wording.draw("Suggested wording (change it to make a suggestion)", start=present)
        ask_name(view, place)

        def send(author: View) -> None:
            threads.comment(author.editing, address, remark.typed or "", wording.typed)
            set_widget_value(f"comment-{place}", False)

        controls.button(
            "Send",
            key=f"send-{place}",
            type="primary",
            on_click=signed(view, place, send, remark, wording),
        )

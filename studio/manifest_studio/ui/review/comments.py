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
from manifest_studio.i18n import tr, translated, trc, trn
from manifest_studio.review import threads
from manifest_studio.review.agenda import format_time
from manifest_studio.review.threads import Thread
from manifest_studio.ui.session.actions import attempt
from manifest_studio.ui.session.state import set_widget_value
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls, drop_down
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
    # The form must keep its place as threads come and go. If it moved as it closed, the browser
    # would go on holding it to be open, and would open it again at the next redraw.
    with st.container():
        _draw_threads(view, item_threads, 1 if narrow else _SIDE_BY_SIDE)
    if not view.is_read_only and (item[0] == DATA or isinstance(view.draft.get(item), dict)):
        _draw_new_comment(view, item, item_threads, figures)


def _draw_threads(view: View, item_threads: list[Thread], suggestions_per_row: int) -> None:
    for thread in item_threads:
        if not thread.resolved_at:
            with st.container(border=True, gap="xsmall"):
                _draw_open_thread(view, thread, suggestions_per_row)
    if resolved := [thread for thread in item_threads if thread.resolved_at]:
        heading = trn("{count} resolved", "{count} resolved", len(resolved))
        with st.expander(heading, type="compact"):
            for thread in resolved:
                st.html(
                    join_html(_heading(view, thread), *map(_resolved_comment_html, thread.comments))
                )
                _draw_resolve_button(view, thread)


def _heading(view: View, thread: Thread) -> Html:
    return tag("p", tr("On {subject}", subject=thread.label(view.draft)), css="ms-label")


def _comment_html(comment: Comment, is_open: bool) -> Html:
    """Returns who wrote a comment and when, with its text but without its suggestion."""
    author = tag("strong", comment.author)
    if comment.suggestion is None:
        who: str = author
    elif is_open:
        who = tr("{author} suggests", author=author)
    elif comment.accepted:
        who = tr("{author} suggested this, and it was accepted", author=author)
    else:
        who = tr("{author} suggested", author=author)
    byline = tag("p", who, " · ", format_time(comment.created_at), css="ms-quiet")
    return join_html(byline, prose(comment.text) if comment.text else "")


def _resolved_comment_html(comment: Comment) -> Html:
    wording = "" if comment.suggestion is None else prose(comment.suggestion, css="ms-quote")
    return join_html(_comment_html(comment, is_open=False), wording)


def _draw_open_thread(view: View, thread: Thread, per_row: int) -> None:
    remarks = (
        _comment_html(comment, is_open=True)
        for comment in thread.comments
        if comment.suggestion is None
    )
    st.html(join_html(_heading(view, thread), *remarks))
    suggestions = [comment for comment in thread.comments if comment.suggestion is not None]
    present, is_orphan = fields.read(view.draft, thread.address), thread.is_orphan(view.draft)
    for start in range(0, len(suggestions), per_row):
        row = suggestions[start : start + per_row]
        for column, comment in zip(st.columns(min(len(suggestions), per_row)), row, strict=False):
            column.html(
                tag(
                    "div",
                    _comment_html(comment, is_open=True),
                    word_diff_html(present, comment.suggestion),
                    css="ms-note ms-suggestion",
                )
            )
            if not (view.is_read_only or is_orphan):
                accept = attempt(threads.accept, view.editing, thread, comment, present)
                with column:
                    controls.button(
                        tr("Accept this wording"),
                        key=f"accept-{comment.id}",
                        size="small",
                        on_click=accept,
                    )
    with st.container(horizontal=True):
        if not (view.is_read_only or is_orphan):
            controls.button(
                tr("Reply"), key=f"reply-{thread.id}", size="small", on_click=_reply, args=(thread,)
            )
        _draw_resolve_button(view, thread)


def _draw_resolve_button(view: View, thread: Thread) -> None:
    if not view.is_read_only:
        toggle = attempt(set_resolved, view.editing, thread, not thread.resolved_at)
        if thread.resolved_at:
            label, key = tr("Reopen"), f"reopen-{thread.id}"
        else:
            label, key = tr("Resolve"), f"resolve-{thread.id}"
        controls.button(label, key=key, size="small", on_click=toggle)


def _key_of(item: Address) -> str:
    return digest_of(item)[:12]


def _reply(thread: Thread) -> None:
    set_widget_value(f"comment-{_key_of(thread.item)}", True)
    set_widget_value(f"about-{_key_of(thread.item)}", thread.address)


def _first_titles(figures: TableFigures) -> list[str]:
    return [figure.within(figures.title).title for figure in figures.first(_FIGURES_OFFERED)]


def _topics(
    view: View, item: Address, item_threads: list[Thread], figures: TableFigures | None
) -> dict[Address, str]:
    """Returns what a new comment can be about, each with its label in the reader's language."""
    if item[0] != DATA:
        addresses = threads.fields_of(view.draft, item)
        return {
            address: tr("The {field}", field=field_label(address, view.draft))
            for address in addresses
        }
    # A figure's address holds its title in English, so that all readers meet in one thread.
    titles = [
        *(_first_titles(figures) if figures else ()),
        *(thread.first_label for thread in item_threads if thread.address[2:]),
    ]
    return {item: tr("All of these changes")} | {
        (*item, title): translated(title) for title in titles
    }


def _draw_new_comment(
    view: View, item: Address, item_threads: list[Thread], figures: TableFigures | None
) -> None:
    place = _key_of(item)
    form = st.expander(
        tr("Comment on these changes") if item[0] == DATA else tr("Comment or suggest a wording"),
        key=f"comment-{place}",
        on_change="rerun",
        type="compact",
        icon=":material/add_comment:",
    )
    if not form.open:
        return
    with form:
        labels = _topics(view, item, item_threads, figures)
        address = drop_down.choose(trc("a comment's subject", "About"), labels, f"about-{place}")
        remark, wording = TextBox(view, "comment", item), TextBox(view, "wording", address)
        present = as_text(fields.read(view.draft, address))
        remark.draw(tr("Comment"))
        if threads.takes_wording(address):
            wording.draw(tr("Suggested wording (change it to make a suggestion)"), start=present)
        ask_name(view, place)

        def send(author: View) -> None:
            threads.comment(author.editing, address, remark.typed or "", wording.typed)
            set_widget_value(f"comment-{place}", False)

        controls.button(
            tr("Send"),
            key=f"send-{place}",
            type="primary",
            on_click=signed(view, place, send, remark, wording),
        )

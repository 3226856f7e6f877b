"""The History tab shows who changed what, compares any two states, and restores one."""

from dataclasses import dataclass
from itertools import groupby, islice

import streamlit as st

from manifest_studio.common.markup import Html, join_html, tag
from manifest_studio.design.diff import Change
from manifest_studio.design.diff.changes import DATA
from manifest_studio.design.diff.wording import change_html
from manifest_studio.design.draft import NAME_KEYS, Address, digest_of, item_of
from manifest_studio.i18n import tr, translated, trc
from manifest_studio.review import history
from manifest_studio.review.agenda import format_time
from manifest_studio.review.comparing import ProjectDifferences
from manifest_studio.ui.review import figures
from manifest_studio.ui.review.changes import legend
from manifest_studio.ui.session.actions import attempt
from manifest_studio.ui.session.state import replace_state, set_widget_value, state_of
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import components, controls, drop_down
from manifest_studio.ui.widgets.text import action
from manifest_studio.workspace import HistoryEntry

_ENTRIES_AT_ONCE = 50
_TABLES_AT_ONCE = 20
_NOW = 0


@dataclass(frozen=True)
class _Listing:
    """Holds how many entries of the history are listed."""

    length: int = _ENTRIES_AT_ONCE


def draw(view: View) -> None:
    most = state_of(_Listing).length
    entries = history.entries(view.editing, most + 1)
    listing, comparison = st.columns([2, 3], gap="medium")
    with listing:
        rows = (_row(entry) for entry in entries[:most])
        components.markup("history", tag("ul", *rows, css="ms-list"), _compare)
        if len(entries) > most:
            controls.button(
                tr("Show earlier changes"),
                on_click=lambda: replace_state(_Listing(most * 4)),
            )
    with comparison, st.container(key="aside"), st.container(border=True):
        _draw_comparison(view, entries)


def _title(entry: HistoryEntry) -> str:
    return f"{entry.number}. {translated(entry.label)}"


def _byline(entry: HistoryEntry) -> str:
    author = translated(entry.author) or tr("No name given")
    return f"{author}, {translated(format_time(entry.created_at))}"


def _row(entry: HistoryEntry) -> Html:
    description = tr("Show: {change}", change=entry.label)
    show = (
        action(tr("Show"), str(entry.before), str(entry.after), aria_label=description)
        if entry.before
        else ""
    )
    return tag(
        "li",
        tag("div", _title(entry), tag("p", _byline(entry), css="ms-quiet")),
        show,
        css="ms-row",
    )


def _compare(picked: list[str]) -> None:
    old, new = map(int, picked)
    set_widget_value("compare_from", old)
    set_widget_value("compare_to", new)


def _draw_comparison(view: View, entries: list[HistoryEntry]) -> None:
    states = {entry.after: f"{_title(entry)} ({_byline(entry)})" for entry in entries}
    states |= {
        publication.revision: tr(
            "Version {version}, as published on {time}",
            version=publication.version,
            time=format_time(publication.published_at),
        )
        for publication in view.review.publications
    }
    st.subheader(tr("Compare"))
    previous = list(states)[min(1, len(entries) - 1)]
    old = drop_down.choose(trc("a state to compare", "From"), states, "compare_from", previous)
    later_states = {_NOW: tr("The draft as it is now")} | states
    new = drop_down.choose(trc("a state to compare", "To"), later_states, "compare_to")
    new = new or view.revision
    differences = ProjectDifferences.between(view.workspace, *map(view.workspace.draft, (old, new)))
    with st.spinner(tr("Comparing the figures")):
        changes = differences.changes
    if not changes:
        st.write(tr("These two are the same."))
        return
    of_data = [change for change in changes if change.address[0] == DATA]
    changes = [change for change in changes if change.address[0] != DATA]
    addresses = {
        digest_of(address)[:16]: address
        for change in changes
        for address in (change.address, item_of(change.address))
    }

    def restore(address: Address) -> None:
        history.restore(view.editing, old, address, keys_of=new)
        set_widget_value("compare_to", _NOW)
        st.toast(tr("Restored. Undo takes it back."))

    html = join_html(
        tag("p", legend(), css="ms-quiet"),
        tag("ul", *_change_rows(changes, not view.is_read_only), css="ms-list"),
    )
    components.markup("comparison", html, lambda picked: attempt(restore, addresses[picked[0]])())
    if of_data:
        st.html(_by_table(of_data))
        if differences.has_compared_data:
            figures.download(
                view, differences.full_list(), tr("Download all changes to the data"), "history"
            )
        if not view.is_read_only:
            controls.button(tr('Restore the data as in "From"'), on_click=attempt(restore, (DATA,)))
    if not view.is_read_only:
        controls.button(tr('Restore everything as in "From"'), on_click=attempt(restore, ()))
        st.caption(tr("Restoring is a new change, and can be undone."))


def _by_table(changes: list[Change]) -> Html:
    tables = groupby(changes, lambda change: change.item)
    shown = [
        join_html(tag("p", title, css="ms-label"), *map(change_html, table_changes))
        for title, table_changes in islice(tables, _TABLES_AT_ONCE)
    ]
    more = tr("More tables changed. The download has them all.") if next(tables, None) else ""
    return join_html(*shown, tag("p", more, css="ms-quiet"))


def _change_rows(changes: list[Change], can_restore: bool) -> list[Html]:
    rows = []
    for change in changes:
        item = item_of(change.address)
        buttons = [action(tr("Restore this"), digest_of(change.address)[:16])]
        if item[0] in NAME_KEYS and item != change.address:
            buttons.append(
                action(tr("Restore all of {item}", item=change.item), digest_of(item)[:16])
            )
        rows.append(
            tag(
                "li",
                change_html(change),
                tag("div", *buttons, css="ms-actions") if can_restore else "",
            )
        )
    return rows

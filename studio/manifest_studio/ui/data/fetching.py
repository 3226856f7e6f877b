"""The button that loads a table's next release, and what came of fetching."""

import tempfile
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import streamlit as st

from manifest_server.sources.periods import parse_period
from manifest_server.words import counted
from manifest_studio.catalog.contents import DATAFLOW, Contents, PublishedTable
from manifest_studio.data import published_tables, releases, services
from manifest_studio.data.releases import Fetched, Result
from manifest_studio.edits import EditRefused
from manifest_studio.markup import Html, joined, prose, tag
from manifest_studio.ui import progress, tabs
from manifest_studio.ui.data import files, listing
from manifest_studio.ui.data.adding.pending import AwaitedRelease, PendingLoad
from manifest_studio.ui.text import action, note
from manifest_studio.ui.view import View, slowly

_HEADINGS = {
    Result.MISFIT: ("warning", "{title} no longer fits its plan, so nothing was loaded."),
    Result.FAILED: ("error", "{title} could not be fetched."),
    Result.LOADED: ("good", "Loaded {title}."),
    Result.UNCHANGED: ("suggestion", "{title} is up to date."),
}


@dataclass
class _News:
    """What the last press brought. Files that did not fit stay in its folder."""

    fetched: list[Fetched] = field(default_factory=list)
    revision: int = 0
    folder: tempfile.TemporaryDirectory[str] = field(
        default_factory=lambda: tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    )


def button_label(contents: Contents, table_id: str) -> str:
    if table_id.startswith(DATAFLOW):
        return "Refresh the names and codes"
    is_fetched = table_id in contents.readings.addresses
    return "Fetch the next release" if is_fetched else "Load the next release"


def next_release(table: PublishedTable) -> Html:
    if (due := parse_period(table.next_release)) is None:
        return tag("span", "Not planned", css="ms-quiet")
    today = date.today().toordinal()
    if due.first_day > today:
        return joined(table.next_release)
    state = "Overdue" if due.last_day < today else "Due"
    return joined(f"{table.next_release} ", tag("span", state, css="ms-chip ms-warning"))


def load_next_release(view: View, table_id: str) -> None:
    contents, table = published_tables.present(view.editing, table_id)
    if table_id.startswith(DATAFLOW):
        slowly("Asking the service", lambda: _refresh(view, table))
    elif table_id in contents.readings.addresses:
        fetch(view, table_id)
    else:
        PendingLoad.of(view).await_release(AwaitedRelease(table_id, table.title))
        tabs.show("data", files.TAB)


def _refresh(view: View, table: PublishedTable) -> None:
    idnos = services.refresh(view.editing, table.id.removeprefix(DATAFLOW), view.settings.hosts)
    message = f"The service has {counted(len(idnos), 'series', 'series')} in it."
    _keep(view, _News([Fetched([table.id], table.title, Result.UNCHANGED, message)]))


def fetch(view: View, table_id: str | None) -> None:
    """Takes one table, or None for all that have an address."""

    def work() -> None:
        news, only = _News(), None if table_id is None else [table_id]
        place = Path(news.folder.name)
        news.fetched += releases.into_draft(
            view.editing, view.settings.hosts, place, only, progress.bar()
        )
        _keep(view, news)
        is_misfit = [fetched.result for fetched in news.fetched] == [Result.MISFIT]
        if is_misfit and not PendingLoad.of(view).files:
            _look_at(view, news.fetched[0].table_ids[0])

    slowly("Fetching", work)


def _keep(view: View, news: _News) -> None:
    news.revision = view.workspace.head(view.project.id)
    st.session_state[_state_key(view)] = news


def _look_at(view: View, table_id: str) -> None:
    news: _News | None = st.session_state.get(_state_key(view))
    fetched = (
        next((own for own in news.fetched if table_id in own.table_ids), None) if news else None
    )
    if not (news and fetched and fetched.file):
        raise EditRefused("The studio no longer has that file. Fetch it again.")
    news.fetched.remove(fetched)
    pending = PendingLoad.of(view)
    pending.add_files({fetched.file.name: fetched.file.path}, fetched.file.encoding)
    pending.await_release(AwaitedRelease(table_id, fetched.title, fetched.message))
    tabs.show("data", files.TAB)


def draw_news(view: View, table_id: str = "") -> None:
    """Shows it all until the next change, and a file that does not fit until it is looked at."""
    news: _News | None = st.session_state.get(_state_key(view))
    shown = [
        fetched
        for fetched in (news.fetched if news else ())
        if (news and news.revision == view.revision) or fetched.file
        if not table_id or table_id in fetched.table_ids
    ]
    unchanged = [fetched for fetched in shown if fetched.result is Result.UNCHANGED]
    if len(unchanged) > 2:
        shown = [fetched for fetched in shown if fetched.result is not Result.UNCHANGED]
    notes = [_note(own) for result in _HEADINGS for own in shown if own.result is result]
    if len(unchanged) > 2:
        notes.append(note("suggestion", f"{len(unchanged):,} files have no new or revised figure."))
    if notes:
        html = tag("div", *notes, css="ms-news", role="status", tabindex="0")
        listing.markup("fetched", html, look=lambda table_id: _look_at(view, table_id))


def _note(fetched: Fetched) -> Html:
    kind, heading = _HEADINGS[fetched.result]
    parts = [tag("strong", heading.format(title=fetched.title)), f" {fetched.message}"]
    if report := fetched.report:
        lines = map(prose, [*report.changes(), *report.remarks])
        parts.append(tag("details", tag("summary", "What is new and revised"), *lines))
    if fetched.file:
        look = action("Look at the file", "look", fetched.table_ids[0])
        parts.append(tag("div", look, css="ms-actions"))
    return note(kind, *parts)


def _state_key(view: View) -> str:
    return f"fetched-{view.project.id}"

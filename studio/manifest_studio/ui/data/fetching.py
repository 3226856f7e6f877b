"""Fetches a table's next release, and shows what came of it."""

import tempfile
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from pathlib import Path

from manifest_server.common.words import counted, listed
from manifest_server.statistics import parse_period
from manifest_studio.catalog.contents import DATAFLOW, Contents, PublishedTable
from manifest_studio.catalog.edits import dataflows, published_tables, releases, tables
from manifest_studio.catalog.edits.releases import FetchOutcome, FetchReport
from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.design.edits import EditRefused
from manifest_studio.ui.data import listing
from manifest_studio.ui.data.adding.pending import AwaitedRelease, PendingLoad
from manifest_studio.ui.session.actions import run_slowly
from manifest_studio.ui.session.navigation import show_tab
from manifest_studio.ui.session.pages import DataTab
from manifest_studio.ui.session.state import replace_state, state_of
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import progress
from manifest_studio.ui.widgets.text import action, note

_HEADINGS = {
    FetchOutcome.MISFIT: ("warning", "{title} no longer fits its plan, so nothing was loaded."),
    FetchOutcome.FAILED: ("error", "{title} could not be fetched."),
    FetchOutcome.LOADED: ("good", "Loaded {title}."),
    FetchOutcome.UNCHANGED: ("suggestion", "{title} is up to date."),
}
_MOST_UNCHANGED_NAMED = 2


@dataclass
class _News:
    """Holds the reports of the last fetch. Files that did not fit stay in its folder."""

    fetched: list[FetchReport] = field(default_factory=list)
    revision: int = 0
    folder: tempfile.TemporaryDirectory[str] | None = None


def button_label(contents: Contents, table_id: str) -> str:
    if table_id.startswith(DATAFLOW):
        return "Refresh the names and codes"
    is_fetched = table_id in contents.readings.addresses
    return "Fetch the next release" if is_fetched else "Load the next release"


def next_release(view: View, table: PublishedTable) -> Html:
    if (due := parse_period(table.next_release)) is None:
        return tag("span", "Not planned", css="ms-quiet")
    today = date.today().toordinal()
    if due.first_day > today or tables.holds_the_example(view.draft):
        return join_html(table.next_release)
    state = "Overdue" if due.last_day < today else "Due"
    return join_html(f"{table.next_release} ", tag("span", state, css="ms-chip ms-warning"))


def load_next_release(view: View, table_id: str) -> None:
    contents, table = published_tables.current_table(view.editing, table_id)
    if table_id.startswith(DATAFLOW):
        run_slowly("Asking the service", lambda: _refresh(view, table))
    elif table_id in contents.readings.addresses:
        fetch(view, table_id)
    else:
        PendingLoad.of(view).await_release(AwaitedRelease(table_id, table.title))
        show_tab(DataTab.ADD)


def _refresh(view: View, table: PublishedTable) -> None:
    idnos = dataflows.refresh(view.editing, table.id.removeprefix(DATAFLOW), view.settings.hosts)
    message = f"The service has {counted(len(idnos), 'series', 'series')} in it."
    _keep(view, _News([FetchReport([table.id], table.title, message=message)]))


def fetch(view: View, table_id: str | None) -> None:
    """Fetches one table or, given None, all that have an address."""

    def work() -> None:
        folder, only = tempfile.TemporaryDirectory(), None if table_id is None else [table_id]
        hosts, bar = view.settings.hosts, progress.bar()
        reports = releases.fetch_into_draft(view.editing, hosts, Path(folder.name), only, bar)
        _keep(view, _News(reports, folder=folder))
        is_misfit = [fetched.result for fetched in reports] == [FetchOutcome.MISFIT]
        if is_misfit and not PendingLoad.of(view).files:
            _look_at(view, reports[0].table_ids[0])

    run_slowly("Fetching", work)


def _share(view: View, address: str, *table_ids: str) -> None:
    published_tables.set_address(view.editing, list(table_ids), address)
    fetch(view, table_ids[0])


def _keep(view: View, news: _News) -> None:
    news.revision = view.workspace.head(view.project.id)
    replace_state(news, view.project.id)


def _look_at(view: View, table_id: str) -> None:
    news = _news_in(view)
    fetched = next((report for report in news.fetched if table_id in report.table_ids), None)
    if not (fetched and fetched.file):
        raise EditRefused("The studio no longer has that file. Fetch it again.")
    news.fetched.remove(fetched)
    pending = PendingLoad.of(view)
    pending.add_download(fetched.file)
    pending.await_release(AwaitedRelease(table_id, fetched.title, fetched.message))
    show_tab(DataTab.ADD)


def draw_news(view: View, table_id: str = "") -> None:
    """Shows the reports until the next change, and a misfit file until it is looked at."""
    news = _news_in(view)
    relevant = (f for f in news.fetched if not table_id or table_id in f.table_ids)
    shown = [fetched for fetched in relevant if news.revision == view.revision or fetched.file]
    quiet = [f for f in shown if f.result is FetchOutcome.UNCHANGED and not f.unaddressed]
    quiet = quiet if len(quiet) > _MOST_UNCHANGED_NAMED else []
    notes = [_note(f) for kind in _HEADINGS for f in shown if f.result is kind and f not in quiet]
    if quiet:
        notes.append(note("suggestion", f"{len(quiet):,} files have no new or revised figure."))
    if notes:
        html = tag("div", *notes, css="ms-news", role="status", tabindex="0")
        listing.markup("fetched", html, look=partial(_look_at, view), share=partial(_share, view))


def _note(fetched: FetchReport) -> Html:
    kind, heading = _HEADINGS[fetched.result]
    parts = [tag("strong", heading.format(title=fetched.title)), f" {fetched.message}"]
    if report := fetched.report:
        lines = map(prose, [*report.changes(), *report.remarks])
        parts.append(tag("details", tag("summary", "What is new and revised"), *lines))
    if fetched.unaddressed:
        others = listed((table.title for table in fetched.unaddressed), most=3)
        table_ids = (table.id for table in fetched.unaddressed)
        share = action("Fetch them from this address too", "share", fetched.address, *table_ids)
        parts.append(prose(f"Also in the file, and not read for lack of an address: {others}."))
        parts.append(tag("div", share, css="ms-actions"))
    if fetched.file:
        look = action("Look at the file", "look", fetched.table_ids[0])
        parts.append(tag("div", look, css="ms-actions"))
    return note(kind, *parts)


def _news_in(view: View) -> _News:
    return state_of(_News, view.project.id)

"""Fetches a table's next release, and shows what came of it."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from pathlib import Path

from manifest_server.common.words import listed
from manifest_server.statistics import parse_period
from manifest_studio.catalog.contents import DATAFLOW, Contents, PublishedTable
from manifest_studio.catalog.edits import dataflows, published_tables, releases, tables
from manifest_studio.catalog.edits.releases import FetchOutcome, FetchReport
from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.design.edits import EditRefused
from manifest_studio.i18n import tr, trc, trn
from manifest_studio.ui.data import listing
from manifest_studio.ui.data.adding.pending import AwaitedRelease, PendingLoad
from manifest_studio.ui.session.actions import run_slowly
from manifest_studio.ui.session.navigation import show_tab
from manifest_studio.ui.session.pages import DataTab
from manifest_studio.ui.session.state import replace_state, state_of
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import progress
from manifest_studio.ui.widgets.text import action, note

_HEADINGS: dict[FetchOutcome, tuple[str, Callable[[str], str]]] = {
    FetchOutcome.MISFIT: (
        "warning",
        lambda title: tr("{title} no longer fits its plan, so nothing was loaded.", title=title),
    ),
    FetchOutcome.FAILED: ("error", lambda title: tr("{title} could not be fetched.", title=title)),
    FetchOutcome.LOADED: ("good", lambda title: tr("Loaded {title}.", title=title)),
    FetchOutcome.UNCHANGED: ("suggestion", lambda title: tr("{title} is up to date.", title=title)),
}
"""Each outcome has a kind of note and a heading. The reports are shown in this order."""
_MOST_UNCHANGED_NAMED = 2


@dataclass
class _LastFetch:
    """Holds the reports of the last fetch. Files that did not fit stay in its folder."""

    fetched: list[FetchReport] = field(default_factory=list)
    revision: int = 0
    folder: tempfile.TemporaryDirectory[str] | None = None


def button_label(contents: Contents, table_id: str) -> str:
    if table_id.startswith(DATAFLOW):
        return tr("Refresh the names and codes")
    is_fetched = table_id in contents.readings.addresses
    return tr("Fetch the next release") if is_fetched else tr("Load the next release")


def next_release(view: View, table: PublishedTable) -> Html:
    """Returns the date of a table's next release, with a mark if it is due or overdue."""
    if (due := parse_period(table.next_release)) is None:
        return tag("span", tr("Not planned"), css="ms-quiet")
    today = date.today().toordinal()
    if due.first_day > today or tables.holds_the_example(view.draft):
        return join_html(table.describe_next_release())
    state = trc("a release", "Overdue") if due.last_day < today else trc("a release", "Due")
    return join_html(
        table.describe_next_release(), " ", tag("span", state, css="ms-chip ms-warning")
    )


def load_next_release(view: View, table_id: str) -> None:
    contents, table = published_tables.current_table(view.editing, table_id)
    if table_id.startswith(DATAFLOW):
        run_slowly(tr("Asking the service"), lambda: _refresh(view, table))
    elif table_id in contents.readings.addresses:
        fetch(view, table_id)
    else:
        PendingLoad.of(view).await_release(AwaitedRelease(table_id, table.title))
        show_tab(DataTab.ADD)


def _refresh(view: View, table: PublishedTable) -> None:
    idnos = dataflows.refresh(view.editing, table.id.removeprefix(DATAFLOW), view.settings.hosts)
    message = trn(
        "The service has {count:,} series in it.",
        "The service has {count:,} series in it.",
        len(idnos),
    )
    _remember(view, _LastFetch([FetchReport([table.id], table.title, message=message)]))


def fetch(view: View, table_id: str | None) -> None:
    """Fetches one table or, given None, all that have an address."""

    def work() -> None:
        folder, only = tempfile.TemporaryDirectory(), None if table_id is None else [table_id]
        hosts, bar = view.settings.hosts, progress.bar()
        reports = releases.fetch_into_draft(view.editing, hosts, Path(folder.name), only, bar)
        _remember(view, _LastFetch(reports, folder=folder))
        is_misfit = [fetched.outcome for fetched in reports] == [FetchOutcome.MISFIT]
        if is_misfit and not PendingLoad.of(view).files:
            _look_at(view, reports[0].table_ids[0])

    run_slowly(tr("Fetching"), work)


def _share_address(view: View, address: str, *table_ids: str) -> None:
    """Gives other tables the address of the file that holds them, and fetches it again."""
    published_tables.set_address(view.editing, list(table_ids), address)
    fetch(view, table_ids[0])


def _remember(view: View, last_fetch: _LastFetch) -> None:
    last_fetch.revision = view.workspace.head(view.project.id)
    replace_state(last_fetch, view.project.id)


def _look_at(view: View, table_id: str) -> None:
    """Opens a file that no longer fits its plan under Add figures."""
    last_fetch = _last_fetch_of(view)
    fetched = next((report for report in last_fetch.fetched if table_id in report.table_ids), None)
    if not (fetched and fetched.file):
        raise EditRefused(tr("The studio no longer has that file. Fetch it again."))
    last_fetch.fetched.remove(fetched)
    pending = PendingLoad.of(view)
    pending.add_download(fetched.file)
    pending.await_release(AwaitedRelease(table_id, fetched.title, fetched.message))
    show_tab(DataTab.ADD)


def draw_reports(view: View, table_id: str = "") -> None:
    """Shows the reports until the next change, and a misfit file until it is looked at."""
    last_fetch = _last_fetch_of(view)
    relevant = (
        report for report in last_fetch.fetched if not table_id or table_id in report.table_ids
    )
    shown = [report for report in relevant if last_fetch.revision == view.revision or report.file]
    unchanged = [
        report
        for report in shown
        if report.outcome is FetchOutcome.UNCHANGED and not report.unaddressed
    ]
    unchanged = unchanged if len(unchanged) > _MOST_UNCHANGED_NAMED else []
    notes = [
        _note(report)
        for outcome in _HEADINGS
        for report in shown
        if report.outcome is outcome and report not in unchanged
    ]
    if unchanged:
        notes.append(
            note(
                "suggestion",
                trn(
                    "{count:,} file has no new or revised figure.",
                    "{count:,} files have no new or revised figure.",
                    len(unchanged),
                ),
            )
        )
    if notes:
        html = tag("div", *notes, css="ms-news", role="status", tabindex="0")
        listing.markup(
            "fetched", html, look=partial(_look_at, view), share=partial(_share_address, view)
        )


def _note(fetched: FetchReport) -> Html:
    kind, heading = _HEADINGS[fetched.outcome]
    parts = [tag("strong", heading(fetched.title)), " ", fetched.message]
    if report := fetched.report:
        lines = map(prose, [*report.changes(), *report.remarks])
        parts.append(tag("details", tag("summary", tr("What is new and revised")), *lines))
    if fetched.unaddressed:
        others = listed((table.title for table in fetched.unaddressed), most=3)
        table_ids = (table.id for table in fetched.unaddressed)
        share = action(tr("Fetch them from this address too"), "share", fetched.address, *table_ids)
        parts.append(
            prose(
                tr(
                    "Also in the file, and not read for lack of an address: {tables}.",
                    tables=others,
                )
            )
        )
        parts.append(tag("div", share, css="ms-actions"))
    if fetched.file:
        look = action(tr("Look at the file"), "look", fetched.table_ids[0])
        parts.append(tag("div", look, css="ms-actions"))
    return note(kind, *parts)


def _last_fetch_of(view: View) -> _LastFetch:
    return state_of(_LastFetch, view.project.id)

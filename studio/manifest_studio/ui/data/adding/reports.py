"""Reports what a load would change in the project, and what it has changed."""

from itertools import chain

import streamlit as st

from manifest_server.common.messages import sentences
from manifest_studio.catalog.contents import contents_of, table_of
from manifest_studio.common.markup import join_html, prose, tag
from manifest_studio.i18n import tr
from manifest_studio.ingest.pipeline.report import LoadReport
from manifest_studio.ui.data.adding.pending import AwaitedRelease, PendingLoad
from manifest_studio.ui.data.adding.proposal import Proposal
from manifest_studio.ui.session.data_place import DataPlace, Section
from manifest_studio.ui.session.navigation import show_data, show_page
from manifest_studio.ui.session.pages import Page
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls
from manifest_studio.ui.widgets.text import note


def before_loading(report: LoadReport) -> None:
    heading = tag("strong", tr("Compared with what the project has:"))
    changes = report.changes()
    listing = tag("div", *map(prose, changes), css="ms-remarks", tabindex="0") if changes else ""
    st.html(note("suggestion", heading, " ", report.summary(), listing))


def awaited_release(pending: PendingLoad, awaited: AwaitedRelease) -> None:
    if awaited.misfit:
        heading = tr("{title} no longer fits its plan, so nothing was loaded.", title=awaited.title)
        advice = tr("See below how the file would be read, and correct that before you load it.")
        st.html(note("warning", tag("strong", heading), " ", sentences(awaited.misfit, advice)))
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(
            tag(
                "h1",
                tr("The next release of {title}", title=awaited.title),
                css="ms-title",
                dir="auto",
            )
        )
        controls.button(
            tr("Add other figures instead"), on_click=pending.await_release, args=(None,)
        )


def unless_found(awaited: AwaitedRelease, proposal: Proposal) -> None:
    if not any(table.id == awaited.table for table in proposal.wanted):
        st.html(
            note(
                "warning",
                tr("No table here has the title or the columns of {title}.", title=awaited.title),
            )
        )


def after_loading(view: View, report: LoadReport) -> None:
    st.html(note("good", tag("strong", tr("Loaded.")), " ", report.summary()))
    with st.expander(
        tr("What was read, left out and revised"), expanded=bool(report.tally.revisions)
    ):
        st.html(join_html(*map(prose, report.details())))
    series = contents_of(view.workspace, view.draft).series
    lacking = (idno for idnos in report.lacking.values() for idno in idnos)
    first = next(chain(lacking, report.tally.counts), "")
    with st.container(horizontal=True):
        if first in series:
            label = tr("Add what is lacking") if report.lacking else tr("Open the table")
            # Only a name is a series' own. The rest is mostly the same for a whole table.
            is_own = not report.lacking or "name" in report.lacking
            place = DataPlace(
                table_of(series[first]), Section.SERIES if is_own else Section.NOTES, first
            )
            controls.button(label, on_click=show_data, args=(place,))
        controls.button(tr("Try the tools"), on_click=show_page, args=(Page.TRY,))

"""The Data page shows the data that the tools answer from, starting with the tables."""

from collections.abc import Callable

import streamlit as st

from manifest_server.common.errors import InputError
from manifest_studio.catalog import table_figures
from manifest_studio.catalog.contents import contents_of
from manifest_studio.catalog.edits import tables
from manifest_studio.common.markup import tag
from manifest_studio.i18n import tr
from manifest_studio.ui.data import (
    connections,
    documents,
    files,
    listing,
    places,
    published_list,
    search,
    service,
    table,
)
from manifest_studio.ui.data.adding.pending import PendingLoad
from manifest_studio.ui.session import data_place
from manifest_studio.ui.session.data_place import DataPlace, Section
from manifest_studio.ui.session.navigation import show_data
from manifest_studio.ui.session.pages import DataTab, Tab
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import components, controls, tabs
from manifest_studio.ui.widgets.tabs import TabContent
from manifest_studio.ui.widgets.text import note

_FORMS: dict[str, tuple[str, Callable[[View], None]]] = {
    Section.DOCUMENTS: (tr("Documents"), documents.draw),
    Section.SDMX: (tr("Connect an SDMX service"), service.draw),
    Section.APIS: (tr("APIs and servers"), connections.draw),
}


def draw(view: View) -> None:
    components.style("data")
    has_data, can_edit = tables.has_data(view.draft), not view.is_read_only
    offered = (
        (DataTab.PUBLISHED, TabContent(tr("What you publish"), _draw_published), True),
        (DataTab.ADD, TabContent(tr("Add figures"), files.draw), can_edit),
        (DataTab.CODES, TabContent(tr("Places and codes"), _draw_codes), has_data),
        (DataTab.SEARCH, TabContent(tr("Search"), search.draw), has_data),
    )
    shown: dict[Tab, TabContent] = {tab: content for tab, content, is_shown in offered if is_shown}
    tabs.draw(view, shown, first=DataTab.ADD if PendingLoad.of(view).files else DataTab.PUBLISHED)


def _draw_published(view: View) -> None:
    place = data_place.current()
    if not place.table and place.section in _FORMS:
        title, draw_form = _FORMS[place.section]
        listing.draw_way_back(view)
        st.html(tag("h1", title, css="ms-title"))
        draw_form(view)
        return
    contents = contents_of(view.workspace, view.draft)
    try:
        opened = contents.table(place.table)
        _ = contents.summaries  # reads the figures, so that a fault in them is met here
    except InputError as error:
        published_list.draw_unreadable(view, str(error))
        return
    if opened:
        table.draw(view, contents, opened)
        return
    if place.table:
        st.html(
            note(
                "warning",
                tr(
                    "The project has no table {table}. It may have been removed.", table=place.table
                ),
            )
        )
    published_list.draw(view, contents)


def _draw_codes(view: View) -> None:
    names = table_figures.codelists_of(contents_of(view.workspace, view.draft))
    wanted = data_place.current().codelist
    codelist = wanted if wanted in names else names[0]
    if len(names) > 1:
        with st.container(width=320):
            controls.choice(
                tr("Code list"),
                [(name, tr("Places") if name == names[0] else name) for name in names],
                codelist,
                lambda name: show_data(DataPlace(codelist=name)),
                key=view.key("code list"),
            )
    places.draw(view, codelist)

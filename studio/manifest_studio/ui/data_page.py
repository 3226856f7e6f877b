"""The data that the tools answer from."""

from manifest_studio.data import tables
from manifest_studio.data.tools import document_tools
from manifest_studio.ui import tabs
from manifest_studio.ui.data import (
    breakdowns,
    connections,
    documents,
    files,
    series,
    service,
    small_tables,
)
from manifest_studio.ui.view import View


def draw(view: View) -> None:
    has_data, can_edit = tables.has_data(view.draft), not view.is_read_only
    offered = (
        (series.TAB, series.draw, has_data),
        (files.TAB, files.draw, can_edit),
        (documents.TAB, documents.draw, True),
        ("SDMX service", service.draw, can_edit),
        ("APIs and servers", connections.draw, can_edit),
        ("Breakdowns", breakdowns.draw, has_data),
        ("Code labels", small_tables.draw_labels, has_data),
        ("Release calendar", small_tables.draw_calendar, has_data),
    )
    first = {documents.TAB: documents.draw} if document_tools(view.draft) and not has_data else {}
    tabs.draw(view, "data", first | {name: tab for name, tab, is_shown in offered if is_shown})

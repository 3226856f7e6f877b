"""The data that the tools answer from."""

from manifest_studio.data import drafts
from manifest_studio.data.documents import has_tools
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

_ABOUT_THE_DATA = {
    "Breakdowns": breakdowns.draw,
    "Code labels": small_tables.draw_labels,
    "Release calendar": small_tables.draw_calendar,
}
_WAYS_IN = {
    files.TAB: files.draw,
    "SDMX service": service.draw,
    "APIs and servers": connections.draw,
}


def draw(view: View) -> None:
    has_data = drafts.has_data(view.draft)
    of_figures = {
        **({series.TAB: series.draw} if has_data else {}),
        **({} if view.is_read_only else _WAYS_IN),
        **(_ABOUT_THE_DATA if has_data else {}),
    }
    of_documents = {documents.TAB: documents.draw}
    are_documents_first = has_tools(view.draft) and not has_data
    shown = of_documents | of_figures if are_documents_first else of_figures | of_documents
    tabs.draw(view, "data", shown)

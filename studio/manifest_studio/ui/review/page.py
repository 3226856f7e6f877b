"""Reviewing together."""

from manifest_studio.ui import remarks
from manifest_studio.ui.review import changes, history, meeting, spreadsheet
from manifest_studio.ui.view import View
from manifest_studio.ui.widgets import tabs

_TABS = {
    "Changes": changes.draw,
    "Meeting": meeting.draw,
    remarks.TAB: remarks.in_review,
    "In Excel": spreadsheet.draw,
    "History": history.draw,
}


def draw(view: View) -> None:
    tabs.draw(view, "review", _TABS)

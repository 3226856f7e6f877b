"""Reviewing together."""

from manifest_studio.ui.review import changes, history, meeting, spreadsheet
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import remarks, tabs

_TABS = {
    "Changes": changes.draw,
    "Meeting": meeting.draw,
    remarks.TAB: remarks.in_review,
    "In Excel": spreadsheet.draw,
    "History": history.draw,
}


def draw(view: View) -> None:
    tabs.draw(view, "review", _TABS)

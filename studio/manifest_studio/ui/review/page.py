"""Draws the tabs of the Review page."""

from manifest_studio.ui.review import changes, history, meeting, spreadsheet
from manifest_studio.ui.session.pages import ReviewTab, Tab
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import remarks, tabs
from manifest_studio.ui.widgets.tabs import TabContent

_TABS: dict[Tab, TabContent] = {
    ReviewTab.CHANGES: TabContent("Changes", changes.draw),
    ReviewTab.MEETING: TabContent("Meeting", meeting.draw),
    ReviewTab.SECOND_READER: TabContent("Second reader", remarks.in_review),
    ReviewTab.SPREADSHEET: TabContent("In Excel", spreadsheet.draw),
    ReviewTab.HISTORY: TabContent("History", history.draw),
}


def draw(view: View) -> None:
    tabs.draw(view, _TABS)

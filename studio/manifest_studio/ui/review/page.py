"""Draws the tabs of the Review page."""

from manifest_studio.i18n import tr
from manifest_studio.ui.review import changes, history, meeting, spreadsheet
from manifest_studio.ui.session.pages import ReviewTab, Tab
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import remarks, tabs
from manifest_studio.ui.widgets.tabs import TabContent

_TABS: dict[Tab, TabContent] = {
    ReviewTab.CHANGES: TabContent(tr("Changes"), changes.draw),
    ReviewTab.MEETING: TabContent(tr("Meeting"), meeting.draw),
    ReviewTab.SECOND_READER: TabContent(tr("Second reader"), remarks.in_review),
    ReviewTab.SPREADSHEET: TabContent(tr("In Excel"), spreadsheet.draw),
    ReviewTab.HISTORY: TabContent(tr("History"), history.draw),
}


def draw(view: View) -> None:
    tabs.draw(view, _TABS)

"""Draws the tabs of the Try page."""

from manifest_studio.i18n import tr
from manifest_studio.ui.session.pages import Tab, TryTab
from manifest_studio.ui.session.view import View
from manifest_studio.ui.trying import by_hand, calls, questions, results, running, usage
from manifest_studio.ui.widgets import tabs
from manifest_studio.ui.widgets.tabs import TabContent

_TABS: dict[Tab, TabContent] = {
    TryTab.CALL: TabContent(tr("Call a tool"), calls.draw),
    TryTab.QUESTIONS: TabContent(tr("Questions"), questions.draw),
    TryTab.TRIAL: TabContent(tr("Trial"), running.draw),
    TryTab.BY_HAND: TabContent(tr("Without an assistant"), by_hand.draw),
    TryTab.RESULTS: TabContent(tr("Results"), results.draw),
    TryTab.USAGE: TabContent(tr("What people ask"), usage.draw),
}


def draw(view: View) -> None:
    tabs.draw(view, _TABS)

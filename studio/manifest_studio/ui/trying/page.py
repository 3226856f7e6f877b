"""Draws the tabs of the Try page."""

from manifest_studio.ui.session.pages import Tab, TryTab
from manifest_studio.ui.session.view import View
from manifest_studio.ui.trying import by_hand, calls, questions, results, running, usage
from manifest_studio.ui.widgets import tabs
from manifest_studio.ui.widgets.tabs import TabContent

_TABS: dict[Tab, TabContent] = {
    TryTab.CALL: TabContent("Call a tool", calls.draw),
    TryTab.QUESTIONS: TabContent("Questions", questions.draw),
    TryTab.TRIAL: TabContent("Trial", running.draw),
    TryTab.BY_HAND: TabContent("Without an assistant", by_hand.draw),
    TryTab.RESULTS: TabContent("Results", results.draw),
    TryTab.USAGE: TabContent("What people ask", usage.draw),
}


def draw(view: View) -> None:
    tabs.draw(view, _TABS)

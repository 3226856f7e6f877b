"""Calling a tool as a model would, and finding out what real models do."""

from manifest_studio.ui.session.view import View
from manifest_studio.ui.trying import by_hand, calls, questions, results, running, usage
from manifest_studio.ui.widgets import tabs

_TABS = {
    "Call a tool": calls.draw,
    "Questions": questions.draw,
    "Trial": running.draw,
    "Without an assistant": by_hand.draw,
    results.TAB: results.draw,
    usage.TAB: usage.draw,
}


def draw(view: View) -> None:
    tabs.draw(view, "try", _TABS)

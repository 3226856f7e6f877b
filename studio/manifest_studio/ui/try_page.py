"""Calling a tool as a model would."""

from manifest_studio.ui.trying import calls
from manifest_studio.ui.view import View


def draw(view: View) -> None:
    calls.draw(view)

"""A page's tabs are drawn here. Only the open one is filled, because each widget slows a redraw."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import streamlit as st

from manifest_studio.i18n import translated
from manifest_studio.ui.session.navigation import location
from manifest_studio.ui.session.pages import Page, Tab, page_of
from manifest_studio.ui.session.state import has_widget, replace_state, state_of
from manifest_studio.ui.session.view import View

_SLOTS = 3


class TabContent(NamedTuple):
    label: str
    draw: Callable[[View], None]


@dataclass(frozen=True)
class _Strip:
    """Describes the `st.tabs` widget that a page last drew."""

    number: int = 0
    labels: list[str] = field(default_factory=list)
    first_label: str = ""
    slot: int = -1
    """Other labels go to another slot. A browser fills a new strip with the tabs that were in its
    slot until the new ones arrive, and would open whichever of those has the wanted position."""

    def key(self, page: Page) -> str:
        return f"{page}-tabs-{self.number}"


def draw(view: View, tabs: Mapping[Tab, TabContent], first: Tab | None = None) -> None:
    """Draws a page's tabs. `first` opens on coming to the page, in place of the leftmost."""
    page, here = page_of(next(iter(tabs))), location()
    labels = [translated(content.label) for content in tabs.values()]
    wanted, current = here.wanted_tabs.get(page), here.open_tabs.get(page)
    strip = state_of(_Strip, page)
    is_drawn = has_widget(strip.key(page))
    if not is_drawn or strip.labels != labels or (wanted in tabs and wanted != current):
        # A new widget, because a message on its way would put the old one back as it was.
        preferred = wanted, current if is_drawn else first, *tabs
        opening = next(tab for choice in preferred for tab in tabs if tab == choice)
        slot = (strip.slot + (strip.labels != labels)) % _SLOTS
        strip = _Strip(strip.number + 1, labels, translated(tabs[opening].label), slot)
        replace_state(strip, page)
        here.open_tabs[page] = opening
    here.wanted_tabs.pop(page, None)
    for slot in range(_SLOTS):
        if slot == strip.slot:
            containers = st.tabs(
                labels, default=strip.first_label, key=strip.key(page), on_change="rerun"
            )
        else:
            st.empty()
    for container, (tab, content) in zip(containers, tabs.items(), strict=True):
        if container.open:
            here.open_tabs[page] = tab
            with container:
                content.draw(view)

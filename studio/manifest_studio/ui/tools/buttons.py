"""Draws the buttons that tools, inputs, resources and prompts share."""

from collections.abc import Callable
from functools import partial

from manifest_studio.design.draft import Address, digest_of
from manifest_studio.design.edits import items
from manifest_studio.i18n import tr, trc
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls


def draw_small(
    view: View,
    item: Address,
    label: str,
    icon: str,
    on_click: Callable[[], None],
    enabled: bool = True,
) -> None:
    """Draws a button that acts on `item`. An item has one button with each icon."""
    controls.button(
        label,
        key=f"{icon}-{digest_of(item)[:16]}",
        icon=f":material/{icon}:",
        size="small",
        disabled=view.is_read_only or not enabled,
        on_click=on_click,
    )


def draw_up_and_down(view: View, item: Address, entry_for_up: str, entry_for_down: str) -> None:
    """Draws the buttons that move an item among its siblings, each with its history entry."""
    siblings = view.draft.keys(*item[:-1])
    move_up = view.edit(entry_for_up, partial(items.move, item=item, steps=-1))
    move_down = view.edit(entry_for_down, partial(items.move, item=item, steps=1))
    up, down = trc("moves an item", "Up"), trc("moves an item", "Down")
    draw_small(view, item, up, "arrow_upward", move_up, enabled=item[-1] != siblings[0])
    draw_small(view, item, down, "arrow_downward", move_down, enabled=item[-1] != siblings[-1])


def draw_remove(view: View, item: Address, history_entry: str, label: str = "") -> None:
    remove = view.edit(history_entry, partial(items.remove, item=item))
    draw_small(view, item, label or tr("Remove"), "delete", remove)

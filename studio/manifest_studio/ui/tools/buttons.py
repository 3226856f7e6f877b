"""Draws the buttons that tools, inputs, resources and prompts share."""

from collections.abc import Callable
from functools import partial

from manifest_studio.design.draft import Address, digest_of
from manifest_studio.design.edits import items
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls


def small(
    view: View,
    item: Address,
    label: str,
    icon: str,
    action: Callable[[], None],
    enabled: bool = True,
) -> None:
    controls.button(
        label,
        key=f"{label}-{digest_of(item)[:16]}",
        icon=f":material/{icon}:",
        size="small",
        disabled=view.is_read_only or not enabled,
        on_click=action,
    )


def reorder(view: View, item: Address, name: str) -> None:
    keys = view.draft.keys(*item[:-1])
    for way, steps, last in (("up", -1, keys[0]), ("down", 1, keys[-1])):
        move = view.edit(f"Moved {name} {way}", partial(items.move, item=item, steps=steps))
        small(view, item, way.capitalize(), f"arrow_{way}ward", move, enabled=item[-1] != last)


def remove(view: View, item: Address, name: str, label: str = "Remove") -> None:
    small(
        view, item, label, "delete", view.edit(f"Removed {name}", partial(items.remove, item=item))
    )

"""Adds, copies, moves and removes tools, inputs, resources and prompts."""

from collections.abc import Collection
from itertools import count
from typing import Any

from manifest_server.common.messages import tr
from manifest_server.common.values import ABSENT, JsonObject, as_object
from manifest_server.runtime import ANSWERED_BY
from manifest_studio.design.draft import NAME_KEYS, Address, Draft
from manifest_studio.design.edits import EditRefused
from manifest_studio.design.edits.renames import with_binding_spelt_out

_BLANK_ITEMS: dict[str, JsonObject] = {
    "tools": {
        "name": "new_tool",
        "description": "",
        "readOnlyHint": True,
        "inputs": {},
        "outputs": [],
        "example": {},
    },
    "resources": {"uri": "stats://guidance", "description": ""},
    "prompts": {"name": "new_prompt", "description": "", "text": ""},
}


def add_item(draft: Draft, section: str, key: str) -> Draft:
    _require_room(draft.get(("server", section)), list)
    item, name_key = dict(_BLANK_ITEMS[section]), NAME_KEYS[section]
    taken = _names(draft, section)
    if item[name_key] in taken and section == "resources":
        item[name_key] = "stats://document"
    return draft.set((section, key), item | {name_key: free_name(item[name_key], taken)})


def add_input(draft: Draft, tool_key: str, key: str) -> Draft:
    require_item(draft, ("tools", tool_key))
    _require_room(draft.get(("tools", tool_key, "inputs")), dict)
    name = free_name("new_input", draft.input_keys(tool_key))
    entry = {"name": name, "schema": {"type": "string", "description": ""}}
    return draft.set(("tools", tool_key, "inputs", key), entry)


def duplicate(draft: Draft, item: Address, new_key: str) -> Draft:
    require_item(draft, item)
    section, key = item
    source = with_binding_spelt_out(draft, key) if section == "tools" else draft
    copy = {name: value for name, value in source.get(item).items() if name != "id"}
    copy[NAME_KEYS[section]] = free_name(
        f"{draft.name_of(section, key)}_copy", _names(draft, section)
    )
    added = draft.set((section, new_key), copy)
    return move_to(added, (section, new_key), draft.keys(section).index(key) + 1)


def move(draft: Draft, item: Address, steps: int) -> Draft:
    require_item(draft, item)
    return move_to(draft, item, max(draft.keys(*item[:-1]).index(item[-1]) + steps, 0))


def remove(draft: Draft, item: Address) -> Draft:
    draft = draft.set(item, ABSENT)
    if item[2:3] == ("inputs",):
        tool, key = item[:2], item[3]
        draft = set_required(draft, tool[1], key, False)
        for by_input in (("example",), (ANSWERED_BY, "inputs")):
            draft = draft.set((*tool, *by_input, key), ABSENT)
    return draft


def set_required(draft: Draft, tool_key: str, key: str, is_required: bool) -> Draft:
    address = ("tools", tool_key, "required")
    before = draft.get(address)
    keys = before if isinstance(before, list) else []
    if (key in keys) == is_required:
        return draft
    others = [other for other in keys if other != key]
    return draft.set(address, [*others, key] if is_required else others or ABSENT)


def require_item(draft: Draft, item: Address) -> None:
    if draft.get(item) is ABSENT:
        raise EditRefused(tr("A colleague has just removed it."))


def _require_room(container: Any, shape: type) -> None:
    """Adding to a part of the wrong shape would overwrite what it holds."""
    if container is not ABSENT and container and not isinstance(container, shape):
        raise EditRefused(tr("This part has the wrong shape. Mend it in the design check first."))


def move_to(draft: Draft, item: Address, index: int) -> Draft:
    members = list(as_object(draft.get(item[:-1])).items())
    others = [member for member in members if member[0] != item[-1]]
    others.insert(index, (item[-1], draft.get(item)))
    return draft.set(item[:-1], dict(others))


def _names(draft: Draft, section: str) -> set[str]:
    return {draft.name_of(section, key) for key in draft.keys(section)}


def free_name(name: str, taken: Collection[str]) -> str:
    candidates = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(candidate for candidate in candidates if candidate not in taken)

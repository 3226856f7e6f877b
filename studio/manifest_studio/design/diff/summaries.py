"""Says in one sentence what a change to a design was."""

from enum import StrEnum
from typing import Any

from manifest_server.common.messages import tr
from manifest_studio.design.draft import NAME_KEYS, Address


class ChangeKind(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    RENAMED = "renamed"
    CHANGED = "changed"
    MOVED = "moved"


def summary_of(
    address: Address, kind: ChangeKind, item: str, field: str, old: Any, new: Any
) -> str:
    if kind is ChangeKind.MOVED:
        return _reordering(address[0], item, field)
    if len(address) == 2 and address[0] in NAME_KEYS:
        return _whole_item(address[0], kind, item)
    if kind is ChangeKind.RENAMED:
        return _renaming(address, item, str(old), str(new))
    if address[0] == "server":
        return _server_field(kind, field)
    return _item_field(kind, item, field)


def _reordering(section: str, item: str, field: str) -> str:
    if field:
        return tr("Reordered the inputs of {tool}", tool=item)
    return {
        "tools": tr("Reordered the tools"),
        "resources": tr("Reordered the resources"),
        "prompts": tr("Reordered the prompt templates"),
    }[section]


def _whole_item(section: str, kind: ChangeKind, name: str) -> str:
    return {
        ("tools", ChangeKind.ADDED): tr("Added the tool {name}", name=name),
        ("tools", ChangeKind.REMOVED): tr("Removed the tool {name}", name=name),
        ("tools", ChangeKind.CHANGED): tr("Changed the tool {name}", name=name),
        ("resources", ChangeKind.ADDED): tr("Added the resource {name}", name=name),
        ("resources", ChangeKind.REMOVED): tr("Removed the resource {name}", name=name),
        ("resources", ChangeKind.CHANGED): tr("Changed the resource {name}", name=name),
        ("prompts", ChangeKind.ADDED): tr("Added the prompt template {name}", name=name),
        ("prompts", ChangeKind.REMOVED): tr("Removed the prompt template {name}", name=name),
        ("prompts", ChangeKind.CHANGED): tr("Changed the prompt template {name}", name=name),
    }[section, kind]


def _renaming(address: Address, item: str, old: str, new: str) -> str:
    match address:
        case ("tools", _, "inputs", *_):
            return tr("Renamed the input {old} of {tool} to {new}", old=old, tool=item, new=new)
        case ("tools", *_):
            return tr("Renamed the tool {old} to {new}", old=old, new=new)
        case ("resources", *_):
            return tr("Renamed the resource {old} to {new}", old=old, new=new)
        case ("prompts", *_):
            return tr("Renamed the prompt template {old} to {new}", old=old, new=new)
    return tr("Renamed the server {old} to {new}", old=old, new=new)


def _server_field(kind: ChangeKind, field: str) -> str:
    if kind is ChangeKind.ADDED:
        return tr("Added the {field} of the server", field=field)
    if kind is ChangeKind.REMOVED:
        return tr("Removed the {field} of the server", field=field)
    return tr("Changed the {field} of the server", field=field)


def _item_field(kind: ChangeKind, item: str, field: str) -> str:
    if kind is ChangeKind.ADDED:
        # Translators: {field} is a field's name, and {item} a tool's name or "the data".
        return tr("Added the {field} in {item}", field=field, item=item)
    if kind is ChangeKind.REMOVED:
        return tr("Removed the {field} in {item}", field=field, item=item)
    return tr("Changed the {field} in {item}", field=field, item=item)

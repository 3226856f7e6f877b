"""Telling which tool or input in one draft is which in another."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from manifest_server.common.values import JsonObject, as_object, as_text, compact
from manifest_studio.design.draft import NAME_KEYS, Draft, free_key, keyed_tool, plain_tool

Mark = Callable[[str, Any], Any]
"""Something by which an item, given with its key, may be known again. Empty if it has none."""


def align_keys(draft: Draft, like: Draft, by_key: bool = False) -> Draft:
    """The same content, under the keys that its parts have in `like`.

    `by_key` is for two states of one draft, whose keys already say it exactly.
    """
    first: list[Mark] = [lambda key, _: key] if by_key else []
    content = dict(draft.content)
    for section, name_key in NAME_KEYS.items():
        marks = [*first, *_item_marks(name_key)]
        keys = _pair_keys(draft.content[section], like.content[section], marks)
        content[section] = {
            keys[key]: _align_tool(draft, key, like, keys[key], first)
            if section == "tools"
            else item
            for key, item in draft.content[section].items()
        }
    return Draft(content)


def _item_marks(name_key: str) -> list[Mark]:
    return [
        lambda _, item: _text(item, "id") or _text(item, name_key),
        lambda _, item: _text(item, name_key),
        # Renamed by hand, in a file that got no id.
        lambda _, item: _text(item, "description"),
        lambda _, item: compact(item),
    ]


def _text(item: Any, key: str) -> str:
    return as_text(as_object(item).get(key)).strip()


def _align_tool(draft: Draft, key: str, like: Draft, like_key: str, first: list[Mark]) -> Any:
    tool = draft.get(("tools", key))
    ours, theirs = _inputs(draft, key), _inputs(like, like_key)
    marks: list[Mark] = [
        *first,
        lambda _, one: (one["name"],),
        lambda _, one: one["feeds"],
        lambda _, one: _text(one["schema"], "description"),
    ]
    keys = _pair_keys(ours, theirs, marks)
    return keyed_tool(plain_tool(tool), {one["name"]: keys[at] for at, one in ours.items()})


def _inputs(draft: Draft, key: str) -> JsonObject:
    inputs = as_object(draft.get(("tools", key, "inputs")))
    bound = draft.binding.of_tool(draft.tool(key)) if inputs else None
    feeds = bound.inputs if bound else {}
    return {at: {**one, "feeds": feeds.get(one["name"])} for at, one in inputs.items()}


def _pair_keys(
    ours: Mapping[str, Any], theirs: Mapping[str, Any], marks: Iterable[Mark]
) -> dict[str, str]:
    """A key for each of ours: its partner's, by the surest mark that finds one, or a free one."""
    keys: dict[str, str] = {}
    for mark in marks:
        taken = set(keys.values())
        unpaired: dict[Any, list[str]] = {}
        for key, item in theirs.items():
            if key not in taken and (value := mark(key, item)):
                unpaired.setdefault(value, []).append(key)
        for key, item in ours.items():
            if key not in keys and (partners := unpaired.get(mark(key, item))):
                keys[key] = partners.pop(0)
    for key in ours:
        if key not in keys:
            is_free = key not in theirs and key not in keys.values()
            keys[key] = key if is_free else free_key(key, {*ours, *theirs, *keys.values()})
    return keys

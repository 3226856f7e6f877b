"""Tells which tool or input in one draft is which in another."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from manifest_server.common.values import JsonObject, as_object, as_text, compact
from manifest_studio.design.draft import NAME_KEYS, Draft, free_key, keyed_tool, plain_tool

Trait = Callable[[str, Any], Any]
"""Takes an item's key and the item, and returns a value that it may be known again by, if any."""


def align_keys(draft: Draft, reference: Draft, by_key: bool = False) -> Draft:
    """Returns the same content, under the keys that its parts have in `reference`.

    `by_key` is for two states of one draft, whose keys already say it exactly.
    """
    key_traits: list[Trait] = [lambda key, _: key] if by_key else []
    content = dict(draft.content)
    for section, name_key in NAME_KEYS.items():
        traits = [*key_traits, *_item_traits(name_key)]
        keys = _pair_keys(draft.content[section], reference.content[section], traits)
        content[section] = {
            keys[key]: _align_tool(draft, key, reference, keys[key], key_traits)
            if section == "tools"
            else item
            for key, item in draft.content[section].items()
        }
    return Draft(content)


def _item_traits(name_key: str) -> list[Trait]:
    return [
        lambda _, item: _text(item, "id") or _text(item, name_key),
        lambda _, item: _text(item, name_key),
        # Renamed by hand, in a file that got no id.
        lambda _, item: _text(item, "description"),
        lambda _, item: compact(item),
    ]


def _text(item: Any, key: str) -> str:
    return as_text(as_object(item).get(key)).strip()


def _align_tool(
    draft: Draft, key: str, reference: Draft, reference_key: str, key_traits: list[Trait]
) -> Any:
    tool = draft.get(("tools", key))
    ours, theirs = _inputs(draft, key), _inputs(reference, reference_key)
    traits: list[Trait] = [
        *key_traits,
        lambda _, entry: (entry["name"],),
        lambda _, entry: entry["feeds"],
        lambda _, entry: _text(entry["schema"], "description"),
    ]
    keys = _pair_keys(ours, theirs, traits)
    return keyed_tool(
        plain_tool(tool), {entry["name"]: keys[input_key] for input_key, entry in ours.items()}
    )


def _inputs(draft: Draft, key: str) -> JsonObject:
    inputs = as_object(draft.get(("tools", key, "inputs")))
    bound = draft.binding.of_tool(draft.tool(key)) if inputs else None
    feeds = bound.inputs if bound else {}
    return {
        input_key: {**entry, "feeds": feeds.get(entry["name"])}
        for input_key, entry in inputs.items()
    }


def _pair_keys(
    ours: Mapping[str, Any], theirs: Mapping[str, Any], traits: Iterable[Trait]
) -> dict[str, str]:
    """Gives each of ours its partner's key, by the surest trait that finds one, or a free key."""
    keys: dict[str, str] = {}
    for trait in traits:
        taken = set(keys.values())
        unpaired: dict[Any, list[str]] = {}
        for key, item in theirs.items():
            if key not in taken and (value := trait(key, item)):
                unpaired.setdefault(value, []).append(key)
        for key, item in ours.items():
            if key not in keys and (partners := unpaired.get(trait(key, item))):
                keys[key] = partners.pop(0)
    for key in ours:
        if key not in keys:
            is_free = key not in theirs and key not in keys.values()
            keys[key] = key if is_free else free_key(key, {*ours, *theirs, *keys.values()})
    return keys

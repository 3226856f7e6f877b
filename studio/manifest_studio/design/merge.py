"""Joins two sets of changes to one draft, field by field."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from manifest_server.common.values import ABSENT, JsonObject, as_object, same_json
from manifest_server.manifest.schemas import COMBINATORS, without_descriptions
from manifest_studio.design.draft import Address, Draft


class MergeConflict(NamedTuple):
    """Both sides changed this field, differently. The merged draft holds our value."""

    address: Address
    theirs: Any


def merge(base: Draft, ours: Draft, theirs: Draft) -> tuple[Draft, list[MergeConflict]]:
    conflicts: list[MergeConflict] = []
    merged = Draft(_merge_values(base.content, ours.content, theirs.content, (), conflicts))
    for key in merged.keys("tools"):
        # Two inputs with one name would become one in the manifest.
        if len(merged.input_keys(key)) < len(merged.keys("tools", key, "inputs")):
            address = ("tools", key)
            merged = merged.set(address, ours.get(address))
            conflicts = [conflict for conflict in conflicts if conflict.address[:2] != address]
            conflicts.append(MergeConflict(address, theirs.get(address)))
    return merged, conflicts


def both_texts(first: str, second: str) -> str:
    """Returns one text with the words of both. What they both start and end with stands once."""
    words, other_words = (re.findall(r"\s*\S+", f" {text}") for text in (first, second))
    start, end = shared_ends(words, other_words)
    return "".join([*words[: len(words) - end], *other_words[start:]]).removeprefix(" ")


def shared_ends(first: Sequence[str], second: Sequence[str]) -> tuple[int, int]:
    """Counts how many items both start with, and how many of the rest both end with."""
    start = _shared_start(first, second)
    return start, _shared_start(first[start:][::-1], second[start:][::-1])


def _shared_start(first: Sequence[str], second: Sequence[str]) -> int:
    pairs = enumerate(zip(first, second, strict=False))
    differences = (index for index, (left, right) in pairs if left != right)
    return next(differences, min(len(first), len(second)))


def _merge_values(
    base: Any, ours: Any, theirs: Any, address: Address, conflicts: list[MergeConflict]
) -> Any:
    if same_json(base, theirs) or same_json(ours, theirs):
        return ours
    if same_json(base, ours):
        return theirs
    if _are_branches(address, base, ours, theirs):
        branches = enumerate(zip(base, ours, theirs, strict=True))
        return [
            _merge_values(*sides, (*address, str(index)), conflicts) for index, sides in branches
        ]
    if not (isinstance(ours, dict) and isinstance(theirs, dict)):
        conflicts.append(MergeConflict(address, theirs))
        return ours
    members = {}
    for key in _merged_order(as_object(base), ours, theirs):
        earlier, mine, other = (as_object(side).get(key, ABSENT) for side in (base, ours, theirs))
        members[key] = _merge_values(earlier, mine, other, (*address, key), conflicts)
    return {key: value for key, value in members.items() if value is not ABSENT}


def _are_branches(address: Address, *sides: Any) -> bool:
    """Tells whether these are the same alternatives of a schema, but for their wording."""
    if not address or address[-1] not in (*COMBINATORS, "prefixItems"):
        return False
    bare = [without_descriptions({address[-1]: side}) for side in sides]
    return isinstance(sides[0], list) and all(same_json(bare[0], other) for other in bare[1:])


def _merged_order(base: JsonObject, ours: JsonObject, theirs: JsonObject) -> list[str]:
    """Returns the order of whoever reordered, with the other's additions after their neighbours."""
    they_reordered = [key for key in base if key in theirs] != [
        key for key in theirs if key in base
    ]
    leading, other = (theirs, ours) if they_reordered else (ours, theirs)
    order, after = list(leading), -1
    for key in other:
        if key not in leading:
            order.insert(after + 1, key)
        after = order.index(key)
    return order

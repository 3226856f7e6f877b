"""Tells whether a change to a schema can break a call that worked."""

from typing import Any

from manifest_server.common.values import ABSENT, as_list, as_object, compact, is_number, same_json
from manifest_server.manifest.schemas import KEYWORDS, types_of
from manifest_studio.design.diff.versions import Bump, overall_bump

_WORDING = {"title", "description", "examples", "example", "$comment", "$schema", "deprecated"}
_LOWER_BOUNDS = {"minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"}
_UPPER_BOUNDS = {"maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"}
_BY_NAME = {"properties", "$defs", "definitions"}


def schema_bump(old: Any, new: Any, is_output: bool = False) -> Bump:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return _added_or_removed(old, new, is_output)
    return overall_bump(
        keyword_bump(key, old.get(key, ABSENT), new.get(key, ABSENT), is_output)
        for key in old | new
    )


def keyword_bump(key: str, old: Any, new: Any, is_output: bool = False) -> Bump:
    if same_json(old, new) or (is_number(old) and is_number(new) and old == new):
        return Bump.NONE
    if key in _WORDING or key not in KEYWORDS | {"codelist"}:
        return Bump.PATCH
    if key == "type":
        kinds = [set(types_of({"type": side})) for side in (old, new)]
        return Bump.PATCH if kinds[0] == kinds[1] else Bump.MAJOR
    if key == "default":
        return Bump.MINOR
    if key in _BY_NAME:
        return _members_bump(as_object(old), as_object(new), is_output)
    if key == "required" or (key == "enum" and ABSENT not in (old, new)):
        return _set_bump(old, new, is_allowed=(key == "enum") != is_output)
    if key in _LOWER_BOUNDS | _UPPER_BOUNDS and is_number(old) and is_number(new):
        is_narrower = new > old if key in _LOWER_BOUNDS else new < old
        return Bump.MAJOR if is_narrower and not is_output else Bump.MINOR
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return overall_bump(schema_bump(*pair, is_output) for pair in zip(old, new, strict=True))
    return schema_bump(old, new, is_output)


def _members_bump(old: dict[str, Any], new: dict[str, Any], is_output: bool) -> Bump:
    if old.keys() - new.keys():
        return Bump.MAJOR
    kept = (schema_bump(old[name], new[name], is_output) for name in old)
    return overall_bump([*kept, Bump.MINOR if new.keys() - old.keys() else Bump.NONE])


def _set_bump(old: Any, new: Any, is_allowed: bool) -> Bump:
    """Allowing less breaks a call, and so does demanding more."""
    before, after = ({compact(item) for item in as_list(side)} for side in (old, new))
    if before == after:
        return Bump.PATCH
    return Bump.MAJOR if (before - after if is_allowed else after - before) else Bump.MINOR


def _added_or_removed(old: Any, new: Any, is_output: bool) -> Bump:
    """A constraint that is new or other may refuse a call. One that is gone cannot."""
    if same_json(old, new):
        return Bump.NONE
    loosest = old if is_output else new
    return Bump.MINOR if loosest is ABSENT or loosest is True else Bump.MAJOR

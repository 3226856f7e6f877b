"""Keeps a design right where it names a code that has been merged into another."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from manifest_server.common.values import as_list, as_object, as_text, texts_in
from manifest_server.sources.base import BREAKDOWN
from manifest_server.sources.tables.operations import OBSERVATIONS
from manifest_server.statistics import AREA, NATIONAL
from manifest_studio.catalog import bindings
from manifest_studio.catalog.edits.totals import with_total
from manifest_studio.design.draft import Address, Draft

_QUOTES = "\"'`“‘«"
_CLOSING_QUOTES = "\"'`”’»"


def with_codes_merged(
    draft: Draft, codelist: str, successors: Mapping[str, str], elsewhere: Collection[str]
) -> Draft:
    """Returns the draft with each merged code replaced in its totals, values and texts.

    `elsewhere` holds the codes of the other lists, which a text may mean just as well.
    """
    total = as_text(bindings.totals_of(draft).get(codelist))
    if total in successors:
        draft = with_total(draft, codelist, successors[total])
    inputs = _inputs_of(draft, codelist)
    for address in inputs:
        draft = _with_values_following(draft, address, successors)
    for address in list(draft.prose_addresses()):
        is_its_input, before = address[:4] in inputs, as_text(draft.get(address))
        text = before
        for code in (code for code in successors if code in before):
            if is_its_input or not (code in elsewhere or code.isdigit()):
                text = successors[code].join(re.split(_mention_pattern(code, is_its_input), text))
        draft = draft if text == before else draft.set(address, text)
    return draft


def _with_values_following(draft: Draft, address: Address, successors: Mapping[str, str]) -> Draft:
    """Replaces the merged codes in an input's example, default and choices."""
    tool, key, schema = address[:2], address[3], (*address, "schema")
    for field in ((*tool, "example", key), (*schema, "default"), (*schema, "examples")):
        if (value := draft.get(field)) != (replaced := _with_successors(value, successors)):
            draft = draft.set(field, replaced)
    # The old choice stays, or a call that names it would be refused before it is understood.
    choices = as_list(draft.get((*schema, "enum")))
    kept = (successors[choice] for choice in texts_in(choices) if choice in successors)
    added = [code for code in dict.fromkeys(kept) if code not in choices]
    return draft.set((*schema, "enum"), [*choices, *added]) if added else draft


def _with_successors(value: Any, successors: Mapping[str, str]) -> Any:
    """Replaces codes in an input's value, which may join them by + or end one in /*."""
    if isinstance(value, list):
        return [_with_successors(item, successors) for item in value]
    if not isinstance(value, str):
        return value
    parts = ((part.removesuffix("/*"), part) for part in value.split("+"))
    named = (successors.get(code, code) + part[len(code) :] for code, part in parts)
    return successors.get(value) or "+".join(named)


def _mention_pattern(code: str, is_its_input: bool) -> str:
    """Returns a pattern for a code in prose. One like Total is also a word, so needs quotes."""
    has_letters = any(map(str.isalpha, code))
    is_no_word = code == NATIONAL or (has_letters and bool(re.search(r"[\d_]", code)))
    if is_no_word or (is_its_input and code.isupper() and len(code) > 1):
        return rf"(?<![\w/-]){re.escape(code)}(?![\w-])"
    return rf"(?<=[{_QUOTES}]){re.escape(code)}(?=[{_CLOSING_QUOTES}])"


def _inputs_of(draft: Draft, codelist: str) -> set[Address]:
    """Returns the inputs that take a code of the list, by their binding or their schema."""
    parameter = "ref_area" if codelist == AREA else BREAKDOWN + codelist
    bound: set[Address] = {
        ("tools", key, "inputs", draft.input_keys(key)[name])
        for key, binding in bindings.tools_bound_to(draft, OBSERVATIONS)
        for name, target in binding.inputs.items()
        if target.upper() == parameter.upper() and name in draft.input_keys(key)
    }
    return bound | {
        ("tools", tool, "inputs", key)
        for tool in draft.keys("tools")
        for key in draft.keys("tools", tool, "inputs")
        if as_object(draft.get(("tools", tool, "inputs", key, "schema"))).get("codelist")
        == codelist
    }

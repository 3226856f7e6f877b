"""Keeping a design right where it names a code that has been merged into another."""

import re
from collections.abc import Collection
from functools import partial
from typing import Any

from manifest_server.sources.base import BREAKDOWN
from manifest_server.sources.statistics import AREA, NATIONAL, OBSERVATIONS
from manifest_server.values import as_object, as_text
from manifest_studio.data import breakdowns
from manifest_studio.draft import Address, Draft

_QUOTES = "\"'`“‘«"
_CLOSING_QUOTES = "\"'`”’»"


def with_codes_merged(
    draft: Draft, codelist: str, merged: Collection[str], kept: str, elsewhere: Collection[str]
) -> Draft:
    """`elsewhere` holds the codes of the other lists, which a text may mean just as well."""
    if breakdowns.totals_of(draft).get(codelist) in tuple(merged):
        draft = breakdowns.with_total(draft, codelist, kept)
    inputs = _inputs_of(draft, codelist)
    present = partial(_with_kept_code, merged, kept)
    for address in inputs:
        tool, key, schema = address[:2], address[3], (*address, "schema")
        for field in ((*tool, "example", key), (*schema, "default"), (*schema, "examples")):
            if (value := draft.get(field)) != present(value):
                draft = draft.set(field, present(value))
        # The old choice stays, or a call that names it would be refused before it is understood.
        choices = draft.get((*schema, "enum"))
        if isinstance(choices, list) and kept not in choices and kept in present(choices):
            draft = draft.set((*schema, "enum"), [*choices, kept])

    for address in list(draft.prose_addresses()):
        is_its_input = address[:4] in inputs
        for code in (c for c in merged if is_its_input or not (c in elsewhere or c.isdigit())):
            text, mention = as_text(draft.get(address)), re.compile(_mention(code, is_its_input))
            if mention.search(text):
                draft = draft.set(address, mention.sub(lambda _: kept, text))
    return draft


def _with_kept_code(merged: Collection[str], kept: str, value: Any) -> Any:
    """Takes an input's value, which may join codes by + or ask for those inside one."""
    if isinstance(value, list):
        return [_with_kept_code(merged, kept, item) for item in value]
    if not isinstance(value, str):
        return value
    if value in merged:
        return kept
    parts = (re.fullmatch(r"(.*?)(/\*)?", part, re.DOTALL) for part in value.split("+"))
    named = (kept + (m[2] or "") if m[1] in merged else m[0] for m in parts if m)
    return "+".join(dict.fromkeys(named))


def _mention(code: str, is_its_input: bool) -> str:
    """A code such as Total or US is also a word, which must stay as it is in a sentence."""
    has_letters = any(map(str.isalpha, code))
    is_no_word = code == NATIONAL or (has_letters and bool(re.search(r"[\d_]", code)))
    if is_no_word or (is_its_input and code.isupper() and len(code) > 1):
        return rf"(?<![\w/-]){re.escape(code)}(?![\w-])"
    return rf"(?<=[{_QUOTES}]){re.escape(code)}(?=[{_CLOSING_QUOTES}])"


def _inputs_of(draft: Draft, codelist: str) -> set[Address]:
    """Gives the inputs that take a code of the list, by their binding or by their own word."""
    parameter = "ref_area" if codelist == AREA else BREAKDOWN + codelist
    bound: set[Address] = {
        ("tools", key, "inputs", draft.input_keys(key)[name])
        for key, binding in breakdowns.tools_that(draft, OBSERVATIONS)
        for name, fed in binding.inputs.items()
        if fed.upper() == parameter.upper() and name in draft.input_keys(key)
    }
    return bound | {
        ("tools", tool, "inputs", key)
        for tool in draft.keys("tools")
        for key in draft.keys("tools", tool, "inputs")
        if as_object(draft.get(("tools", tool, "inputs", key, "schema"))).get("codelist")
        == codelist
    }

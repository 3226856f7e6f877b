"""A design's wording as a spreadsheet, and what colleagues changed in it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from manifest_server.common.errors import InputError
from manifest_server.common.values import ABSENT, as_text
from manifest_server.common.words import quoted
from manifest_server.manifest.schemas import path_in_words
from manifest_studio.common import spreadsheets
from manifest_studio.design.draft import NAME_KEYS, SERVER, Address, Draft, inner_path
from manifest_studio.design.edits.fields import holder_of
from manifest_studio.design.labels import NOUNS
from manifest_studio.ingest.containers import records_under
from manifest_studio.ingest.notation.titles import title_key

COLUMNS = ("Kind", "Name", "Input", "Field", "Text", "Text when downloaded")
ENDINGS = (".xlsx", ".xls", ".ods", ".csv", ".tsv")

_FIELDS = {
    "tools": ("title", "description"),
    "resources": ("description", "text"),
    "prompts": ("description", "text"),
}
_SCHEMA_WORDS = {"inputSchemaExtras": "(definitions)", "outputSchema": "(outputs)"}
_TITLES = {title_key(title): title for title in COLUMNS}
_Place = tuple[str, str, str, str]


class Rewording(NamedTuple):
    address: Address
    present: str
    new: str
    caution: str
    """Why it is not to be made unless someone says so."""


def _places(draft: Draft) -> Iterator[tuple[_Place, Address]]:
    yield ("server", "", "", "description"), (*SERVER, "description")
    for section in NAME_KEYS:
        for key in (
            one for one in draft.keys(section) if isinstance(draft.get((section, one)), dict)
        ):
            kind, name = NOUNS[section], draft.name_of(section, key)
            yield from (
                ((kind, name, "", field), (section, key, field)) for field in _FIELDS[section]
            )
            for one, at in draft.input_keys(key).items() if section == "tools" else ():
                yield (
                    (kind, name, one, "description"),
                    (section, key, "inputs", at, "schema", "description"),
                )
            for address in draft.inner_descriptions((section, key)):
                yield (kind, name, _inner_name(draft, address), "description"), address


def _inner_name(draft: Draft, address: Address) -> str:
    holder = _SCHEMA_WORDS.get(address[2]) or draft.get((*address[:4], "name"))
    return f"{holder} > {path_in_words(inner_path(address))}"


def as_spreadsheet(draft: Draft) -> bytes:
    rows = [(*place, *[as_text(draft.get(address))] * 2) for place, address in _places(draft)]
    return spreadsheets.as_workbook({"Wording": [COLUMNS, *rows]})


def rewordings_in(data: bytes, name: str, draft: Draft) -> tuple[list[Rewording], list[str]]:
    """The changes, and a sentence for each changed row that has no place in the draft."""
    addresses = _addresses(draft)
    changes: dict[Address, Rewording] = {}
    strays = []
    for line, row in records_under(
        data, name, COLUMNS[:5], lambda one: _TITLES.get(title_key(one), "")
    ):
        new, before = _normalize_lines(row["Text"]), row.get(COLUMNS[5])
        place = (
            NOUNS.get(row["Kind"].lower() + "s", row["Kind"].lower()),
            row["Name"],
            row["Input"],
            row["Field"].lower(),
        )
        address = addresses.get(place)
        present = as_text(draft.get(address)) if address else ""
        if new == _normalize_lines(present) or (
            before is not None and new == _normalize_lines(before)
        ):
            continue
        if address is None or (address in changes and changes[address].new != new):
            cause = "is not in the project" if address is None else "is there twice"
            strays.append(f"Row {line} ({quoted(' '.join(place))}) {cause}. Its text: {new}")
        else:
            changes[address] = Rewording(address, present, new, _caution(before, present, new))
    return list(changes.values()), strays


def _caution(before: str | None, present: str, new: str) -> str:
    if not new or re.fullmatch(r"#[A-Z/0]+[?!]?", new):
        return (
            "The cell is empty or shows an error, as it does when Excel takes a text for a formula."
        )
    is_changed_here = before is not None and _normalize_lines(before) != _normalize_lines(present)
    return "Someone has also changed it here since the download." if is_changed_here else ""


def _addresses(draft: Draft) -> dict[_Place, Address]:
    """Also under the names that tools and inputs had before they were renamed."""
    now = dict(_places(draft))
    earlier: dict[_Place, Address] = {}
    for (kind, name, one, field), address in now.items():
        names = (name, as_text(draft.get((*address[:2], "id"))), address[1].lstrip("@"))
        inputs = (one, address[3].lstrip("@")) if one and not inner_path(address) else (one,)
        earlier |= {(kind, n, i, field): address for n in filter(None, names) for i in inputs}
    return earlier | now


def _normalize_lines(text: str) -> str:
    return "\n".join(text.strip().splitlines())


def apply_rewordings(draft: Draft, changes: list[Rewording]) -> Draft:
    for change in changes:
        is_gone = draft.get(holder_of(change.address)) is ABSENT
        if is_gone or as_text(draft.get(change.address)) != change.present:
            raise InputError("A colleague has just changed one of these texts. Look at them again.")
        draft = draft.set(change.address, change.new)
    return draft

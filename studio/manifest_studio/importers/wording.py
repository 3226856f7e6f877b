"""Writes a design's wording as a spreadsheet, and reads what colleagues changed in it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.values import ABSENT, as_text
from manifest_server.common.words import quoted
from manifest_server.manifest.schemas import path_in_words
from manifest_studio.common import spreadsheets
from manifest_studio.design.draft import NAME_KEYS, SERVER, Address, Draft, inner_path
from manifest_studio.design.edits.fields import holder_of
from manifest_studio.ingest.containers import records_under
from manifest_studio.ingest.notation.titles import title_key

COLUMNS = ("Kind", "Name", "Input", "Field", "Text", "Text when downloaded")
ENDINGS = (".xlsx", ".xls", ".ods", ".csv", ".tsv")

_KINDS = {"tools": "tool", "resources": "resource", "prompts": "prompt template"}
"""Gives what the column Kind holds, which is the same in every language."""
_FIELDS = {
    "tools": ("title", "description"),
    "resources": ("description", "text"),
    "prompts": ("description", "text"),
}
_SCHEMA_WORDS = {"inputSchemaExtras": "(definitions)", "outputSchema": "(outputs)"}
_TITLES = {title_key(title): title for title in COLUMNS}
_Place = tuple[str, str, str, str]
"""Holds a row's kind, name, input and field."""


class Rewording(NamedTuple):
    """Holds one text that was changed in the spreadsheet."""

    address: Address
    present: str
    new: str
    caution: str
    """Says why the change needs confirming, and is empty if it does not."""


def _places(draft: Draft) -> Iterator[tuple[_Place, Address]]:
    """Yields each text of a design, as the spreadsheet names it and as the draft does."""
    yield ("server", "", "", "description"), (*SERVER, "description")
    for section in NAME_KEYS:
        for key in draft.keys(section):
            if isinstance(draft.get((section, key)), dict):
                yield from _places_in_item(draft, section, key)


def _places_in_item(draft: Draft, section: str, key: str) -> Iterator[tuple[_Place, Address]]:
    kind, name = _KINDS[section], draft.name_of(section, key)
    for field in _FIELDS[section]:
        yield (kind, name, "", field), (section, key, field)
    if section == "tools":
        for input_name, input_key in draft.input_keys(key).items():
            schema = (section, key, "inputs", input_key, "schema")
            yield (kind, name, input_name, "description"), (*schema, "description")
    for address in draft.inner_descriptions((section, key)):
        yield (kind, name, _inner_name(draft, address), "description"), address


def _inner_name(draft: Draft, address: Address) -> str:
    holder = _SCHEMA_WORDS.get(address[2]) or draft.get((*address[:4], "name"))
    return f"{holder} > {path_in_words(inner_path(address))}"


def as_spreadsheet(draft: Draft) -> bytes:
    rows = [(*place, *[as_text(draft.get(address))] * 2) for place, address in _places(draft)]
    return spreadsheets.as_workbook({"Wording": [COLUMNS, *rows]})


def rewordings_in(data: bytes, name: str, draft: Draft) -> tuple[list[Rewording], list[str]]:
    """Returns the changes, and a sentence for each changed row with no place in the draft."""
    addresses = _addresses(draft)
    changes: dict[Address, Rewording] = {}
    strays = []
    for line, row in records_under(
        data, name, COLUMNS[:5], lambda title: _TITLES.get(title_key(title), "")
    ):
        new, before = _normalize_lines(row["Text"]), row.get(COLUMNS[5])
        place = (
            _KINDS.get(row["Kind"].lower() + "s", row["Kind"].lower()),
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
            strays.append(_stray_note(line, place, new, is_repeated=address is not None))
        else:
            changes[address] = Rewording(address, present, new, _caution(before, present, new))
    return list(changes.values()), strays


def _stray_note(line: int, place: _Place, text: str, is_repeated: bool) -> str:
    name = quoted(" ".join(place))
    if is_repeated:
        return tr(
            "Row {line} ({name}) is there twice. Its text: {text}", line=line, name=name, text=text
        )
    return tr(
        "Row {line} ({name}) is not in the project. Its text: {text}",
        line=line,
        name=name,
        text=text,
    )


def _caution(before: str | None, present: str, new: str) -> str:
    if not new or re.fullmatch(r"#[A-Z/0]+[?!]?", new):
        return tr(
            "The cell is empty or shows an error, as it does when Excel takes a text for a formula."
        )
    if before is not None and _normalize_lines(before) != _normalize_lines(present):
        return tr("Someone has also changed it here since the download.")
    return ""


def _addresses(draft: Draft) -> dict[_Place, Address]:
    """Returns each text's address by its place, also under the names from before a rename."""
    current = dict(_places(draft))
    earlier: dict[_Place, Address] = {}
    for (kind, name, input_name, field), address in current.items():
        names = (name, as_text(draft.get((*address[:2], "id"))), address[1].lstrip("@"))
        inputs = (
            (input_name, address[3].lstrip("@"))
            if input_name and not inner_path(address)
            else (input_name,)
        )
        earlier |= {
            (kind, old_name, old_input, field): address
            for old_name in filter(None, names)
            for old_input in inputs
        }
    return earlier | current


def _normalize_lines(text: str) -> str:
    return "\n".join(text.strip().splitlines())


def apply_rewordings(draft: Draft, changes: list[Rewording]) -> Draft:
    for change in changes:
        is_gone = draft.get(holder_of(change.address)) is ABSENT
        if is_gone or as_text(draft.get(change.address)) != change.present:
            raise InputError(
                tr("A colleague has just changed one of these texts. Look at them again.")
            )
        draft = draft.set(change.address, change.new)
    return draft

"""Finds the changes to each field of a series, and to each column of a code."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar

from manifest_server.common.messages import tr, trc
from manifest_server.sources.tables import files
from manifest_studio.ingest.metadata import SeriesRecord
from manifest_studio.ingest.store.catalog import NEEDED_FIELDS

Key = TypeVar("Key")

_LEADING_FIELDS = {
    "measurement_unit": NEEDED_FIELDS["measurement_unit"],
    "UNIT_MULT": trc("a field", "multiplier"),
    **NEEDED_FIELDS,
    "definition_short": trc("a field", "short definition"),
    "definition_long": trc("a field", "definition"),
    "decimals": trc("a field", "number of decimals"),
    "headline": trc("a field", "headline mark"),
    "aliases": trc("a field", "other spellings"),
    "national": trc("a field", "whole-country mark"),
}
"""Changes to these fields are listed first, in this order."""
_WORDS = _LEADING_FIELDS | {
    "periodicity": trc("a field", "periodicity"),
    "methodology": trc("a field", "methodology"),
    "universe": trc("a field", "universe"),
    "series_break": trc("a field", "series break"),
    "limitation": trc("a field", "limitation"),
    "keywords": trc("a field", "keywords"),
    "footnotes": trc("a field", "footnotes"),
    "sources": trc("a field", "sources"),
    "table": trc("a field", "table"),
    "label": trc("a field", "label"),
    "parent": trc("a field", "parent"),
}


class FieldChange(NamedTuple):
    field: str
    old: str
    new: str


def field_words(field: str) -> str:
    """Returns the name by which a reader knows a field."""
    name, _, language = field.partition("@")
    if name.startswith(files.OWN_TOTAL):
        return tr("total of {breakdown}", breakdown=name.removeprefix(files.OWN_TOTAL))
    words = _WORDS.get(name, name.replace("_", " "))
    return tr("{field} ({language})", field=words, language=language) if language else words


def field_changes(
    old: Mapping[Key, SeriesRecord], new: Mapping[Key, SeriesRecord]
) -> Iterator[tuple[Key, FieldChange]]:
    """Yields each field that differs in the records that both states have."""
    for key, record in new.items():
        if (before := old.get(key, record)) != record:
            for field in before | record:
                if before.get(field) != record.get(field):
                    yield key, FieldChange(field, before.get(field, ""), record.get(field, ""))


def group_by_field(changes: list[tuple[str, FieldChange]]) -> list[dict[FieldChange, list[str]]]:
    """Returns, for each field in its order, the names of the records that changed alike."""
    groups: dict[str, dict[FieldChange, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, change in changes:
        groups[change.field][change].append(name)
    return [
        groups[field] for field in dict.fromkeys([*_LEADING_FIELDS, *groups]) if field in groups
    ]

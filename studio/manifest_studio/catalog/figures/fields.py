"""The changes to what describes the figures: each field of a series, and each column of a code."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeVar

from manifest_server.sources.tables import files
from manifest_studio.ingest.metadata import SeriesRecord
from manifest_studio.ingest.store.catalog import NEEDED_FIELDS

Key = TypeVar("Key")

_WORDS = {
    "measurement_unit": "unit",
    "UNIT_MULT": "multiplier",
    **NEEDED_FIELDS,
    "definition_short": "short definition",
    "definition_long": "definition",
    "decimals": "number of decimals",
    "headline": "headline mark",
    "aliases": "other spellings",
    "national": "whole-country mark",
}


class FieldChange(NamedTuple):
    field: str
    old: str
    new: str


def field_words(field: str) -> str:
    name, _, language = field.partition("@")
    if name.startswith(files.OWN_TOTAL):
        return f"total of {name.removeprefix(files.OWN_TOTAL)}"
    words = _WORDS.get(name, name.replace("_", " "))
    return f"{words} ({language})" if language else words


def field_changes(
    old: Mapping[Key, SeriesRecord], new: Mapping[Key, SeriesRecord]
) -> Iterator[tuple[Key, FieldChange]]:
    """Yields each field that differs in the records that both states have."""
    for key, record in new.items():
        if (before := old.get(key, record)) != record:
            for field in before | record:
                if before.get(field) != record.get(field):
                    yield key, FieldChange(field, before.get(field, ""), record.get(field, ""))


def group_by_field(rewordings: list[tuple[str, FieldChange]]) -> list[dict[FieldChange, list[str]]]:
    """Groups by field, with the unit first, and then gives the names that changed alike."""
    groups: dict[str, dict[FieldChange, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name, rewording in rewordings:
        groups[rewording.field][rewording].append(name)
    return [groups[field] for field in dict.fromkeys([*_WORDS, *groups]) if field in groups]

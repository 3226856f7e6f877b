"""Writing the search index."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from manifest_server.sources.tables.files import Layout
from manifest_server.sources.terms import TOKENIZER, search_terms
from manifest_server.values import JsonObject

THESAURUS = Layout("thesaurus", ("word", "means"), ())

_FIELDS = (
    ("idno", "name"),
    ("keywords", "aliases"),
    ("definition_short", "definition_long", "measurement_unit", "periodicity"),
)


def write_search_index(
    database: sqlite3.Connection,
    folder: Path,
    series: Iterable[tuple[JsonObject, Mapping[str, Sequence[str]]]],
    labels: Mapping[tuple[str, str], Sequence[str]],
) -> None:
    """Indexes each series' record with its codes by code list, and the labels of each code."""
    database.execute(
        f"""CREATE VIRTUAL TABLE search_words USING fts5(
            name, keywords, rest, idno UNINDEXED, tokenize="{TOKENIZER}")"""
    )
    for record, _ in series:
        texts = (
            " ".join(str(text) for name, text in record.items() if name.partition("@")[0] in group)
            for group in _FIELDS
        )
        row = (*(" ".join(search_terms(text)) for text in texts), record["idno"])
        database.execute("INSERT INTO search_words VALUES (?, ?, ?, ?)", row)

"""Defines the search index's tables, which indexing.py writes and stored.py reads."""

from enum import IntEnum

SCHEMA = (
    "CREATE TABLE search_facts (name TEXT PRIMARY KEY, value TEXT)",
    """CREATE TABLE search_series (
        position INTEGER PRIMARY KEY, idno TEXT, folded_idno TEXT, name TEXT, titles TEXT,
        prominence REAL, brevity INTEGER, code_set INTEGER
    )""",
    "CREATE INDEX search_identifiers ON search_series (folded_idno)",
    """CREATE TABLE search_postings (
        term TEXT, field INTEGER, bitmap BLOB, PRIMARY KEY (term, field)
    ) WITHOUT ROWID""",
    "CREATE TABLE search_stems (stem TEXT PRIMARY KEY, terms TEXT) WITHOUT ROWID",
    "CREATE TABLE search_initials (initials TEXT PRIMARY KEY, phrases TEXT) WITHOUT ROWID",
    """CREATE TABLE search_codes (
        position INTEGER PRIMARY KEY, codelist TEXT, code TEXT, label TEXT, spellings TEXT
    )""",
    "CREATE TABLE search_code_sets (id INTEGER PRIMARY KEY, bitmap BLOB)",
    "CREATE TABLE search_brevity (place INTEGER PRIMARY KEY, bitmap BLOB)",
)


class Field(IntEnum):
    """Says where a term stands. Each field's bitmap is of series, but LABEL's is of codes."""

    NAME = 0
    KEYWORD = 1
    BREAKDOWN = 2
    """The name of one of the series' breakdowns, or the label of one of its codes."""
    ASIDE = 3
    """The name's brackets, the unit and the periodicity."""
    DEFINITION = 4
    LABEL = 5

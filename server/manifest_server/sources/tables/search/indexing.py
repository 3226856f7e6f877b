"""Writes the search index."""

import math
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from manifest_server.common.values import JsonObject, compact
from manifest_server.common.words import fold
from manifest_server.sources.tables import files
from manifest_server.sources.tables.search.bitmaps import Bitmap, Tally, bitmap_of, packed
from manifest_server.sources.tables.search.languages import (
    likeliest_language,
    split_words,
    stems_of,
    stop_terms,
    term_of,
    terms_of,
)
from manifest_server.sources.tables.search.layout import SCHEMA, Field
from manifest_server.sources.tables.search.thesaurus import our_thesaurus
from manifest_server.sources.tables.search.titles import (
    ASIDE,
    GENERAL_TERMS,
    Title,
    initials_in,
    title_of,
)

Codes = Mapping[str, Sequence[str]]
"""The codes that a series has, by code list."""
Labels = Mapping[tuple[str, str], Sequence[str]]
"""The labels and other spellings of each code, by code list and code. The usual one is first."""

_FIELDS = {
    "name": Field.NAME,
    "aliases": Field.KEYWORD,
    "keywords": Field.KEYWORD,
    "measurement_unit": Field.ASIDE,
    "periodicity": Field.ASIDE,
    "idno": Field.DEFINITION,
    "definition_short": Field.DEFINITION,
    "definition_long": Field.DEFINITION,
}
_KEYWORD_SEPARATORS = re.compile(r"[;,|\n；，、،]")
_SERIES_THAT_TELL_THE_LANGUAGE = 500
_MOST_SUBJECTS = 12
_HEADLINE = 1.0
_FAMILY = 0.12
_MOST_BREVITY = 31


def is_headline(record: Mapping[str, str]) -> bool:
    return bool(files.says_yes(record.get("headline", "")))


def keywords_in(text: str) -> list[str]:
    return [keyword for piece in _KEYWORD_SEPARATORS.split(text) if (keyword := piece.strip())]


def write_search_index(
    database: sqlite3.Connection,
    folder: Path,
    series: Iterable[tuple[JsonObject, Codes]],
    labels: Labels,
) -> None:
    for statement in SCHEMA:
        database.execute(statement)
    _SearchIndexer(database, list(series), labels).write(_office_thesaurus(folder))


def _office_thesaurus(folder: Path) -> list[tuple[str, str]]:
    return [
        (word, meaning)
        for table in files.tables_of(folder, files.THESAURUS)
        for record in table.records()
        for word in keywords_in(record.get("word", ""))
        for meaning in keywords_in(record.get("means", ""))
    ]


class _SearchIndexer:
    def __init__(
        self, database: sqlite3.Connection, series: list[tuple[JsonObject, Codes]], labels: Labels
    ) -> None:
        self._database = database
        self._series = series
        self._labels = labels
        self._language = _main_language(record for record, _ in series)
        self._words: dict[str, set[str]] = defaultdict(set)
        self._postings: dict[Field, dict[str, list[int]]] = {
            field: defaultdict(list) for field in Field
        }
        self._texts: dict[tuple[Field, str, str], list[int]] = defaultdict(list)
        self._breakdowns: dict[str, Bitmap] = defaultdict(int)
        self._initials: dict[str, dict[tuple[str, ...], None]] = defaultdict(dict)
        self._stop_terms: dict[str, frozenset[str]] = {}

    def write(self, office_thesaurus: list[tuple[str, str]]) -> None:
        titles = [
            self._add_series(position, record) for position, (record, _) in enumerate(self._series)
        ]
        self._post_texts()
        code_sets = self._write_codes()
        main_names = [names[0] for names, _ in titles]
        prominences = self._prominences(main_names)
        costs = [
            _narrowness(name) - 4 * prominence
            for name, prominence in zip(main_names, prominences, strict=True)
        ]
        brevities = self._write_brevity(costs)
        idnos = [record["idno"] for record, _ in self._series]
        names = [record.get("name", record["idno"]) for record, _ in self._series]
        columns = (idnos, map(fold, idnos), names, map(compact, titles), prominences, brevities)
        self._insert("search_series", zip(range(len(idnos)), *columns, code_sets, strict=True))
        self._write_terms()
        facts = {
            "size": len(self._series),
            "languages": list(dict.fromkeys([self._language, *self._words])),
            "thesaurus": office_thesaurus,
            "subjects": self._subjects(main_names, costs),
        }
        self._insert("search_facts", ((name, compact(value)) for name, value in facts.items()))

    def _add_series(self, position: int, record: JsonObject) -> tuple[list[Title], list[Title]]:
        """Notes the texts of a record, and returns the titles of its names and of its keywords."""
        names, keywords = [], []
        for column, text in {"name": record["idno"], **record}.items():
            name, _, tag = column.partition("@")
            if (field := _FIELDS.get(name)) is None:
                continue
            language = tag.partition("-")[0] or self._language
            if field is Field.NAME:
                names.append(self._add_name(position, text, language))
                continue
            self._texts[field, language, text].append(position)
            if field is Field.KEYWORD:
                stop = self._stop_terms_of(language)
                keywords += [title_of(keyword, stop) for keyword in keywords_in(text)]
        return names, keywords

    def _add_name(self, position: int, name: str, language: str) -> Title:
        stop = self._stop_terms_of(language)
        self._words[language].update(split_words(name))
        title = title_of(name, stop)
        in_name, aside = self._postings[Field.NAME], self._postings[Field.ASIDE]
        for term, weight in title.items():
            (aside if weight <= ASIDE else in_name)[term].append(position)
        for initials, phrase in initials_in(title):
            self._initials[initials][phrase] = None
        return title

    def _post_texts(self) -> None:
        """Indexes each different text once, because many series share a unit or a definition."""
        for (field, language, text), positions in self._texts.items():
            words, postings = set(split_words(text)), self._postings[field]
            self._words[language] |= words
            for term in map(term_of, words):
                postings[term] += positions

    def _stop_terms_of(self, language: str) -> frozenset[str]:
        if language not in self._stop_terms:
            self._stop_terms[language] = stop_terms([language])
        return self._stop_terms[language]

    def _write_codes(self) -> list[int]:
        """Indexes the labels of the codes in use, and returns the code set of each series."""
        # The series of one table mostly have the same codes, and are then treated together.
        members: dict[tuple[tuple[str, tuple[str, ...]], ...], list[int]] = defaultdict(list)
        for position, (_, codes) in enumerate(self._series):
            members[tuple((name, tuple(values)) for name, values in codes.items())].append(position)
        numbers: dict[tuple[str, str], int] = {}
        terms: list[set[str]] = []
        code_sets = [0] * len(self._series)
        for code_set, (codelists, positions) in enumerate(members.items()):
            keys = [(codelist, code) for codelist, codes in codelists for code in codes]
            for key in keys:
                if key not in numbers:
                    numbers[key] = len(numbers)
                    terms.append(self._add_code(numbers[key], *key))
            divided_by = " ".join(
                _breakdown_name(name) for name, codes in codelists if len(codes) > 1
            )
            series = bitmap_of(positions, len(self._series))
            for term in set(terms_of(divided_by)).union(*(terms[numbers[key]] for key in keys)):
                self._breakdowns[term] |= series
            held = bitmap_of(map(numbers.__getitem__, keys), len(numbers))
            self._insert("search_code_sets", [(code_set, packed(held))])
            for position in positions:
                code_sets[position] = code_set
        return code_sets

    def _add_code(self, position: int, codelist: str, code: str) -> set[str]:
        labels = list(filter(None, self._labels.get((codelist, code), ()))) or [code]
        stop = self._stop_terms_of(self._language)
        titles = [title_of(label, stop) for label in labels]
        self._words[self._language].update(split_words(" ".join(labels)))
        self._insert("search_codes", [(position, codelist, code, labels[0], compact(titles))])
        # "Excluding food" is not what a search for food means.
        terms = {term for title in titles for term, weight in title.items() if weight > ASIDE}
        for term in terms:
            self._postings[Field.LABEL][term].append(position)
        return terms

    def _prominences(self, names: list[Title]) -> list[float]:
        """Returns how prominent each series is.

        An office publishes what matters most in several units, so a large family counts.
        """
        subjects = [tuple(term for term in name if name[term] > ASIDE) for name in names]
        family_sizes = Counter(subjects)
        return [
            _HEADLINE * is_headline(record) + _FAMILY * math.log(min(family_sizes[subject], 6))
            for (record, _), subject in zip(self._series, subjects, strict=True)
        ]

    def _write_brevity(self, costs: list[float]) -> list[int]:
        """Writes and returns the points that each series gets for being general."""
        brevities = [round(_MOST_BREVITY * 3 / (3 + max(cost, 0))) for cost in costs]
        by_points = defaultdict(list)
        for position, points in enumerate(brevities):
            by_points[points].append(position)
        brevity = Tally()
        for points, positions in by_points.items():
            brevity.add(bitmap_of(positions, len(costs)), points)
        self._insert("search_brevity", enumerate(map(packed, brevity.digits)))
        return brevities

    def _write_terms(self) -> None:
        for field, postings in self._postings.items():
            rows = (
                (term, field, packed(bitmap_of(positions, max(positions))))
                for term, positions in postings.items()
            )
            self._insert("search_postings", rows)
        rows = (
            (term, Field.BREAKDOWN, packed(series)) for term, series in self._breakdowns.items()
        )
        self._insert("search_postings", rows)
        by_stem: dict[str, set[str]] = defaultdict(set)
        for language, words in self._words.items():
            for word in filter(str.isalpha, words):
                for stem in stems_of(word, language):
                    by_stem[stem].add(term_of(word))
        self._insert(
            "search_stems", ((stem, " ".join(sorted(terms))) for stem, terms in by_stem.items())
        )
        initials = (
            (letters, compact(list(phrases))) for letters, phrases in self._initials.items()
        )
        self._insert("search_initials", initials)

    def _subjects(self, names: list[Title], costs: list[float]) -> list[str]:
        """Chooses the headline series, and the most general one of each of the largest subjects."""
        records = [record for record, _ in self._series]
        subjects: dict[str, list[int]] = defaultdict(list)
        for position, name in enumerate(names):
            subjects[next((term for term in name if term not in GENERAL_TERMS), "")].append(
                position
            )
        by_size = sorted(subjects.values(), key=len, reverse=True)
        chosen = dict.fromkeys(
            [
                *(position for position, record in enumerate(records) if is_headline(record)),
                *(min(positions, key=costs.__getitem__) for positions in by_size),
                *range(min(len(records), _MOST_SUBJECTS)),
            ]
        )
        return [records[position]["idno"] for position in list(chosen)[:_MOST_SUBJECTS]]

    def _insert(self, table: str, rows: Iterable[Sequence[object]]) -> None:
        if listed_rows := list(rows):
            marks = ", ".join("?" * len(listed_rows[0]))
            self._database.executemany(f"INSERT INTO {table} VALUES ({marks})", listed_rows)


def _main_language(records: Iterator[JsonObject]) -> str:
    """Tells the language of the columns that name none."""
    terms: Counter[str] = Counter()
    for record, _ in zip(records, range(_SERIES_THAT_TELL_THE_LANGUAGE), strict=False):
        for column in ("name", "definition_short", "definition_long", "measurement_unit"):
            terms.update(terms_of(record.get(column, "")[:200]))
    return likeliest_language(terms, our_thesaurus().vocabularies)


def _breakdown_name(codelist: str) -> str:
    return "region" if codelist == "REF_AREA" else codelist


def _narrowness(name: Title) -> float:
    """Returns how far the words of a name narrow its series, all together."""
    return sum(name.values())

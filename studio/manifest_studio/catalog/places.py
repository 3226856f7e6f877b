"""Finds the codes that are likely to name one place, or one group of a breakdown."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import combinations

import pycountry

from manifest_server.common.words import fold
from manifest_server.sources.tables import files
from manifest_server.statistics import AREA, NATIONAL, TOTAL
from manifest_studio.catalog.code_merges import clashing_codes
from manifest_studio.catalog.contents import Contents
from manifest_studio.catalog.data_files import DataFiles
from manifest_studio.catalog.observations import codes_in_use
from manifest_studio.ingest.metadata import SeriesRecord, labels_in
from manifest_studio.ingest.notation.places import is_only_a_country, says_whole_country, short_name
from manifest_studio.ingest.notation.totals import is_total

_WHOLE = "\0"
"""This is the name that all spellings of the whole country, or of a total, have in common."""
_NUMBER_BEFORE_A_PLACE = re.compile(r"^\d+\s*[-–.:)\s]\s*(?=[^\W\d])")
_MOST_IN_A_GROUP = 20


def codes_of(contents: Contents, codelist: str) -> dict[str, SeriesRecord]:
    """Returns the codes that are listed or have figures, each with its row of codes.csv."""
    in_use = codes_in_use(contents.data.of(files.OBSERVATIONS))
    keys = (key for key in (*contents.codes, *in_use) if key[0] == codelist)
    return {key[1]: contents.codes.get(key, {}) for key in keys}


def whole_country(codes: Mapping[str, SeriesRecord]) -> str:
    """Returns the code that is marked as the whole country, or else NAT."""
    marked = (code for code, record in codes.items() if files.says_yes(record.get("national", "")))
    return next(marked, NATIONAL)


def proposed_merges(contents: Contents, codelist: str = AREA) -> list[list[str]]:
    """Returns the groups of namesakes, unless their figures or an officer say that they differ.

    A dismissed group is proposed again when another code joins it.
    """
    groups = _namesakes_that_agree(contents.data.only(files.CODES, files.OBSERVATIONS), codelist)
    dismissed = list(map(set, contents.readings.distinct_codes.get(codelist, ())))
    return [group for group in groups if not any(codes.issuperset(group) for codes in dismissed)]


@lru_cache(maxsize=64)
def _namesakes_that_agree(data: DataFiles, codelist: str) -> list[list[str]]:
    groups = group_namesakes(codes_of(Contents(data), codelist), codelist)
    parts = data.of(files.OBSERVATIONS)
    clashing = clashing_codes(parts, codelist, tuple(map(tuple, groups)))
    return [group for group in groups if group[0] not in clashing]


def group_namesakes(codes: Mapping[str, SeriesRecord], codelist: str = AREA) -> list[list[str]]:
    """Groups the codes that are named alike. The code that is best kept comes first in each.

    `codes` holds each code's row of codes.csv, which may be empty.
    """
    by_name: dict[str, list[str]] = defaultdict(list)
    for code, record in codes.items():
        for name in dict.fromkeys(_names(code, record, codelist)):
            by_name[name].append(code)
    if codelist == AREA and _WHOLE in by_name:
        by_name[_WHOLE] += _only_country(codes, by_name[_WHOLE])
    return [
        sorted(group, key=lambda code: _preference(code, codes[code]))
        for group in _join_overlapping(by_name.values())
        if len(group) <= _MOST_IN_A_GROUP
        and not any(_are_apart(left, right, codes) for left, right in combinations(group, 2))
    ]


def is_called_the_whole(code: str, record: SeriesRecord) -> bool:
    """Tells whether a place's name says that it is a total or the whole country."""
    return _WHOLE in _names(code, record, AREA)


def _names(code: str, record: SeriesRecord, codelist: str) -> Iterator[str]:
    """Yields a code's names, in the form in which namesakes are equal."""
    labels = list(labels_in(record).values())
    whole_code = NATIONAL if codelist == AREA else TOTAL
    if code == whole_code or files.says_yes(record.get("national", "")):
        yield _WHOLE
    for text in (*(labels or [code]), *files.aliases_in(record.get("aliases", ""))):
        if name := _place_name(text) if codelist == AREA else _group_name(text):
            yield name
    if codelist == AREA and not labels and (country := _country_coded(code)):
        yield _place_name(country)


@lru_cache(maxsize=65536)
def _place_name(text: str) -> str:
    name = _NUMBER_BEFORE_A_PLACE.sub("", text)
    if is_total(name) or says_whole_country(name):
        return _WHOLE
    # "District 1" and "Córdoba (city)" are told from their namesakes by what a short name drops.
    marks = re.findall(r"\d+|\(.*", fold(name))
    return "".join([short_name(name).replace(" ", ""), *(f" {mark}" for mark in marks)])


def _group_name(text: str) -> str:
    """Returns the words of a name. Signs stay, because "15+", "<15" and "15" are three groups."""
    if is_total(text):
        return _WHOLE
    return " ".join(re.findall(r"[^\W_]+|[<>≤≥+%$€£]|^-", fold(text)))


def _country_coded(code: str) -> str:
    """Returns the country with this ISO code. Two letters are as often a region's code."""
    country = pycountry.countries.get(alpha_3=code) if code.isupper() else None
    return str(getattr(country, "common_name", country.name)) if country else ""


def _only_country(codes: Mapping[str, SeriesRecord], whole: list[str]) -> list[str]:
    """Returns the codes of the only country among regions, which is likely to be the whole."""
    named = {
        code: label
        for code, record in codes.items()
        if code not in whole
        and is_only_a_country(label := next(iter(labels_in(record).values()), code))
    }
    return list(named) if len(set(map(_place_name, named.values()))) == 1 else []


def _join_overlapping(groups: Iterable[list[str]]) -> list[list[str]]:
    """Joins the groups that share a code, and leaves out the codes that stand alone."""
    joined: dict[str, list[str]] = {}
    for group in (group for group in groups if len(group) > 1):
        known = {id(joined[code]): joined[code] for code in group if code in joined}
        members = list(
            dict.fromkeys([*(member for part in known.values() for member in part), *group])
        )
        joined |= dict.fromkeys(members, members)
    return list({id(group): group for group in joined.values()}.values())


def _are_apart(left: str, right: str, codes: Mapping[str, SeriesRecord]) -> bool:
    """Tells whether namesakes lie in different places or in each other, or differ in digits."""
    parents = [codes[code].get("parent") for code in (left, right)]
    if left in parents or right in parents or (all(parents) and parents[0] != parents[1]):
        return True
    shapes = {re.sub(r"\d", "0", code) for code in (left, right)}
    return len(shapes) == 1


def _preference(code: str, record: SeriesRecord) -> tuple[bool, ...]:
    """Returns a key that sorts the server's own codes first, and codes before names."""
    return (
        code != TOTAL,
        not files.says_yes(record.get("national", "")),
        code != NATIONAL,
        not labels_in(record),
        bool(_NUMBER_BEFORE_A_PLACE.match(code)),
        code.isupper() and " " in code,
    )

"""Holds the rules on places and on the codes of breakdowns."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

import regex

from manifest_server.check import Finding, Severity
from manifest_server.common.messages import sentences, tr, trn
from manifest_server.common.words import listed, quoted
from manifest_server.statistics import AREA, NATIONAL, TOTAL
from manifest_studio.catalog.check.magnitudes import magnitudes_in
from manifest_studio.catalog.check.rule import ProjectRule
from manifest_studio.catalog.contents import Contents
from manifest_studio.catalog.places import proposed_merges
from manifest_studio.design.diff.changes import DATA
from manifest_studio.design.draft import digest_of
from manifest_studio.ingest.notation.places import is_region

CODES_UNLABELLED = ProjectRule(
    "codes-unlabelled",
    Severity.WARNING,
    tr("Codes have no labels"),
    tr("A model cannot choose a code, or say what a figure is of, from the code alone."),
)
PLACE_TWICE = ProjectRule(
    "place-twice",
    Severity.WARNING,
    tr("One place seems to have two codes"),
    tr("A model that asks by one code is told that the other's figures do not exist."),
)
PLACES_AS_BREAKDOWN = ProjectRule(
    "places-as-breakdown",
    Severity.WARNING,
    tr("Places are served as the whole country"),
    tr("Each figure says that it is national, and a model that asks for the place finds nothing."),
)
RULES = (CODES_UNLABELLED, PLACE_TWICE, PLACES_AS_BREAKDOWN)

_FEWEST_PLACES = 3
_MOST_CODES_LOOKED_UP = 300
_WORDS = regex.compile(
    r"\p{L}\p{Ll}{2}|\p{Lo}"  # a word in small letters, or in a script that has no capitals
    r"|\p{L}{2} | \p{L}{2}"  # several words
    r"|^[\d\W]*\p{Lu}{5,}$"  # one long word in capitals, which may be numbered
)


@lru_cache(maxsize=4)
def code_findings(contents: Contents) -> list[Finding]:
    """Returns the findings on codes. `contents` lacks the series, which change more often."""
    in_use, national_only = _codes_in_use(contents)
    return [
        *_unlabelled(contents, in_use),
        *_places_twice(contents, in_use.get(AREA, {})),
        *_places_as_breakdowns(contents, national_only),
    ]


Codes = dict[str, dict[str, None]]
"""This holds the codes of each code list, as an ordered set."""


def _codes_in_use(contents: Contents) -> tuple[Codes, Codes]:
    """Returns the codes of all series, and those of the series that have no area."""
    in_use: Codes = defaultdict(dict)
    national_only: Codes = defaultdict(dict)
    for idno, magnitudes in magnitudes_in(contents.observations).items():
        in_use[AREA] |= dict.fromkeys(sorted(magnitudes.areas))
        for name, codes in contents.summaries[idno].breakdowns.items():
            in_use[name] |= dict.fromkeys(codes)
            if magnitudes.areas == {NATIONAL}:
                national_only[name] |= dict.fromkeys(codes)
    return in_use, national_only


def _unlabelled(contents: Contents, in_use: Codes) -> Iterator[Finding]:
    for codelist, codes in in_use.items():
        unlabelled = [
            code
            for code in codes
            if not contents.labels_of(codelist, code)
            and not is_readable(code)
            and code not in (TOTAL, NATIONAL)
        ]
        if unlabelled:
            yield CODES_UNLABELLED.finding(
                (DATA, "", "codes", codelist, unlabelled[0]),
                tr(
                    "in {codelist}, label {codes}.",
                    codelist=codelist,
                    codes=listed(unlabelled, most=5),
                ),
                digest_of(unlabelled),
            )


def is_readable(code: str) -> bool:
    """Tells whether a code or an identifier is written in words, which need no label."""
    return "_" not in code and bool(_WORDS.search(code))


def _places_twice(contents: Contents, in_use: dict[str, None]) -> Iterator[Finding]:
    for group in proposed_merges(contents):
        if len(codes := [code for code in group if code in in_use]) < 2:
            continue
        names = (_with_label(contents, code) for code in codes)
        yield PLACE_TWICE.finding(
            (DATA, "", "codes", AREA, codes[0]),
            tr("merge {places} if they are the same.", places=listed(names, most=5)),
            digest_of(sorted(codes)),
        )


def _with_label(contents: Contents, code: str) -> str:
    label = tr("the whole country") if code == NATIONAL else contents.name_of(AREA, code)
    return quoted(code) if label == code else tr("{code} ({label})", code=quoted(code), label=label)


def _places_as_breakdowns(contents: Contents, national_only: Codes) -> Iterator[Finding]:
    for codelist, codes in national_only.items():
        names = [contents.name_of(codelist, code) for code in list(codes)[:_MOST_CODES_LOOKED_UP]]
        regions = list(filter(is_region, names))
        if len(regions) >= max(_FEWEST_PLACES, len(names) / 2):
            yield PLACES_AS_BREAKDOWN.finding(
                (DATA, "", "codes", codelist, next(iter(codes))),
                sentences(
                    trn(
                        "{codelist} has {count:,} place, such as {example}.",
                        "{codelist} has {count:,} places, such as {example}.",
                        len(regions),
                        codelist=codelist,
                        example=quoted(regions[0]),
                    ),
                    tr("Load the table again, and say that this column is the area."),
                ),
                codelist,
            )

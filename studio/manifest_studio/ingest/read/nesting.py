"""Finds which code lies in which, where a table's indents, sections or columns of areas say so."""

import re
from collections import defaultdict

from manifest_server.statistics import AREA
from manifest_studio.ingest.notation.marks import likeness
from manifest_studio.ingest.notation.places import is_place
from manifest_studio.ingest.read.spellings import CodeSpellings

# The rows below such a label are indented to line up with what follows these words.
_OF_WHICH = re.compile(r"(of which|dont|davon|darunter|de los cuales|dos quais|di cui|varav)\b")


class Nesting:
    """Collects the headings that codes stand under, and makes parents of them."""

    def __init__(self, spellings: CodeSpellings) -> None:
        self._spellings = spellings
        self._headings: dict[tuple[str, str], set[str]] = defaultdict(set)

    def note(self, codelist: str, code: str, heading: str) -> None:
        """Records that a code stands under a heading."""
        if code and heading and not _OF_WHICH.match(likeness(heading)):
            self._headings[codelist, code].add(heading)

    def parents(self, labels: dict[str, dict[str, str]]) -> dict[tuple[str, str], str]:
        """Returns each code's parent, given the table's labels by code list and code.

        A heading is a parent if it is a code of the same list, or names a place. "Urban areas" is
        neither. A code under several headings has no parent.
        """
        named: dict[tuple[str, str], set[str]] = defaultdict(set)
        for codelist in {codelist for codelist, _ in self._headings}:
            for code, label in labels[codelist].items():
                for name in (code, label):
                    named[codelist, likeness(name)].add(code)
        parents = {}
        for (codelist, code), (heading, *other_headings) in self._headings.items():
            candidates = named.get((codelist, likeness(heading)), set())
            if not candidates and codelist == AREA and is_place(heading):
                candidates = {self._spellings.present(AREA, self._spellings.of(AREA, heading))}
            if len(candidates) == 1 and code not in candidates and not other_headings:
                (parents[codelist, code],) = candidates
        return parents

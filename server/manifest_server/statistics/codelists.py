"""Holds a code list: its codes with their labels, other spellings and parents."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from manifest_server.common.terms import search_terms
from manifest_server.common.words import fold

_AS_TYPED = str.maketrans("’‘‐‑–—", "''----")


def normalized_label(name: str) -> str:
    """Returns a name without the case, accents and typography in which two writers may differ."""
    return " ".join(fold(name).translate(_AS_TYPED).split())


class Code(NamedTuple):
    code: str
    labels: dict[str, str]
    """Its label in each language."""
    parent: str = ""
    """The code that contains this one."""
    aliases: tuple[str, ...] = ()
    """Other spellings, and codes that it had before."""

    def label(self, language: str = "") -> str | None:
        """Returns the label in that language if there is one, and else in the table's first."""
        return (
            self.labels.get(language)
            or self.labels.get("")
            or next(iter(self.labels.values()), None)
        )

    @property
    def spellings(self) -> tuple[str, ...]:
        return (self.code, *self.labels.values(), *self.aliases)


class Codelist:
    def __init__(self, codes: Iterable[Code]) -> None:
        self.codes: Mapping[str, Code] = {code.code: code for code in codes}

    def named(self, spelling: str) -> list[str]:
        """Returns the codes that a spelling may mean: as a code, or else an alias, or a label."""
        if spelling in self.codes:
            return [spelling]
        return (
            self._by_alias.get(spelling)
            or self._by_plain_alias.get(normalized_label(spelling))
            or self.labelled(spelling)
        )

    def labelled(self, spelling: str) -> list[str]:
        """Returns the codes that have this label, or are this but for letter case."""
        return self._by_label.get(normalized_label(spelling), [])

    def label(self, code: str) -> str | None:
        return self.codes[code].label() if code in self.codes else None

    def has_label(self, code: str, spelling: str) -> bool:
        return normalized_label(spelling) in map(normalized_label, self.codes[code].labels.values())

    def is_alias(self, spelling: str) -> bool:
        return normalized_label(spelling) in self._by_plain_alias

    def parent(self, code: str) -> str:
        return self.codes[code].parent if code in self.codes else ""

    def may_be_one(self, codes: Collection[str]) -> bool:
        """Tells whether codes may stand for the same thing, as far as their parents show."""
        is_nested = any(ancestor in codes for code in codes for ancestor in self.ancestors(code))
        return len(set(filter(None, map(self.parent, codes)))) < 2 and not is_nested

    def children(self, code: str) -> list[str]:
        return self._by_parent.get(code, [])

    def ancestors(self, code: str) -> Iterator[str]:
        """Yields the codes that contain this one, the nearest first."""
        while code := self.parent(code):
            yield code

    def containing(self, text: str) -> list[Code]:
        """Returns the codes whose spellings have every word of a text."""
        words = search_terms(text) or fold(text).split()
        if not words:
            return list(self.codes.values())
        matches = [code for code, folded in self._folded if all(word in folded for word in words)]
        # Niger before Nigeria, and the code US before every label that has those letters.
        sought = normalized_label(text)
        return sorted(matches, key=lambda code: sought not in map(normalized_label, code.spellings))

    @cached_property
    def _folded(self) -> list[tuple[Code, str]]:
        return [(code, fold(" ".join(code.spellings))) for code in self.codes.values()]

    @cached_property
    def _by_alias(self) -> dict[str, list[str]]:
        return _group_codes((alias, code) for code in self.codes.values() for alias in code.aliases)

    @cached_property
    def _by_plain_alias(self) -> dict[str, list[str]]:
        return _group_codes(
            (normalized_label(name), code) for code in self.codes.values() for name in code.aliases
        )

    @cached_property
    def _by_label(self) -> dict[str, list[str]]:
        return _group_codes(
            (normalized_label(name), code)
            for code in self.codes.values()
            for name in (code.code, *code.labels.values())
        )

    @cached_property
    def _by_parent(self) -> dict[str, list[str]]:
        return _group_codes((code.parent, code) for code in self.codes.values() if code.parent)


def _group_codes(pairs: Iterable[tuple[str, Code]]) -> dict[str, list[str]]:
    groups: dict[str, dict[str, None]] = defaultdict(dict)
    for key, code in pairs:
        groups[key][code.code] = None
    return {key: list(codes) for key, codes in groups.items()}

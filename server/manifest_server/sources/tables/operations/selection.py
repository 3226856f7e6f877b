"""Reading what an input selects from a code list: names, several joined by +, * and NORTH/*."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING, NamedTuple

from manifest_server.common.errors import CallError, UnknownCodeError
from manifest_server.common.words import fold, listed, nearest_spellings, quoted
from manifest_server.sources.base import Call
from manifest_server.sources.tables.operations.code_values import CODES
from manifest_server.statistics import AREA, TOTAL, Totals, normalized_label

if TYPE_CHECKING:
    from manifest_server.sources.tables.index import CatalogIndex, Series

EVERY = "*"

_INSIDE = re.compile(r"(?P<parent>.*[^/\s])\s*/\s*\*", re.DOTALL)
_MOST_PLUSES_IN_A_NAME = 4
_MOST_NAMES = 500
_WORDS_FOR_THE_COUNTRY = ("national", "whole country", "total", "_t")


class Selection(NamedTuple):
    codes: tuple[str, ...] | None
    """None selects every code."""
    is_single: bool = False
    """The input named one code, and used none of the signs for several."""

    def has(self, code: str) -> bool:
        return self.codes is None or code in self.codes

    def __str__(self) -> str:
        return EVERY if self.codes is None else listed(self.codes, "or")


class _Reader:
    """Reads the input for one dimension of one series."""

    def __init__(
        self, index: CatalogIndex, series: Series, codelist: str, call: Call, parameter: str
    ) -> None:
        self._index = index
        self._series = series
        self._name = codelist
        self._codelist = index.codelist(codelist)
        self._call = call
        self._input = call.input_name(parameter)
        self.notices: list[str] = []

    @property
    def _held(self) -> Collection[str]:
        """The codes that the series has."""
        raise NotImplementedError

    def _is_whole(self, code: str) -> bool:
        """Tells whether a code stands for all the others together."""
        raise NotImplementedError

    def _code(self, spelling: str) -> str | None:
        """Returns the code that a name means for this series, or None if it is no known name."""
        raise NotImplementedError

    def read(self, text: str) -> Selection:
        # The whole text is tried first, because a name may hold the signs, as 65+ does.
        if code := self._code(text) or self._code(text.strip()):
            return Selection((code,), is_single=True)
        names = list(self._names_in(text))
        if EVERY in names:
            return Selection(None)
        codes = tuple(dict.fromkeys(code for name in names for code in self._codes(name)))
        return Selection(codes, is_single=len(names) == 1 and not _INSIDE.fullmatch(names[0]))

    def _names_in(self, text: str) -> Iterator[str]:
        """Splits a text at each + that is not part of a name."""
        pieces, start = text.split("+"), 0
        if len(pieces) > _MOST_NAMES:
            raise CallError(
                f"{self._input} names more than {_MOST_NAMES} codes. Give * for all.", self._input
            )
        if not "".join(pieces).strip():
            raise self._unknown(text)
        while start < len(pieces):
            ends = range(min(start + 1 + _MOST_PLUSES_IN_A_NAME, len(pieces)), start + 1, -1)
            end = next((n for n in ends if self._is_known("+".join(pieces[start:n]))), start + 1)
            if name := "+".join(pieces[start:end]).strip():
                yield name
            start = end

    def _is_known(self, text: str) -> bool:
        inside = _INSIDE.fullmatch(name := text.strip())
        return bool(self._codelist.named(inside["parent"] if inside else name))

    def _codes(self, name: str) -> list[str]:
        if code := self._code(name):
            return [code]
        if inside := _INSIDE.fullmatch(name):
            return self._inside(inside["parent"])
        if self._name in self._series.uncoded:
            return [name]
        raise self._unknown(name)

    def _inside(self, spelling: str) -> list[str]:
        codelist = self._codelist
        parents = [code for code in codelist.named(spelling) if codelist.children(code)]
        if len(parents) > 1:
            raise self._ambiguous(spelling, parents)
        if not (parent := parents[0] if parents else self._code(spelling)):
            raise self._unknown(spelling)
        if children := codelist.children(parent):
            if unplaced := [code for code in self._held if self._is_unplaced(code)]:
                self.notices.append(
                    f"The code list {self._name} does not place {listed(unplaced, 'or', 8)}, "
                    f"so more may lie inside {parent}."
                )
            return children
        others = [code for code in self._held if code != parent and not codelist.parent(code)]
        if not self._is_whole(parent) or codelist.parent(parent) or not others:
            raise CallError(
                f"The code list {self._name} records nothing inside {self._described(parent)}. "
                f"Give {self._input} * for all that the series has, or names joined by +.",
                self._input,
            )
        self.notices.append(
            f"The code list {self._name} does not say what lies directly inside {parent}, so "
            "these are all the codes that it puts inside no other."
        )
        return others

    def _is_unplaced(self, code: str) -> bool:
        """A later release may bring a code with no parent, and a parent may be mistyped."""
        codelist = self._codelist
        if parent := codelist.parent(code):
            return not (codelist.label(parent) or parent in self._held)
        return not (codelist.children(code) or self._is_whole(code))

    def _named(self, spelling: str) -> str | None:
        """Resolves a name by code, then alias, then label. Tables may share a label."""
        codelist = self._codelist
        found = codelist.named(spelling)
        if found == [spelling]:
            return spelling if spelling in self._held else self._in_place_of(spelling)
        if len(found) > 1:
            return self._only_held(spelling, found)
        if found and self._name in self._series.uncoded and fold(found[0]) == fold(spelling):
            return spelling  # the service's own codes may differ from ours by case alone
        return found[0] if found else None

    def _in_place_of(self, code: str) -> str:
        """One table may use as its code the very word that is the label of another's code."""
        codelist = self._codelist
        namesakes = [
            other
            for other in codelist.labelled(code)
            if other in self._held and codelist.has_label(other, code)
        ]
        is_a_word = not codelist.label(code) or codelist.has_label(code, code)
        if is_a_word and len(namesakes) == 1 and codelist.may_be_one([code, *namesakes]):
            return self._read_as(code, namesakes[0], [code])
        return code

    def _only_held(self, spelling: str, candidates: list[str]) -> str:
        held = [code for code in candidates if code in self._held]
        # An alias of two codes may be a place that was split, and other parents mean other places.
        is_one_thing = self._codelist.may_be_one(candidates)
        if len(held) != 1 or not is_one_thing or self._codelist.is_alias(spelling):
            raise self._ambiguous(spelling, held if len(held) > 1 and is_one_thing else candidates)
        return self._read_as(spelling, held[0], [code for code in candidates if code != held[0]])

    def _read_as(self, spelling: str, code: str, others: list[str]) -> str:
        self.notices.append(
            f"{quoted(spelling)} was read as {code}. It also names {listed(others)}, which this "
            "series does not have."
        )
        return code

    def _ambiguous(self, spelling: str, candidates: list[str]) -> CallError:
        return CallError(
            f"{self._input} {quoted(spelling)} may mean "
            f"{listed(map(self._described, candidates), 'or')}. Give the code of the one that is "
            "meant, or ask which.",
            self._input,
        )

    def _unknown(self, spelling: str) -> UnknownCodeError:
        close = self._nearest(spelling)
        offered = listed(
            map(self._described, close or self._held or self._codelist.codes), "or", 12
        )
        return UnknownCodeError(
            f"{self._input} {quoted(spelling)} is not in the code list {self._name}."
            + (f" The nearest: {offered}." if close else f" The codes: {offered}." * bool(offered))
            + (" Join several with +." if re.search(r"[,;|&]| and ", spelling) else "")
            + self._call.advice(CODES.name, f"for the codes of {self._name}"),
            self._input,
            self._name,
            spelling,
        )

    def _nearest(self, word: str) -> list[str]:
        codes = self._codelist.codes.values()
        by_spelling = {spelling: code.code for code in codes for spelling in code.spellings}
        sought = fold(word)
        containing = [name for name in by_spelling if len(word) > 2 and sought in fold(name)]
        close = (by_spelling[name] for name in (*nearest_spellings(word, by_spelling), *containing))
        return list(dict.fromkeys(close))[:5]

    def _described(self, code: str) -> str:
        parent = self._codelist.parent(code)
        within = parent and f"in {self._codelist.label(parent) or parent}"
        details = ", ".join(filter(None, (self._codelist.label(code), within)))
        return f"{code} ({details})" if details else code


class AreaReader(_Reader):
    def __init__(self, index: CatalogIndex, series: Series, call: Call, parameter: str) -> None:
        super().__init__(index, series, AREA, call, parameter)

    @property
    def _held(self) -> Collection[str]:
        return self._index.areas(self._series)

    def _is_whole(self, code: str) -> bool:
        return code in self._index.whole_country

    def _national(self) -> str | None:
        return next((code for code in self._index.whole_country if code in self._held), None)

    def _code(self, spelling: str) -> str | None:
        code = self._named(spelling)
        is_coded = AREA not in self._series.uncoded
        if code is None and is_coded and normalized_label(spelling) in _WORDS_FOR_THE_COUNTRY:
            return self._national()
        if code and self._is_whole(code) and code not in self._held:
            return self._national() or code
        return code

    def default(self) -> Selection:
        """Returns the area of a call that names none: the whole country, or the only one."""
        areas = list(self._held)
        if AREA not in self._series.uncoded:
            only = self._national() or (areas or self._index.whole_country)[0]
            if self._national() or len(areas) < 2:
                return Selection((only,), is_single=True)
        raise CallError(
            f"{self._input} is needed, because {self._series.idno} has figures for "
            f"{listed(areas) or 'several areas'}. Give a code or a name, or * for all."
            + self._call.advice(CODES.name, f"for the codes of {AREA}"),
            self._input,
        )


class BreakdownReader(_Reader):
    def __init__(
        self,
        index: CatalogIndex,
        series: Series,
        breakdown: str,
        call: Call,
        parameter: str,
        totals: Totals,
    ) -> None:
        super().__init__(index, series, breakdown, call, parameter)
        self._totals = totals

    @property
    def _held(self) -> Collection[str]:
        return self._series.breakdowns.get(self._name, ())

    def _total(self) -> str | None:
        return next(iter(self._totals.among(self._name, self._held)), None)

    def _is_whole(self, code: str) -> bool:
        return code == self._total()

    def _is_code_for_total(self, code: str) -> bool:
        return code in (TOTAL, "TOTAL", self._totals.chosen.get(self._name))

    def means_total(self, spelling: str) -> bool:
        codes = [spelling, *self._codelist.named(spelling)]
        return normalized_label(spelling) == "total" or any(map(self._is_code_for_total, codes))

    def _code(self, spelling: str) -> str | None:
        """Whatever stands for the total is read as this series' own code for it."""
        if self._is_code_for_total(spelling) and (total := self._as_total(spelling)):
            return total
        if (
            normalized_label(spelling) == "total"
            and spelling not in self._held
            and (total := self._total())
        ):
            return total
        code = self._named(spelling)
        return self._as_total(code) or code if code and self._is_code_for_total(code) else code

    def _as_total(self, code: str) -> str | None:
        if code == TOTAL and (declared := self._totals.declared(self._name, self._held)):
            return declared
        return code if code in self._held else self._total()

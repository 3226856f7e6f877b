"""Reads what an input selects from a code list: names, several joined by +, * and NORTH/*."""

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

ALL_CODES = "*"

_INSIDE = re.compile(r"(?P<parent>.*[^/\s])\s*/\s*\*", re.DOTALL)
_MOST_PLUSES_IN_A_NAME = 4
_MOST_NAMES = 500
_WORDS_FOR_THE_COUNTRY = ("national", "whole country", "total", "_t")


class Selection(NamedTuple):
    """Holds the codes that an input selects in one dimension."""

    codes: tuple[str, ...] | None
    """None selects every code."""
    is_single: bool = False
    """The input named one code, and used none of the signs for several."""

    def has(self, code: str) -> bool:
        return self.codes is None or code in self.codes

    def __str__(self) -> str:
        return ALL_CODES if self.codes is None else listed(self.codes, "or")


class _SelectionReader:
    """Reads the input for one dimension of one series."""

    def __init__(
        self, index: CatalogIndex, series: Series, codelist: str, call: Call, parameter: str
    ) -> None:
        self._index = index
        self._series = series
        self._codelist_name = codelist
        self._codelist = index.codelist(codelist)
        self._call = call
        self._input_name = call.input_name(parameter)
        self.notices: list[str] = []

    @property
    def _series_codes(self) -> Collection[str]:
        """Returns the codes that the series has."""
        raise NotImplementedError

    def _is_total(self, code: str) -> bool:
        """Tells whether a code stands for all the others together."""
        raise NotImplementedError

    def _code_for(self, spelling: str) -> str | None:
        """Returns the code that a name means for this series, or None if it is no known name."""
        raise NotImplementedError

    def read(self, text: str) -> Selection:
        # The whole text is tried first, because a name may hold the signs, as 65+ does.
        if code := self._code_for(text) or self._code_for(text.strip()):
            return Selection((code,), is_single=True)
        names = list(self._names_in(text))
        if ALL_CODES in names:
            return Selection(None)
        codes = tuple(dict.fromkeys(code for name in names for code in self._codes_for(name)))
        return Selection(codes, is_single=len(names) == 1 and not _INSIDE.fullmatch(names[0]))

    def _names_in(self, text: str) -> Iterator[str]:
        """Splits a text at each + that is not part of a name."""
        pieces, start = text.split("+"), 0
        if len(pieces) > _MOST_NAMES:
            raise CallError(
                f"{self._input_name} names more than {_MOST_NAMES} codes. Give * for all.",
                self._input_name,
            )
        if not "".join(pieces).strip():
            raise self._unknown_code_error(text)
        while start < len(pieces):
            ends = range(min(start + 1 + _MOST_PLUSES_IN_A_NAME, len(pieces)), start + 1, -1)
            end = next(
                (stop for stop in ends if self._is_known("+".join(pieces[start:stop]))), start + 1
            )
            if name := "+".join(pieces[start:end]).strip():
                yield name
            start = end

    def _is_known(self, text: str) -> bool:
        inside = _INSIDE.fullmatch(name := text.strip())
        return bool(self._codelist.named(inside["parent"] if inside else name))

    def _codes_for(self, name: str) -> list[str]:
        if code := self._code_for(name):
            return [code]
        if inside := _INSIDE.fullmatch(name):
            return self._codes_inside(inside["parent"])
        if self._codelist_name in self._series.uncoded:
            return [name]
        raise self._unknown_code_error(name)

    def _codes_inside(self, spelling: str) -> list[str]:
        """Returns the codes that lie directly inside the one that is named."""
        codelist = self._codelist
        parents = [code for code in codelist.named(spelling) if codelist.children(code)]
        if len(parents) > 1:
            raise self._ambiguity_error(spelling, parents)
        if not (parent := parents[0] if parents else self._code_for(spelling)):
            raise self._unknown_code_error(spelling)
        if children := codelist.children(parent):
            if unplaced := [code for code in self._series_codes if self._is_unplaced(code)]:
                self.notices.append(
                    f"The code list {self._codelist_name} does not place "
                    f"{listed(unplaced, 'or', 8)}, so more may lie inside {parent}."
                )
            return children
        others = [
            code for code in self._series_codes if code != parent and not codelist.parent(code)
        ]
        if not self._is_total(parent) or codelist.parent(parent) or not others:
            raise CallError(
                f"The code list {self._codelist_name} records nothing inside "
                f"{self._describe(parent)}. Give {self._input_name} * for all that the series has, "
                "or names joined by +.",
                self._input_name,
            )
        self.notices.append(
            f"The code list {self._codelist_name} does not say what lies directly inside "
            f"{parent}, so these are all the codes that it puts inside no other."
        )
        return others

    def _is_unplaced(self, code: str) -> bool:
        """Tells whether the code list leaves open where a code lies.

        A later release may bring a code with no parent, and a parent may be mistyped.
        """
        codelist = self._codelist
        if parent := codelist.parent(code):
            return not (codelist.label(parent) or parent in self._series_codes)
        return not (codelist.children(code) or self._is_total(code))

    def _resolve_name(self, spelling: str) -> str | None:
        """Resolves a name by code, then alias, then label. Tables may share a label."""
        codelist = self._codelist
        candidates = codelist.named(spelling)
        if candidates == [spelling]:
            return spelling if spelling in self._series_codes else self._namesake_of(spelling)
        if len(candidates) > 1:
            return self._only_series_code(spelling, candidates)
        if (
            candidates
            and self._codelist_name in self._series.uncoded
            and fold(candidates[0]) == fold(spelling)
        ):
            return spelling  # the service's own codes may differ from ours by case alone
        return candidates[0] if candidates else None

    def _namesake_of(self, code: str) -> str:
        """Returns the series' code that has this code as its label, or else the code itself.

        One table may use as its code the very word that is the label of another's code.
        """
        codelist = self._codelist
        namesakes = [
            other
            for other in codelist.labelled(code)
            if other in self._series_codes and codelist.has_label(other, code)
        ]
        is_a_word = not codelist.label(code) or codelist.has_label(code, code)
        if is_a_word and len(namesakes) == 1 and codelist.may_be_one([code, *namesakes]):
            return self._read_as(code, namesakes[0], [code])
        return code

    def _only_series_code(self, spelling: str, candidates: list[str]) -> str:
        """Returns the one candidate that the series has, if the name can safely be read as it."""
        held = [code for code in candidates if code in self._series_codes]
        # An alias of two codes may be a place that was split, and other parents mean other places.
        is_one_thing = self._codelist.may_be_one(candidates)
        if len(held) != 1 or not is_one_thing or self._codelist.is_alias(spelling):
            raise self._ambiguity_error(
                spelling, held if len(held) > 1 and is_one_thing else candidates
            )
        return self._read_as(spelling, held[0], [code for code in candidates if code != held[0]])

    def _read_as(self, spelling: str, code: str, others: list[str]) -> str:
        """Notes that a name with several meanings was read as this code, and returns the code."""
        self.notices.append(
            f"{quoted(spelling)} was read as {code}. It also names {listed(others)}, which this "
            "series does not have."
        )
        return code

    def _ambiguity_error(self, spelling: str, candidates: list[str]) -> CallError:
        return CallError(
            f"{self._input_name} {quoted(spelling)} may mean "
            f"{listed(map(self._describe, candidates), 'or')}. Give the code of the one that is "
            "meant, or ask which.",
            self._input_name,
        )

    def _unknown_code_error(self, spelling: str) -> UnknownCodeError:
        nearest = self._nearest_codes(spelling)
        codes = nearest or self._series_codes or self._codelist.codes
        offered = listed(map(self._describe, codes), "or", 12)
        name = self._codelist_name
        message = f"{self._input_name} {quoted(spelling)} is not in the code list {name}."
        if nearest:
            message += f" The nearest: {offered}."
        elif offered:
            message += f" The codes: {offered}."
        if re.search(r"[,;|&]| and ", spelling):
            message += " Join several with +."
        message += self._call.advice(CODES.name, f"for the codes of {name}")
        return UnknownCodeError(message, self._input_name, name, spelling)

    def _nearest_codes(self, word: str) -> list[str]:
        codes = self._codelist.codes.values()
        by_spelling = {spelling: code.code for code in codes for spelling in code.spellings}
        sought = fold(word)
        containing = [name for name in by_spelling if len(word) > 2 and sought in fold(name)]
        nearest = (
            by_spelling[name] for name in (*nearest_spellings(word, by_spelling), *containing)
        )
        return list(dict.fromkeys(nearest))[:5]

    def _describe(self, code: str) -> str:
        parent = self._codelist.parent(code)
        within = parent and f"in {self._codelist.label(parent) or parent}"
        details = ", ".join(filter(None, (self._codelist.label(code), within)))
        return f"{code} ({details})" if details else code


class AreaReader(_SelectionReader):
    """Reads an input for the area, in which the whole country is the total."""

    def __init__(self, index: CatalogIndex, series: Series, call: Call, parameter: str) -> None:
        super().__init__(index, series, AREA, call, parameter)

    @property
    def _series_codes(self) -> Collection[str]:
        return self._index.areas(self._series)

    def _is_total(self, code: str) -> bool:
        return code in self._index.whole_country

    def _national(self) -> str | None:
        return next(
            (code for code in self._index.whole_country if code in self._series_codes), None
        )

    def _code_for(self, spelling: str) -> str | None:
        code = self._resolve_name(spelling)
        is_coded = AREA not in self._series.uncoded
        if code is None and is_coded and normalized_label(spelling) in _WORDS_FOR_THE_COUNTRY:
            return self._national()
        if code and self._is_total(code) and code not in self._series_codes:
            return self._national() or code
        return code

    def default(self) -> Selection:
        """Returns the area of a call that names none: the whole country, or the only one."""
        areas = list(self._series_codes)
        if AREA not in self._series.uncoded:
            only = self._national() or (areas or self._index.whole_country)[0]
            if self._national() or len(areas) < 2:
                return Selection((only,), is_single=True)
        raise CallError(
            f"{self._input_name} is needed, because {self._series.idno} has figures for "
            f"{listed(areas) or 'several areas'}. Give a code or a name, or * for all."
            + self._call.advice(CODES.name, f"for the codes of {AREA}"),
            self._input_name,
        )


class BreakdownReader(_SelectionReader):
    """Reads an input for one breakdown, whose total may have any of several codes."""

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
    def _series_codes(self) -> Collection[str]:
        return self._series.breakdowns.get(self._codelist_name, ())

    def _total(self) -> str | None:
        return next(iter(self._totals.among(self._codelist_name, self._series_codes)), None)

    def _is_total(self, code: str) -> bool:
        return code == self._total()

    def _is_code_for_total(self, code: str) -> bool:
        return code in (TOTAL, "TOTAL", self._totals.chosen.get(self._codelist_name))

    def means_total(self, spelling: str) -> bool:
        codes = [spelling, *self._codelist.named(spelling)]
        return normalized_label(spelling) == "total" or any(map(self._is_code_for_total, codes))

    def _code_for(self, spelling: str) -> str | None:
        """Reads whatever stands for the total as this series' own code for it."""
        if self._is_code_for_total(spelling) and (total := self._as_total(spelling)):
            return total
        if (
            normalized_label(spelling) == "total"
            and spelling not in self._series_codes
            and (total := self._total())
        ):
            return total
        code = self._resolve_name(spelling)
        if code and self._is_code_for_total(code):
            return self._as_total(code) or code
        return code

    def _as_total(self, code: str) -> str | None:
        if code == TOTAL and (
            declared := self._totals.declared(self._codelist_name, self._series_codes)
        ):
            return declared
        return code if code in self._series_codes else self._total()

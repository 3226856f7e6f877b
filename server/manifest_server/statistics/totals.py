"""Finds which code of a breakdown stands for the total."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Protocol

from manifest_server.common.values import JsonObject
from manifest_server.common.words import fold

TOTAL = "_T"
"""What a blank code is read as."""

# Here a blank is only a gap, and T is tonnes or trimestriel.
_NEVER_ADDED_UP = ("UNIT", "UNIT_MEASURE", "FREQ")
_WHERE_T_IS_A_SECTION = re.compile("NACE|ISIC|NAF|ACTIVIT|INDUSTR|SECT")
_SAYS_TOTAL = re.compile(r"tota|\b(t|all|both|tous|toutes|ensemble|todos|ambos)\b|gesamt|persons")


class Labels(Protocol):
    def labels_of(self, codelist: str, code: str, /) -> Iterable[str]: ...


class Totals:
    def __init__(
        self,
        labels: Labels,
        chosen: JsonObject,
        of_series: Mapping[str, str] | None = None,
        codes: Mapping[str, Collection[str]] | None = None,
        uncoded: Collection[str] = (),
    ) -> None:
        """`chosen` is the officer's word for each breakdown: a code, or null for no total.

        The rest is of one series: the totals that it names, its codes in each breakdown, and the
        breakdowns whose codes are not known.
        """
        self._labels = labels
        self._of_series = of_series or {}
        self._codes = codes or {}
        self._uncoded = uncoded
        self.chosen = {name.upper(): code for name, code in chosen.items()}

    def declared(self, breakdown: str, codes: Collection[str]) -> str | None:
        """Returns the total that the binding, or else the series, names, if the series has it."""
        if self._has_no_total(breakdown):
            return None
        candidates = [self.chosen.get(breakdown), self._of_series.get(breakdown)]
        if breakdown in self._uncoded:
            return next(filter(None, candidates), None)
        # An area that lacks the series' total must not get another code in its place.
        codes = self._codes.get(breakdown, codes)
        return next((code for code in candidates if code in codes), None)

    def among(self, breakdown: str, codes: Iterable[str]) -> list[str]:
        """Returns the codes that may be the total, the likeliest first."""
        codes = list(codes)
        if total := self.declared(breakdown, codes):
            return [total] if total in codes else []
        if self._has_no_total(breakdown) or breakdown in _NEVER_ADDED_UP:
            return []
        usual = (TOTAL, "TOTAL", "T")
        totals = [code for code in codes if code.upper() in usual and self._fits(breakdown, code)]
        return sorted(totals, key=lambda code: (usual.index(code.upper()), code))

    def _has_no_total(self, breakdown: str) -> bool:
        return breakdown in self.chosen and not self.chosen[breakdown]

    def _fits(self, breakdown: str, code: str) -> bool:
        if code.upper() != "T":
            return True
        if labels := list(self._labels.labels_of(breakdown, code)):
            return any(_SAYS_TOTAL.search(fold(label)) for label in labels)
        return not _WHERE_T_IS_A_SECTION.search(breakdown)

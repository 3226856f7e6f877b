"""Which code of a breakdown stands for the total."""

import re
from collections.abc import Collection, Iterable

from manifest_server.sources.tables.index import Index, Series
from manifest_server.values import JsonObject
from manifest_server.words import fold

TOTAL = "_T"
"""What a blank code is read as."""

# Here a blank is only a gap, and T is tonnes or trimestriel.
_NEVER_ADDED_UP = ("UNIT", "UNIT_MEASURE", "FREQ")
_WHERE_T_IS_A_SECTION = re.compile("NACE|ISIC|NAF|ACTIVIT|INDUSTR|SECT")
_SAYS_TOTAL = re.compile(r"tota|\b(t|all|both|tous|toutes|ensemble|todos|ambos)\b|gesamt|persons")


class Totals:
    def __init__(self, index: Index, chosen: JsonObject, series: Series | None = None) -> None:
        """`chosen` is the officer's word for each breakdown: a code, or null for no total."""
        self._index = index
        self._series = series
        self.chosen = {name.upper(): code for name, code in chosen.items()}

    def for_series(self, series: Series) -> "Totals":
        return Totals(self._index, self.chosen, series)

    def declared(self, breakdown: str, codes: Collection[str]) -> str | None:
        """Returns the total that the binding, or else the series, names, if the series has it."""
        if self._has_no_total(breakdown):
            return None
        candidates = [self.chosen.get(breakdown)]
        if series := self._series:
            candidates.append(series.totals.get(breakdown))
            if breakdown in series.uncoded:
                return next(filter(None, candidates), None)
            # An area that lacks the series' total must not get another code in its place.
            codes = series.breakdowns.get(breakdown, codes)
        return next((code for code in candidates if code in codes), None)

    def among(self, breakdown: str, codes: Iterable[str]) -> list[str]:
        """The codes that may be the total, the likeliest first."""
        codes = list(codes)
        if total := self.declared(breakdown, codes):
            return [total] if total in codes else []
        if self._has_no_total(breakdown) or breakdown in _NEVER_ADDED_UP:
            return []
        usual = (TOTAL, "TOTAL", "T")
        found = [code for code in codes if code.upper() in usual and self._fits(breakdown, code)]
        return sorted(found, key=lambda code: usual.index(code.upper()))

    def _has_no_total(self, breakdown: str) -> bool:
        return breakdown in self.chosen and not self.chosen[breakdown]

    def _fits(self, breakdown: str, code: str) -> bool:
        if code.upper() != "T":
            return True
        known = self._index.code(breakdown, code)
        if known and known.labels:
            return any(_SAYS_TOTAL.search(fold(label)) for label in known.labels.values())
        return not _WHERE_T_IS_A_SECTION.search(breakdown)

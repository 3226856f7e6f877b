"""Which code of a breakdown stands for the total."""

import re
from collections.abc import Iterable

from manifest_server.sources.tables.index import Index
from manifest_server.values import JsonObject
from manifest_server.words import fold

TOTAL = "_T"
"""What a blank code is read as."""

# Here a blank is only a gap, and T is tonnes or trimestriel.
_NEVER_ADDED_UP = ("UNIT", "UNIT_MEASURE", "FREQ")
_WHERE_T_IS_A_SECTION = re.compile("NACE|ISIC|NAF|ACTIVIT|INDUSTR|SECT")
_SAYS_TOTAL = re.compile(r"tota|\b(t|all|both|tous|toutes|ensemble|todos|ambos)\b|gesamt|persons")


class Totals:
    def __init__(self, index: Index, chosen: JsonObject) -> None:
        """`chosen` is the officer's word for each breakdown: a code, or null for no total."""
        self._index = index
        self.chosen = {name.upper(): code for name, code in chosen.items()}

    def among(self, breakdown: str, codes: Iterable[str]) -> list[str]:
        """The codes that may be the total, the likeliest first."""
        if breakdown in self.chosen:
            return [code for code in codes if code == self.chosen[breakdown]]
        if breakdown in _NEVER_ADDED_UP:
            return []
        usual = (TOTAL, "TOTAL", "T")
        found = [code for code in codes if code.upper() in usual and self._fits(breakdown, code)]
        return sorted(found, key=lambda code: usual.index(code.upper()))

    def _fits(self, breakdown: str, code: str) -> bool:
        if code.upper() != "T":
            return True
        known = self._index.code(breakdown, code)
        if known and known.labels:
            return any(_SAYS_TOTAL.search(fold(label)) for label in known.labels.values())
        return not _WHERE_T_IS_A_SECTION.search(breakdown)

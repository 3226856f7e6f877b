"""A cell as a published figure and its flag, whichever way its digits are marked."""

import re
from collections.abc import Iterable

from manifest_server.sources.figures import PUBLISHED_VALUE
from manifest_server.words import quoted
from manifest_studio.loading.reading.choices import Unclear
from manifest_studio.loading.reading.sheets import Typed

_NOTHING = frozenset(
    ": . .. ... … na n/a n.a. n.a nan #n/a #n/a! null none nd n.d. n/d missing".split()
)
# These mean different things at different agencies, so they are passed on as the status.
_MARK = re.compile(r"[-–—_/*?†]+|\.{4,}|[\[(]\s*[a-z]{1,4}\s*[\])]|[xcsfzq]|np|n\.p\.", re.I)
_IN_WORDS = re.compile(r"suppressed|confidential|secret|not (available|applicable)", re.I)
_CELL = re.compile(
    r"(?P<bound>[<>]=?|[≤≥])?\s*(?P<sign>[-+−–])?\s*(?P<before>[$€£¥])?\s*"
    r"(?P<digits>[0-9][0-9.,'’\s]*?|[.,][0-9]+)(?P<power>[eE][-+]?[0-9]+)?"
    r"\s*(?P<after>[%$€£¥])?\s*(?P<flag>[^0-9\s.,].*)?"
)
# Letters such as k and m may be multipliers, and are flags only in Eurostat's files.
_FLAG = re.compile(r"[\[(][A-Za-z, ]{1,8}[\])]|[*†‡]+|[¹²³⁴]+\)?|[bcdefprsuEPRC]{1,3}")
_EUROSTAT_FLAG = re.compile(r"[a-z]{0,4}\s*([@|][A-Z])?")
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－", "0123456789.,-")
_PLAIN = re.compile(r"-?[0-9]{1,40}(\.[0-9]+)?")
_FORMS = {
    name: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{group}'’\s][0-9]{{2,3}})*[{group}'’\s][0-9]{{3}})"
        rf"(?:[{mark}][0-9]*)?"
    )
    for name, mark, group in (("point", ".", ","), ("comma", ",", "."))
}

Reading = tuple[str, str, str]
"""The figure, its flag, and a sign of its unit such as %."""


def looks_like_a_figure(cell: str) -> bool:
    match = _CELL.fullmatch(cell)
    return bool(match and _readings(match["digits"]) and _is_flag(match["flag"], True))


def looks_missing(cell: str) -> bool:
    bare = cell.lower()
    return not bare or bare in _NOTHING or bool(_MARK.fullmatch(cell)) or bare.startswith(": ")


def _is_flag(text: str | None, is_eurostat: bool) -> bool:
    return not text or bool(
        _FLAG.fullmatch(text) or (is_eurostat and _EUROSTAT_FLAG.fullmatch(text))
    )


def _readings(digits: str) -> dict[str, str]:
    """The number under each decimal mark that could have written these digits."""
    return {
        name: re.sub(f"[^0-9{mark}]", "", digits).replace(mark, ".").removesuffix(".")
        for name, mark in (("point", "."), ("comma", ","))
        if _FORMS[name].fullmatch(digits)
    }


class Numbers:
    def __init__(self, decimal: str, missing: str, is_eurostat: bool) -> None:
        self.decimal = decimal
        self._missing = {mark.strip().lower() for mark in missing.split(",")}
        self._is_eurostat = is_eurostat

    def learn(self, cells: Iterable[str], point_is_likely: bool) -> None:
        """Settles the decimal mark by the first cell that only one mark could have written."""
        has_commas = False
        for cell in () if self.decimal else cells:
            match = None if isinstance(cell, Typed) else _CELL.fullmatch(cell)
            if match and len(readings := _readings(match["digits"])) == 1:
                (self.decimal,) = readings
                return
            has_commas = has_commas or bool(match and "," in match["digits"])
        if point_is_likely and not has_commas and not self.decimal:
            self.decimal = "point if unopposed"

    def read(self, cell: str) -> Reading:
        if self._missing != {""} and cell and cell.lower() in self._missing:
            return "", cell, ""
        plain = _PLAIN.fullmatch(cell)
        if plain and (not plain[1] or self.decimal.startswith("point")):
            return cell, "", ""
        if not cell or cell.lower() in _NOTHING:
            return "", "", ""
        if isinstance(cell, Typed) and PUBLISHED_VALUE.fullmatch(cell):
            return str(cell), "", ""
        if _MARK.fullmatch(cell) or _IN_WORDS.fullmatch(cell):
            return "", cell, ""
        if cell[0] == ":" and _EUROSTAT_FLAG.fullmatch(flag := cell[1:].strip()):
            return "", flag, ""
        return self._written(cell)

    def _written(self, cell: str) -> Reading:
        match = _CELL.fullmatch(cell.translate(_FULL_WIDTH))
        if match and _is_flag(match["flag"], self._is_eurostat):
            digits = self._digits(match["digits"])
            sign = "-" if match["sign"] not in (None, "+") else ""
            figure = f"{match['bound'] or ''}{sign}{digits}{match['power'] or ''}"
            if PUBLISHED_VALUE.fullmatch(figure):
                return figure, match["flag"] or "", match["before"] or match["after"] or ""
        raise Unclear(
            f"{quoted(cell)} is not a number. Mend it, or say that it marks a missing figure",
            "missing",
        )

    def _digits(self, digits: str) -> str:
        readings = _readings(digits)
        if len(set(readings.values())) < 2 and len(readings) != 1:
            return readings.get("point", "")
        if not self.decimal and len(readings) == 1:
            (self.decimal,) = readings
        if self.decimal in readings:
            return readings[self.decimal]
        if len(readings) == 2:
            raise Unclear(f"{quoted(digits)} may be {' or '.join(readings.values())}", "decimal")
        if "point" in readings and self.decimal.startswith("point"):
            return readings["point"]
        raise Unclear(
            f"{quoted(digits)} has another decimal mark than the {self.decimal.split()[0]} that "
            "the file is read with. A file must use one mark throughout",
            "decimal",
        )

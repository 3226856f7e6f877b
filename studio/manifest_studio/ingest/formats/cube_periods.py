"""Spells the periods of a cube's time dimension as the project does."""

import re
from collections.abc import Sequence

from manifest_studio.ingest.notation.periods import parts_in

_YEAR = r"(?:1[6-9]|2[01])[0-9]{2}"
_PERIOD = re.compile(rf"({_YEAR})[- ]?([A-Z]?)([0-9]{{0,2}})(?:[-D]?([0-9]{{2}}))?\*?")
_SPAN_OF_YEARS = re.compile(rf"{_YEAR} ?[-–/] ?[0-9]{{2}}")
_SCALES = {"H": "H", "S": "H", "Q": "Q", "K": "Q", "M": "M", "W": "W", "V": "W", "U": "W"}
"""Gives the scale that a letter in a period's code means. K, V and U are Nordic."""
_SPELLINGS = {"H": ("S{}", 2), "Q": ("Q{}", 4), "M": ("{:02}", 12), "W": ("W{:02}", 53)}


def are_periods(labels: Sequence[str]) -> bool:
    return all(
        _spell_period(label, "") or re.fullmatch(rf"{_YEAR}-[0-9]{{2}}", label) for label in labels
    )


def periods_of(
    codes: Sequence[str], labels: Sequence[str], scale: str, time_codes: Sequence[str]
) -> list[str]:
    """Spells the periods from the first list that tells them all, or else gives their labels."""
    # A label such as 2019/2020 says more than its code 2019 does.
    if scale in ("", "A") and any(map(_SPAN_OF_YEARS.search, labels)):
        return list(labels)
    # An index that is measured each January and July is listed by half-years, and is not theirs.
    if scale == "H" and all((parts := parts_in(text)) and len(parts.part) == 3 for text in labels):
        return list(labels)
    # A list of time codes can run forwards while the table runs backwards.
    for texts in (labels, codes, time_codes, time_codes[::-1]):
        periods = [_spell_period(text, scale) for text in texts]
        is_complete = all(periods) and len(set(periods)) == len(periods) == len(labels)
        if is_complete and all(map(_agrees, periods, labels)):
            return periods
    return list(labels)


def time_codes_between(first: str, last: str, scale: str) -> list[str]:
    """Lists a range in PC-Axis's notation. Weeks are not listed, as a year has 52 or 53."""
    parts = {"A": [""], "H": list("12"), "Q": list("1234"), "M": [f"{n:02}" for n in range(1, 13)]}
    if not (_spell_period(first, scale) and _spell_period(last, scale)):
        return []
    first, last = sorted((first, last))
    years = range(int(first[:4]), int(last[:4]) + 1)
    codes = (f"{year}{part}" for year in years for part in parts.get(scale, ()))
    return [code for code in codes if first <= code <= last]


def _agrees(period: str, label: str) -> bool:
    years = re.findall(_YEAR, label)
    return not years or period[:4] in years


def _spell_period(text: str, scale: str) -> str:
    """Returns the empty string for a text that does not tell its period beyond doubt."""
    if not (match := _PERIOD.fullmatch(text.upper())):
        return ""
    year, letter, number, day = match.groups()
    if day:
        is_day = letter == "M" or scale == "D" or text.count("-") == 2
        return f"{year}-{number}-{day}" if is_day and len(number) == 2 else ""
    if not number:
        return year if not letter and scale in ("", "A") else ""
    if (scale := _SCALES.get(letter, scale)) not in _SPELLINGS:
        return ""
    spelling, most = _SPELLINGS[scale]
    return f"{year}-{spelling.format(int(number))}" if 1 <= int(number) <= most else ""

"""Parses a period, or a piece of one, as people write it."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import NamedTuple

import regex

from manifest_server.common.words import fold
from manifest_server.statistics import parse_period, usual_period_spelling
from manifest_studio.ingest.choice_values import DateOrder, Frequency
from manifest_studio.ingest.notation import calendar_names

YEAR = r"(?:1[5-9][0-9]{2}|2[01][0-9]{2})"

LETTERS: dict[str, str] = {
    Frequency.QUARTER: "Q",
    Frequency.HALF: "S",
    Frequency.WEEK: "W",
    Frequency.MONTH: "M",
    Frequency.DAY: "D",
}
"""Holds the letter for each length of time that a bare number may count."""

_LONGEST_TEXT = 60
_YEARS_AHEAD = 10
_UNIT_WORDS = {
    "Q": "q k qtr qr quarter quarters tr tri trim trimestre trimestres quartal kv kvartal kw "
    "kwartaal kwartal ceyrek triwulan кв квартал 季度 季 분기",
    "T": "t",
    "S": "s h hj sem semester semestre half halbjahr полугодие",
    "W": "w wk week weeks semana semaine woche vecka uke uge viikko",
    "M": "m month months mes mois monat mese maand manad thang 月 월",
    "D": "day dia jour tag 日 일",
}
_UNIT_OF = {word: unit for unit, words in _UNIT_WORDS.items() for word in words.split()}
_ORDINALS = (
    "i first primer primero primeiro premier primo erstes",
    "ii second segundo deuxieme secondo zweites",
    "iii third tercer tercero terceiro troisieme terzo drittes",
    "iv fourth cuarto quarto quatrieme viertes",
    *"v vi vii viii ix x xi xii".split(),
)
_ORDINAL_OF = {word: str(n) for n, words in enumerate(_ORDINALS, start=1) for word in words.split()}
_FILLERS = frozenset(
    "de del of du al a to as at am on au bis y yr cy year ano anos anno annee jahr jaar tahun "
    "st nd rd th er ere e eme o do ro г год года рік року р 年 년 第".split()
)
_ERAS = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018, "民國": 1911}
_ERA = re.compile(f"({'|'.join(_ERAS)}) ?([0-9]{{1,3}}|元)")
_TOKEN = regex.compile(r"[0-9]+|[年月日第]|[\p{L}\p{M}--[年月日第]]+|[^-–—_ /.,:°'’()]", regex.V1)
_TIME = re.compile(r"[t ]+[0-9]{1,2}:[0-9]{2}(:[0-9]{2}(\.[0-9]+)?)?( [ap]m|z|[-+][0-9:]{5})?$")
_BARE_YEAR = re.compile(rf"(?:x|f)?_?({YEAR})(?:[.,]0+| \[yr[0-9]{{4}}\]| r\.)?")
_SPLIT_YEAR = re.compile(rf"(?:fy ?)?({YEAR}) ?(?:[-/–—]|to|a) ?([0-9]{{2}}|{YEAR})")
_COUNTED = re.compile(rf"({YEAR})(?:([-/. ])([0-9]{{1,2}})|([0-9]{{2}}))")
_DATE = re.compile(rf"({YEAR})([0-9]{{2}})([0-9]{{2}})")
_EITHER_ORDER = re.compile(rf"([0-9]{{1,2}})[-/]([0-9]{{1,2}})[-/]{YEAR}")
_DUTCH_WEEK = re.compile(rf"({YEAR})w1([0-9]{{2}})")


class PeriodParts(NamedTuple):
    """Holds a year and a part of it. Either may be missing, as a table can give them apart."""

    year: str = ""
    """Holds a year such as 2024, or a whole range such as 2019/2020."""
    part: str = ""
    """Holds a part such as Q3, S1, W09, M07, M07-15 for a date, D15 for a day, or M02/M04."""


@dataclass(frozen=True)
class PeriodStyle:
    """A style settles a period that could be read in two ways."""

    order: str = ""
    """Holds day-first, month-first or month-year, the last for Jan-20."""
    counts: str = ""
    """Says what the 3 of "2020-3", or a bare 3, counts: one of `LETTERS`."""
    has_split_years: bool = False
    """Tells whether 2011-12 is a year that spans two, and not December."""
    has_dotted_months: bool = False
    """Tells whether 2020.1 is October, which lost its zero as a number."""
    has_trimesters: bool = False
    """Tells whether T1 is SDMX's four months, and not a quarter."""
    language: str = ""
    named_by_their_start: frozenset[str] = frozenset()
    """Holds the ranges of months over New Year that are given the year in which they start."""


def normalize_period_text(text: str) -> str:
    folded = unicodedata.normalize("NFKC", fold(text)).strip("'=\"")
    return _TIME.sub("", " ".join(folded.split()))


def words_in(text: str) -> list[str]:
    return [token for token in _TOKEN.findall(normalize_period_text(text)) if not token.isdigit()]


def is_period_word(word: str) -> bool:
    """Tells whether a folded word can stand inside a period."""
    return word in _FILLERS or word in _UNIT_OF or bool(calendar_names.month_named(word))


def counted_by(title: str) -> str:
    """Returns what the numbers count under a title such as "Calendar week", or else nothing."""
    units = {_UNIT_OF.get(word) for word in words_in(title) if len(word) > 2}
    names = [name for name, letter in LETTERS.items() if letter in units]
    return names[0] if len(names) == 1 else ""


def day_and_month(text: str) -> tuple[int, int] | None:
    """Returns the first two numbers of a date that may have either first."""
    match = _EITHER_ORDER.fullmatch(normalize_period_text(text))
    return (int(match[1]), int(match[2])) if match else None


def is_split_year(text: str) -> bool | None:
    """Tells whether a text such as 2011-12 fits a year that spans two. None for another form."""
    match = _SPLIT_YEAR.fullmatch(normalize_period_text(text))
    if not match or len(match[2]) == 4:
        return None
    return int(match[2]) == (int(match[1]) + 1) % 100


@lru_cache(maxsize=65536)
def parts_of(text: str, style: PeriodStyle = PeriodStyle()) -> PeriodParts | None:
    if not text or len(text) > _LONGEST_TEXT:
        return None
    written = normalize_period_text(text)
    parts = _from_digits(written, style) or _from_words(written, style)
    if parts and parse_period(spelling(PeriodParts(parts.year or "2020", parts.part))):
        return parts
    sdmx = usual_period_spelling(written).upper()
    is_sdmx = re.match(YEAR, sdmx) and re.search("[-A-Z]", sdmx) and parse_period(sdmx)
    if re.fullmatch(YEAR, sdmx) or (is_sdmx and "/" in sdmx):
        return PeriodParts(sdmx)
    return PeriodParts(sdmx[:4], sdmx[5:]) if is_sdmx and sdmx[5:6].isalpha() else None


def spelling(parts: PeriodParts) -> str:
    """Spells a period as the project's tables do. The caller checks that it exists."""
    year, part = parts
    first, is_range, last = part.partition("/")
    if is_range and year.isdigit():
        start = int(year) - (first > last)
        return f"{start}-{first[1:]}/{year}-{last[1:]}"
    if part.startswith("D") and len(part) == 3:
        return f"{year}-01-{part[1:]}"
    return f"{year}-{part.removeprefix('M')}" if part else year


def _from_digits(text: str, style: PeriodStyle) -> PeriodParts | None:
    if match := _BARE_YEAR.fullmatch(text):
        return PeriodParts(match[1])
    if (match := _SPLIT_YEAR.fullmatch(text)) and (years := _years(match, style)):
        return PeriodParts(years)
    if match := _COUNTED.fullmatch(text):
        number = match[3] or match[4]
        if style.has_dotted_months and match[2] == "." and number == "1":
            number = "10"
        # Under "Quarter", the 09 of 2020-09 can only be the quarter's month.
        is_month = style.counts in ("", Frequency.DAY) or (
            style.has_dotted_months and match[2] == "."
        )
        return PeriodParts(match[1], _part("M" if is_month else LETTERS[style.counts], number))
    if match := _DATE.fullmatch(text):
        return PeriodParts(match[1], f"M{match[2]}-{match[3]}")
    if numbers := day_and_month(text):
        is_month_first = style.order == DateOrder.MONTH_FIRST or (
            not style.order and numbers[1] > 12
        )
        month, day = numbers if is_month_first else numbers[::-1]
        return PeriodParts(text[-4:], f"M{month:02}-{day:02}")
    match = _DUTCH_WEEK.fullmatch(text)
    return PeriodParts(match[1], f"W{match[2]}") if match else None


def _years(match: re.Match[str], style: PeriodStyle) -> str:
    start, end = int(match[1]), int(match[2])
    if len(match[2]) == 4:
        return f"{start}/{end}"
    if end == (start + 1) % 100 and (style.has_split_years or not 0 < end < 13):
        return f"{start}/{start + 1}"
    return ""


def _part(unit: str, number: str) -> str:
    return f"{unit}{int(number):02}" if unit in "MWD" else f"{unit}{int(number)}"


def _from_words(text: str, style: PeriodStyle) -> PeriodParts | None:
    text = _ERA.sub(lambda era: str(_ERAS[era[1]] + int(era[2].replace("元", "1"))), text)
    if re.search(r"[^\W\d]{2}|[^\x00-\x7f]", text):
        text = calendar_names.with_numbered_quarters(text)
    shape, values = "", []
    for token in _TOKEN.findall(text):
        if token in _FILLERS and not (token == "a" and len(text) < 3):
            continue
        kind, value = _token(token, style)
        shape += kind
        values.append(value)
    if shape.count("Y") > 1:
        return _range(shape, values)
    year = values.pop(shape.index("Y")) if "Y" in shape else ""
    parts = _from_shape(shape, values, style)
    return parts and PeriodParts(year or parts.year, parts.part) if year or values else None


def _token(token: str, style: PeriodStyle) -> tuple[str, str]:
    """Classes a token: Y is a year, N a small number, R an ordinal, M a month and U a unit."""
    if token.isdigit():
        return "Y" if re.fullmatch(YEAR, token) else "N" if len(token) < 3 else "?", token
    if token in _ORDINAL_OF:
        return "R", _ORDINAL_OF[token]
    if unit := _UNIT_OF.get(token):
        return "U", "Q" if unit == "T" and not style.has_trimesters else unit
    month = calendar_names.month_named(token, style.language)
    return ("M", f"{month:02}") if month else ("?", token)


def _range(shape: str, values: list[str]) -> PeriodParts | None:
    """Reads two months with their years, as in "Jul 2019 to Jun 2020"."""
    if shape != "MYMY":
        return None
    return PeriodParts(f"{values[1]}-{values[0]}/{values[3]}-{values[2]}")


def _from_shape(shape: str, values: list[str], style: PeriodStyle) -> PeriodParts | None:
    """Returns the part of a year that a text of this shape names, if any.

    `shape` still has its Y, and `values` has not.
    """
    rest = shape.replace("Y", "").replace("R", "N")
    if rest in ("", "M"):
        return PeriodParts("", "".join(f"M{month}" for month in values))
    if rest == "N":
        usual = "" if shape == rest or shape == "R" else "Q" if "R" in shape else "M"
        unit = LETTERS.get(style.counts, usual)
        return PeriodParts("", _part(unit, values[0])) if unit else None
    if rest in ("UN", "NU"):
        return PeriodParts("", _part(values[rest.index("U")], values[rest.index("N")]))
    if shape in ("NUN", "UNN", "RUN", "URN") and len(values[2]) == 2:
        return PeriodParts(
            _in_full(values[2]), _part(values[rest.index("U")], values[rest.index("N")])
        )
    if rest == "MM":
        return PeriodParts("", _months(*values))
    return _date(shape, values, style)


def _months(first: str, last: str) -> str:
    if first == last:
        return f"M{first}"
    is_quarter = int(last) % 3 == 0 and int(last) - int(first) == 2
    return f"Q{int(last) // 3}" if is_quarter else f"M{first}/M{last}"


def _date(shape: str, values: list[str], style: PeriodStyle) -> PeriodParts | None:
    if shape == "MN" and style.order == DateOrder.MONTH_YEAR and len(values[1]) == 2:
        return PeriodParts(_in_full(values[1]), f"M{values[0]}")
    if shape == "NMN" and len(values[2]) == 2:
        return PeriodParts(_in_full(values[2]), f"M{values[1]}-{int(values[0]):02}")
    if shape in ("NM", "NMY", "NNY"):
        day, month = values
    elif shape in ("MN", "MNY", "YMN", "YNN"):
        month, day = values
    elif shape in ("NUNU", "YNUNU") and values[1::2] == ["M", "D"]:
        month, day = values[::2]
    else:
        return None
    return PeriodParts("", f"M{int(month):02}-{int(day):02}")


def _in_full(year: str) -> str:
    latest = date.today().year + _YEARS_AHEAD
    return str(latest - (latest - int(year)) % 100)

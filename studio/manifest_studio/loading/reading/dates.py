"""A period as people write it, turned into the one spelling that the tables use."""

import re
from calendar import monthrange
from collections.abc import Iterable
from datetime import date
from itertools import pairwise

from manifest_server.errors import InputError
from manifest_server.sources.periods import Period, parse_period, usual_spelling
from manifest_server.words import fold, quoted
from manifest_studio.loading.reading.choices import Unclear

_MONTH_NAMES = (
    "january janvier enero januar janeiro",
    "february fevrier febrero februar fevereiro",
    "march mars marzo marz marco",
    "april avril abril",
    "may mai mayo maio",
    "june juin junio juni junho",
    "july juillet julio juli julho",
    "august aout agosto",
    "september septembre septiembre setembro",
    "october octobre octubre oktober outubro",
    "november novembre noviembre novembro",
    "december decembre diciembre dezember dezembro",
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, start=1)
    for name in names.split()
    for length in (3, 4, None)
    if name[:length] != "jui"
}
_YEAR = r"(?P<year>1[5-9][0-9]{2}|2[01][0-9]{2})"
_GAP = r"[-_ /.,]*"
_PART = r"(?P<unit>[qtshmw]|quarter|qtr|trim|trimestre|week)\.? ?(?P<count>[0-9]{1,2})"
_PART_AFTER = (
    r"(?P<count>[1-4])(?:st|nd|rd|th|er|e|\.)? ?(?P<unit>[qtsh]|quarter|qtr|trimestre|quartal)"
)
_NAME = r"(?P<name>[a-z]{3,10})\.?"
_DAY = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th|er)?"
_FORMS = [
    re.compile(form)
    for form in (
        rf"(?:yr?|x|f)?_?{_YEAR}(?:\.0+|,0+| \[yr[0-9]{{4}}\])?",
        *(rf"{_YEAR}{_GAP}{part}" for part in (_PART, _PART_AFTER, _NAME)),
        *(rf"{part}{_GAP}{_YEAR}" for part in (_PART, _PART_AFTER, _NAME)),
        rf"{_YEAR}[-/. ](?P<month>[0-9]{{1,2}})(?:[-/. ]{_DAY})?",
        rf"{_YEAR}(?P<month>[0-9]{{2}})(?P<day>[0-9]{{2}})?",
        rf"(?P<month>[0-9]{{1,2}})[-/. ]{_YEAR}",
        rf"{_DAY}{_GAP}{_NAME}{_GAP}{_YEAR}",
        rf"{_NAME}{_GAP}{_DAY}[-_ /.,]+{_YEAR}",
        rf"{_DAY}\. ?(?P<month>[0-9]{{1,2}})\. ?{_YEAR}",
    )
]
_EITHER_ORDER = re.compile(rf"([0-9]{{1,2}})[-/]([0-9]{{1,2}})[-/]{_YEAR}")
_SPLIT_YEAR = re.compile(rf"(?:fy ?)?{_YEAR} ?(?:[-/–]|to) ?(?P<end>[0-9]{{2}}|[0-9]{{4}})")
_MIDNIGHT = re.compile(r"[t ]+(0?0:00(:00(\.0+)?)?z?|12:00(:00)? am)$")
_FULL_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_SHORT_YEAR = re.compile(r"([a-z]{3,9}|q[1-4]|[0-9]{1,2}[-/. ][0-9a-z]{1,3})[-/. ][0-9]{2}")
_MARKED = re.compile(
    r"(.*?\d) ?([*†‡]+|[¹²³⁴]+\)?|(?<= )\d\)|\(\w{1,11}\)|\[[\w ]{1,9}\]|[prePRE])"
)
_TITLED = [
    re.compile(r"(?P<period>\d{4}(?:[- ]?[QMK]\d{1,2})?)[ _:,-]+(?P<rest>[^\W\d].*)"),
    re.compile(r"(?P<rest>.*[^\W\d]\)?)[ _:,-]+(?P<period>\d{4}(?:[- ]?[QMK]\d{1,2})?)"),
]
_FREQUENCIES = {
    "year": "a y annual annually yearly year annuel annuelle anual",
    "quarter": "q quarter quarterly trimestriel trimestrielle trimestral",
    "month": "m month monthly mensuel mensuelle mensual",
    "day": "d b w daily weekly day week",
}
_FREQUENCY_OF = {word: name for name, words in _FREQUENCIES.items() for word in words.split()}


def looks_like_a_period(text: str) -> bool:
    bare = _bare(text)
    if len(bare) > 40 or not re.search(_YEAR, bare):
        return bool(_SHORT_YEAR.fullmatch(bare))
    spelt = Dates("day-first", "month").spelt(text) or Dates("month-first", "month").spelt(text)
    return bool(spelt) or bool(_SPLIT_YEAR.fullmatch(bare))


def without_mark(text: str) -> tuple[str, str]:
    """A period apart from a footnote's or a flag's mark after it, and that mark."""
    match = _MARKED.fullmatch(text)
    is_marked = match and not looks_like_a_period(text) and looks_like_a_period(match[1])
    return (match[1], match[2]) if match and is_marked else (text, "")


def period_in_title(title: str) -> tuple[str, str] | None:
    """The period with any mark, and what else the title says, as in "Population 2020"."""
    if looks_like_a_period(without_mark(title)[0]):
        return title, ""
    for match in filter(None, (form.fullmatch(title) for form in _TITLED)):
        if looks_like_a_period(match["period"]) and not re.search(rf"{_YEAR}|=", match["rest"]):
            return match["period"], match["rest"]
    return None


def is_part_of_a_year(text: str) -> bool:
    """A month or a quarter, whose year stands elsewhere."""
    return bool(re.search("[a-z]", _bare(text))) and bool(Dates("").spelt(f"2000 {text}"))


def frequency_named(text: str) -> str:
    return _FREQUENCY_OF.get(fold(text), "")


def _bare(text: str) -> str:
    return _MIDNIGHT.sub("", " ".join(fold(text).strip("'=\"").split()))


class Dates:
    def __init__(self, order: str, frequency: str = "") -> None:
        self.order = order
        self.frequency = frequency
        self._years_are_split = False
        self._has_dotted_months = False
        self._t_is_a_quarter = frequency == "quarter"

    def learn(self, lines: Iterable[list[str]], is_sdmx: bool, are_years: bool) -> None:
        """From the periods of each line of figures."""
        lines = list(lines)
        texts = set(map(_bare, {text for line in lines for text in line}))
        for match in filter(None, map(_EITHER_ORDER.fullmatch, sorted(texts))):
            if not self.order and max(int(match[1]), int(match[2])) > 12:
                self.order = "day-first" if int(match[1]) > 12 else "month-first"
        # 2011-12 is December, unless it stands among 2010-11 and 2012-13.
        split = [one for one in map(_SPLIT_YEAR.fullmatch, texts) if one and len(one["end"]) == 2]
        self._years_are_split = len(split) > (0 if are_years else 1) and all(
            int(one["end"]) == (int(one["year"]) + 1) % 100 for one in split
        )
        is_sdmx_spelling = is_sdmx and all(
            re.fullmatch(r"\d{4}-t[123]|[^t]*", one) for one in texts
        )
        self._t_is_a_quarter = self._t_is_a_quarter or not is_sdmx_spelling
        self._has_dotted_months = any(re.fullmatch(r"\d{4}\.(0[1-9]|1[12])", one) for one in texts)
        self.frequency = self.frequency or self.spacing_of(lines)

    def spacing_of(self, lines: list[list[str]]) -> str:
        """The frequency that these lines' dates show, if they show one."""
        try:
            spelt = {text: self.spelt(text) or "" for text in {t for line in lines for t in line}}
        except Unclear:
            return ""
        days = ([spelt[t] for t in line if _FULL_DATE.fullmatch(spelt[t])] for line in lines)
        return _frequency_of([sorted(map(date.fromisoformat, set(one))) for one in days])

    def read(self, text: str, stated: str = "") -> tuple[str, Period]:
        """`stated` is the frequency that the file gives for this row."""
        spelt = self.spelt(text)
        if spelt is None:
            short = _SHORT_YEAR.fullmatch(_bare(text))
            advice = "Write the year in full" if short else "Write it like 2024, 2024-Q3 or 2024-07"
            raise InputError(f"{quoted(text)} cannot be read as a period. {advice}")
        if _FULL_DATE.fullmatch(spelt):
            spelt = self._period_of(date.fromisoformat(spelt), stated)
        days = parse_period(spelt)
        assert days is not None
        return spelt, days

    def _period_of(self, day: date, stated: str) -> str:
        frequency = stated or self.frequency
        if not frequency and not _is_on_an_edge(day):
            return day.isoformat()
        if not frequency:
            cause = f"the date {day} may stand for a day, a month, a quarter or a year"
            raise Unclear(cause, "frequency")
        if stated == "year" and day.month not in (1, 12):
            frequency = "month"  # a year that ends in June is not the calendar year
        quarter = f"{day:%Y}-Q{(day.month + 2) // 3}"
        spellings = {"year": f"{day:%Y}", "quarter": quarter, "month": f"{day:%Y-%m}"}
        return spellings.get(frequency, day.isoformat())

    def spelt(self, text: str) -> str | None:
        spelt = self._spelling(_bare(text))
        return spelt if parse_period(spelt) else None

    def _spelling(self, bare: str) -> str:
        if re.fullmatch(r"\d{4}\.[1-4]", bare):
            # As a number, October's 2020.10 has lost its zero. Alone, it may be a quarter.
            if not self._has_dotted_months and self.frequency not in ("month", "quarter"):
                raise Unclear(f"{quoted(bare)} may be a month or a quarter", "frequency")
            is_october = self._has_dotted_months and bare.endswith(".1")
            bare = (
                bare + "0"
                if is_october
                else bare.replace(".", "q" if self.frequency == "quarter" else "-")
            )
        if match := _EITHER_ORDER.fullmatch(bare):
            if not self.order and int(match[1]) != int(match[2]):
                raise Unclear(f"{quoted(bare)} may have its day or its month first", "dates")
            month, day = match.group(1, 2) if self.order == "month-first" else match.group(2, 1)
            return f"{match['year']}-{int(month):02}-{int(day):02}"
        if (match := _SPLIT_YEAR.fullmatch(bare)) and self._spans_years(match):
            start, end = int(match["year"]), int(match["end"])
            return f"{start}/{end if end > 99 else start + 1}"
        for form in _FORMS:
            if (match := form.fullmatch(bare)) and (spelt := self._from_parts(match.groupdict())):
                return spelt
        return usual_spelling(bare).upper()

    def _spans_years(self, match: re.Match[str]) -> bool:
        start, end = int(match["year"]), int(match["end"])
        is_next = end == (start + 1) % 100
        return len(match["end"]) == 4 or (is_next and (self._years_are_split or not 0 < end < 13))

    def _from_parts(self, parts: dict[str, str | None]) -> str:
        year = parts["year"] or ""
        if unit := (parts.get("unit") or "")[:1]:
            unit = "q" if unit == "t" and self._t_is_a_quarter else unit
            return usual_spelling(f"{year}{unit}{parts['count']}")
        month = _MONTHS.get(parts.get("name") or "") or parts.get("month")
        if not month:
            return "" if parts.get("name") else year
        return f"{year}-{int(month):02}" + (f"-{int(day):02}" if (day := parts.get("day")) else "")


def _is_on_an_edge(day: date) -> bool:
    return day.day in (1, monthrange(day.year, day.month)[1])


def _frequency_of(lines: list[list[date]]) -> str:
    """What the dates' spacing shows, if every line that shows anything agrees."""
    days = [day for line in lines for day in line]
    if not all(map(_is_on_an_edge, days)):
        return "day"
    steps = {
        min((b.year - a.year) * 12 + b.month - a.month for a, b in pairwise(line))
        for line in lines
        if len(line) > 2
    }
    months = {day.month for day in days}
    if steps == {1}:
        return "month"
    if steps == {3} and (months <= {1, 4, 7, 10} or months <= {3, 6, 9, 12}):
        return "quarter"
    if steps and min(steps) >= 12 and len(months) == 1:
        return "year" if months <= {1, 12} else "day"
    return ""

"""Makes one period of the pieces that a figure's headings give."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from functools import lru_cache

from manifest_server.common.words import fold
from manifest_server.statistics import parse_period
from manifest_studio.ingest.choice_values import Frequency
from manifest_studio.ingest.notation.marks import split_period_marks
from manifest_studio.ingest.notation.period_parts import (
    YEAR,
    PeriodParts,
    is_period_word,
    parts_of,
    spelling,
)
from manifest_studio.ingest.notation.titles import title_key

_FREQUENCIES = {
    Frequency.YEAR: "a y annual annually yearly year annuel annuelle anual",
    Frequency.QUARTER: "q quarter quarterly trimestriel trimestrielle trimestral",
    Frequency.MONTH: "m month monthly mensuel mensuelle mensual",
    Frequency.WEEK: "w weekly week",
    Frequency.DAY: "d b daily day",
}
_FREQUENCY_OF = {word: name for name, words in _FREQUENCIES.items() for word in words.split()}
_THE_WHOLE_YEAR = frozenset(
    "total annual annualvalue annualtotal annualaverage year m13 anual ano annee annuel jahr "
    "jahresdurchschnitt insgesamt totaal год".split()
)
_MAY_HAVE_A_YEAR = re.compile(rf"{YEAR}|\d\D+\d\d(?!\d)|[IV]\D+\d\d$|\d年")
_MOST_WORDS_IN_A_PERIOD = 6
_DATE_IN_A_NAME = re.compile(
    r"(?<![a-z0-9])(q[1-4]|[1-4](st|nd|rd|th|er|e|o)|\d\d?[-./]\d\d?[-./])?[ ]?(19|20)\d\d"
    r"([-_ /–]?(q[1-4]|m?\d\d)){0,2}(?!\d)|(19|20)\d\d(?!\d)| ?\(\d+\)"
)


@lru_cache(maxsize=65536)
def parts_in(text: str) -> PeriodParts | None:
    """Parses a period as far as can be done without knowing its table, and ignores its marks."""
    return parts_of(split_period_marks(text)[0])


def is_period(text: str) -> bool:
    return bool(_MAY_HAVE_A_YEAR.search(text) and (parts := parts_in(text)) and parts.year)


def is_part_of_a_year(text: str) -> bool:
    """Tells whether it is a month, a quarter or a day, whose year stands elsewhere."""
    return bool((parts := parts_in(text)) and not parts.year)


def is_the_whole_year(text: str) -> bool:
    """Tells whether it stands among months or quarters for the year itself, as "Total" does."""
    return title_key(text) in _THE_WHOLE_YEAR


@lru_cache(maxsize=16384)
def split_period(heading: str) -> tuple[str, str] | None:
    """Returns the period in a heading such as "Population 2020", and the rest of the heading."""
    if parts_in(heading):
        return heading, ""
    if not re.search(YEAR, heading) or "=" in heading:
        return None
    gaps = list(re.finditer(r"[\s_:,]+|(?<=\d)-(?=[^\W\d]{3})|(?<=[^\W\d]{3})-(?=\d)", heading))
    ends = [(heading[gap.end() :], heading[: gap.start()]) for gap in gaps]
    starts = [(heading[: gap.start()], heading[gap.end() :]) for gap in gaps]
    longest_first = [*ends[-_MOST_WORDS_IN_A_PERIOD:], *starts[:_MOST_WORDS_IN_A_PERIOD][::-1]]
    for period, rest in longest_first:
        if is_period(period.strip("()")) and not re.search(YEAR, rest):
            return period.strip("()"), rest
    # A database may join all of a column's headings into one.
    pieces = [piece.strip() for piece in re.split(r"[;|]|__| [-/] ", heading)]
    periods = [piece for piece in pieces if is_period(piece)]
    rest = ", ".join(
        piece for piece in pieces if piece not in periods and re.search(r"\w|%", piece)
    )
    return (periods[0], rest) if len(periods) == 1 else None


def frequency_named(text: str) -> str:
    return _FREQUENCY_OF.get(fold(text), "")


def frequency_of(period: str) -> str:
    """Returns the frequency of a period as the tables spell it. A range or a half has none."""
    forms = {
        Frequency.YEAR: "",
        Frequency.QUARTER: r"-Q\d",
        Frequency.MONTH: r"-\d\d",
        Frequency.WEEK: r"-W\d\d",
    }
    forms[Frequency.DAY] = r"-\d\d-\d\d"
    return next((name for name, form in forms.items() if re.fullmatch(YEAR + form, period)), "")


def join_parts(pieces: Sequence[PeriodParts]) -> PeriodParts | None:
    """Joins pieces, of which the finest wins where two disagree.

    Returns None if none has a year.
    """
    with_part = sorted((piece for piece in pieces if piece.part), key=_fineness, reverse=True)
    part = with_part[0].part if with_part else ""
    months = [piece.part for piece in with_part if re.fullmatch(r"M\d\d", piece.part)]
    if re.fullmatch(r"D\d\d", part):
        part = f"{months[0]}-{part[1:]}" if months else "?"
    years = [piece.year for piece in (*with_part, *pieces) if piece.year]
    return PeriodParts(years[0], part) if years else None


def _fineness(piece: PeriodParts) -> tuple[int, bool]:
    return "STQMWD".index(piece.part[0]) + 2 * ("-" in piece.part), bool(piece.year)


def in_split_year(parts: PeriodParts, first_month: int) -> PeriodParts:
    """Dates a month or a quarter of a year such as 2019/2020, which starts in `first_month`."""
    years = parts.year.split("/")
    if len(years) < 2 or not first_month or not re.fullmatch(r"M\d\d(-\d\d)?|Q\d", parts.part):
        return parts
    if parts.part[0] == "M":
        return PeriodParts(years[int(parts.part[1:3]) < first_month], parts.part)
    start = first_month - 1 + 3 * (int(parts.part[1]) - 1)
    if start % 3 == 0:
        return PeriodParts(years[start > 11], f"Q{start % 12 // 3 + 1}")
    ends = (f"{years[month > 11]}-{month % 12 + 1:02}" for month in (start, start + 2))
    return PeriodParts("/".join(ends))


def day_of(parts: PeriodParts) -> date | None:
    written = spelling(parts)
    is_date = frequency_of(written) == Frequency.DAY and parse_period(written)
    return date.fromisoformat(written) if is_date else None


def period_containing(day: date, frequency: str) -> str:
    """Returns the period of that frequency in which the day lies."""
    quarter = f"{day.year}-Q{(day.month + 2) // 3}"
    spellings: dict[str, str] = {
        Frequency.YEAR: str(day.year),
        Frequency.QUARTER: quarter,
        Frequency.MONTH: day.isoformat()[:7],
    }
    spellings[Frequency.WEEK] = "{}-W{:02}".format(*day.isocalendar())
    return spellings.get(frequency, day.isoformat())


def in_order_of_time(periods: Iterable[str]) -> list[str]:
    return sorted(periods, key=lambda period: parse_period(period) or (0, 0))


def without_dates(text: str) -> str:
    """Returns the folded words of a name or a title, without those that change with
    each release."""
    undated = _DATE_IN_A_NAME.sub(" ", fold(text))
    words = re.findall(r"[^\W_]+", undated)
    return " ".join(word for word in words if undated == fold(text) or not is_period_word(word))

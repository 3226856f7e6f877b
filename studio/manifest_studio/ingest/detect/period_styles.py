"""Settles how a level writes its periods, where a text could be read in two ways."""

import re

from manifest_server.common.messages import tr
from manifest_server.common.words import quoted
from manifest_studio.ingest.choice_values import DateOrder, Frequency
from manifest_studio.ingest.choices import TableQuestion
from manifest_studio.ingest.detect.cells import distinct
from manifest_studio.ingest.detect.sketch import BlockSketch
from manifest_studio.ingest.notation.calendar_names import language_of
from manifest_studio.ingest.notation.marks import split_period_marks
from manifest_studio.ingest.notation.period_parts import (
    PeriodStyle,
    counted_by,
    day_and_month,
    is_split_year,
    words_in,
)
from manifest_studio.ingest.notation.periods import (
    frequency_named,
    is_period,
    parts_in,
)
from manifest_studio.ingest.notation.titles import title_key
from manifest_studio.ingest.plan import Level, LevelPosition
from manifest_studio.ingest.roles import LevelRole

_NUMBERED = re.compile(r"\d{4}(?:[-/. ](\d\d?)|(\d\d))")
_MONTH_AND_NUMBER = re.compile(r"[^\W\d]{3,10}\.?[-/ '’]*\d\d")


def period_texts(sketch: BlockSketch, level: Level) -> list[str]:
    if level.across or level.down:
        texts = distinct(cell.text for cell in (*level.across.values(), *level.down.values()))
    else:
        texts = sketch.layout.sample.distinct[level.column or 0]
    return [split_period_marks(text)[0] for text in texts]


def style_of(sketch: BlockSketch, level: Level) -> PeriodStyle:
    texts = period_texts(sketch, level)
    splits = [fits for text in texts if (fits := is_split_year(text)) is not None]
    is_of_years = "year" in title_key(level.key) or sketch.choices.frequency == Frequency.YEAR
    has_split_years = bool(splits) and all(splits) and _are_years(sketch, texts, is_of_years)
    is_sdmx_spelling = all(re.fullmatch(r"\d{4}-T[123]|[^Tt]*", text) for text in texts)
    return PeriodStyle(
        _order(sketch, texts),
        "" if has_split_years else _counts(sketch, level, texts),
        has_split_years,
        any(re.fullmatch(r"\d{4}\.(0[1-9]|1[12])", text) for text in texts),
        sketch.declaration.has_partial_keys
        and is_sdmx_spelling
        and sketch.choices.frequency != Frequency.QUARTER,
        language_of(word for text in texts[:200] for word in words_in(text) if len(word) > 2),
    )


def _are_years(sketch: BlockSketch, texts: list[str], is_of_years: bool) -> bool:
    """Tells whether texts such as 2011-12 are years that span two.

    2011-12 is December, unless it stands among 2010-11 and 2012-13. Alone, it is asked about.
    """
    doubtful = [text for text in texts if is_split_year(text)]
    if len(doubtful) > 1 or is_of_years or not 0 < int(doubtful[0][-2:]) < 13:
        return True
    if len(texts) > 1 or sketch.declaration.format:
        return False
    text = tr("{text} may be a month, or a year that spans two.", text=quoted(doubtful[0]))
    options: dict[str, str] = {
        Frequency.YEAR: tr("A year that spans two"),
        Frequency.MONTH: tr("A month"),
    }
    return (
        sketch.ask(TableQuestion("frequency", text, Frequency.YEAR, own_options=options))
        == Frequency.YEAR
    )


def _order(sketch: BlockSketch, texts: list[str]) -> str:
    """Returns the `DateOrder` of the texts, or "" if none is needed."""
    if sketch.choices.dates:
        return sketch.choices.dates
    dates = {text: numbers for text in texts if (numbers := day_and_month(text))}
    for first, second in dates.values():
        if max(first, second) > 12:
            return DateOrder.DAY_FIRST if first > 12 else DateOrder.MONTH_FIRST
    if doubtful := [text for text, (first, second) in dates.items() if first != second]:
        are_firsts = all(second == 1 for _, second in dates.values())
        text = tr("{text} may have its day or its month first.", text=quoted(doubtful[0]))
        options = {
            DateOrder.DAY_FIRST.value: tr("Day first"),
            DateOrder.MONTH_FIRST.value: tr("Month first"),
        }
        proposal = DateOrder.MONTH_FIRST if are_firsts else DateOrder.DAY_FIRST
        return sketch.ask(TableQuestion("dates", text, proposal, own_options=options))
    short = [
        text
        for text in texts
        if _MONTH_AND_NUMBER.fullmatch(text) and parts_in(text[:-2].strip("-/ '’"))
    ]
    if short and not any(
        is_period(text) for level in sketch.having(LevelRole.PERIOD) for text in level.samples
    ):
        text = tr(
            "{text} may be a month and a year. Write the year in full, or confirm.",
            text=quoted(short[0]),
        )
        options = {
            DateOrder.MONTH_YEAR.value: tr("A month and its year"),
            DateOrder.MONTH_FIRST.value: tr("A month and a day"),
        }
        return sketch.ask(TableQuestion("dates", text, DateOrder.MONTH_YEAR, own_options=options))
    return ""


def _counts(sketch: BlockSketch, level: Level, texts: list[str]) -> str:
    """Returns what the small numbers of a level count, as in 2023-1 or a bare 1 beside its year."""
    matches = [match for text in texts if (match := _NUMBERED.fullmatch(text))]
    written = [match[1] or match[2] for match in matches] or [
        t for t in texts if re.fullmatch(r"\d\d?", t)
    ]
    numbers = set(map(int, written)) - {0}
    if not numbers:
        return (
            Frequency.MONTH
            if any(re.fullmatch("(?i)v|vi+|i?x|xi+", text) for text in texts)
            else _roman(texts)
        )
    titled = counted_by(level.key) if level.place is LevelPosition.COLUMN else ""
    stated = sketch.choices.frequency or stated_frequency(sketch) or titled
    if stated == Frequency.QUARTER and matches:
        return _counts_under_quarterly(sketch, matches)
    if stated in (Frequency.QUARTER, Frequency.WEEK, Frequency.HALF) or (
        stated in (Frequency.MONTH, Frequency.DAY) and not matches
    ):
        return stated if matches or not titled else titled
    if not matches:
        return {2: Frequency.HALF, 4: Frequency.QUARTER, 12: Frequency.MONTH}.get(max(numbers), "")
    is_short = max(numbers) <= 4 and all(len(number) == 1 for number in written)
    if stated or len(matches) * 2 <= len(texts) or not (is_short or max(numbers) > 12):
        return ""
    example = quoted(matches[0][0])
    if is_short:
        unit, text = Frequency.QUARTER, tr("{text} may be a month or a quarter.", text=example)
    else:
        unit, text = Frequency.WEEK, tr("{text} may be a month or a week.", text=example)
    options: dict[str, str] = {
        unit: tr("A quarter") if is_short else tr("A week"),
        Frequency.MONTH: tr("A month"),
    }
    answer = sketch.ask(TableQuestion("frequency", text, unit, own_options=options))
    return answer if answer == unit else ""


def _counts_under_quarterly(sketch: BlockSketch, periods: list[re.Match[str]]) -> str:
    """Returns what 2020-04 counts in a quarterly table, which may name each quarter by a month."""
    numbers = {int(period[1] or period[2]): period[0] for period in periods}
    last = max(numbers)
    if last > 4:
        return Frequency.MONTH
    # Months that stand for quarters are three apart, and 01 is the first quarter either way.
    if last < 2 or len({number % 3 for number in numbers}) > 1:
        return Frequency.QUARTER
    text = tr("{text} may be a month or a quarter.", text=quoted(numbers[last]))
    options: dict[str, str] = {Frequency.QUARTER: tr("A quarter"), Frequency.MONTH: tr("A month")}
    return sketch.ask(TableQuestion("frequency", text, Frequency.QUARTER, own_options=options))


def _roman(texts: list[str]) -> str:
    numerals = {text.upper().strip(".") for text in texts} & {"I", "II", "III", "IV"}
    return Frequency.QUARTER if len(numerals) > 2 else ""


def stated_frequency(sketch: BlockSketch) -> str:
    texts = [
        text
        for level in sketch.having(LevelRole.BREAKDOWN)
        if level.name.startswith("FREQ")
        for text in level.samples
    ]
    stated = distinct(
        map(frequency_named, [*texts, sketch.layout.caption.fields.get("periodicity", "")])
    )
    return stated[0] if len(stated) == 1 else ""

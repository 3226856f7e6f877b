"""How a block writes its periods, and what its dates stand for."""

import re
from calendar import monthrange
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from manifest_server.words import listed, quoted
from manifest_studio.ingest.choices import Question
from manifest_studio.ingest.containers.sheet import Cell
from manifest_studio.ingest.detect.captions import periods_in
from manifest_studio.ingest.detect.cells import distinct
from manifest_studio.ingest.detect.sketch import Sketch, constant, keys_of, texts_down
from manifest_studio.ingest.notation.calendar_names import language_of
from manifest_studio.ingest.notation.marks import split_period_marks
from manifest_studio.ingest.notation.period_parts import (
    Parts,
    PeriodStyle,
    counted_by,
    day_and_month,
    is_split_year,
    parts_of,
    words_in,
)
from manifest_studio.ingest.notation.periods import (
    day_of,
    frequency_named,
    is_part_of_a_year,
    is_period,
    joined,
    parts_in,
)
from manifest_studio.ingest.notation.titles import squeezed
from manifest_studio.ingest.plan import Level, Place
from manifest_studio.ingest.roles import Role

PERIOD_IN_THE_TITLE = "Period in the title"

_DOTTED = re.compile(r"\d{4}\.(\d\d?)")
_NUMBERED = re.compile(r"\d{4}(?:[-/. ](\d\d?)|(\d\d))")
_MONTH_AND_NUMBER = re.compile(r"[^\W\d]{3,10}\.?[-/ '’]*\d\d")


class Frequencies(NamedTuple):
    by_column: dict[int, str]
    by_series: dict[str, str]


def settle_periods(sketch: Sketch, is_given: bool) -> None:
    """`is_given` where the officer has named the period of every figure."""
    _join_or_ask_about_rivals(sketch)
    for level in sketch.having(Role.PERIOD):
        sketch.change(level, style=_style(sketch, level))
    if not is_given and not _has_years(sketch):
        _find_the_year(sketch)
    _ask_when_the_year_starts(sketch)
    _settle_ranges_over_new_year(sketch)


def _texts(sketch: Sketch, level: Level) -> list[str]:
    if level.across or level.down:
        texts = distinct(cell.text for cell in (*level.across.values(), *level.down.values()))
    else:
        texts = sketch.layout.sample.distinct[level.column or 0]
    return [split_period_marks(text)[0] for text in texts]


def _has_years(sketch: Sketch) -> bool:
    return any(
        (parts := parts_of(text, level.style)) and parts.year
        for level in sketch.having(Role.PERIOD)
        for text in _texts(sketch, level)
    )


def _join_or_ask_about_rivals(sketch: Sketch) -> None:
    """Two columns of whole periods are a start and an end, or else only one can be the period."""
    levels = [n for n in sketch.having(Role.PERIOD) if n.place is Place.COLUMN and not n.down]
    whole = [level for level in levels if any(map(is_period, level.samples[:20]))]
    titles = [level.key for level in whole]
    if len(whole) == 2 and re.search("(?is)(start|from|begin).*\n.*(end|to)", "\n".join(titles)):
        lines = list(sketch.layout.region.lines())
        spans = zip(lines, zip(*(texts_down(level, lines) for level in whole), strict=True), strict=True)
        sketch.change(whole[0], down={n: Cell(" to ".join(span)) for (n, _), span in spans})
        sketch.change(whole[1], role=Role.IGNORE)
    elif len(whole) > 1:
        options = {"breakdown": "The first is the period, and the rest are breakdowns"}
        options["ignore"] = "The first is the period; leave out the rest"
        text = f"There are several columns of periods: the period may be {listed(map(quoted, titles), 'or')}."
        sketch.questions.append(Question("roles", text, "breakdown", tuple(titles[1:]), options))
        for level in whole[1:]:
            sketch.change(level, role=Role.BREAKDOWN, name=f"PERIOD_{(level.column or 0) + 1}")


def _style(sketch: Sketch, level: Level) -> PeriodStyle:
    texts = _texts(sketch, level)
    splits = [fits for text in texts if (fits := is_split_year(text)) is not None]
    is_of_years = "year" in squeezed(level.key) or sketch.choices.frequency == "year"
    has_split_years = bool(splits) and all(splits) and _are_years(sketch, texts, is_of_years)
    is_sdmx_spelling = all(re.fullmatch(r"\d{4}-T[123]|[^Tt]*", text) for text in texts)
    return PeriodStyle(
        _order(sketch, texts),
        "" if has_split_years else _counts(sketch, level, texts),
        has_split_years,
        any(re.fullmatch(r"\d{4}\.(0[1-9]|1[12])", text) for text in texts),
        sketch.declaration.has_partial_keys and is_sdmx_spelling and sketch.choices.frequency != "quarter",
        language_of(word for text in texts[:200] for word in words_in(text) if len(word) > 2),
    )


def _are_years(sketch: Sketch, texts: list[str], is_of_years: bool) -> bool:
    """2011-12 is December, unless it stands among 2010-11 and 2012-13. Alone, it is asked about."""
    doubtful = [text for text in texts if is_split_year(text)]
    if len(doubtful) > 1 or is_of_years or not 0 < int(doubtful[0][-2:]) < 13:
        return True
    if len(texts) > 1 or sketch.declaration.format:
        return False
    text = f"{quoted(doubtful[0])} may be a month, or a year that spans two."
    options = {"year": "A year that spans two", "month": "A month"}
    return sketch.answer(Question("frequency", text, "year", own_options=options)) == "year"


def _order(sketch: Sketch, texts: list[str]) -> str:
    if sketch.choices.dates:
        return sketch.choices.dates
    dates = {text: numbers for text in texts if (numbers := day_and_month(text))}
    for first, second in dates.values():
        if max(first, second) > 12:
            return "day-first" if first > 12 else "month-first"
    if doubtful := [text for text, (first, second) in dates.items() if first != second]:
        are_firsts = all(second == 1 for _, second in dates.values())
        text = f"{quoted(doubtful[0])} may have its day or its month first."
        options = {"day-first": "Day first", "month-first": "Month first"}
        proposal = "month-first" if are_firsts else "day-first"
        return sketch.answer(Question("dates", text, proposal, own_options=options))
    short = [text for text in texts if _MONTH_AND_NUMBER.fullmatch(text) and parts_in(text[:-2].strip("-/ '’"))]
    if short and not any(is_period(t) for level in sketch.having(Role.PERIOD) for t in level.samples):
        text = f"{quoted(short[0])} may be a month with its year. Write the year in full, or confirm that."
        options = {"month-year": "A month and its year", "month-first": "A month and a day"}
        return sketch.answer(Question("dates", text, "month-year", own_options=options))
    return ""


def _counts(sketch: Sketch, level: Level, texts: list[str]) -> str:
    """What the small numbers of a level count, as in 2023-1 or a bare 1 beside its year."""
    matches = [match for text in texts if (match := _NUMBERED.fullmatch(text))]
    written = [match[1] or match[2] for match in matches] or [t for t in texts if re.fullmatch(r"\d\d?", t)]
    numbers = set(map(int, written)) - {0}
    if not numbers:
        return "month" if any(re.fullmatch("(?i)v|vi+|i?x|xi+", text) for text in texts) else _roman(texts)
    titled = counted_by(level.key) if level.place is Place.COLUMN else ""
    stated = sketch.choices.frequency or _stated_frequency(sketch) or titled
    if stated == "quarter" and max(numbers) > 4 and matches:
        return "month"
    if stated in ("quarter", "week", "half") or (stated in ("month", "day") and not matches):
        return stated if matches or not titled else titled
    if not matches:
        return {2: "half", 4: "quarter", 12: "month"}.get(max(numbers), "")
    is_short = max(numbers) <= 4 and all(len(number) == 1 for number in written)
    if stated or len(matches) * 2 <= len(texts) or not (is_short or max(numbers) > 12):
        return ""
    unit = "quarter" if is_short else "week"
    text = f"{quoted(matches[0][0])} may be a month or a {unit}."
    options = {unit: f"A {unit}", "month": "A month"}
    answer = sketch.answer(Question("frequency", text, unit, own_options=options))
    return answer if answer == unit else ""


def _roman(texts: list[str]) -> str:
    numerals = {text.upper().strip(".") for text in texts} & {"I", "II", "III", "IV"}
    return "quarter" if len(numerals) > 2 else ""


def _stated_frequency(sketch: Sketch) -> str:
    texts = [t for n in sketch.having(Role.BREAKDOWN) if n.name.startswith("FREQ") for t in n.samples]
    stated = distinct(map(frequency_named, [*texts, sketch.layout.caption.fields.get("periodicity", "")]))
    return stated[0] if len(stated) == 1 else ""


def _find_the_year(sketch: Sketch) -> None:
    layout = sketch.layout
    titles = [text for level in sketch.having(Role.TITLE) for text in level.samples]
    corner = layout.sample.written_titles[: layout.header.first_figures]
    found = periods_in([*reversed(layout.caption.lines), *titles, *corner, layout.sheet.tab])
    source = "The title" if found else "The file's name"
    found = found or periods_in([re.sub(r"_|(?<=[^\W\d])-|-(?=[^\W\d]{2})", " ", layout.sheet.stem)])
    chosen = sketch.chosen(PERIOD_IN_THE_TITLE)
    if found and not (chosen and chosen.role is Role.IGNORE):
        sketch.add(constant(PERIOD_IN_THE_TITLE, Role.PERIOD, found[0]))
        if not chosen:
            text = f"No row or column gives the period. {source} has {listed(map(quoted, found), most=3)}."
            options = {"period": f"The figures are for {found[0]}", "ignore": "Another period"}
            sketch.questions.append(Question("roles", text, "period", (PERIOD_IN_THE_TITLE,), options))
    else:
        unread = [t for level in sketch.having(Role.PERIOD) for t in level.samples if not parts_in(t)]
        text = "It has no column of periods with their years, and no period in its title."
        if unread:
            text = f"{quoted(unread[0])} cannot be read as a period. Write it like 2024, 2024-Q3 or 2024-07."
        sketch.questions.append(Question("period", text))


def _ask_when_the_year_starts(sketch: Sketch) -> None:
    pieces = [
        parts
        for level in sketch.having(Role.PERIOD)
        for text in _texts(sketch, level)
        if (parts := parts_of(text, level.style))
    ]
    split = next((piece.year for piece in pieces if re.fullmatch(r"\d{4}/\d{4}", piece.year)), "")
    first = next((piece.part for piece in pieces if piece.part and not piece.year), "")
    if split and first and not any(piece.year.isdigit() for piece in pieces):
        month = str(int(first[1:3])) if first.startswith("M") else "4"
        options = {str(n): date(2000, n, 1).strftime("%B") for n in range(2, 13)}
        text = f"The year {split} has months or quarters. In which month does it start?"
        sketch.answer(Question("year_start", text, month if month in options else "4", own_options=options))


def _settle_ranges_over_new_year(sketch: Sketch) -> None:
    """November to January may be given the year in which it starts, or in which it ends. It is
    the first if the range before it, October to December, has the same year."""
    levels = sketch.having(Role.PERIOD)
    if not any("/" in parts.part for n in levels for text in n.samples if (parts := parts_in(text))):
        return
    lines, columns = sketch.lines(), sketch.figure_columns
    is_across = any(level.across for level in levels if any(map(is_part_of_a_year, level.samples)) or len(levels) == 1)
    texts = [
        [n.across.get(c, Cell("")).text for c in columns] if is_across else texts_down(n, lines)
        for n in levels
        if bool(n.across) == is_across
    ]
    year, starting = "", set()
    for pieces in zip(*texts, strict=True):
        whole = joined([parts for text in pieces if (parts := parts_in(text))]) or Parts()
        first, _, last = whole.part.partition("/")
        if not (last and first > last):
            year = whole.year
        elif whole.year == year:
            starting.add(whole.part)
    for level in levels:
        sketch.change(level, style=replace(level.style, named_by_their_start=frozenset(starting)))


def frequencies(sketch: Sketch) -> Frequencies:
    """What a date stands for, by how evenly the dates of each line of figures are spaced."""
    levels = sketch.having(Role.PERIOD)
    days = {level.key: _days(sketch, level) for level in levels}
    level = max(levels, key=lambda level: len(days[level.key]), default=None)
    if level is None or sketch.choices.frequency:
        return Frequencies({}, {})
    known = days[level.key]
    if not known:
        return Frequencies(dict.fromkeys(sketch.figure_columns, _of_dotted_months(sketch, level)), {})
    cells = (*level.across.values(), *level.down.values(), *_cells(sketch, level))
    shown = {cell.frequency for cell in cells if isinstance(cell, Cell) and cell.text in known}
    lines = _lines_of_dates(sketch, level, known)
    overall = _spacing(lines.values())
    if shown in ({"month"}, {"year"}) and overall in ("", "day"):
        overall = shown.pop()
    by_column = {n: overall or _spacing(v for (_, c), v in lines.items() if c == n) for n in sketch.figure_columns}
    by_series = {} if overall else _by_series(lines)
    is_stated = _stated_frequency(sketch) or any(
        n.name.startswith("FREQ") or n.name == "periodicity" for n in sketch.levels
    )
    is_open = not all(by_column.values()) and not (by_series and all(by_series.values()))
    if is_open and not is_stated:
        answer = sketch.answer(_about_dates(sorted(known.values())))
        by_column = {column: own or answer for column, own in by_column.items()}
    return Frequencies(by_column, by_series)


def _cells(sketch: Sketch, level: Level) -> Iterable[str | Cell]:
    return () if level.column is None else set(sketch.layout.sample.cells[level.column])


def _days(sketch: Sketch, level: Level) -> dict[str, date]:
    if level.across or level.down:
        texts = distinct(cell.text for cell in (*level.across.values(), *level.down.values()))
    else:
        texts = sketch.layout.sample.distinct[level.column or 0]
    pieces = ((text, parts_of(split_period_marks(text)[0], level.style)) for text in texts)
    return {text: day for text, parts in pieces if parts and parts.year and (day := day_of(parts))}


def _of_dotted_months(sketch: Sketch, level: Level) -> str:
    """Some offices write a quarter as its last month, so that 2022.06 is the second."""
    matches = list(map(_DOTTED.fullmatch, level.samples))
    months = {int(match[1]) for match in matches if match}
    if not level.style.has_dotted_months or not all(matches) or not months <= {3, 6, 9, 12}:
        return ""
    text = f"{quoted(level.samples[0])} may be a month, or the quarter or the year that ends in it."
    options = {"quarter": "A quarter", "month": "A month"}
    proposal = "quarter" if len(months) > 1 else "month"
    return sketch.answer(Question("frequency", text, proposal, own_options=options))


def _lines_of_dates(
    sketch: Sketch, level: Level, days: dict[str, date]
) -> dict[tuple[tuple[str, ...], int], list[date]]:
    """By the row's headings, of which the series' is the first, and by the column of figures."""
    if level.across:
        return {(("",), -1): [days[cell.text] for cell in level.across.values() if cell.text in days]}
    lines, sample = sketch.layout.sample.lines, sketch.layout.sample
    series = [n for n in sketch.having(Role.SERIES) if not n.across][:1] or [constant("", Role.SERIES, "")]
    others = keys_of([n for n in sketch.row_levels() if n.role is not Role.PERIOD], lines)
    keys = [(name, *key) for name, key in zip(texts_down(series[0], lines), others, strict=True)]
    dates = [days.get(text) for text in texts_down(level, lines)]
    found: dict[tuple[tuple[str, ...], int], list[date]] = defaultdict(list)
    for column in sketch.figure_columns:
        for key, day, value in zip(keys, dates, sample.texts[column], strict=True):
            if day and (value or len(sketch.figure_columns) == 1):
                found[key, column].append(day)
    return found


def _by_series(lines: dict[tuple[tuple[str, ...], int], list[date]]) -> dict[str, str]:
    grouped: dict[str, list[list[date]]] = defaultdict(list)
    for (key, _), days in lines.items():
        grouped[key[0]].append(days)
    # Two dates show little alone, and enough beside another series that is spaced differently.
    return {series: _spacing(own, fewest=2) for series, own in grouped.items() if len(grouped) > 1}


def _spacing(lines: Iterable[list[date]], fewest: int = 3) -> str:
    """What the dates' spacing shows, if every line that shows anything agrees."""
    ordered = [sorted(set(line)) for line in lines]
    days = {day for line in ordered for day in line}
    if not all(day.day in (1, monthrange(day.year, day.month)[1]) for day in days):
        return "day"
    steps = {
        min((b.year - a.year) * 12 + b.month - a.month for a, b in pairwise(line))
        for line in ordered
        if len(line) >= fewest or (len(line) == 2 and line[1].year > line[0].year and line[0].month == line[1].month and len(ordered) > 1 and any(len(other) > 2 for other in ordered))
    }
    months = {day.month for day in days}
    if steps == {1}:
        return "month"
    if steps == {3} and (months <= {1, 4, 7, 10} or months <= {3, 6, 9, 12}):
        return "quarter"
    if steps and min(steps) >= 12 and len(months) == 1:
        return "year" if months <= {1, 12} else "day"
    return ""


def _about_dates(days: list[date]) -> Question:
    are_firsts = all(day.day == 1 for day in days)
    proposal = "day"
    if len(days) > 1 and are_firsts:
        proposal = "year" if {day.month for day in days} == {1} else "month"
    text = f"The date {days[0]} may stand for a day, a month, a quarter or a year."
    return Question("frequency", text, proposal)

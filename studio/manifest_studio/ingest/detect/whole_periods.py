"""Makes sure that a block's levels give each figure a whole period, and asks if they do not."""

import re
from dataclasses import replace

from manifest_server.common.messages import tr
from manifest_server.common.words import listed, quoted
from manifest_studio.ingest.choices import TableQuestion, month_name
from manifest_studio.ingest.containers.sheet import Cell
from manifest_studio.ingest.detect.captions import periods_in
from manifest_studio.ingest.detect.period_styles import period_texts, style_of
from manifest_studio.ingest.detect.sketch import BlockSketch, constant_level, texts_down
from manifest_studio.ingest.notation.period_parts import (
    PeriodParts,
    parts_of,
)
from manifest_studio.ingest.notation.periods import (
    is_part_of_a_year,
    is_period,
    join_parts,
    parts_in,
)
from manifest_studio.ingest.plan import LevelPosition
from manifest_studio.ingest.roles import LevelRole
from manifest_studio.ingest.stored_names import shown_as

PERIOD_IN_THE_TITLE = shown_as("Period in the title", tr("Period in the title"))


def settle_periods(sketch: BlockSketch, is_given: bool) -> None:
    """Settles the levels of periods. `is_given` says that the officer has named every figure's."""
    _join_or_ask_about_rivals(sketch)
    for level in sketch.having(LevelRole.PERIOD):
        sketch.change(level, style=style_of(sketch, level))
    if not is_given and not _has_years(sketch):
        _find_the_year(sketch)
    _ask_when_the_year_starts(sketch)
    _settle_ranges_over_new_year(sketch)


def _has_years(sketch: BlockSketch) -> bool:
    return any(
        (parts := parts_of(text, level.style)) and parts.year
        for level in sketch.having(LevelRole.PERIOD)
        for text in period_texts(sketch, level)
    )


def _join_or_ask_about_rivals(sketch: BlockSketch) -> None:
    """Joins two columns that are a start and an end, or asks which of several is the period."""
    levels = [
        level
        for level in sketch.having(LevelRole.PERIOD)
        if level.place is LevelPosition.COLUMN and not level.down
    ]
    whole = [level for level in levels if any(map(is_period, level.samples[:20]))]
    titles = [level.key for level in whole]
    if len(whole) == 2 and re.search("(?is)(start|from|begin).*\n.*(end|to)", "\n".join(titles)):
        lines = list(sketch.layout.region.lines())
        spans = zip(
            lines, zip(*(texts_down(level, lines) for level in whole), strict=True), strict=True
        )
        sketch.change(whole[0], down={n: Cell(" to ".join(span)) for (n, _), span in spans})
        sketch.change(whole[1], role=LevelRole.IGNORE)
    elif len(whole) > 1:
        options = {
            LevelRole.BREAKDOWN.value: tr("The first is the period, and the rest are breakdowns"),
            LevelRole.IGNORE.value: tr("The first is the period; leave out the rest"),
        }
        text = tr(
            "Of its columns, the period may be {columns}.",
            columns=listed(map(quoted, titles), "or"),
        )
        sketch.questions.append(
            TableQuestion("roles", text, LevelRole.BREAKDOWN.value, tuple(titles[1:]), options)
        )
        for level in whole[1:]:
            sketch.change(level, role=LevelRole.BREAKDOWN, name=f"PERIOD_{(level.column or 0) + 1}")


def _find_the_year(sketch: BlockSketch) -> None:
    """Takes the period from the title or the file's name, or else asks for it."""
    layout = sketch.layout
    titles = [text for level in sketch.having(LevelRole.TITLE) for text in level.samples]
    corner = layout.sample.written_titles[: layout.header.first_figures]
    periods = periods_in([*reversed(layout.caption.lines), *titles, *corner, layout.sheet.tab])
    is_in_the_title = bool(periods)
    periods = periods or periods_in(
        [re.sub(r"_|(?<=[^\W\d])-|-(?=[^\W\d]{2})", " ", layout.sheet.stem)]
    )
    chosen = sketch.chosen(PERIOD_IN_THE_TITLE)
    if periods and not (chosen and chosen.role is LevelRole.IGNORE):
        sketch.add(constant_level(PERIOD_IN_THE_TITLE, LevelRole.PERIOD, periods[0]))
        if not chosen:
            named = listed(map(quoted, periods), most=3)
            if is_in_the_title:
                text = tr(
                    "No row or column gives the period. The title has {periods}.", periods=named
                )
            else:
                text = tr(
                    "No row or column gives the period. The file's name has {periods}.",
                    periods=named,
                )
            options = {
                LevelRole.PERIOD.value: tr("The figures are for {period}", period=periods[0]),
                LevelRole.IGNORE.value: tr("Another period"),
            }
            sketch.questions.append(
                TableQuestion(
                    "roles", text, LevelRole.PERIOD.value, (PERIOD_IN_THE_TITLE,), options
                )
            )
    else:
        unread = [
            text
            for level in sketch.having(LevelRole.PERIOD)
            for text in level.samples
            if not parts_in(text)
        ]
        text = tr("It has no column of periods with their years, and no period in its title.")
        if unread:
            text = tr(
                "{text} cannot be read as a period. Write it like 2024-Q3.", text=quoted(unread[0])
            )
        sketch.questions.append(TableQuestion("period", text))


def _ask_when_the_year_starts(sketch: BlockSketch) -> None:
    pieces = [
        parts
        for level in sketch.having(LevelRole.PERIOD)
        for text in period_texts(sketch, level)
        if (parts := parts_of(text, level.style))
    ]
    split = next((piece.year for piece in pieces if re.fullmatch(r"\d{4}/\d{4}", piece.year)), "")
    first = next((piece.part for piece in pieces if piece.part and not piece.year), "")
    if split and first and not any(piece.year.isdigit() for piece in pieces):
        month = str(int(first[1:3])) if first.startswith("M") else "4"
        options = {str(n): month_name(n) for n in range(2, 13)}
        text = tr(
            "The year {year} has months or quarters. In which month does it start?", year=split
        )
        sketch.ask(
            TableQuestion(
                "year_start", text, month if month in options else "4", own_options=options
            )
        )


def _settle_ranges_over_new_year(sketch: BlockSketch) -> None:
    """Finds which ranges, such as November to January, are given the year in which they start.

    A range is, if the one before it, October to December, has the same year.
    """
    levels = sketch.having(LevelRole.PERIOD)
    if not any(
        "/" in parts.part for level in levels for text in level.samples if (parts := parts_in(text))
    ):
        return
    lines, columns = sketch.lines(), sketch.figure_columns
    is_across = any(
        level.across
        for level in levels
        if any(map(is_part_of_a_year, level.samples)) or len(levels) == 1
    )
    texts = [
        [level.across.get(c, Cell("")).text for c in columns]
        if is_across
        else texts_down(level, lines)
        for level in levels
        if bool(level.across) == is_across
    ]
    year, starting = "", set()
    for pieces in zip(*texts, strict=True):
        whole = join_parts([parts for text in pieces if (parts := parts_in(text))]) or PeriodParts()
        first, _, last = whole.part.partition("/")
        if not (last and first > last):
            year = whole.year
        elif whole.year == year:
            starting.add(whole.part)
    for level in levels:
        sketch.change(level, style=replace(level.style, named_by_their_start=frozenset(starting)))

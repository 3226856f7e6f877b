"""Makes levels of the headings that stand in rows of their own among the rows of figures."""

import re
from dataclasses import replace

from manifest_server.common.messages import tr
from manifest_studio.ingest.choice_values import RowUse
from manifest_studio.ingest.containers.sheet import Cell, SheetRow, as_cell
from manifest_studio.ingest.detect.cells import (
    cell_at,
    first_label,
    kinds_in,
    mostly,
    texts_in,
    tidy_text,
)
from manifest_studio.ingest.detect.sketch import BlockSketch, changes_only, keys_of
from manifest_studio.ingest.notation.marks import explains_a_mark, is_a_note, without_bullet
from manifest_studio.ingest.notation.periods import is_period, split_period
from manifest_studio.ingest.notation.units import is_unit
from manifest_studio.ingest.plan import Level, LevelPosition, Omission
from manifest_studio.ingest.roles import LevelRole
from manifest_studio.ingest.stored_names import shown_as

_DEEPEST = 3
_LONGEST_HEADING = 160


def add_sections(sketch: BlockSketch) -> None:
    headings = _without_wrapped_labels(sketch, _headings(sketch))
    periods = {n: split for n, cell in headings.items() if (split := split_period(cell.text))}
    if any(map(_is_dated, sketch.having(LevelRole.PERIOD))) and not any(
        not is_period(period) for period, _ in periods.values()
    ):
        periods = {}
    if len({period for period, _ in periods.values()}) == 1 < len(headings):
        # Alone among other headings, "Out" or "Mar" is no month.
        periods = {n: split for n, split in periods.items() if is_period(split[0])}
    units = {n: cell for n, cell in headings.items() if is_unit(cell.text)}
    texts = {n: Cell(periods[n][1]) if n in periods else cell for n, cell in headings.items()}
    texts = {number: cell for number, cell in texts.items() if cell.text and number not in units}
    if periods:
        down = {number: Cell(period) for number, (period, _) in periods.items()}
        sketch.add(
            Level(
                shown_as("Period rows", tr("Period rows")),
                LevelPosition.SECTION,
                LevelRole.PERIOD,
                rows=tuple(down),
                down=down,
            )
        )
    levels = _nested_levels(sketch, texts)
    if texts and not _are_sections(sketch, texts):
        sketch.left_out_rows |= dict.fromkeys(texts.keys() - periods.keys(), Omission.ONLY_WORDS)
        levels = []
    for level in reversed(levels):
        sketch.add(
            replace(
                level,
                role=LevelRole.BREAKDOWN if _tells_rows_apart(sketch, level) else LevelRole.NOTE,
            )
        )
    if levels:
        _end_by_indent(sketch, levels[-1])
    if units:
        level = Level(
            shown_as("Unit rows", tr("Unit rows")),
            LevelPosition.SECTION,
            LevelRole.UNIT,
            "MEASURE",
            rows=tuple(units),
            down=units,
        )
        sketch.add(
            replace(level, role=LevelRole.BREAKDOWN) if _tells_rows_apart(sketch, level) else level
        )
    sketch.heading_rows |= (
        headings.keys() & sketch.layout.region.among.keys()
    ) - sketch.left_out_rows.keys()


def _is_dated(level: Level) -> bool:
    return bool(level.samples) and all(map(is_period, level.samples[:5]))


def _headings(sketch: BlockSketch) -> dict[int, Cell]:
    region, choices = sketch.layout.region, sketch.choices.rows
    is_short_of_keys = None
    headings: dict[int, Cell] = {}
    for number, row in region.among.items():
        seen, text = region.window.seen(row), tidy_text(" ".join(texts_in(region.window.seen(row))))
        is_prose = is_a_note(text) or len(text) > _LONGEST_HEADING or not re.search(r"\w|%", text)
        if choices.get(first_label(row)) == RowUse.LEFT_OUT:
            sketch.left_out_rows[number] = Omission.BY_CHOICE
        elif is_prose or (
            explains_a_mark(text) and not text[0].isalnum() and without_bullet(text) == text
        ):
            sketch.left_out_rows[number] = Omission.ONLY_WORDS
        elif len(texts_in(seen)) > 1 and choices.get(first_label(row)) != RowUse.HEADING:
            if is_short_of_keys is None:
                is_short_of_keys = sketch.has_repeats(sketch.row_levels())
            headings |= (
                {number: Cell(text)} if is_short_of_keys or _is_over_figures(sketch, seen) else {}
            )
        else:
            headings[number] = as_cell(next(filter(None, seen)))._replace(text=text)
    if RowUse.HEADING in choices.values():
        marked = ((n, first_label(row)) for n, row in region.lines())
        headings |= {n: Cell(label) for n, label in marked if choices.get(label) == RowUse.HEADING}
    return dict(sorted(headings.items()))


def _without_wrapped_labels(sketch: BlockSketch, headings: dict[int, Cell]) -> dict[int, Cell]:
    """Joins each wrapped label to its end, and returns the headings that are left.

    A long label may begin in one row, and go on in lower case beside its figures.
    """
    levels = [
        level
        for level in sketch.having(LevelRole.BREAKDOWN, LevelRole.SERIES, LevelRole.AREA)
        if level.column is not None
    ]
    if not (headings and levels and mostly(text[0].isupper() for text in levels[-1].samples)):
        return headings
    column = levels[-1].column or 0
    labels = {n: as_cell(cell_at(row, column)) for n, row in sketch.layout.region.lines()}
    starts = {
        number: cell
        for number, cell in headings.items()
        if labels.get(number + 1, Cell("")).text[:1].islower() and not cell.text.endswith(":")
        if not labels.get(number + 2, Cell("")).text[:1].islower()
    }
    if starts and not levels[-1].down:
        labels |= {
            n + 1: cell._replace(text=f"{cell.text} {labels[n + 1].text}")
            for n, cell in starts.items()
        }
        sketch.change(levels[-1], down=changes_only(labels.items()))
        sketch.heading_rows |= starts.keys()
        return {number: cell for number, cell in headings.items() if number not in starts}
    return headings


def _is_over_figures(sketch: BlockSketch, row: SheetRow) -> bool:
    return any(column in sketch.figure_columns for column in kinds_in(row))


def _are_sections(sketch: BlockSketch, headings: dict[int, Cell]) -> bool:
    """Tells whether these rows head sections, and are not just names that have no figures."""
    lines = sketch.layout.sample.lines
    filled = {number for number, _ in lines} | sketch.layout.region.among.keys()
    return (
        min(headings) <= lines[0][0]
        or RowUse.HEADING in sketch.choices.rows.values()
        or all(cell.is_bold or number - 1 not in filled for number, cell in headings.items())
        or sketch.has_repeats(sketch.row_levels())
    )


def _nested_levels(sketch: BlockSketch, headings: dict[int, Cell]) -> list[Level]:
    """Returns a level for each depth of section headings.

    Where headings follow one another, the first is the outer one. The outermost comes first.
    """
    figures = iter(n for n, _ in sketch.layout.region.lines()) if headings else iter(())
    runs: list[list[int]] = []
    following = 0
    for number in headings:
        if number > following or not runs:
            runs.append([])
            following = next((row for row in figures if row >= number), 0)
        runs[-1].append(number)
    depth = min(max(map(len, runs), default=0), _DEEPEST)
    downs: list[dict[int, Cell]] = [{} for _ in range(depth)]
    for run in runs:
        for down, number in zip(reversed(downs), reversed(run), strict=False):
            down[number] = headings[number]
    return [_section_level(depth - position, down) for position, down in enumerate(downs)]


def _section_level(number: int, down: dict[int, Cell]) -> Level:
    """Returns one level of section headings. The innermost has the number 1."""
    key, name = shown_as("Section headings", tr("Section headings")), "SECTION"
    if number > 1:
        key = shown_as(f"Section headings {number}", tr("Section headings {number}", number=number))
        name = f"SECTION_{number}"
    rows = tuple(row for row, cell in down.items() if cell.text)
    return Level(key, LevelPosition.SECTION, LevelRole.NOTE, name, rows=rows, down=down)


def _end_by_indent(sketch: BlockSketch, innermost: Level) -> None:
    """Ends each section where its indent ends, unless that would give two rows the same key.

    That happens where each section has a total of its own that is not indented.
    """
    had_repeats = sketch.has_repeats(sketch.row_levels())
    ends = _section_ends(sketch, dict(innermost.down))
    sketch.change(innermost, down=dict(sorted({**ends, **innermost.down}.items())))
    if not had_repeats and sketch.has_repeats(sketch.row_levels()):
        sketch.change(innermost, down=innermost.down)


def _section_ends(sketch: BlockSketch, headings: dict[int, Cell]) -> dict[int, Cell]:
    """Returns a blank heading at the first unindented row after each indented section."""
    ends = {}
    indent, is_indented = 0, False
    labels = {
        number: as_cell(next(filter(None, row))) for number, row in sketch.layout.sample.lines
    }
    for number, cell in sorted((labels | headings).items()):
        if number in headings:
            indent, is_indented = cell.indent, False
        elif cell.indent > indent:
            is_indented = True
        elif is_indented:
            ends[number], is_indented, indent = Cell(""), False, 1 << 10
    return ends


def _tells_rows_apart(sketch: BlockSketch, level: Level) -> bool:
    lines, others = sketch.lines(), sketch.row_levels()
    return len(set(keys_of([*others, level], lines))) > len(set(keys_of(others, lines)))

"""Headings that stand among the rows of figures: section rows and indented labels."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from manifest_server.words import listed, quoted
from manifest_studio.ingest.choices import LEAVE_OUT, Question
from manifest_studio.ingest.containers.sheet import Cell, Row, as_cell
from manifest_studio.ingest.detect.cells import cell_at, first_label, kinds_in, texts_in, tidied
from manifest_studio.ingest.detect.label_columns import BY_CHOICE
from manifest_studio.ingest.detect.sketch import Sketch, changes_only, keys_of, texts_down
from manifest_studio.ingest.notation.marks import explains_a_mark, is_a_note
from manifest_studio.ingest.notation.periods import is_period, split_period
from manifest_studio.ingest.notation.titles import squeezed
from manifest_studio.ingest.notation.units import is_unit
from manifest_studio.ingest.plan import Level, Place
from manifest_studio.ingest.roles import Role

ALONE = "only a heading, a note or a name"
_DEEPEST = 3
_LONGEST_HEADING = 160
_BULLET = re.compile(r"[.·•\-–]+\s*(?=[^\W\d])")


def add_sections(sketch: Sketch) -> None:
    headings = _headings(sketch)
    periods = {n: split for n, cell in headings.items() if (split := split_period(cell.text))}
    if any(map(_is_dated, sketch.having(Role.PERIOD))) and not any(
        not is_period(period) for period, _ in periods.values()
    ):
        periods = {}
    units = {n: cell for n, cell in headings.items() if is_unit(cell.text)}
    texts = {n: Cell(periods[n][1]) if n in periods else cell for n, cell in headings.items()}
    texts = {number: cell for number, cell in texts.items() if cell.text and number not in units}
    if periods:
        down = {number: Cell(period) for number, (period, _) in periods.items()}
        sketch.add(Level("Period rows", Place.SECTION, Role.PERIOD, rows=tuple(down), down=down))
    levels = _nested(sketch, texts)
    if texts and not _are_sections(sketch, texts):
        sketch.left_out_rows |= dict.fromkeys(texts.keys() - periods.keys(), ALONE)
        levels = []
    for level in reversed(levels):
        sketch.add(replace(level, role=Role.BREAKDOWN if _tells_rows_apart(sketch, level) else Role.NOTE))
    if units:
        level = Level("Unit rows", Place.SECTION, Role.UNIT, "MEASURE", rows=tuple(units), down=units)
        sketch.add(replace(level, role=Role.BREAKDOWN) if _tells_rows_apart(sketch, level) else level)
    sketch.heading_rows = (headings.keys() & sketch.layout.region.among.keys()) - sketch.left_out_rows.keys()


def _is_dated(level: Level) -> bool:
    return bool(level.samples) and all(map(is_period, level.samples[:5]))


def _headings(sketch: Sketch) -> dict[int, Cell]:
    region, choices = sketch.layout.region, sketch.choices.rows
    dated = {level.column for level in sketch.having(Role.PERIOD) if _is_dated(level)}
    is_short_of_keys = None
    headings: dict[int, Cell] = {}
    for number, row in region.among.items():
        seen, text = region.window.seen(row), tidied(" ".join(texts_in(region.window.seen(row))))
        is_prose = is_a_note(text) or len(text) > _LONGEST_HEADING or not re.search(r"\w|%", text)
        if choices.get(first_label(row)) == LEAVE_OUT:
            sketch.left_out_rows[number] = BY_CHOICE
        elif is_prose or (explains_a_mark(text) and not text[0].isalnum() and not _BULLET.match(text)):
            sketch.left_out_rows[number] = ALONE
        elif len(texts_in(seen)) > 1 and choices.get(first_label(row)) != "heading":
            if is_short_of_keys is None:
                is_short_of_keys = sketch.has_repeats(sketch.row_levels())
            headings |= {number: Cell(text)} if is_short_of_keys or _is_over_figures(sketch, seen) else {}
        elif not (kinds_in(seen).keys() & dated and is_period(text)):
            headings[number] = as_cell(next(filter(None, seen)))._replace(text=text)
    if "heading" in choices.values():
        marked = ((n, first_label(row)) for n, row in region.lines())
        headings |= {n: Cell(label) for n, label in marked if choices.get(label) == "heading"}
    return dict(sorted(headings.items()))


def _is_over_figures(sketch: Sketch, row: Row) -> bool:
    return any(column in sketch.figure_columns for column in kinds_in(row))


def _are_sections(sketch: Sketch, headings: dict[int, Cell]) -> bool:
    """A lone label may as well be a name that has no figures."""
    lines = sketch.layout.sample.lines
    filled = {number for number, _ in lines} | sketch.layout.region.among.keys()
    return (
        min(headings) <= lines[0][0]
        or "heading" in sketch.choices.rows.values()
        or all(cell.is_bold or number - 1 not in filled for number, cell in headings.items())
        or sketch.has_repeats(sketch.row_levels())
    )


def _nested(sketch: Sketch, headings: dict[int, Cell]) -> list[Level]:
    """Where headings follow one another, the first is the outer one. The outermost comes first."""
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
    if downs:
        downs[-1] = dict(sorted((_ends_by_indent(sketch, downs[-1]) | downs[-1]).items()))
    names = ["", *(f" {n}" for n in range(2, depth + 1))][::-1]
    return [
        Level(
            f"Section headings{name}",
            Place.SECTION,
            Role.NOTE,
            f"SECTION{name.replace(' ', '_')}",
            rows=tuple(number for number, cell in down.items() if cell.text),
            down=down,
        )
        for name, down in zip(names, downs, strict=False)
    ]


def _ends_by_indent(sketch: Sketch, headings: dict[int, Cell]) -> dict[int, Cell]:
    """A section whose rows are indented ends at the first row that is not."""
    ends = {}
    indent, is_indented = 0, False
    labels = {number: as_cell(next(filter(None, row))) for number, row in sketch.layout.sample.lines}
    for number, cell in sorted((labels | headings).items()):
        if number in headings:
            indent, is_indented = cell.indent, False
        elif cell.indent > indent:
            is_indented = True
        elif is_indented:
            ends[number], is_indented, indent = Cell(""), False, 1 << 10
    return ends


def _tells_rows_apart(sketch: Sketch, level: Level) -> bool:
    lines, others = sketch.lines(), sketch.row_levels()
    return len(set(keys_of([*others, level], lines))) > len(set(keys_of(others, lines)))


def add_indents(sketch: Sketch) -> None:
    """The label that each indented label stands under."""
    sample = sketch.layout.sample
    for level in reversed(sketch.having(Role.SERIES, Role.AREA, Role.BREAKDOWN, Role.LABEL)):
        cells = sample.cells[level.column] if level.column is not None else ()
        if len({_indent(cell) for cell in set(cells) if cell}) > 1:
            down = changes_only(_parents(sketch, level.column or 0))
            if any(cell.text for cell in down.values()):
                sketch.add(Level("Indents", Place.INDENT, Role.NOTE, "PART_OF", down=down))
            return


def _indent(cell: str | Cell) -> int:
    own = as_cell(cell)
    return own.indent + bool(_BULLET.match(own.text))


def _parents(sketch: Sketch, column: int) -> Iterator[tuple[int, Cell]]:
    stack: list[Cell] = []
    headings = sorted(sketch.heading_rows, reverse=True)
    for number, row in sketch.layout.region.lines():
        while headings and headings[-1] < number:
            stack, _ = [], headings.pop()
        if cell := cell_at(row, column):
            stack = [parent for parent in stack if parent.indent < _indent(cell)]
            stack.append(Cell(_BULLET.sub("", as_cell(cell).text, 1) if _BULLET.match(as_cell(cell).text) else as_cell(cell).text, indent=_indent(cell)))
        yield number, Cell(stack[-2].text if cell and len(stack) > 1 else "")


def tell_repeated_labels_apart(sketch: Sketch) -> None:
    """A label such as "Growth rate" may come many times, each time about the label before it."""
    keys, lines = sketch.row_levels(), sketch.lines()
    named = [n for n in keys if n.column is not None and n.role in (Role.SERIES, Role.AREA, Role.BREAKDOWN)]
    if not named or sketch.declaration.has_partial_keys or not sketch.has_repeats(keys):
        return
    rows = keys_of(keys, lines)
    figures = {(key, tuple(cell_at(row, n) for n in sketch.figure_columns)) for key, (_, row) in zip(rows, lines, strict=True)}
    counts = Counter(key for key, _ in figures)
    level = max(named, key=lambda level: (level.role is not Role.AREA, level.column or 0))
    repeated = {key[keys.index(level)] for key, count in counts.items() if count > 1} - {""}
    qualified, is_evident = _qualified(sketch, level, repeated)
    changed = replace(level, down=qualified)
    if not repeated or len(set(keys_of([changed, *sketch.row_levels(level)], lines))) <= len(counts):
        return
    question = Question(
        "repeats",
        f"{listed(map(quoted, sorted(repeated)), most=3)} stands in more than one row of "
        f"{quoted(level.key)}, with a different figure.",
        "qualify",
    )
    if (sketch.choices.repeats or (is_evident and "qualify") or sketch.answer(question)) == "qualify":
        sketch.change(level, down=qualified)


def _qualified(sketch: Sketch, level: Level, repeated: set[str]) -> tuple[dict[int, Cell], bool]:
    """Also whether the sheet itself shows them to differ, by an indent or an identifier."""
    lines, titles = list(sketch.layout.region.lines()), sketch.layout.sample.titles
    indents = [own for own in sketch.levels if own.place is Place.INDENT]
    parents = texts_down(indents[0], lines) if indents else [""] * len(lines)
    identifier = next((n for n in sketch.left_out_columns if squeezed(titles[n]) == "vector"), None)
    by_identifier: dict[str | Cell, str] = {}
    cells, before, is_evident = [], "", True
    for (number, row), text, parent in zip(lines, texts_down(level, lines), parents, strict=True):
        if text in repeated:
            owner = parent or before
            if identifier is not None:
                owner = by_identifier.setdefault(cell_at(row, identifier), owner)
            is_evident = is_evident and bool(parent or identifier is not None)
            text = f"{owner}: {text}" if owner else text
        else:
            before = text
        cells.append((number, Cell(text)))
    return changes_only(cells), is_evident

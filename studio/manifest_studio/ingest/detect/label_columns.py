"""The columns of a block: which hold figures, and what the others say about their rows."""

import re
from collections.abc import Iterator, Mapping

from manifest_server.sources.tables.files import ATTRIBUTE
from manifest_server.words import listed, quoted
from manifest_studio.ingest.choices import LEAVE_OUT, Question
from manifest_studio.ingest.containers.sheet import Cell, as_cell
from manifest_studio.ingest.detect.cells import cell_at, first_label
from manifest_studio.ingest.detect.columns import Meaning, parse_role, proposed_roles
from manifest_studio.ingest.detect.sketch import Sketch, changes_only, keys_of, samples_of
from manifest_studio.ingest.notation.periods import is_period
from manifest_studio.ingest.notation.titles import identifier, squeezed
from manifest_studio.ingest.plan import Level, Place
from manifest_studio.ingest.roles import IDENTIFYING, Role

BY_CHOICE = "you left it out"
HIDDEN = "hidden"


def add_columns(sketch: Sketch, like_the_first: Mapping[int, Meaning]) -> dict[int, Meaning]:
    """`like_the_first` holds the label columns' roles in the table's first block."""
    sample = sketch.layout.sample
    settled = {**_by_position(sketch), **like_the_first}
    for column, title in enumerate(sample.titles):
        if declared := sketch.declaration.roles.get(title):
            settled[column] = parse_role(declared, sample.titles)
        if title == sketch.declaration.series_column:
            count = max(len(sample.distinct[column]), len(sketch.declaration.metadata.series))
            is_replaced = sketch.choices.series and count == 1
            settled[column] = Meaning(Role.IGNORE if is_replaced else Role.SERIES)
    meanings = proposed_roles(sample, sketch.declaration, settled)
    chosen = {n: meaning for n, title in enumerate(sample.titles) if (meaning := sketch.chosen(title))}
    if any(meaning.role is Role.VALUE for meaning in chosen.values()) or not _figures_in(meanings | chosen):
        meanings = proposed_roles(sample, sketch.declaration, settled | chosen)
    hidden = sketch.layout.region.window.hidden_columns
    for column, meaning in (meanings := meanings | chosen).items():
        if column in hidden:
            sketch.left_out_columns |= {column: HIDDEN} if sample.distinct[column] else {}
        elif meaning.role is Role.VALUE:
            sketch.figure_columns.append(column)
        elif meaning.role is Role.FLAGS:
            sketch.flag_columns[column - 1] = column
        elif meaning.role is not Role.IGNORE:
            sketch.levels.append(_level(sketch, column, meaning))
        elif sample.distinct[column]:
            sketch.left_out_columns[column] = BY_CHOICE if column in chosen else "it adds nothing"
    if sketch.choices.rows:
        for number, row in sketch.layout.region.lines():
            if sketch.choices.rows.get(first_label(row)) == LEAVE_OUT:
                sketch.left_out_rows[number] = BY_CHOICE
    return meanings


def _figures_in(meanings: Mapping[int, Meaning]) -> list[int]:
    return [column for column, meaning in meanings.items() if meaning.role is Role.VALUE]


def _by_position(sketch: Sketch) -> dict[int, Meaning]:
    """Under several header rows a title says little, and where a column stands says more."""
    header, sample, region = sketch.layout.header, sketch.layout.sample, sketch.layout.region
    window, marked = region.window, region.figure_columns
    outside = (n for n in range(header.width) if n in window.hidden_columns or n not in window.columns)
    settled = dict.fromkeys(outside, Meaning(Role.IGNORE))
    if len(header.main_rows) == 1 and not marked and not header.main_rows[0].holds_identifiers:
        return settled
    for column in range(header.first_figures, header.width):
        is_headed = any(column in row.headings for row in header.rows)
        if column in settled or not (sample.distinct[column] or is_headed):
            continue
        if marked and column not in marked:
            settled[column] = Meaning(Role.IGNORE)
        elif column in header.numeric or sample.holds_figures(column) or not sample.distinct[column]:
            settled[column] = Meaning(Role.VALUE)
        elif settled.get(column - 1) == Meaning(Role.VALUE) and max(map(len, sample.judged(column))) < 5:
            settled[column] = Meaning(Role.FLAGS)
    return settled


def _level(sketch: Sketch, column: int, meaning: Meaning) -> Level:
    sample = sketch.layout.sample
    title = re.sub(f"(?i)^{ATTRIBUTE}", "", sample.written_titles[column])
    own = identifier(title) or f"COLUMN_{column + 1}"
    is_named = meaning.role in (Role.BREAKDOWN, Role.NOTE)
    name = meaning.name or (own if is_named else "")
    samples = samples_of(sample.judged(column))
    return Level(sample.titles[column], Place.COLUMN, meaning.role, name, column, samples=samples)


def fill_blanks(sketch: Sketch) -> None:
    """A printed table names a thing once, in a merged cell or above cells that it leaves blank."""
    keys = [level for level in sketch.having(*IDENTIFYING) if level.column is not None and not level.down]
    named = {level.key for level in keys}
    labels = [level for level in sketch.having(Role.LABEL) if level.name in named]
    for level in (*keys, *labels):
        _fill_merged(sketch, level)
    keys = [level for level in sketch.levels if level.key in named]
    periods = [level for level in keys if level.role is Role.PERIOD]
    # A year that is given once beside its months is carried to them without a question.
    years = [n for n in periods if len(periods) > 1 and any(map(is_period, n.samples))]
    if _blanks_mean(sketch, keys, years) == "above":
        for level in (level for level in (*keys, *labels) if level not in years):
            sketch.change(level, down=changes_only(_filled(sketch, level, keys)))


def _fill_merged(sketch: Sketch, level: Level) -> None:
    region = sketch.layout.region
    body = range(region.sample[0][0], region.last_row + 1)
    merges = (m for m in sketch.layout.sheet.merges if m.left == level.column and m.top in body)
    tops = {row: merge.top for merge in merges for row in range(merge.top + 1, merge.bottom + 1)}
    if tops and level.column is not None:
        rows = dict(region.lines()) | region.among
        cells = ((n, cell_at(rows.get(tops.get(n, n), []), level.column)) for n in sorted(rows))
        sketch.change(level, down=changes_only((number, as_cell(cell)) for number, cell in cells))


def _blanks_mean(sketch: Sketch, keys: list[Level], years: list[Level]) -> str:
    if sketch.choices.blanks or sketch.declaration.format or not keys:
        return sketch.choices.blanks
    sample = sketch.layout.sample
    if not any("" in sample.texts[level.column or 0] for level in keys):
        return ""
    lines = [line for line in sketch.lines() if not is_a_sum(first_label(line[1]))]
    rows = keys_of(keys, lines)
    for position, level in enumerate(keys):
        names = [label for label in sketch.having(Role.LABEL) if label.name == level.key]
        texts = ["".join(key) for key in keys_of([level, *names], lines)]
        named = [text for text in texts if text]
        if not (texts and texts[0]) or len(named) == len(texts) or level in years:
            continue
        filled = [(*row[:position], text, *row[position + 1 :]) for row, text in zip(rows, _down(texts), strict=True)]
        would_repeat = len(set(filled)) < len(set(rows))
        is_named_once = position == 0 and len(set(named)) == len(named)
        is_needed = len(set(filled)) > len(set(rows))
        is_wanted = level.role is Role.AREA or (level.role is Role.PERIOD and not years)
        if is_named_once or is_needed or (is_wanted and not would_repeat):
            return sketch.answer(_about_blanks(level, "total" if would_repeat else "above"))
    return ""


def is_a_sum(label: str) -> bool:
    return squeezed(label) in ("total", "totals", "grandtotal", "sum")


def _down(texts: list[str]) -> Iterator[str]:
    above = ""
    for text in texts:
        yield (above := text or above)


def _about_blanks(level: Level, proposal: str) -> Question:
    such_as = listed(map(quoted, level.samples[:2]), "or")
    return Question(
        "blanks",
        f"Some rows leave {quoted(level.key)} blank, where others have {such_as}. That may mean "
        "the total, or the same as above.",
        proposal,
    )


def _filled(sketch: Sketch, level: Level, keys: list[Level]) -> Iterator[tuple[int, Cell]]:
    """A blank stays where a new outer label has begun, and the row has no inner one."""
    column, above = level.column or 0, Cell("")
    outer = [key.column for key in keys if key.column is not None and key.column < column]
    inner = [key.column for key in keys if key.column is not None and key.column > column]
    earlier: list[str | Cell] = []
    for number, row in sketch.layout.region.lines():
        labels = [cell_at(row, n) or old for n, old in zip(outer, earlier or [""] * len(outer), strict=True)]
        is_its_total = level.role is not Role.PERIOD and labels != earlier and not any(cell_at(row, n) for n in inner)
        if cell_at(row, column) or is_its_total:
            above = as_cell(cell_at(row, column))
        earlier = labels
        yield number, above

"""Fills in the label cells that are blank because they are merged or repeat the cell above."""

from collections.abc import Iterator

from manifest_server.common.messages import tr
from manifest_server.common.words import listed, quoted
from manifest_studio.ingest.choice_values import BlankLabel
from manifest_studio.ingest.choices import TableQuestion
from manifest_studio.ingest.containers.sheet import Cell, as_cell
from manifest_studio.ingest.detect.cells import cell_at, fill_down, first_label
from manifest_studio.ingest.detect.sketch import BlockSketch, changes_only, keys_of
from manifest_studio.ingest.notation.periods import is_period
from manifest_studio.ingest.notation.titles import title_key
from manifest_studio.ingest.plan import Level
from manifest_studio.ingest.roles import IDENTIFYING, LevelRole


def fill_blanks(sketch: BlockSketch) -> None:
    """Fills in the labels that a table gives once, in a merged cell or above blank cells."""
    keys = [
        level
        for level in sketch.having(*IDENTIFYING)
        if level.column is not None and not level.down
    ]
    named = {level.key for level in keys}
    labels = [level for level in sketch.having(LevelRole.LABEL) if level.name in named]
    for level in (*keys, *labels):
        _fill_merged(sketch, level)
    keys = [level for level in sketch.levels if level.key in named]
    periods = [level for level in keys if level.role is LevelRole.PERIOD]
    # A year that is given once beside its months is carried to them without a question.
    years = [n for n in periods if len(periods) > 1 and any(map(is_period, n.samples))]
    if _meaning_of_blanks(sketch, keys, years) == BlankLabel.ABOVE:
        for level in (level for level in (*keys, *labels) if level not in years):
            sketch.change(level, down=changes_only(_filled_cells(sketch, level, keys)))


def _fill_merged(sketch: BlockSketch, level: Level) -> None:
    region = sketch.layout.region
    body = range(region.sample[0][0], region.last_row + 1)
    merges = (m for m in sketch.layout.sheet.merges if m.left == level.column and m.top in body)
    tops = {row: merge.top for merge in merges for row in range(merge.top + 1, merge.bottom + 1)}
    if tops and level.column is not None:
        rows = dict(region.lines()) | region.among
        cells = ((n, cell_at(rows.get(tops.get(n, n), []), level.column)) for n in sorted(rows))
        sketch.change(level, down=changes_only((number, as_cell(cell)) for number, cell in cells))


def _meaning_of_blanks(sketch: BlockSketch, keys: list[Level], years: list[Level]) -> str:
    """Returns the `BlankLabel` that is chosen or proposed, or "" if blanks raise no doubt."""
    if sketch.choices.blanks or sketch.declaration.format or not keys:
        return sketch.choices.blanks
    sample = sketch.layout.sample
    if not any("" in sample.texts[level.column or 0] for level in keys):
        return ""
    lines = [line for line in sketch.lines() if not _is_a_sum(first_label(line[1]))]
    rows = keys_of(keys, lines)
    for position, level in enumerate(keys):
        names = [label for label in sketch.having(LevelRole.LABEL) if label.name == level.key]
        texts = ["".join(key) for key in keys_of([level, *names], lines)]
        named = [text for text in texts if text]
        if not (texts and texts[0]) or len(named) == len(texts) or level in years:
            continue
        filled = [
            (*row[:position], text, *row[position + 1 :])
            for row, text in zip(rows, fill_down(texts), strict=True)
        ]
        would_repeat = len(set(filled)) < len(set(rows))
        is_named_once = position == 0 and len(set(named)) == len(named)
        is_needed = len(set(filled)) > len(set(rows))
        is_wanted = level.role is LevelRole.AREA or (level.role is LevelRole.PERIOD and not years)
        # Another column may name the rows that this one leaves blank, and only those.
        others = zip(*rows, strict=True)
        is_wanted = is_wanted and not any(
            all(bool(a) != bool(b) for a, b in zip(texts, other, strict=True)) for other in others
        )
        if is_named_once or is_needed or (is_wanted and not would_repeat):
            return sketch.ask(
                _question_about_blanks(
                    level, BlankLabel.TOTAL if would_repeat else BlankLabel.ABOVE
                )
            )
    return ""


def _is_a_sum(label: str) -> bool:
    return title_key(label) in ("total", "totals", "grandtotal", "sum")


def _question_about_blanks(level: Level, proposal: str) -> TableQuestion:
    such_as = listed(map(quoted, level.samples[:2]), "or")
    return TableQuestion(
        "blanks",
        tr(
            "Some rows leave {column} blank, where others have {examples}. That may mean the "
            "total, or the same as above.",
            column=quoted(level.key),
            examples=such_as,
        ),
        proposal,
    )


def _filled_cells(
    sketch: BlockSketch, level: Level, keys: list[Level]
) -> Iterator[tuple[int, Cell]]:
    """Yields each row's number and its label, where a blank takes the label above it.

    A blank stays where a new outer label has begun, and the row has no inner one.
    """
    column, above = level.column or 0, Cell("")
    outer = [key.column for key in keys if key.column is not None and key.column < column]
    inner = [key.column for key in keys if key.column is not None and key.column > column]
    earlier: list[str | Cell] = []
    for number, row in sketch.layout.region.lines():
        labels = [
            cell_at(row, n) or old
            for n, old in zip(outer, earlier or [""] * len(outer), strict=True)
        ]
        is_its_total = (
            level.role is not LevelRole.PERIOD
            and labels != earlier
            and not any(cell_at(row, n) for n in inner)
        )
        if cell_at(row, column) or is_its_total:
            above = as_cell(cell_at(row, column))
        earlier = labels
        yield number, above

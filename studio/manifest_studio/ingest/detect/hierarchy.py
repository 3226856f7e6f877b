"""Finds labels that belong to other labels, by an indent or because they come again under each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from manifest_server.common.messages import tr
from manifest_server.common.words import listed, quoted
from manifest_studio.ingest.choice_values import RepeatedLabel
from manifest_studio.ingest.choices import TableQuestion
from manifest_studio.ingest.containers.sheet import Cell, NumberedRow, as_cell
from manifest_studio.ingest.detect.cells import cell_at, distinct
from manifest_studio.ingest.detect.sketch import BlockSketch, cells_down, changes_only, keys_of
from manifest_studio.ingest.notation.marks import likeness, split_label_marks, without_bullet
from manifest_studio.ingest.notation.titles import title_key
from manifest_studio.ingest.plan import Level, LevelPosition
from manifest_studio.ingest.roles import LevelRole
from manifest_studio.ingest.stored_names import shown_as

_NAMING = (LevelRole.SERIES, LevelRole.AREA, LevelRole.BREAKDOWN)
_FEWEST_ROWS_IN_A_GROUP = 3
_MOST_ROUNDS = 3
"""Labels that one round tells apart can tell others apart in the next."""


def add_indents(sketch: BlockSketch) -> None:
    """Adds a level that holds the labels that each indented label stands under."""
    for level in reversed(sketch.having(*_NAMING, LevelRole.LABEL)):
        cells = sketch.layout.sample.cells[level.column] if level.column is not None else ()
        if len({_indent(as_cell(cell)) for cell in set(cells) if cell}) > 1:
            lines = list(sketch.layout.region.lines())
            parents = (Cell(" > ".join(path[:-1])) for path in _paths(sketch, level, lines))
            down = changes_only(zip((number for number, _ in lines), parents, strict=True))
            if any(cell.text for cell in down.values()):
                sketch.add(
                    Level(
                        shown_as("Indents", tr("Indents")),
                        LevelPosition.INDENT,
                        LevelRole.NOTE,
                        "PART_OF",
                        down=down,
                    )
                )
            return


def _indent(cell: Cell) -> int:
    return cell.indent + (without_bullet(cell.text) != cell.text)


def _paths(sketch: BlockSketch, level: Level, lines: Sequence[NumberedRow]) -> Iterator[list[str]]:
    """Yields, for each row, the labels that it is indented under and then its own."""
    stack: list[tuple[int, str]] = []
    starts = sorted(
        (
            n
            for section in sketch.levels
            if section.place is LevelPosition.SECTION
            for n in section.rows
        ),
        reverse=True,
    )
    for (number, _), cell in zip(lines, cells_down(level, lines), strict=True):
        while starts and starts[-1] <= number:
            starts.pop()
            stack = []
        stack = [entry for entry in stack if entry[0] < _indent(cell) or not cell.text]
        if cell.text:
            stack.append((_indent(cell), without_bullet(split_label_marks(cell.text)[0])))
        yield [label for _, label in stack] if cell.text else [""]


def tell_repeated_labels_apart(sketch: BlockSketch) -> None:
    """Qualifies a label such as "Growth rate", which comes many times, by the label it is about."""
    named = [
        level for level in sketch.row_levels() if level.column is not None and level.role in _NAMING
    ]
    if (
        not named
        or sketch.declaration.has_partial_keys
        or not sketch.has_repeats(sketch.row_levels())
    ):
        return
    level = max(named, key=lambda level: (level.role is not LevelRole.AREA, level.column or 0))
    if not (repeated := _repeated_labels(sketch, level)):
        return
    lines, before = list(sketch.layout.region.lines()), list(sketch.levels)
    paths = list(_paths(sketch, level, lines))
    examples = distinct(path[-1] for path in paths if likeness(path[-1]) in repeated)
    is_evident = all(len(path) > 1 for path in paths if likeness(path[-1]) in repeated)
    if (identifier := _identifier_column(sketch)) is None:
        level = _with_groups(sketch, level, lines, repeated)
    for _ in range(_MOST_ROUNDS):
        if still := _repeated_labels(sketch, level):
            labels = _qualify_labels(list(_paths(sketch, level, lines)), still)
            level = sketch.change(level, down=_headings_down(lines, labels, identifier))
    text = tr(
        "{examples} stands in more than one row of {column}, with a different figure.",
        examples=listed(map(quoted, examples), most=3),
        column=quoted(level.key),
    )
    # Rows that this does not tell apart are a fault, which the load then names.
    if _repeated_labels(sketch, level):
        sketch.levels[:] = before
    elif sketch.choices.repeats or not (is_evident or identifier is not None):
        question = TableQuestion("repeats", text, RepeatedLabel.QUALIFY)
        if sketch.ask(question) != RepeatedLabel.QUALIFY:
            sketch.levels[:] = before


def _repeated_labels(sketch: BlockSketch, level: Level) -> set[str]:
    """Returns the `likeness` of each label whose rows have the same headings and other figures."""
    lines = sketch.lines()
    keys = keys_of([level, *sketch.row_levels(without=level)], lines)
    figures = (tuple(cell_at(row, column) for column in sketch.figure_columns) for _, row in lines)
    counts = Counter(key for key, _ in set(zip(keys, figures, strict=True)))
    return {key[0] for key, count in counts.items() if count > 1} - {""}


def _identifier_column(sketch: BlockSketch) -> int | None:
    """Returns the column of vector numbers, if there is one.

    Statistics Canada numbers each line of figures, which shows that two labels differ.
    """
    titles = sketch.layout.sample.titles
    return next((n for n in sketch.left_out_columns if title_key(titles[n]) == "vector"), None)


def _with_groups(
    sketch: BlockSketch, level: Level, lines: Sequence[NumberedRow], repeated: set[str]
) -> Level:
    """Makes section headings of labels that each head the same rows, and returns the level left."""
    cells = dict(zip((number for number, _ in lines), cells_down(level, lines), strict=True))
    heads = {
        n: cell for n, cell in cells.items() if cell.text and likeness(cell.text) not in repeated
    }
    has_several_heads = len(distinct(cell.text for cell in heads.values())) > 1
    is_grouped = has_several_heads and len(heads) * _FEWEST_ROWS_IN_A_GROUP <= len(cells)
    numbers = list(cells)
    has_members = all(a not in heads or b not in heads for a, b in pairwise(numbers))
    if not (is_grouped and has_members and numbers[0] in heads and numbers[-1] not in heads):
        return level
    sketch.add(
        Level(
            shown_as("Rows that head others", tr("Rows that head others")),
            LevelPosition.SECTION,
            LevelRole.BREAKDOWN,
            "GROUP",
            rows=tuple(heads),
            down=heads,
        )
    )
    return sketch.change(level, down=changes_only((cells | dict.fromkeys(heads, Cell(""))).items()))


def _qualify_labels(paths: list[list[str]], repeated: set[str]) -> list[str]:
    """Returns each row's label, with what tells it apart if it is repeated.

    A repeated label gets those that it is indented under, up to one that is not repeated. Failing
    that it gets the last unrepeated label before it.
    """
    labels, last = [], ""
    for path in paths:
        start = max(
            (n for n, label in enumerate(path) if likeness(label) not in repeated), default=-1
        )
        lineage = path[start:] if start >= 0 else [last, *path]
        labels.append(": ".join(filter(None, lineage)))
        last = path[-1] if start == len(path) - 1 else last
    return labels


def _headings_down(
    lines: Sequence[NumberedRow], labels: list[str], identifier: int | None
) -> dict[int, Cell]:
    first: dict[object, str] = {}
    keys = (number if identifier is None else cell_at(row, identifier) for number, row in lines)
    headings = (Cell(first.setdefault(key, label)) for key, label in zip(keys, labels, strict=True))
    return changes_only(zip((number for number, _ in lines), headings, strict=True))

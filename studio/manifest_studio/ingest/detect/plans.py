"""Proposes the plan for one table, from what its sheets show and what the officer has chosen."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.words import listed, quoted
from manifest_server.sources.tables.files import OBSERVATIONS
from manifest_studio.ingest.choices import TableChoices, TableQuestion
from manifest_studio.ingest.detect import whole_periods
from manifest_studio.ingest.detect.alike_blocks import (
    add_block_levels,
    agree_on_levels,
    agree_on_the_area,
    is_aligned,
)
from manifest_studio.ingest.detect.blanks import fill_blanks
from manifest_studio.ingest.detect.cells import CellKind, first_label, kinds_in
from manifest_studio.ingest.detect.frequencies import detect_frequencies
from manifest_studio.ingest.detect.header_levels import add_header_levels
from manifest_studio.ingest.detect.hierarchy import add_indents, tell_repeated_labels_apart
from manifest_studio.ingest.detect.identifiers import series_of, title_of
from manifest_studio.ingest.detect.label_columns import add_columns
from manifest_studio.ingest.detect.period_headings import (
    complete_period_columns,
    set_apart_other_rows,
)
from manifest_studio.ingest.detect.regions import SheetArea
from manifest_studio.ingest.detect.sections import add_sections
from manifest_studio.ingest.detect.sketch import BlockSketch
from manifest_studio.ingest.detect.tables import FoundTable
from manifest_studio.ingest.detect.values import number_style
from manifest_studio.ingest.notation.marks import is_a_note
from manifest_studio.ingest.notation.titles import identifier
from manifest_studio.ingest.notation.units import is_an_index_base, is_percent, says_change
from manifest_studio.ingest.plan import Block, Level, LevelPosition, Omission, Plan
from manifest_studio.ingest.roles import AssignedRole, LevelRole
from manifest_studio.ingest.stored_names import shown_as

_UNLABELLED = shown_as("without a label", tr("without a label"))
_UNHEADED = shown_as("in a column without a heading", tr("in a column without a heading"))
_RESERVED = (*OBSERVATIONS.required, *OBSERVATIONS.optional, "OBS_FLAG", "OBS_CONF")


def propose_plan(table: FoundTable, choices: TableChoices, table_id: str) -> Plan:
    """Returns the plan for a table, with the questions that it leaves open.

    `table_id` is proposed for the series of a table that names none.
    """
    sketches = [BlockSketch(layout, table.declaration, choices) for layout in table.layouts]
    like_the_first: dict[int, AssignedRole] = {}
    for sketch in sketches:
        meanings = _add_levels(sketch, like_the_first if is_aligned(sketch, sketches[0]) else {})
        if sketch is sketches[0]:
            first = min(sketch.figure_columns)
            like_the_first = {
                n: meaning
                for n, meaning in meanings.items()
                if n < first and meaning.role is not LevelRole.LABEL
            }
    agree_on_levels(sketches)
    add_block_levels(table, sketches)
    agree_on_the_area(sketches, bool(choices.area))
    blocks = []
    for sketch in sketches:
        whole_periods.settle_periods(sketch, bool(choices.period))
        _name_levels(sketch)
        blocks.append(_block(sketch))
    numbers, is_decimal_settled = number_style(sketches)
    series = series_of(table, sketches[0], table_id)
    _ask_about_the_unit(sketches[0])
    questions = _once_each(
        [question for sketch in sketches for question in sketch.questions], table.key
    )
    for question in questions:
        choices = choices.choosing(question.setting, question.proposal, question.subjects)
    return Plan(
        table.key,
        tuple(blocks),
        table.declaration,
        choices,
        tuple(questions),
        numbers,
        is_decimal_settled,
        choices.title or title_of(table, sketches[0]),
        series,
    )


def _add_levels(
    sketch: BlockSketch, like_the_first: Mapping[int, AssignedRole]
) -> dict[int, AssignedRole]:
    meanings = add_columns(sketch, like_the_first)
    if not sketch.figure_columns:
        raise InputError(tr("{name} has no column of figures.", name=sketch.layout.sheet.name))
    fill_blanks(sketch)
    complete_period_columns(sketch)
    add_sections(sketch)
    add_indents(sketch)
    add_header_levels(sketch)
    if not sketch.figure_columns:
        raise InputError(tr("{name} has no column of figures.", name=sketch.layout.sheet.name))
    set_apart_other_rows(sketch)
    tell_repeated_labels_apart(sketch)
    return meanings


def _name_levels(sketch: BlockSketch) -> None:
    """Gives each breakdown and note the name of its column in the project's table."""
    taken: Counter[tuple[bool, str]] = Counter()
    for level in sketch.having(LevelRole.BREAKDOWN, LevelRole.NOTE, LevelRole.UNIT):
        is_a_unit = level.role is LevelRole.UNIT
        if is_a_unit and level.place is not LevelPosition.COLUMN:
            continue
        name = "UNIT_MEASURE" if is_a_unit else level.name or identifier(level.key)
        name = f"{name}_2" if name in _RESERVED else name
        taken[level.role is LevelRole.NOTE, name] += 1
        if (count := taken[level.role is LevelRole.NOTE, name]) > 1:
            if (
                level.role is not LevelRole.NOTE
                and level.place is LevelPosition.COLUMN
                and sketch.chosen(level.key)
            ):
                raise InputError(
                    tr(
                        "{name} has two columns for {column}. Give one of them another role or "
                        "another name.",
                        name=sketch.layout.sheet.name,
                        column=name,
                    )
                )
            name = f"{name}_{count if level.column is None else level.column + 1}"
        sketch.change(level, name=name)
    sheet = sketch.layout.sheet.name
    if len(levels := sketch.having(LevelRole.MULTIPLIER)) > 1:
        raise InputError(
            tr(
                "{name}: only one of {columns} can be the multiplier.",
                name=sheet,
                columns=_keys(levels),
            )
        )
    if len(levels := sketch.having(LevelRole.ACTION)) > 1:
        raise InputError(
            tr(
                "{name}: only one of {columns} can be the action.",
                name=sheet,
                columns=_keys(levels),
            )
        )


def _keys(levels: list[Level]) -> str:
    return listed(quoted(level.key) for level in levels)


def _block(sketch: BlockSketch) -> Block:
    region, header, sample = sketch.layout.region, sketch.layout.header, sketch.layout.sample
    first = min([region.sample[0][0], *region.among])
    hidden = (row for row in region.window.hidden_rows if first <= row <= region.last_row)
    left_out = dict.fromkeys(hidden, Omission.HIDDEN)
    left_out |= dict.fromkeys(region.repeated_header, Omission.HEADER_AGAIN)

    def finest_first(level: Level) -> tuple[int, ...]:
        is_ranked = level.role in (LevelRole.AREA, LevelRole.LABEL) and level.column is not None
        return tuple(-n for n in sample.fineness(level.column or 0)) if is_ranked else (0, 0)

    return Block(
        sketch.layout.sheet,
        first,
        region.last_row,
        range(region.window.columns.start, header.width),
        dict(enumerate(sample.titles)),
        tuple(sketch.figure_columns),
        tuple(sorted(sketch.levels, key=finest_first)),
        sketch.layout.caption,
        sketch.flag_columns,
        sketch.left_out_columns,
        left_out | sketch.left_out_rows,
        _strays(sketch),
        region.runs_to_the_end,
        region.window.columns.stop < SheetArea.columns.stop,
        tuple(row.number for row in header.rows),
        frozenset(sketch.heading_rows),
        tuple(number for number, _ in header.title_lines),
        tuple(number for number, _ in region.below),
        *detect_frequencies(sketch),
    )


def _strays(sketch: BlockSketch) -> Counter[str]:
    """Counts the numbers around a block that have no place in it, by where they stand."""
    layout, strays = sketch.layout, Counter[str]()
    for lines, is_above in ((layout.header.title_lines, True), (layout.region.below, False)):
        for _, row in lines:
            kinds = list(kinds_in(layout.region.window.seen(row)).values())
            # A number before a text is that of a table or a footnote, and one after it a fact.
            is_a_remark = (
                CellKind.TEXT in kinds
                and (is_above or kinds[-1] is CellKind.TEXT)
                and len(kinds) == 2
            )
            if not is_a_remark and not is_a_note(first_label(row)):
                place = _beside(first_label(row)) if CellKind.TEXT in kinds else _UNLABELLED
                strays[place] += kinds.count(CellKind.FIGURE)
    for column, reason in sketch.left_out_columns.items():
        if reason is Omission.UNTITLED:
            strays[_UNHEADED] += sum(map(bool, layout.sample.texts[column]))
    return +strays  # without the places that have none


def _beside(label: str) -> str:
    return shown_as(f"beside {quoted(label)}", tr("beside {label}", label=quoted(label)))


def _ask_about_the_unit(sketch: BlockSketch) -> None:
    """Asks for the unit where the title speaks of changes and gives an index base.

    A table of changes often repeats the base of the index that they are changes in.
    """
    caption = sketch.layout.caption
    about = [line for line in (*caption.lines, sketch.layout.sheet.tab) if says_change(line)]
    is_shared = any(
        is_an_index_base(line)
        or re.search(r"(?i)\b(and|y|et|e|und)\b.{0,20}(chang|var|évol|veränd)", line)
        for line in about
    )
    if about and is_an_index_base(caption.unit) and not is_shared and not is_percent(caption.unit):
        text = tr(
            "The title has changes, and the base {unit}. What is the unit?",
            unit=quoted(caption.unit),
        )
        sketch.ask(TableQuestion("unit", text, "%"))


def _once_each(questions: list[TableQuestion], table: str) -> list[TableQuestion]:
    unique: dict[tuple[str, tuple[str, ...]], TableQuestion] = {}
    for question in questions:
        unique.setdefault((question.setting, question.subjects), replace(question, table=table))
    return list(unique.values())

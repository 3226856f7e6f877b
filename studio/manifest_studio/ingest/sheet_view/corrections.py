"""Offers the corrections that fit the selected cells, each with the change that it makes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from manifest_server.common.errors import InputError
from manifest_server.common.messages import join_texts, tr, trc
from manifest_server.common.words import quoted
from manifest_studio.ingest.choice_values import RowUse
from manifest_studio.ingest.choices import LEAVE_OUT, LoadRequest
from manifest_studio.ingest.detect.cells import first_label, tidy_text
from manifest_studio.ingest.notation.titles import identifier
from manifest_studio.ingest.pipeline.planned_tables import PlannedTable
from manifest_studio.ingest.plan import Block, Level, LevelPosition
from manifest_studio.ingest.read.reading_report import column_letters
from manifest_studio.ingest.roles import AssignedRole, LevelRole
from manifest_studio.ingest.sheet_view.marked_ranges import (
    figures_within,
    mark_as_table,
    with_sheet_choices,
)
from manifest_studio.ingest.sheet_view.parts import CellPart, SheetMap, TablePart
from manifest_studio.ingest.sheet_view.rows import CellRange
from manifest_studio.ingest.sheet_view.wording import breakdown_name, level_name
from manifest_studio.ingest.stored_names import as_stored

Change = Callable[[LoadRequest, str], LoadRequest]
"""Takes the request, and the text that was typed or the option that was picked."""


_MOST_AT_ONCE = 200
_USUAL_ROLES = {
    LevelRole.PERIOD: tr("The period"),
    LevelRole.AREA: tr("The areas"),
    LevelRole.SERIES: tr("The series"),
    LevelRole.BREAKDOWN: tr("A breakdown called"),
    LevelRole.UNIT: tr("The unit"),
    LevelRole.NOTE: tr("A note"),
    LevelRole.STATUS: tr("Flags"),
    LevelRole.VALUE: tr("Figures"),
    LevelRole.IGNORE: tr("Left out"),
}
_RARER_ROLES = {
    LevelRole.MEASURE: tr("A measure with a series of its own"),
    LevelRole.TITLE: tr("Part of the title"),
    LevelRole.MULTIPLIER: tr("The multiplier, as a power of ten or in words"),
    LevelRole.FACTOR: tr("The multiplier, as a number such as 1000"),
    LevelRole.CONFIDENTIALITY: tr("Confidentiality"),
}
_RARER_COLUMN_ROLES = {
    LevelRole.FLAGS: tr("Flags of the column before"),
    LevelRole.ESTIMATED_AFTER: tr("The last year that is no estimate"),
    LevelRole.ACTION: tr("An SDMX action"),
}
_CODED = (LevelRole.SERIES, LevelRole.AREA, LevelRole.BREAKDOWN, LevelRole.UNIT, LevelRole.STATUS)
_UNIT_BEARING = (
    LevelRole.SERIES,
    LevelRole.MEASURE,
    LevelRole.BREAKDOWN,
    LevelRole.LABEL,
    LevelRole.TITLE,
    LevelRole.UNIT,
)


@dataclass(frozen=True)
class Correction:
    """Describes one thing that the officer can say about the selected cells."""

    id: str
    """Identifies it among the selection's corrections, in any language."""
    subject: str
    """Says what it is about, as in "Column B is". Those with one subject are shown together."""
    label: str
    change: Change
    is_current: bool = False
    prompt: str = ""
    """Holds the label of the field to type in, if the correction needs a text."""
    text: str = ""
    """Holds the text that the field starts with."""
    options: Mapping[str, str] = field(default_factory=dict)

    @property
    def button(self) -> str:
        """Returns its label, with an ellipsis if it goes on to ask for something."""
        return join_texts("", [self.label, "…"]) if self.prompt else self.label


def corrections_for(sheet_map: SheetMap, selection: CellRange) -> list[Correction]:
    actions = list(_range_corrections(sheet_map, selection))
    if table := sheet_map.table:
        cell_part = sheet_map.part_at(selection.top, selection.left)
        if selection.is_one_cell:
            actions += _cell_corrections(sheet_map, table, selection, cell_part)
        elif level := _only_level(sheet_map, selection):
            actions += level_corrections(table, level)
        elif len(selection.columns) == 1:
            actions += _column_corrections(sheet_map, table, selection, cell_part.block)
        if not selection.is_one_cell and len(selection.columns) > 1 and cell_part.block:
            actions += _many_columns_corrections(table, cell_part.block, selection)
        if cell_part.block:
            actions += _row_corrections(sheet_map, table, cell_part.block, selection)
    return [*actions, *_sheet_corrections(sheet_map)]


def level_corrections(table: PlannedTable, level: Level) -> list[Correction]:
    if level.place is LevelPosition.COLUMN and level.column is not None:
        subject = _column_subject(level.column)
    else:
        subject = tr("{level}: read as", level=level_name(level))
    is_a_column = level.place is LevelPosition.COLUMN
    called = breakdown_name(level) if level.role is LevelRole.BREAKDOWN else as_stored(level.name)
    return list(_role_corrections(table, subject, level.key, level.role, called, is_a_column))


def _column_subject(column: int) -> str:
    return tr("Column {column} is", column=column_letters(column))


def _change_to_answer(
    table: PlannedTable, setting: str, answer: str, subjects: Sequence[str]
) -> Change:
    return lambda request, _: request.choosing(table.key, setting, answer, subjects)


def _change_to_typed_text(
    table: PlannedTable, setting: str, subjects: Sequence[str] = ()
) -> Change:
    return lambda request, text: request.choosing(table.key, setting, text.strip(), subjects)


def _only_level(sheet_map: SheetMap, selection: CellRange) -> Level | None:
    """Returns the level that both ends of the selection are headings of."""
    first = sheet_map.part_at(selection.top, selection.left).level
    last = sheet_map.part_at(selection.bottom, selection.right).level
    return first if first and last and first.key == last.key else None


def _range_corrections(sheet_map: SheetMap, selection: CellRange) -> Iterator[Correction]:
    if selection.is_one_cell or _only_level(sheet_map, selection):
        return
    if figures := figures_within(sheet_map, selection):
        subject = tr("The figures in {cells}", cells=figures.address)
        yield Correction(
            "the table",
            subject,
            tr("This is the table"),
            lambda request, _: mark_as_table(sheet_map, request, figures, False),
        )
        if sheet_map.blocks or sheet_map.other_blocks:
            yield Correction(
                "another table",
                subject,
                tr("This is another table"),
                lambda request, _: mark_as_table(sheet_map, request, figures, True),
            )


def _sheet_corrections(sheet_map: SheetMap) -> Iterator[Correction]:
    sheet, choices = sheet_map.rows.sheet, sheet_map.choices
    is_one_of_many = sheet_map.table and len(sheet_map.table.found.sheets) > 1
    subject = tr("This sheet, and those like it") if is_one_of_many else tr("This sheet")

    def unmark(request: LoadRequest, _: str) -> LoadRequest:
        return with_sheet_choices(
            sheet_map, request, lambda _, present: replace(present, extents=())
        )

    def toggle_hidden(request: LoadRequest, _: str) -> LoadRequest:
        reads = not choices.reads_hidden
        return with_sheet_choices(
            sheet_map, request, lambda _, present: replace(present, reads_hidden=reads)
        )

    if choices.extents:
        yield Correction("unmark", subject, tr("Back to the proposed table"), unmark)
    if sheet.hidden_rows or sheet.hidden_columns:
        label = (
            tr("Leave out the hidden cells")
            if choices.reads_hidden
            else tr("Read the hidden cells")
        )
        yield Correction("hidden cells", subject, label, toggle_hidden)


def _cell_corrections(
    sheet_map: SheetMap, table: PlannedTable, cell: CellRange, cell_part: CellPart
) -> Iterator[Correction]:
    text = sheet_map.rows.cell(cell.top, cell.left).text
    if cell_part.part is TablePart.OTHER_TABLE or sheet_map.is_unread(cell.top, cell.left):
        return
    if cell_part.level:
        yield from level_corrections(table, cell_part.level)
        yield from _unit_corrections(table, cell_part.level, cell, text)
    is_in_a_lost_row = cell_part.block and cell.top in cell_part.block.left_out_rows
    if cell_part.part in (TablePart.TITLE, TablePart.NOTE):
        yield from _caption_corrections(table, tidy_text(text))
    elif not is_in_a_lost_row and (
        not cell_part.level or cell_part.level.place in (LevelPosition.HEADER, LevelPosition.BLOCK)
    ):
        yield from _column_corrections(sheet_map, table, cell, cell_part.block)


def _unit_corrections(
    table: PlannedTable, level: Level, cell: CellRange, text: str
) -> Iterator[Correction]:
    # The plan's own heading is the key, and may be only part of what the cell says.
    planned = level.across.get(cell.left) or level.down.get(cell.top)
    heading = planned.text if planned else text
    is_a_section = level.role is LevelRole.NOTE and level.place is not LevelPosition.COLUMN
    if heading and (level.role in _UNIT_BEARING or is_a_section):
        yield Correction(
            "unit of the heading",
            tr("Under {heading}", heading=quoted(heading)),
            tr("The unit is"),
            _change_to_typed_text(table, "units", [heading]),
            prompt=tr("Unit under this heading"),
            text=table.choices.units.get(heading, ""),
        )


def _caption_corrections(table: PlannedTable, text: str) -> Iterator[Correction]:
    offered = {
        "title": (tr("The title"), tr("Title of the table")),
        "unit": (tr("The unit"), tr("Unit of the table")),
    }
    if table.plan and not table.plan.having(LevelRole.AREA):
        offered["area"] = tr("The area"), tr("Area of the table")
    if table.plan and all(
        level.place is LevelPosition.BLOCK for level in table.plan.having(LevelRole.PERIOD)
    ):
        offered["period"] = tr("The period"), tr("Period of the table")
    for setting, (label, prompt) in offered.items() if text else ():
        yield Correction(
            f"{setting} of the table",
            tr("This line gives"),
            label,
            _change_to_typed_text(table, setting),
            prompt=prompt,
            text=text,
        )


def _column_corrections(
    sheet_map: SheetMap, table: PlannedTable, cell: CellRange, block: Block | None
) -> Iterator[Correction]:
    column = cell.left
    if block and (level := next((known for known in block.levels if known.column == column), None)):
        yield from level_corrections(table, level)
        return
    # A table that has no plan still has columns, and one of their roles may be what it lacks.
    layouts = (layout for layout in table.found.layouts if layout.sheet is sheet_map.rows.sheet)
    titles = dict(enumerate(next(layouts).sample.titles)) if table.plan is None else {}
    if (title := (block.titles if block else titles).get(column)) is None:
        return
    subject, role = _column_subject(column), _role_of_column(block, column) if block else None
    yield from _role_corrections(table, subject, title, role, "", True)
    is_undated = (block and column in block.left_out_columns) or title in table.choices.periods
    if is_undated and block and any(level.across for level in block.having(LevelRole.PERIOD)):

        def dating(request: LoadRequest, period: str) -> LoadRequest:
            request = request.choosing(table.key, "roles", LevelRole.VALUE.value, [title])
            return request.choosing(table.key, "periods", period.strip(), [title])

        prompt = tr("Period of this column, such as 2024 or 2024-Q3")
        yield Correction(
            "period of the column", subject, tr("For the period"), dating, prompt=prompt
        )


def _role_of_column(block: Block, column: int) -> LevelRole:
    if column in block.figure_columns:
        return LevelRole.VALUE
    return LevelRole.FLAGS if column in block.flag_columns.values() else LevelRole.IGNORE


def _role_corrections(
    table: PlannedTable,
    subject: str,
    key: str,
    current: LevelRole | None,
    name: str,
    is_a_column: bool,
) -> Iterator[Correction]:
    def as_breakdown(request: LoadRequest, typed: str) -> LoadRequest:
        if not identifier(typed):
            raise InputError(tr("Give the breakdown a name with letters in it, such as Sex."))
        breakdown = AssignedRole(LevelRole.BREAKDOWN, typed.strip())
        return request.choosing(table.key, "roles", breakdown.spelling, [key])

    for role, label in _USUAL_ROLES.items():
        if role is LevelRole.BREAKDOWN:
            start = name if current is role else ""
            yield Correction(
                f"{role} for {key}",
                subject,
                label,
                as_breakdown,
                current is role,
                tr("Name of the breakdown"),
                start,
            )
        elif is_a_column or role is not LevelRole.VALUE:
            yield Correction(
                f"{role} for {key}",
                subject,
                label,
                _change_to_answer(table, "roles", role.value, [key]),
                current is role,
            )
    rarer = _RARER_ROLES | _RARER_COLUMN_ROLES if is_a_column else _RARER_ROLES
    options = {role.value: words for role, words in rarer.items()}
    for coded in table.plan.having(*_CODED) if table.plan and is_a_column else ():
        if coded.place is LevelPosition.COLUMN and coded.key != key:
            options[AssignedRole(LevelRole.LABEL, coded.key).spelling] = tr(
                "Names for the codes of {column}", column=quoted(coded.key)
            )
    yield Correction(
        f"another role for {key}",
        subject,
        tr("Something else"),
        _change_to_typed_text(table, "roles", [key]),
        current is not None and current not in _USUAL_ROLES,
        tr("What it is"),
        AssignedRole(current, name).spelling if current is LevelRole.LABEL else current or "",
        options,
    )


def _many_columns_corrections(
    table: PlannedTable, block: Block, selection: CellRange
) -> Iterator[Correction]:
    columns = [column for column in selection.columns if column in block.columns]
    subject = tr(
        "Columns {first} to {last}",
        first=column_letters(selection.left),
        last=column_letters(selection.right),
    )
    lost = [block.titles[column] for column in columns if column in block.left_out_columns]
    figures = [block.titles[column] for column in columns if column in block.figure_columns]
    if 0 < len(figures) < len(block.figure_columns):
        yield Correction(
            "leave out columns",
            subject,
            trc("columns", "Leave them out"),
            _change_to_answer(table, "roles", LEAVE_OUT, figures),
        )
    if lost:
        yield Correction(
            "columns of figures",
            subject,
            tr("They are figures"),
            _change_to_answer(table, "roles", LevelRole.VALUE.value, lost),
        )


def _row_corrections(
    sheet_map: SheetMap, table: PlannedTable, block: Block, selection: CellRange
) -> Iterator[Correction]:
    rows = selection.rows
    if len(rows) > _MOST_AT_ONCE or rows[0] < block.first_row or rows[-1] > block.last_row:
        return
    read = (row for row in rows if not sheet_map.is_unread(row, selection.left))
    firsts = (first_label(sheet_map.rows.row(row)[block.columns.start :]) for row in read)
    if not (labels := list(dict.fromkeys(filter(None, firsts)))):
        return
    chosen = {table.choices.rows.get(label, RowUse.FIGURES) for label in labels}
    # A choice names a label and not a row, so that it fits the next release.
    is_one = len(labels) == 1
    subject = tr("Every row that starts with these labels")
    if is_one:
        subject = tr("Every row that starts with {label}", label=quoted(labels[0]))
    if is_one and RowUse.HEADING not in chosen and rows[0] not in block.heading_rows:
        yield Correction(
            "heading row",
            subject,
            tr("Heads the rows below"),
            _change_to_answer(table, "rows", RowUse.HEADING, labels),
        )
    if chosen != {RowUse.LEFT_OUT}:
        yield Correction(
            "leave out rows",
            subject,
            trc("a row", "Leave it out"),
            _change_to_answer(table, "rows", RowUse.LEFT_OUT, labels),
        )
    if chosen != {RowUse.FIGURES}:
        label = tr("Take it back in") if RowUse.LEFT_OUT in chosen else tr("Is an ordinary row")
        yield Correction(
            "ordinary rows",
            subject,
            label,
            _change_to_answer(table, "rows", RowUse.FIGURES, labels),
        )

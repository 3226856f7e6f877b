"""Finds which part of a plan each cell of a sheet is."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from manifest_server.common.messages import tr
from manifest_studio.ingest.choices import SheetChoices
from manifest_studio.ingest.containers.sheet import Cell
from manifest_studio.ingest.detect.alike_blocks import SHEET
from manifest_studio.ingest.detect.cells import CellKind, kind_of, tidy_text
from manifest_studio.ingest.pipeline.planned_tables import PlannedTable
from manifest_studio.ingest.plan import Block, Level, LevelPosition, Omission
from manifest_studio.ingest.roles import LevelRole
from manifest_studio.ingest.sheet_view.rows import CellRange, SheetRows

NO_PLACE = tr("the table has no place for it")
NOT_USED = tr("these headings are not used")


class TablePart(StrEnum):
    """Lists the parts that a cell can play in a table."""

    FIGURE = "figure"
    FLAG = "flag"
    HEADING = "heading"
    COLUMN_TITLE = "column-title"
    TITLE = "title"
    NOTE = "note"
    LEFT_OUT = "left-out"
    OTHER_TABLE = "other-table"
    OUTSIDE = "outside"


class CellPart(NamedTuple):
    """Holds the part that one cell plays, with its block and its level."""

    part: TablePart
    block: Block | None = None
    level: Level | None = None
    reason: str = ""
    """Says why the cell is left out, or holds the key of the other table that it belongs to."""


@dataclass(frozen=True, eq=False)
class SheetMap:
    """Shows one sheet as part of one table.

    A sheet in which none was found has no `table`.
    """

    rows: SheetRows
    table: PlannedTable | None
    tables: Sequence[PlannedTable]
    """Every table of the load, because others may stand on the same sheet."""
    choices: SheetChoices

    @cached_property
    def blocks(self) -> list[Block]:
        return self._blocks_of(self.table) if self.table else []

    @cached_property
    def other_blocks(self) -> list[tuple[str, Block]]:
        """Returns the other tables' blocks on this sheet, each with its table's key."""
        others = (table for table in self.tables if table is not self.table)
        return [(table.key, block) for table in others for block in self._blocks_of(table)]

    @cached_property
    def levels(self) -> list[Level]:
        """Returns the levels that an officer can give a role."""
        levels = self.table.plan.levels if self.table and self.table.plan else []
        return [level for level in levels if not level.is_derived]

    @property
    def first_figure(self) -> CellRange:
        if not self.blocks:
            return CellRange.of_cell(1, 0)
        block = self.blocks[0]
        rows = range(block.first_row, block.last_row + 1)
        others = block.heading_rows | block.left_out_rows.keys()
        column = block.figure_columns[0]
        filled = (
            row for row in rows[:50] if row not in others and self.rows.cell(row, column).text
        )
        return CellRange.of_cell(next(filled, block.first_row), column)

    def _blocks_of(self, table: PlannedTable) -> list[Block]:
        blocks = table.plan.blocks if table.plan else ()
        return [block for block in blocks if block.sheet is self.rows.sheet]

    def is_unread(self, row: int, column: int) -> bool:
        """Tells whether the cell is hidden, and hidden cells are not read."""
        sheet = self.rows.sheet
        is_hidden = row in sheet.hidden_rows or column in sheet.hidden_columns
        return is_hidden and not self.choices.reads_hidden

    def block_at(self, row: int, column: int) -> Block | None:
        return next((block for block in self.blocks if _covers(block, row, column)), None)

    def part_at(self, row: int, column: int) -> CellPart:
        block, cell = self.block_at(row, column), self.rows.cell(row, column)
        if self.is_unread(row, column):
            return CellPart(TablePart.LEFT_OUT, block, reason=Omission.HIDDEN.value)
        if block and not any(self.rows.row(row)):
            return CellPart(TablePart.OUTSIDE)
        if block is None:
            keys = (key for key, other in self.other_blocks if _covers(other, row, column))
            key = next(keys, "")
            return CellPart(TablePart.OTHER_TABLE if key else TablePart.OUTSIDE, reason=key)
        if row in block.header_rows:
            return _in_header(block, row, column, cell)
        if block.first_row <= row <= block.last_row:
            return _in_body(block, row, column, cell)
        return _in_caption(block, row, cell)


def _covers(block: Block, row: int, column: int) -> bool:
    if column < block.columns.start or (block.has_neighbours and column >= block.columns.stop):
        return False
    is_in_body = block.first_row <= row <= block.last_row
    return is_in_body or row in block.header_rows or row in block.title_rows + block.note_rows


def _heading(block: Block, level: Level) -> CellPart:
    if level.role is LevelRole.IGNORE:
        return CellPart(TablePart.LEFT_OUT, block, level, NOT_USED)
    return CellPart(TablePart.HEADING, block, level)


def _block_level(block: Block, cell: Cell) -> Level | None:
    """Returns the level whose one heading for the whole block is this cell's text."""
    levels = (
        level for level in block.levels if level.place is LevelPosition.BLOCK and level.key != SHEET
    )
    text = tidy_text(cell.text)
    return next((level for level in levels if text and level.down[0].text == text), None)


def _in_header(block: Block, row: int, column: int, cell: Cell) -> CellPart:
    if column in block.left_out_columns:
        return CellPart(TablePart.LEFT_OUT, block, reason=block.left_out_columns[column].value)
    if column in block.figure_columns:
        levels = (
            level
            for level in block.levels
            if level.place is LevelPosition.HEADER and row in level.rows
        )
        level = next((level for level in levels if not level.is_derived), None)
    else:
        level = _block_level(block, cell)
    if level:
        return _heading(block, level)
    return CellPart(TablePart.COLUMN_TITLE if column in block.columns else TablePart.OUTSIDE, block)


def _in_body(block: Block, row: int, column: int, cell: Cell) -> CellPart:
    if reason := block.left_out_rows.get(row):
        return CellPart(TablePart.LEFT_OUT, block, reason=reason.value)
    sections = (
        level
        for level in block.levels
        if level.place is LevelPosition.SECTION and row in level.rows
    )
    section = next(sections, None)
    if row in block.heading_rows:
        return _heading(block, section) if section else CellPart(TablePart.NOTE, block)
    if column in block.left_out_columns:
        return CellPart(TablePart.LEFT_OUT, block, reason=block.left_out_columns[column].value)
    if column in block.figure_columns:
        return CellPart(TablePart.FIGURE, block)
    if column in block.flag_columns.values():
        return CellPart(TablePart.FLAG, block)
    if level := next((known for known in block.levels if known.column == column), None):
        is_section = section and tidy_text(cell.text) == section.down[row].text
        return _heading(block, section if section and is_section else level)
    return (
        CellPart(TablePart.LEFT_OUT, block, reason=NO_PLACE)
        if cell.text
        else CellPart(TablePart.OUTSIDE)
    )


def _in_caption(block: Block, row: int, cell: Cell) -> CellPart:
    if block.strays and kind_of(cell) is CellKind.FIGURE:
        return CellPart(TablePart.LEFT_OUT, block, reason=NO_PLACE)
    if level := _block_level(block, cell):
        return _heading(block, level)
    return CellPart(TablePart.TITLE if row in block.title_rows else TablePart.NOTE, block)

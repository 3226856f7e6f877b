"""Gives the rows and columns of a sheet that are drawn at one time, as plain values for
a browser."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple, TypedDict

from manifest_server.common.messages import tr, trc
from manifest_studio.ingest.containers.sheet import CellType, MergedCells, SheetRow, as_cell
from manifest_studio.ingest.detect.cells import cell_at
from manifest_studio.ingest.plan import Block, Level, LevelPosition
from manifest_studio.ingest.read.reading_report import column_letters
from manifest_studio.ingest.roles import LevelRole
from manifest_studio.ingest.sheet_view.excerpts import cells_left_out
from manifest_studio.ingest.sheet_view.parts import CellPart, SheetMap, TablePart
from manifest_studio.ingest.sheet_view.rows import shown_text
from manifest_studio.ingest.sheet_view.wording import ROLE_TAGS, level_name, role_name
from manifest_studio.ingest.stored_names import as_stored

ROWS = 100
COLUMNS = 36

_LONGEST_TEXT = 300
_WIDEST_COLUMN = 36
_WIDEST_HEADING = 16
_ROWS_MEASURED = 150
_MOST_PINNED_CHARACTERS = 42
_FEWEST_FIGURE_COLUMNS_TO_PIN = 5
_HIDDEN_TAG = trc("a row or column", "Hidden")
_PART_TAGS = {
    TablePart.TITLE: tr("Title"),
    TablePart.NOTE: tr("Note"),
    TablePart.LEFT_OUT: tr("Left out"),
    TablePart.COLUMN_TITLE: tr("Titles"),
    TablePart.OTHER_TABLE: tr("Other table"),
}


class DrawnCell(TypedDict, total=False):
    part: TablePart
    text: str
    level: int
    """Holds the number of its level in the legend."""
    mark: str
    indent: int
    bold: bool
    number: bool
    span: tuple[int, int]
    """Counts the rows and the columns of the window that a merged cell covers."""
    merge: MergedCells


class DrawnRow(TypedDict):
    number: int
    tag: str
    hidden: bool
    block: int | None
    header: bool
    cells: list[DrawnCell | None]
    """A cell that another's merge covers is None."""


class DrawnColumn(TypedDict):
    number: int
    letters: str
    tag: str
    hidden: bool
    pinned: bool
    characters: int


class LegendEntry(TypedDict):
    key: str
    number: int
    name: str
    role: str
    used: bool


class SheetWindow(TypedDict):
    """Holds the part of a sheet that is in view. ui/assets/sheet.js reads it by these keys."""

    top: int
    left: int
    bottom: int
    right: int
    height: int
    width: int
    rows: list[DrawnRow]
    columns: list[DrawnColumn]
    levels: list[LegendEntry]


class _Axes(NamedTuple):
    rows: list[int]
    columns: list[int]


def window_of(sheet_map: SheetMap, top: int, left: int) -> SheetWindow:
    """Starts at the given cell. The header and the labels come along from outside the window."""
    sheet_rows = sheet_map.rows
    top = max(1, min(top, sheet_rows.height - ROWS + 1))
    rows = range(top, min(top + ROWS, sheet_rows.height + 1))
    width = max([sheet_rows.width, *(len(sheet_rows.row(number)) for number in rows)])
    left = max(0, min(left, width - COLUMNS))
    columns = range(left, min(left + COLUMNS, width))
    blocks = [block for block in sheet_map.blocks if _reaches_into(block, rows)]
    pinned = _pinned_columns(sheet_map, blocks)
    header = blocks[0].header_rows if blocks else ()
    axes = _Axes(sorted({*header, *rows}), sorted({*pinned, *columns}))
    return SheetWindow(
        top=top,
        left=left,
        bottom=rows[-1],
        right=columns[-1],
        height=sheet_rows.height,
        width=width,
        rows=list(_drawn_rows(sheet_map, blocks, axes)),
        columns=[_drawn_column(sheet_map, blocks, n, n in pinned) for n in axes.columns],
        levels=[_legend_entry(level, n) for n, level in enumerate(sheet_map.levels, start=1)],
    )


def _reaches_into(block: Block, rows: range) -> bool:
    return min([block.first_row, *block.header_rows]) < rows.stop and block.last_row >= rows.start


def _pinned_columns(sheet_map: SheetMap, blocks: list[Block]) -> list[int]:
    """Returns the labels that stay in view while a wide table's figures scroll."""
    if not blocks or any(block.has_neighbours for block in blocks):
        return []
    figures = blocks[0].figure_columns
    labels = sorted(level.column for level in blocks[0].levels if level.column is not None)
    before = [column for column in labels if column < figures[0]]
    if len(figures) < _FEWEST_FIGURE_COLUMNS_TO_PIN:
        return []
    widths = accumulate(_characters(sheet_map, column) for column in before)
    return before[: sum(width <= _MOST_PINNED_CHARACTERS for width in widths)]


def _legend_entry(level: Level, number: int) -> LegendEntry:

    is_used = level.role is not LevelRole.IGNORE
    return LegendEntry(
        key=as_stored(level.key),
        number=number,
        name=level_name(level),
        role=role_name(level),
        used=is_used,
    )


def _drawn_rows(sheet_map: SheetMap, blocks: list[Block], axes: _Axes) -> Iterator[DrawnRow]:
    sheet, table = sheet_map.rows.sheet, sheet_map.table
    numbers = {level.key: number for number, level in enumerate(sheet_map.levels, start=1)}
    passed_over: set[tuple[int, int]] = set()
    for block in blocks:
        passed_over |= cells_left_out(table, block, sheet_map.rows, *axes) if table else set()
    merged, covered = _merges_within(sheet.merges, axes)
    for row in axes.rows:
        cells: list[DrawnCell | None] = []
        parts = []
        for column in axes.columns:
            merge, span = merged.get((row, column), (None, (1, 1)))
            if (row, column) in covered and not merge:
                cells.append(None)
                continue
            origin = (merge.top, merge.left) if merge else (row, column)
            part = sheet_map.part_at(*origin)
            if (row, column) in passed_over and part.part is TablePart.FIGURE:
                part = CellPart(TablePart.LEFT_OUT, part.block)
            drawn = _drawn_cell(sheet_map, origin, part, numbers)
            if merge:
                drawn["span"], drawn["merge"] = span, merge
            cells.append(drawn)
            if "text" in drawn:
                parts.append(part)
        owners = (n for n, block in enumerate(blocks) if _reaches_into(block, range(row, row + 1)))
        yield DrawnRow(
            number=row,
            tag=_HIDDEN_TAG if row in sheet.hidden_rows else _row_tag(parts),
            hidden=row in sheet.hidden_rows,
            block=next(owners, None),
            header=any(row in block.header_rows for block in blocks),
            cells=cells,
        )


def _merges_within(
    merges: tuple[MergedCells, ...], axes: _Axes
) -> tuple[dict[tuple[int, int], tuple[MergedCells, tuple[int, int]]], set[tuple[int, int]]]:
    """Returns each merge by its first cell in the window, with its span there, and every merged
    cell."""
    firsts, covered = {}, set[tuple[int, int]]()
    for merge in merges:
        rows = _between(axes.rows, merge.top, merge.bottom)
        columns = _between(axes.columns, merge.left, merge.right)
        cells = {(row, column) for row in rows for column in columns}
        if cells and covered.isdisjoint(cells):
            firsts[rows[0], columns[0]] = merge, (len(rows), len(columns))
            covered |= cells
    return firsts, covered


def _between(numbers: list[int], first: int, last: int) -> list[int]:
    return numbers[bisect_left(numbers, first) : bisect_right(numbers, last)]


def _drawn_cell(
    sheet_map: SheetMap, origin: tuple[int, int], part: CellPart, numbers: dict[str, int]
) -> DrawnCell:
    cell, drawn = sheet_map.rows.cell(*origin), DrawnCell(part=part.part)
    if part.level and part.level.key in numbers:
        drawn["level"] = numbers[part.level.key]
    if cell.text or cell.mark:
        drawn["text"] = shown_text(cell)[:_LONGEST_TEXT]
    if cell.mark and not cell.shown:  # What is shown has its marks in it.
        drawn["mark"] = cell.mark
    if cell.indent:
        drawn["indent"] = cell.indent
    if cell.is_bold:
        drawn["bold"] = True
    if cell.type is CellType.NUMBER and part.part is not TablePart.HEADING:
        drawn["number"] = True
    return drawn


def _row_tag(parts: list[CellPart]) -> str:
    """Returns what the margin says of a row, so that its colour is never the only sign."""
    if not parts or any(cell.part is TablePart.FIGURE for cell in parts):
        return ""
    levels = [
        cell.level for cell in parts if cell.level and cell.level.place is not LevelPosition.COLUMN
    ]
    if levels:
        return ROLE_TAGS[min(levels, key=lambda level: level.place is LevelPosition.BLOCK).role]
    return next((tag for part, tag in _PART_TAGS.items() if part in _deciding_parts(parts)), "")


def _deciding_parts(parts: list[CellPart]) -> set[TablePart]:
    """Returns the parts that decide how a row is described.

    A header row is not left out merely because one of its columns is.
    """
    present = {cell.part for cell in parts}
    return present - {TablePart.LEFT_OUT} if TablePart.COLUMN_TITLE in present else present


def _drawn_column(
    sheet_map: SheetMap, blocks: list[Block], column: int, is_pinned: bool
) -> DrawnColumn:
    block = next((block for block in blocks if column in block.columns), None)
    is_hidden = column in sheet_map.rows.sheet.hidden_columns
    tag = _HIDDEN_TAG if is_hidden else _column_tag(block, column) if block else ""
    return DrawnColumn(
        number=column,
        letters=column_letters(column),
        tag=tag,
        hidden=is_hidden,
        pinned=is_pinned,
        characters=_characters(sheet_map, column),
    )


def _column_tag(block: Block, column: int) -> str:
    if column in block.figure_columns:
        return ROLE_TAGS[LevelRole.VALUE]
    if column in block.flag_columns.values():
        return ROLE_TAGS[LevelRole.FLAGS]
    if column in block.left_out_columns:
        return _PART_TAGS[TablePart.LEFT_OUT]
    return next((ROLE_TAGS[level.role] for level in block.levels if level.column == column), "")


def _characters(sheet_map: SheetMap, column: int) -> int:
    """Returns a column's width in characters.

    It is measured on the sheet's first rows, so that it stays the same as the window moves.
    """
    headers = {row for block in sheet_map.blocks for row in block.header_rows}
    longest = 4
    for number in range(1, _ROWS_MEASURED):
        row = sheet_map.rows.row(number)
        if (content := cell_at(row, column)) and not _stands_alone(row):
            cell = as_cell(content)
            length = len(shown_text(cell)) + len(cell.mark) + min(cell.indent, 6)
            longest = max(longest, min(length, _WIDEST_HEADING) if number in headers else length)
    return min(longest, _WIDEST_COLUMN)


def _stands_alone(row: SheetRow) -> bool:
    """Tells whether a row has at most one text, which can run on over the cells beside it."""
    filled = filter(None, row)
    return next(filled, None) is None or next(filled, None) is None

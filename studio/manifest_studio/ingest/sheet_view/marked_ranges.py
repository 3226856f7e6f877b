"""Changes a request when the officer marks a range of cells as a table."""

from collections.abc import Callable
from dataclasses import replace

from manifest_studio.ingest.choices import Extent, LoadRequest, SheetChoices
from manifest_studio.ingest.containers.sheet import Sheet
from manifest_studio.ingest.detect.cells import VALUES, CellKind, kind_of
from manifest_studio.ingest.detect.extents import extent_of, regions_within
from manifest_studio.ingest.detect.regions import SheetArea
from manifest_studio.ingest.plan import Block
from manifest_studio.ingest.sheet_view.parts import SheetMap
from manifest_studio.ingest.sheet_view.rows import CellRange

_CELLS_LOOKED_AT = 30


def figures_within(sheet_map: SheetMap, selection: CellRange) -> CellRange | None:
    """Returns the selection without the headings that it starts with, or None if it has only
    headings."""
    rows, columns = selection.rows[:_CELLS_LOOKED_AT], selection.columns[:_CELLS_LOOKED_AT]
    kinds = {(row, n): kind_of(sheet_map.rows.cell(row, n)) for row in rows for n in columns}
    if {CellKind.TEXT, CellKind.PERIOD}.isdisjoint(kinds.values()):
        return selection  # Numbers that look like years are figures, if the officer says so.
    values = [cell for cell, kind in kinds.items() if kind in VALUES]
    if not values:
        return None
    return replace(selection, top=min(row for row, _ in values), left=min(n for _, n in values))


def with_sheet_choices(
    sheet_map: SheetMap, request: LoadRequest, change: Callable[[Sheet, SheetChoices], SheetChoices]
) -> LoadRequest:
    """Changes what is said of the sheet, and of every sheet that is alike."""
    sheets = sheet_map.table.found.sheets if sheet_map.table else [sheet_map.rows.sheet]
    changed = {
        sheet.name: change(sheet, request.sheets.get(sheet.name, sheet_map.choices))
        for sheet in sheets
    }
    return replace(request, sheets={**request.sheets, **changed})


def mark_as_table(
    sheet_map: SheetMap, request: LoadRequest, figures: CellRange, keeps_others: bool
) -> LoadRequest:
    """Returns the request with these cells marked as a block's figures.

    `keeps_others` also keeps the sheet's blocks that lie outside the marked figures.
    """
    blocks = [*sheet_map.blocks, *(block for _, block in sheet_map.other_blocks)]
    kept = (rest for block in blocks if keeps_others and (rest := _beside(block, figures)))
    rectangles = [*kept, figures]

    def extents_on(sheet: Sheet) -> tuple[Extent, ...]:
        return tuple(extent_of(sheet, cells.rows, cells.columns) for cells in rectangles)

    extents = extents_on(sheet_map.rows.sheet)

    def marked(sheet: Sheet, choices: SheetChoices) -> SheetChoices:
        # An alike sheet may have other labels around its figures. The same cells are taken then.
        fits = (
            sheet is sheet_map.rows.sheet or regions_within(SheetArea(sheet), extents) is not None
        )
        return replace(choices, extents=extents if fits else extents_on(sheet))

    return with_sheet_choices(sheet_map, request, marked)


def _beside(block: Block, marked: CellRange) -> CellRange | None:
    """Returns what remains of a block's figures above or to the left of the marked ones."""
    figures = CellRange(
        block.first_row, block.figure_columns[0], block.last_row, block.figure_columns[-1]
    )
    if figures.bottom < marked.top or figures.top > marked.bottom:
        return figures
    if figures.right < marked.left or figures.left > marked.right:
        return figures
    # The row above the marked figures is their header, and the column before them their labels.
    if figures.top < marked.top - 1:
        return replace(figures, bottom=marked.top - 2)
    return replace(figures, right=marked.left - 2) if figures.left < marked.left - 1 else None

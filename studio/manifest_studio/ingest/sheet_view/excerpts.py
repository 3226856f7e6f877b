"""Reads a few of a block's figures as a load would, but without the rest of the sheet."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from manifest_server.common.errors import InputError
from manifest_studio.ingest.pipeline.planned_tables import PlannedTable, spellings_in
from manifest_studio.ingest.plan import Block, Plan
from manifest_studio.ingest.read.table_reader import TableReader
from manifest_studio.ingest.sheet_view.rows import SheetRows


def reader_for(table: PlannedTable, plan: Plan, blocks: Iterable[Block]) -> TableReader:
    """Returns a new reader for these blocks, because reading adds to a reader's report."""
    excerpt = replace(plan, blocks=tuple(blocks))
    return TableReader(excerpt, spellings_in(table.catalog), table.supplied)


def excerpt_of(block: Block, sheet_rows: SheetRows, rows: Iterable[int]) -> Block:
    """Returns the block on a sheet that has only these rows."""
    lines = [(number, sheet_rows.row(number)) for number in rows]
    return replace(block, sheet=replace(block.sheet, lines=lambda: iter(lines)))


def reasons_by_row(reader: TableReader) -> dict[int, str]:
    left_out = reader.report.left_out.items()
    return {row: reason for (_, reason), rows in left_out for row in rows}


def cells_left_out(
    table: PlannedTable,
    block: Block,
    sheet_rows: SheetRows,
    rows: Sequence[int],
    columns: Sequence[int],
) -> set[tuple[int, int]]:
    """Returns the cells in the place of figures that reading passes over, as it does a
    row of sums."""
    columns = [column for column in columns if column in block.figure_columns]
    rows = [row for row in rows if block.first_row <= row <= block.last_row]
    if not (table.plan and rows and columns):
        return set()
    excerpt = replace(excerpt_of(block, sheet_rows, rows), figure_columns=tuple(columns))
    reader = reader_for(table, table.plan, [excerpt])
    try:
        kept = Counter(int(line) for chunk in reader.chunks() for line in chunk.lines)
        reasons = reasons_by_row(reader)
        short = [row for row in rows if row in reasons and kept[row] < len(columns)]
        # Where a row loses only some figures, their columns are the cause, so one row shows them.
        partial = next((row for row in short if kept[row]), None)
        lost = [n for n in columns if partial and not reader.observation_at(excerpt, partial, n)]
    except InputError:
        return set()  # The table's card gives the cause.
    return {(row, column) for row in short for column in (lost if kept[row] else columns)}

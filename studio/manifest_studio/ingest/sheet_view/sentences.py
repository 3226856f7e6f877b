"""Explains what a selected cell is. A figure is described as it will be served."""

import textwrap
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from manifest_server.common.errors import InputError
from manifest_server.common.words import counted, listed, quoted, shortened
from manifest_server.statistics import NATIONAL
from manifest_studio.ingest.metadata import SeriesRecord, labels_in
from manifest_studio.ingest.notation.marks import mark_key
from manifest_studio.ingest.notation.units import NOT_STATED
from manifest_studio.ingest.pipeline.file_batch import FileBatch
from manifest_studio.ingest.pipeline.planned_tables import PlannedTable
from manifest_studio.ingest.plan import Block, Level, Plan
from manifest_studio.ingest.read.table_reader import TableReader
from manifest_studio.ingest.roles import LevelRole
from manifest_studio.ingest.sheet_view.excerpts import excerpt_of, reader_for, reasons_by_row
from manifest_studio.ingest.sheet_view.missing_metadata import records_of
from manifest_studio.ingest.sheet_view.parts import CellPart, SheetMap, TablePart
from manifest_studio.ingest.sheet_view.rows import CellRange, shown_text
from manifest_studio.ingest.sheet_view.wording import level_name, period_in_words, role_in_words
from manifest_studio.ingest.store.observation import Observation

_LONGEST_TITLE = 110
_USUAL_FLAGS = {
    "p": "provisional",
    "e": "estimated",
    "f": "forecast",
    "r": "revised",
    "b": "break in the series",
    "a": "",
}
_PART_SENTENCES = {
    TablePart.FLAG: "flags the figure on its left.",
    TablePart.COLUMN_TITLE: "is the title of its column.",
    TablePart.TITLE: "is part of the title, which describes the series.",
    TablePart.NOTE: "is a note, which is kept with the series.",
    TablePart.OUTSIDE: "is in no table, and is not loaded.",
}


class Explanation(NamedTuple):
    sentence: str
    detail: str = ""


def explain(sheet_map: SheetMap, selection: CellRange, batch: FileBatch) -> Explanation:
    if not selection.is_one_cell:
        rows, columns = counted(len(selection.rows), "row"), len(selection.columns)
        return Explanation(f"{rows} by {counted(columns, 'column')}.")
    row, column = selection.top, selection.left
    cell_part, text = sheet_map.part_at(row, column), shown_text(sheet_map.rows.cell(row, column))
    table = sheet_map.table
    if cell_part.part is TablePart.FIGURE and cell_part.block and table and table.plan:
        return _explain_figure(sheet_map, table, table.plan, cell_part.block, selection, batch)
    return _explain_part(cell_part, f'"{shortened(text, 400)}"' if text else "")


def explain_level(level: Level) -> Explanation:
    samples = listed(map(quoted, level.samples), most=4)
    return Explanation(f"{level_name(level)}: {role_in_words(level)}.", samples)


def _explain_part(cell_part: CellPart, text: str) -> Explanation:
    if cell_part.part is TablePart.LEFT_OUT:
        return Explanation(f"{text or 'This cell'} is left out: {cell_part.reason}.")
    if cell_part.part is TablePart.OTHER_TABLE:
        return Explanation(f"{text or 'This cell'} belongs to another table.", cell_part.reason)
    if cell_part.level:
        sentence = f"{text or 'This heading'} gives {role_in_words(cell_part.level)}."
        samples = listed(map(quoted, cell_part.level.samples), most=4)
        return Explanation(sentence, f"{level_name(cell_part.level)}: {samples}")
    return Explanation(f"{text} {_PART_SENTENCES[cell_part.part]}" if text else "An empty cell.")


def _explain_figure(
    sheet_map: SheetMap,
    table: PlannedTable,
    plan: Plan,
    block: Block,
    cell: CellRange,
    batch: FileBatch,
) -> Explanation:
    # In SDMX-CSV, another row anywhere in the file may give this figure's multiplier.
    if not plan.declaration.has_partial_keys:
        block = excerpt_of(block, sheet_map.rows, cell.rows)
    reader = reader_for(table, plan, [block])
    try:
        figure = reader.observation_at(block, cell.top, cell.left)
    except InputError as error:
        return Explanation("This figure cannot be read.", str(error))
    if figure is None:
        text = shown_text(sheet_map.rows.cell(cell.top, cell.left))
        reason = reasons_by_row(reader).get(cell.top, "it has no period")
        return Explanation(f"{quoted(text)} is left out: {reason}." if text else "An empty cell.")
    record = records_of(table, reader, batch).get(figure.series, {})
    wording = FigureWording(table, reader, record)
    sentence = f"{wording.subject(figure)}, {period_in_words(figure.period)}: "
    flags = wording.flags(figure.status, block.caption.footnotes)
    has_value = bool(sheet_map.rows.cell(cell.top, cell.left).text)
    is_withheld = reader.report.withheld and has_value
    value = "confidential, so it is not stored" if is_withheld else wording.value(figure)
    return Explanation(sentence + ", ".join([value, *flags]), _detail(figure))


def _detail(figure: Observation) -> str:
    served = f"Served in the series {figure.series}, for {figure.period}."
    return " ".join([served, *(f"Note: {text.rstrip('.')}." for text in figure.notes)])


class FigureWording:
    """Puts the codes of a figure that `reader` has read into their labels."""

    def __init__(self, table: PlannedTable, reader: TableReader, record: SeriesRecord) -> None:
        self._reader = reader
        self._record = record
        self._labels = (table.catalog.labels, reader.key_reader.stated.labels)

    def _label(self, codelist: str, code: str) -> str:
        known: Iterable[SeriesRecord] = (
            labels.get((codelist, code), {}) for labels in self._labels
        )
        return next((text for labels in known for text in labels_in(labels).values() if text), code)

    def subject(self, figure: Observation) -> str:
        """Returns the series, the breakdowns and the area."""
        name = self._record.get("name") or figure.series
        title = self._reader.plan.title
        if title and name.startswith(title):  # What follows the title tells the series apart.
            name = textwrap.shorten(title, _LONGEST_TITLE, placeholder="…") + name.removeprefix(
                title
            )
        breakdowns = dict.fromkeys(
            own.name for own in self._reader.plan.having(LevelRole.BREAKDOWN)
        )
        codes = [self._label(own, figure.codes[own]) for own in breakdowns if own in figure.codes]
        area = self._label("REF_AREA", figure.area)
        return ", ".join([name, *codes, "whole country" if area == NATIONAL else area])

    def value(self, figure: Observation) -> str:
        if not figure.value:
            return "no value"
        unit = figure.unit or self._label("UNIT_MEASURE", figure.codes.get("UNIT_MEASURE", ""))
        if unit in ("", NOT_STATED):
            unit = self._record.get("measurement_unit", "")
        power = figure.multiplier or self._record.get("UNIT_MULT", "")
        scale = f"× {10 ** int(power):,}" if power.isdigit() and 0 < int(power) < 20 else ""
        is_a_phrase = "=" in unit or unit.lstrip("'’")[:1].isdigit()
        return " ".join(filter(None, [figure.value, scale, f"({unit})" if is_a_phrase else unit]))

    def flags(self, status: str, footnotes: Mapping[str, str]) -> list[str]:
        """The file's own word for a flag comes before its usual meaning."""
        if (label := self._label("OBS_STATUS", status)) != status or len(status) > 8:
            return [label]
        plan = self._reader.plan
        usual = {} if plan.declaration.has_quality_grades else dict(_USUAL_FLAGS)
        if plan.having(LevelRole.STATUS) and not plan.declaration.format:
            usual.pop("f", None)  # In an office's own column it may as well mean final.
        meanings = (
            footnotes.get(mark_key(flag), "").rstrip(".")
            or usual.get(flag.lower(), f"flagged {quoted(flag)}")
            for flag in status.split()
        )
        return list(filter(None, meanings))

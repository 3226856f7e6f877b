"""Explains what a selected cell is. A figure is described as it will be served."""

import textwrap
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from manifest_server.common.errors import InputError
from manifest_server.common.messages import join_texts, sentences, tr, trc, trn
from manifest_server.common.words import listed, quoted, shortened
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
from manifest_studio.ingest.sheet_view.parts import NOT_USED, CellPart, SheetMap, TablePart
from manifest_studio.ingest.sheet_view.rows import CellRange, shown_text
from manifest_studio.ingest.sheet_view.wording import (
    breakdown_name,
    level_name,
    period_in_words,
    role_name,
)
from manifest_studio.ingest.store.observation import Observation

_LONGEST_TITLE = 110
_USUAL_FLAGS: dict[str, str] = {
    "p": trc("a figure", "provisional"),
    "e": trc("a figure", "estimated"),
    "f": trc("a figure", "forecast"),
    "r": trc("a figure", "revised"),
    "b": tr("break in the series"),
    "a": "",
}
_EMPTY_CELL = tr("An empty cell.")


class Explanation(NamedTuple):
    sentence: str
    detail: str = ""


def explain(sheet_map: SheetMap, selection: CellRange, batch: FileBatch) -> Explanation:
    if not selection.is_one_cell:
        rows = trn("{count:,} row", "{count:,} rows", len(selection.rows))
        columns = trn("{count:,} column", "{count:,} columns", len(selection.columns))
        return Explanation(tr("{rows} by {columns}.", rows=rows, columns=columns))
    row, column = selection.top, selection.left
    cell_part, text = sheet_map.part_at(row, column), shown_text(sheet_map.rows.cell(row, column))
    table = sheet_map.table
    if cell_part.part is TablePart.FIGURE and cell_part.block and table and table.plan:
        return _explain_figure(sheet_map, table, table.plan, cell_part.block, selection, batch)
    return _explain_part(cell_part, tr('"{text}"', text=shortened(text, 400)) if text else "")


def explain_level(level: Level) -> Explanation:
    samples = listed(map(quoted, level.samples), most=4)
    return Explanation(
        tr("{level}: {role}.", level=level_name(level), role=role_name(level)), samples
    )


def _explain_part(cell_part: CellPart, text: str) -> Explanation:
    """Says what part a cell plays.

    `text` is the cell's text in quotation marks, or is empty.
    """
    if cell_part.part is TablePart.LEFT_OUT:
        return Explanation(_left_out(text, cell_part.reason))
    if cell_part.part is TablePart.OTHER_TABLE:
        if text:
            return Explanation(tr("{text} belongs to another table.", text=text), cell_part.reason)
        return Explanation(tr("This cell belongs to another table."), cell_part.reason)
    if level := cell_part.level:
        samples = listed(map(quoted, level.samples), most=4)
        detail = tr("{level}: {headings}", level=level_name(level), headings=samples)
        return Explanation(
            _heading_sentence(level, text) if text else explain_level(level).sentence, detail
        )
    return Explanation(_part_sentence(cell_part.part, text) if text else _EMPTY_CELL)


def _left_out(text: str, reason: str) -> str:
    if text:
        return tr("{text} is left out: {reason}.", text=text, reason=reason)
    return tr("This cell is left out: {reason}.", reason=reason)


def _part_sentence(part: TablePart, text: str) -> str:
    match part:
        case TablePart.FLAG:
            return tr("{text} flags the figure on its left.", text=text)
        case TablePart.COLUMN_TITLE:
            return tr("{text} is the title of its column.", text=text)
        case TablePart.TITLE:
            return tr("{text} is part of the title, which describes the series.", text=text)
        case TablePart.NOTE:
            return tr("{text} is a note, which is kept with the series.", text=text)
    return tr("{text} is in no table, and is not loaded.", text=text)


def _heading_sentence(level: Level, heading: str) -> str:
    breakdown, coded = quoted(breakdown_name(level)), quoted(level.name)
    by_role = {
        LevelRole.SERIES: tr("{heading} gives the series.", heading=heading),
        LevelRole.MEASURE: tr("{heading} gives the measure.", heading=heading),
        LevelRole.AREA: tr("{heading} gives the area.", heading=heading),
        LevelRole.PERIOD: tr("{heading} gives the period.", heading=heading),
        LevelRole.VALUE: tr("{heading} gives the figures.", heading=heading),
        LevelRole.STATUS: tr("{heading} gives each figure's flags.", heading=heading),
        LevelRole.FLAGS: tr("{heading} gives each figure's flags.", heading=heading),
        LevelRole.UNIT: tr("{heading} gives the unit.", heading=heading),
        LevelRole.MULTIPLIER: tr("{heading} gives the multiplier.", heading=heading),
        LevelRole.FACTOR: tr("{heading} gives the multiplier.", heading=heading),
        LevelRole.CONFIDENTIALITY: tr("{heading} gives the confidentiality.", heading=heading),
        LevelRole.NOTE: tr("{heading} gives a note on each figure.", heading=heading),
        LevelRole.ESTIMATED_AFTER: tr(
            "{heading} gives the last year that is no estimate.", heading=heading
        ),
        LevelRole.ACTION: tr("{heading} gives the action.", heading=heading),
        LevelRole.TITLE: tr("{heading} gives part of the series' name.", heading=heading),
        LevelRole.BREAKDOWN: tr(
            "{heading} gives the breakdown {name}.", heading=heading, name=breakdown
        ),
        LevelRole.LABEL: tr(
            "{heading} gives names for the codes of {column}.", heading=heading, column=coded
        ),
        LevelRole.FIELD: tr(
            "{heading} gives the series' {field}.", heading=heading, field=level.name
        ),
    }
    return by_role.get(level.role) or _left_out(heading, NOT_USED)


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
        return Explanation(tr("This figure cannot be read."), str(error))
    if figure is None:
        text = shown_text(sheet_map.rows.cell(cell.top, cell.left))
        reason = reasons_by_row(reader).get(cell.top, tr("it has no period"))
        return Explanation(_left_out(quoted(text), reason) if text else _EMPTY_CELL)
    record = records_of(table, reader, batch).get(figure.series, {})
    wording = FigureWording(table, reader, record)

    flags = wording.flags(figure.status, block.caption.footnotes)
    has_value = bool(sheet_map.rows.cell(cell.top, cell.left).text)
    is_withheld = reader.report.withheld and has_value
    value = tr("confidential, so it is not stored") if is_withheld else wording.value(figure)
    sentence = tr(
        "{subject}, {period}: {value}",
        subject=wording.subject(figure),
        period=period_in_words(figure.period),
        value=join_texts(", ", [value, *flags]),
    )
    return Explanation(sentence, _detail(figure))


def _detail(figure: Observation) -> str:
    served = tr(
        "Served in the series {series}, for {period}.", series=figure.series, period=figure.period
    )
    return sentences(served, *(tr("Note: {text}.", text=text.rstrip(".")) for text in figure.notes))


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
            level.name for level in self._reader.plan.having(LevelRole.BREAKDOWN)
        )
        codes = [
            self._label(column, figure.codes[column])
            for column in breakdowns
            if column in figure.codes
        ]
        area = self._label("REF_AREA", figure.area)
        return join_texts(", ", [name, *codes, tr("whole country") if area == NATIONAL else area])

    def value(self, figure: Observation) -> str:
        if not figure.value:
            return tr("no value")
        unit = figure.unit or self._label("UNIT_MEASURE", figure.codes.get("UNIT_MEASURE", ""))
        if unit in ("", NOT_STATED):
            unit = self._record.get("measurement_unit", "")
        power = figure.multiplier or self._record.get("UNIT_MULT", "")
        scale = f"× {10 ** int(power):,}" if power.isdigit() and 0 < int(power) < 20 else ""
        is_a_phrase = "=" in unit or unit.lstrip("'’")[:1].isdigit()
        return " ".join(filter(None, [figure.value, scale, f"({unit})" if is_a_phrase else unit]))

    def flags(self, status: str, footnotes: Mapping[str, str]) -> list[str]:
        """Returns what each flag in a status means, in the file's own words where it has any."""
        if (label := self._label("OBS_STATUS", status)) != status or len(status) > 8:
            return [label]
        plan = self._reader.plan
        usual = {} if plan.declaration.has_quality_grades else dict(_USUAL_FLAGS)
        if plan.having(LevelRole.STATUS) and not plan.declaration.format:
            usual.pop("f", None)  # In an office's own column it may as well mean final.
        meanings = (
            footnotes.get(mark_key(flag), "").rstrip(".")
            or usual.get(flag.lower(), tr("flagged {flag}", flag=quoted(flag)))
            for flag in status.split()
        )
        return list(filter(None, meanings))

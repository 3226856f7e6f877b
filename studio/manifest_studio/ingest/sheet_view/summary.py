"""Sums up what a table will become, in the few words and the one chart line that its card shows."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from manifest_server.common.errors import InputError
from manifest_server.common.messages import join_texts, tr, trc, trn
from manifest_server.common.values import JsonObject
from manifest_server.common.words import listed
from manifest_server.statistics import parse_figure
from manifest_studio.ingest.notation.periods import in_order_of_time
from manifest_studio.ingest.notation.units import NOT_STATED
from manifest_studio.ingest.pipeline.file_batch import FileBatch
from manifest_studio.ingest.pipeline.planned_tables import PlannedTable
from manifest_studio.ingest.read.table_reader import TableReader
from manifest_studio.ingest.roles import LevelRole
from manifest_studio.ingest.sheet_view.excerpts import reader_for
from manifest_studio.ingest.sheet_view.missing_metadata import records_of
from manifest_studio.ingest.sheet_view.sentences import FigureWording
from manifest_studio.ingest.sheet_view.wording import period_in_words, span_in_words
from manifest_studio.ingest.store.observation import Observation

_FIGURES_FOR_A_CHART = 5_000
_BLOCKS_FOR_A_CHART = 12


@dataclass(frozen=True)
class TableSummary:
    problem: str = ""
    size: str = ""
    facts: dict[str, str] = field(default_factory=dict)
    """Holds its series, periods, areas and units, each under its title."""
    left_out: list[str] = field(default_factory=list)
    is_in_project: bool = False
    """Tells whether the project has any of its series."""


class ChartLine(NamedTuple):
    name: str
    points: list[JsonObject]


def summary_of(table: PlannedTable, batch: FileBatch) -> TableSummary:
    if (survey := table.survey) is None:
        return TableSummary(table.problem)
    reader = survey.reader
    records = records_of(table, reader, batch)
    size = join_texts(
        ", ",
        [
            trn("{count:,} series", "{count:,} series", len(records)),
            trn("{count:,} figure", "{count:,} figures", reader.report.figures),
        ],
    )
    areas = [label for label in reader.key_reader.codes.get("REF_AREA", {}).values() if label]
    facts: dict[str, str] = {
        trc("several", "Series"): listed(records, most=3),
        tr("Periods"): _span(in_order_of_time(filter(None, reader.periods))),
        tr("Areas"): listed(areas, most=2) or reader.plan.choices.area or tr("The whole country"),
        tr("Units"): listed(_units(reader, records), most=3) or trc("a unit", "Not stated"),
    }
    return TableSummary(
        survey.problem,
        size if survey.is_whole else tr("At least {size}", size=size),
        {title: text for title, text in facts.items() if text},
        reader.report.sentences()[1:],
        table.is_known or not records.keys().isdisjoint(table.catalog.series),
    )


def _span(periods: list[str]) -> str:
    if len(periods) > 1:
        return span_in_words(periods[0], periods[-1])
    return period_in_words(periods[0]) if periods else ""


def _units(reader: TableReader, records: dict[str, dict[str, str]]) -> dict[str, None]:
    labels = reader.key_reader.codes.get("UNIT_MEASURE", {})
    units = (
        records.get(idno, {}).get("measurement_unit")
        if unit == NOT_STATED
        else labels.get(unit, unit)
        for idno, codes in reader.units.items()
        for unit in codes
    )
    return dict.fromkeys(filter(None, units))


def chart_line(table: PlannedTable, batch: FileBatch) -> ChartLine | None:
    """Returns the longest line through time among the table's first figures."""
    if (plan := table.plan) is None:
        return None
    blocks = plan.blocks[:_BLOCKS_FOR_A_CHART]
    rows = _FIGURES_FOR_A_CHART // sum(len(block.figure_columns) for block in blocks) + 3
    starts = (
        replace(block, last_row=min(block.last_row, block.first_row + rows)) for block in blocks
    )
    reader = reader_for(table, plan, starts)
    breakdowns = [level.name for level in plan.having(LevelRole.BREAKDOWN, LevelRole.UNIT)]
    lines: dict[tuple[str, ...], list[Observation]] = defaultdict(list)
    with suppress(InputError):  # The table's card gives the cause.
        for figure in reader.observations():
            codes = (figure.codes.get(name, "") for name in breakdowns)
            lines[(figure.series, figure.area, *codes)].append(figure)
    line = max(
        lines.values(), key=lambda line: sum(bool(point.value) for point in line), default=[]
    )
    if len(line) < 2:
        return None
    record = records_of(table, reader, batch).get(line[0].series, {})
    points: list[JsonObject] = [
        {"TIME_PERIOD": figure.period, "OBS_VALUE": parse_figure(figure.value)} for figure in line
    ]
    return ChartLine(FigureWording(table, reader, record).subject(line[0]), points)

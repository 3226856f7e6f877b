"""Reads a table's figures by its plan, and reports everything that is no figure."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from manifest_server.common.messages import tr
from manifest_server.statistics import has_ordinary_status, is_placeholder_zero
from manifest_studio.ingest.choices import TableQuestion
from manifest_studio.ingest.notation.units import NOT_STATED, has_scale
from manifest_studio.ingest.plan import Block, Plan
from manifest_studio.ingest.read import exclusions
from manifest_studio.ingest.read.batches import FigureBatch, batches_of
from manifest_studio.ingest.read.keys import KeyReader
from manifest_studio.ingest.read.partial_keys import PartialRows, SharedAttributes, with_shared
from manifest_studio.ingest.read.periods import periods_of
from manifest_studio.ingest.read.reading_report import ReadingReport
from manifest_studio.ingest.read.remarks import RemarkColumns, RemarkReader, confidentiality_of
from manifest_studio.ingest.read.spellings import CodeSpellings
from manifest_studio.ingest.read.units import units_of
from manifest_studio.ingest.read.values import CellAnnotations, ValueColumns, unscale, values_of
from manifest_studio.ingest.read.vectors import Vector, replace_where
from manifest_studio.ingest.store.arrow_table import UNIT
from manifest_studio.ingest.store.chunk import EncodedColumn, ObservationColumns, PartialKey
from manifest_studio.ingest.store.observation import Observation


class TableReader:
    """Reads one table as observations. Its attributes are complete once `chunks` has run out."""

    def __init__(self, plan: Plan, spellings: CodeSpellings, supplied: Mapping[str, str]) -> None:
        self.plan = plan
        self.report = ReadingReport(plan.key)
        self.key_reader = KeyReader(plan, spellings)
        self.units: dict[str, dict[str, None]] = defaultdict(dict)
        """Holds each series' units. They are codes where the table has a column of units."""
        self.periods: set[str] = set()
        self._supplied = supplied
        self._questions: dict[tuple[str, tuple[str, ...]], TableQuestion] = {}
        self._remarks = RemarkReader(plan, self.key_reader.stated, self._ask)
        self._partial_rows = PartialRows(plan, self.key_reader, self._remarks)

    @property
    def deletions(self) -> list[PartialKey]:
        return self._partial_rows.deletions

    @property
    def questions(self) -> list[TableQuestion]:
        """Returns the questions that only reading can find."""
        leftovers = exclusions.question_of_leftovers(self.plan, self.report)
        return [*self._questions.values(), *filter(None, [leftovers])]

    def chunks(
        self, progress: Callable[[int], None] = lambda rows: None
    ) -> Iterator[ObservationColumns]:
        for block in self.plan.blocks:
            exclusions.account_for_block(self.plan, block, self.report)
            shared = self._partial_rows.shared_in(block)
            empty: list[int] = []
            for batch in batches_of(block, empty=empty):
                rows = len(batch) // len(block.figure_columns)
                self.report.rows += rows
                yield self._read(batch, shared)
                progress(rows)
            self.report.leave_out(block.sheet, empty, tr("empty"))
            self.report.rows += len(empty)

    def observations(self) -> Iterator[Observation]:
        """Yields the observations one by one, which suits only a short excerpt of a table."""
        for chunk in self.chunks():
            yield from _observations_in(chunk)

    def observation_at(self, block: Block, row: int, column: int) -> Observation | None:
        """Returns the observation that one cell becomes, or None if it is left out."""
        for batch in batches_of(block, range(row, row + 1)):
            batch.keep(batch.columns.where(column.__eq__))
            chunk = self._read(batch, self._partial_rows.shared_in(block))
            if len(chunk.lines):
                return next(_observations_in(chunk))
        return None

    def _ask(self, question: TableQuestion) -> None:
        key = question.setting, question.subjects[:1]
        self._questions.setdefault(key, replace(question, table=self.plan.key))

    def _read(self, batch: FigureBatch, shared: SharedAttributes) -> ObservationColumns:
        dates = periods_of(self.plan, batch)
        whole_rows = ~self._partial_rows.take_from(batch, dates, self.report)
        if not (kept := exclusions.figures_in(batch, dates, whole_rows, self.report)).all():
            batch.keep(kept)
            dates = dates.take(kept)
        values = values_of(self.plan, batch, self.report, self._ask)
        keys = self.key_reader.keys(batch, dates)
        remarks = with_shared(self._remarks.read(batch, values, dates), shared, keys)
        units = keys.get("UNIT_MEASURE") or self._units_of(batch, values)
        texts = _as_served(batch, values, units, remarks.status)
        batch.combine(self._note_unit, keys["SERIES"], replace_where(units, ~texts.where(bool), ""))
        columns = keys | self._without_secrets(batch, texts, remarks)
        columns |= {} if "UNIT_MEASURE" in keys else {UNIT: units}
        self.periods.update(keys["TIME_PERIOD"].used())
        plain = {
            name: EncodedColumn(list(vector.values), vector.positions)
            for name, vector in columns.items()
        }
        return ObservationColumns(plain, batch.lines)

    def _units_of(self, batch: FigureBatch, values: ValueColumns) -> Vector[str]:
        units = units_of(self.plan, batch, values.extras, self._supplied)
        return units.map(lambda unit: unit or NOT_STATED)

    def _note_unit(self, series: str, unit: str) -> None:
        self.units[series].update(dict.fromkeys(filter(None, [unit])))

    def _without_secrets(
        self, batch: FigureBatch, texts: Vector[str], remarks: RemarkColumns
    ) -> dict[str, Vector[str]]:
        """Returns the columns of values and remarks, blank where a figure is confidential."""
        is_withheld, has_value = remarks.withholding.where(bool), texts.where(bool)
        self.report.withheld += int((is_withheld & has_value).sum())
        self.report.figures += int((has_value & ~is_withheld).sum())
        # Bounds and other notes could give a confidential figure away.
        secret = {"OBS_VALUE": texts, **remarks.attributes}
        columns = {name: replace_where(vector, is_withheld, "") for name, vector in secret.items()}
        status = replace_where(remarks.status, ~has_value & ~is_withheld, "")
        marks = batch.combine(confidentiality_of, remarks.withholding, status)
        columns |= {"CONF_STATUS": marks} if any(marks.values) else {}
        return columns | {"OBS_STATUS": remarks.status}


def _observations_in(chunk: ObservationColumns) -> Iterator[Observation]:
    for row in range(len(chunk.lines)):
        cells = {
            name: column.texts[column.positions[row]] for name, column in chunk.columns.items()
        }
        yield Observation.of(cells, row)


def _as_served(
    batch: FigureBatch, values: ValueColumns, units: Vector[str], status: Vector[str]
) -> Vector[str]:
    """Returns the values without a format's unstated scale, and without placeholder zeros."""
    texts = values.texts
    if any(extras.power for extras in values.extras.values):
        texts = batch.combine(unscale, texts, batch.combine(_unspoken_power, values.extras, units))
    if (is_marked := status.where(lambda code: not has_ordinary_status(code))).any():
        is_nothing = batch.combine(
            is_placeholder_zero, replace_where(texts, ~is_marked, ""), status
        )
        texts = replace_where(texts, is_nothing.where(bool), "")
    return texts


def _unspoken_power(extras: CellAnnotations, unit: str) -> int:
    """Returns the power of ten that a cell's format hides, unless the unit states a scale."""
    return 0 if has_scale(unit) else extras.power

"""Reads the SDMX rows that apply to many figures at once: deletions and shared attributes."""

from collections.abc import Iterator, Mapping

import numpy as np

from manifest_server.common.messages import tr
from manifest_server.statistics import TOTAL, parse_period
from manifest_server.statistics.sdmx_csv import is_deleting
from manifest_studio.ingest.plan import Block, Plan
from manifest_studio.ingest.read.batches import FigureBatch, batches_of
from manifest_studio.ingest.read.exclusions import leave_out
from manifest_studio.ingest.read.keys import KeyReader
from manifest_studio.ingest.read.periods import FigurePeriod, periods_of
from manifest_studio.ingest.read.reading_report import ReadingReport
from manifest_studio.ingest.read.remarks import RemarkColumns, RemarkReader
from manifest_studio.ingest.read.values import values_of
from manifest_studio.ingest.read.vectors import Mask, Vector, replace_where
from manifest_studio.ingest.roles import LevelRole
from manifest_studio.ingest.store.chunk import PartialKey

Columns = Mapping[str, Vector[str]]
SharedAttributes = list[tuple[PartialKey, dict[str, str]]]


class PartialRows:
    """Sets the rows with a partial key apart from a table's observations."""

    def __init__(self, plan: Plan, key_reader: KeyReader, remarks: RemarkReader) -> None:
        self.deletions: list[PartialKey] = []
        self._plan = plan
        self._key_reader = key_reader
        self._remarks = remarks

    def take_from(
        self, batch: FigureBatch, dates: Vector[FigurePeriod], report: ReadingReport
    ) -> Mask:
        """Marks such rows, and keeps the deletions among them."""
        deleting, bare = _is_deleting(batch), self._is_bare(batch, dates)
        leave_out(batch, bare & ~deleting, tr("attributes, which went to their figures"), report)
        if deleting.any():
            has_attributes = batch.first_text(*self._attributes(batch, dates).values()).where(bool)
            only_notes = deleting & bare & has_attributes
            scopes = self._scopes(batch, dates, deleting & ~only_notes)
            self.deletions += [scope for _, scope in scopes]
            leave_out(batch, only_notes, tr("deletes only a note"), report)
            leave_out(batch, deleting & ~only_notes, tr("a deletion, which was applied"), report)
        return deleting | bare

    def shared_in(self, block: Block) -> SharedAttributes:
        """Returns the attributes that rows with partial keys give, the narrowest key first.

        They are collected before any figure is read, since a multiplier may stand anywhere in the
        file.
        """
        shared: SharedAttributes = []
        lines = self._plan.declaration.find_attribute_lines()
        for batch in batches_of(block) if lines is None or lines else ():
            dates = periods_of(self._plan, batch)
            if (rows := self._is_bare(batch, dates) & ~_is_deleting(batch)).any():
                attributes = self._attributes(batch, dates)
                scopes = self._scopes(batch, dates, rows)
                shared += [(scope, _row(attributes, figure)) for figure, scope in scopes]
        shared.reverse()  # of two rows with one key, the later holds
        return sorted(shared, key=lambda pair: -_narrowness(pair[0]))

    def _is_bare(self, batch: FigureBatch, dates: Vector[FigurePeriod]) -> Mask:
        """Marks the rows that have a partial key and no figure."""
        declaration = self._plan.declaration
        if not declaration.has_partial_keys:
            return np.zeros(len(batch), np.bool_)
        is_partial = dates.where(lambda dated: not (dated.period or dated.label))
        if lines := declaration.find_attribute_lines():
            is_partial = is_partial | np.isin(batch.lines, list(lines))
        return is_partial & ~batch.cells().where(bool) if is_partial.any() else is_partial

    def _attributes(
        self, batch: FigureBatch, dates: Vector[FigurePeriod]
    ) -> dict[str, Vector[str]]:
        values = values_of(self._plan, batch, ReadingReport(""), lambda question: None)
        return _as_columns(self._remarks.read(batch, values, dates))

    def _scopes(
        self, batch: FigureBatch, dates: Vector[FigurePeriod], rows: Mask
    ) -> Iterator[tuple[int, PartialKey]]:
        """Yields each marked row's index in the batch and its key. A blank area means any."""
        key_reader = self._key_reader
        areas = (
            key_reader.code(batch, level, "REF_AREA")
            for level in batch.block.having(LevelRole.AREA)
        )
        keys = key_reader.keys(batch, dates) | {"REF_AREA": batch.first_text(*areas)}
        for figure, line in zip(
            np.flatnonzero(rows).tolist(), batch.lines[rows].tolist(), strict=True
        ):
            codes = _row(keys, figure)
            series, area, period = (
                codes.pop(name) for name in ("SERIES", "REF_AREA", "TIME_PERIOD")
            )
            filled = {name: code for name, code in codes.items() if code}
            yield figure, PartialKey(series, area, filled, parse_period(period), line)


def with_shared(remarks: RemarkColumns, shared: SharedAttributes, keys: Columns) -> RemarkColumns:
    """Returns the remarks, with a shared attribute wherever a figure has none of its own."""
    columns = _as_columns(remarks)
    for scope, texts in shared:
        figures = _within(scope, keys)
        for name, text in ((name, text) for name, text in texts.items() if text):
            column = columns.get(name) or remarks.status.map(lambda _: "")
            columns[name] = replace_where(column, figures & ~column.where(bool), text)
    return RemarkColumns(columns.pop("OBS_STATUS"), columns.pop("CONF_STATUS"), columns)


def _narrowness(scope: PartialKey) -> int:
    return len(scope.codes) + bool(scope.area) + bool(scope.days)


def _as_columns(remarks: RemarkColumns) -> dict[str, Vector[str]]:
    return {"OBS_STATUS": remarks.status, "CONF_STATUS": remarks.withholding, **remarks.attributes}


def _is_deleting(batch: FigureBatch) -> Mask:
    actions = batch.first_text(*map(batch.texts, batch.block.having(LevelRole.ACTION)))
    return actions.where(is_deleting)


def _row(columns: Columns, figure: int) -> dict[str, str]:
    return {name: vector.values[vector.positions[figure]] for name, vector in columns.items()}


def _within(scope: PartialKey, keys: Columns) -> Mask:
    wanted = {"SERIES": scope.series, "REF_AREA": scope.area, **scope.codes}
    holds = np.ones(len(keys["SERIES"].positions), np.bool_)
    for name, code in wanted.items():
        if code:
            holds &= keys[name].map(lambda text: text or TOTAL).where(code.__eq__)
    if scope.days:
        holds &= keys["TIME_PERIOD"].where(lambda period: parse_period(period) == scope.days)
    return holds

"""Reads what is said about each figure: its status, confidentiality, multiplier and notes."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from manifest_server.common.messages import tr
from manifest_server.common.words import quoted
from manifest_server.sources.tables.files import ATTRIBUTE
from manifest_server.statistics import is_withheld
from manifest_studio.ingest.choices import TableQuestion
from manifest_studio.ingest.containers.sheet import Cell, text_of
from manifest_studio.ingest.metadata import SeriesMetadata
from manifest_studio.ingest.notation.flags import FlagVerdict, are_yes_or_no, verdict_on
from manifest_studio.ingest.notation.marks import is_a_flag, mark_key, split_label_marks
from manifest_studio.ingest.notation.titles import title_key
from manifest_studio.ingest.notation.units import power_of_factor, power_of_ten
from manifest_studio.ingest.plan import Level, Plan
from manifest_studio.ingest.read.batches import FigureBatch
from manifest_studio.ingest.read.periods import FigurePeriod
from manifest_studio.ingest.read.values import ValueColumns
from manifest_studio.ingest.read.vectors import Vector
from manifest_studio.ingest.roles import LevelRole

FREE = "F"
"""Is the CONF_STATUS of a figure that is served although its status might withhold it."""

_ANSWERS = {
    FlagVerdict.WITHHOLD.value: tr("They are confidential: do not store them"),
    FlagVerdict.SERVE.value: tr("They can be served"),
}


class RemarkColumns(NamedTuple):
    """Holds the status and the attributes of each figure of a batch."""

    status: Vector[str]
    withholding: Vector[str]
    """Holds the mark that makes a figure confidential, if any."""
    attributes: dict[str, Vector[str]]
    """Holds the other attributes, by their columns in the project's table."""


class RemarkReader:
    def __init__(
        self, plan: Plan, metadata: SeriesMetadata, ask: Callable[[TableQuestion], None]
    ) -> None:
        self._plan = plan
        self._metadata = metadata
        self._ask = ask

    def read(
        self, batch: FigureBatch, values: ValueColumns, dates: Vector[FigurePeriod]
    ) -> RemarkColumns:
        marks = batch.combine(
            lambda extras, beside, dated: (*extras.marks, *filter(None, [text_of(beside)]), *dated),
            values.extras,
            batch.flags(),
            dates.map(lambda dated: dated.marks),
        )
        flags = marks.map(lambda cell_marks: " ".join(dict.fromkeys(filter(is_a_flag, cell_marks))))
        statuses = [self._status(batch, level) for level in batch.block.having(LevelRole.STATUS)]
        estimates = [
            self._estimated(batch, level, dates)
            for level in batch.block.having(LevelRole.ESTIMATED_AFTER)
        ]
        status = batch.combine(_join_statuses, *statuses, flags, *estimates)
        attributes = self._attributes(batch)
        if any((footnotes := self._footnotes(batch, marks)).values):
            attributes[f"{ATTRIBUTE}FOOTNOTE"] = footnotes
        return RemarkColumns(status, self._withholding(batch, values, flags), attributes)

    def _status(self, batch: FigureBatch, level: Level) -> Vector[str]:
        def labelled(code: str, *names: str) -> str:
            if declared := self._plan.declaration.metadata.labels.get(("OBS_STATUS", code)):
                self._metadata.labels["OBS_STATUS", code] = dict(declared)
            elif code and any(names):
                self._metadata.labels["OBS_STATUS", code].setdefault("label", names[0])
            return code

        names = map(batch.texts, batch.block.labels_of(level)[:1])
        return batch.combine(labelled, batch.texts(level), *names)

    @staticmethod
    def _estimated(batch: FigureBatch, level: Level, dates: Vector[FigurePeriod]) -> Vector[str]:
        def status(last: str, dated: FigurePeriod) -> str:
            return "E" if last[:4].isdigit() and dated.period[:4] > last[:4] else ""

        return batch.combine(status, batch.texts(level), dates)

    def _withholding(
        self, batch: FigureBatch, values: ValueColumns, flags: Vector[str]
    ) -> Vector[str]:
        block = batch.block
        statuses = block.having(LevelRole.STATUS)
        marked = [
            (LevelRole.CONFIDENTIALITY, level) for level in block.having(LevelRole.CONFIDENTIALITY)
        ]
        marked += [
            (LevelRole.STATUS, n) for level in statuses for n in (level, *block.labels_of(level))
        ]
        marked += [
            (LevelRole.NOTE, level)
            for level in block.having(LevelRole.NOTE)
            if level.column is not None
        ]
        has_value = Vector([False, True], values.texts.where(bool).astype(int))
        verdicts = [
            batch.combine(
                partial(self._verdict, role, _is_yes_or_no(level)), batch.texts(level), has_value
            )
            for role, level in marked
        ]
        verdicts.append(
            batch.combine(partial(self._verdict, LevelRole.STATUS, False), flags, has_value)
        )
        return batch.first_text(*verdicts)

    def _verdict(self, role: LevelRole, is_yes_or_no: bool, text: str, has_value: bool) -> str:
        """Returns a mark if it withholds its figure, or else "". A doubtful one is asked about."""
        if not text:
            return ""
        is_graded = self._plan.declaration.has_quality_grades
        verdict = self._plan.choices.flags.get(text) or verdict_on(
            text, role, is_yes_or_no, is_graded
        )
        if verdict == FlagVerdict.ASK and has_value:
            question = tr(
                "Some figures are marked {text}, which may make them confidential.",
                text=quoted(text),
            )
            self._ask(TableQuestion("flags", question, FlagVerdict.WITHHOLD, (text,), _ANSWERS))
        return "" if verdict == FlagVerdict.SERVE else text

    def _attributes(self, batch: FigureBatch) -> dict[str, Vector[str]]:
        attributes = {}
        for level in batch.block.having(LevelRole.NOTE):
            # A note is read by a model, so its words serve better than its code.
            sources = map(batch.texts, (*batch.block.labels_of(level), level))
            attributes[ATTRIBUTE + level.name] = batch.first_text(*sources)
        for level in batch.block.having(LevelRole.MULTIPLIER, LevelRole.FACTOR):
            power = power_of_factor if level.role is LevelRole.FACTOR else power_of_ten
            attributes["UNIT_MULT"] = batch.combine(
                partial(_unless_blank, power), batch.texts(level)
            )
        return attributes

    def _footnotes(self, batch: FigureBatch, marks: Vector[tuple[str, ...]]) -> Vector[str]:
        explained = batch.block.caption.footnotes

        def marks_on(cell: Cell) -> tuple[str, ...]:
            return (*split_label_marks(cell.text, explained)[1], *filter(None, [cell.mark]))

        def notes(*groups: tuple[str, ...]) -> str:
            keys = dict.fromkeys(
                mark_key(piece) for group in groups for mark in group for piece in mark.split(",")
            )
            texts = (explained.get(key, f"Footnote {key}" if key.isdigit() else "") for key in keys)
            return " ".join(filter(None, texts))

        roles = (
            LevelRole.SERIES,
            LevelRole.MEASURE,
            LevelRole.AREA,
            LevelRole.BREAKDOWN,
            LevelRole.LABEL,
            LevelRole.TITLE,
        )
        levels = [] if self._plan.declaration.format else batch.block.having(*roles)
        return batch.combine(
            notes, marks, *(batch.headings(level).map(marks_on) for level in levels)
        )


def confidentiality_of(withholding: str, status: str) -> str:
    """Returns a figure's CONF_STATUS, which is blank if its status alone withholds it."""
    if withholding:
        return "" if withholding == status and is_withheld(status) else withholding
    return FREE if is_withheld(status) else ""


def _is_yes_or_no(level: Level) -> bool:
    is_titled_so = title_key(level.key) in ("confidential", "suppressed")
    return is_titled_so or are_yes_or_no(list(level.samples))


def _unless_blank(function: Callable[[str], str], text: str) -> str:
    return function(text) if text else ""


def _join_statuses(*statuses: str) -> str:
    return " ".join(dict.fromkeys(filter(None, statuses)))

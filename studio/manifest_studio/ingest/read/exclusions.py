"""Leaves out the cells among a block's figures that are no figures, and records why."""

import re
from collections import Counter

import numpy as np

from manifest_server.common.messages import tr, trc, trn
from manifest_server.common.words import listed, quoted
from manifest_studio.ingest.choices import LEAVE_OUT, TableQuestion
from manifest_studio.ingest.containers.sheet import text_of
from manifest_studio.ingest.notation.periods import without_dates
from manifest_studio.ingest.notation.totals import is_summary
from manifest_studio.ingest.plan import Block, LevelPosition, Omission, Plan
from manifest_studio.ingest.read.batches import FigureBatch
from manifest_studio.ingest.read.periods import FigurePeriod
from manifest_studio.ingest.read.reading_report import ReadingReport, column_letters
from manifest_studio.ingest.read.vectors import Mask, Vector
from manifest_studio.ingest.roles import LevelRole
from manifest_studio.ingest.stored_names import shown_as

_MASKED = re.compile(r"\[[cx]\]", re.I)
_MOST_LABELS_NAMED = 200
# The officer's answer about numbers that have no place is stored under these names.
_NO_SERIES = shown_as("a row has a figure and no series", tr("a row has a figure and no series"))
_NO_PERIOD = shown_as("no period is given", tr("no period is given"))


def account_for_block(plan: Plan, block: Block, report: ReadingReport) -> None:
    """Reports the rows and columns that the plan itself leaves out."""
    for row, reason in block.left_out_rows.items():
        report.leave_out(block.sheet, [row], reason.value)
    report.leave_out(
        block.sheet, block.note_rows, tr("below the table: a legend, a note or a name")
    )
    report.rows += len(block.left_out_rows) + len(block.note_rows) + len(block.heading_rows)
    report.unexplained.update(block.strays)
    by_reason: dict[Omission, list[str]] = {}
    for column, reason in block.left_out_columns.items() if not plan.declaration.format else ():
        title = block.titles[column]
        name = column_letters(column) if title.startswith("Column ") else quoted(title)
        by_reason.setdefault(reason, []).append(name)
    for reason, names in by_reason.items():
        report.remarks.append(
            trn(
                "Left out the column {columns} ({reason}).",
                "Left out the column {columns} ({reason}).",
                len(names),
                columns=listed(names),
                reason=reason.value,
            )
        )


def leave_out(batch: FigureBatch, figures: Mask, reason: str, report: ReadingReport) -> None:
    if figures.any():
        report.leave_out(batch.block.sheet, batch.lines[figures].tolist(), reason)


def figures_in(
    batch: FigureBatch, dates: Vector[FigurePeriod], among: Mask, report: ReadingReport
) -> Mask:
    """Marks the cells that have a period, a series and codes, and accounts for the others."""
    kept = among.copy()
    for level in batch.block.having(LevelRole.AREA, LevelRole.BREAKDOWN):
        if level.place is LevelPosition.COLUMN:
            masked = batch.texts(level).where(_MASKED.fullmatch) & kept
            leave_out(batch, masked, tr("its {column} is masked", column=quoted(level.key)), report)
            kept &= ~masked
    if any(level.across for level in batch.block.having(LevelRole.PERIOD)):
        kept &= ~_leave_out_ruling_rows(batch, report)
    undated = dates.where(lambda dated: not dated.period) & kept
    nameless = np.zeros(len(batch), np.bool_)
    if naming := batch.block.having(LevelRole.SERIES):
        nameless = ~batch.first_text(*map(batch.texts, naming)).where(bool) & kept & ~undated
    if undated.any() or nameless.any():
        numbers = batch.cells().where(lambda cell: re.search(r"\d", text_of(cell)))
        _account_for_undated(batch, dates, undated, numbers, report)
        leave_out(batch, nameless, tr("no series"), report)
        if count := int((nameless & numbers).sum()):
            report.unexplained[_NO_SERIES] += count
    return kept & ~undated & ~nameless


def _leave_out_ruling_rows(batch: FigureBatch, report: ReadingReport) -> Mask:
    """Reports and marks the rows of dashes that rule a table, which are not missing totals."""
    labels = [batch.texts(level) for level in batch.block.levels if level.column is not None]
    unlabelled = ~batch.first_text(*labels).where(bool) & bool(labels)
    if unlabelled.any():
        numbers = batch.cells().where(lambda cell: re.search(r"\w", text_of(cell)))
        unlabelled &= ~np.isin(batch.lines, batch.lines[numbers])
        leave_out(batch, unlabelled, tr("no label and no figure"), report)
    return unlabelled


def _account_for_undated(
    batch: FigureBatch,
    dates: Vector[FigurePeriod],
    undated: Mask,
    numbers: Mask,
    report: ReadingReport,
) -> None:
    block, lines = batch.block, batch.lines
    if not any(level.across for level in block.having(LevelRole.PERIOD)):
        is_bare = ~np.isin(lines, lines[numbers])
        leave_out(batch, undated & is_bare, tr("no period and no figure"), report)
    labels = dates.map(lambda dated: dated.label)
    columns = (batch.texts(level) for level in block.levels if level.column is not None)
    row_labels = batch.first_text(*columns)
    last_dated = lines[~undated].max(initial=0)
    remaining = undated & numbers
    for label in labels.take(remaining).used()[:_MOST_LABELS_NAMED]:
        figures = remaining & labels.where(label.__eq__)
        remaining &= ~figures
        is_a_sum = not label and all(map(is_summary, row_labels.take(figures).used()))
        reason = tr("{label} is not a period", label=quoted(label)) if label else tr("no period")
        leave_out(batch, figures, tr("a sum of the rows above") if is_a_sum else reason, report)
        # Words below the last period sum it up. Among the periods they may be one misspelt.
        is_below = 0 < last_dated < lines[figures].min() and not re.search(r"\d|^$", label)
        if not (is_a_sum or is_summary(label) or is_below):
            report.unexplained[_unread_period(label) if label else _NO_PERIOD] += int(figures.sum())
    leave_out(batch, remaining, tr("no period"), report)
    report.unexplained += Counter({_NO_PERIOD: int(remaining.sum())})


def _unread_period(label: str) -> str:
    words = tr("{label} cannot be read as a period", label=quoted(label))
    return shown_as(f"{quoted(label)} cannot be read as a period", words)


def question_of_leftovers(plan: Plan, report: ReadingReport) -> TableQuestion | None:
    causes = [
        cause for cause in report.unexplained if _subject(cause) not in plan.choices.leftovers
    ]
    if not causes:
        return None
    text = trn(
        "There is no place in the table for {count:,} number: {causes}.",
        "There is no place in the table for {count:,} numbers: {causes}.",
        sum(report.unexplained[cause] for cause in causes),
        causes=listed(causes, most=4),
    )
    subjects = tuple(dict.fromkeys(map(_subject, causes)))
    return TableQuestion(
        "leftovers",
        text,
        LEAVE_OUT,
        subjects,
        {LEAVE_OUT: trc("numbers", "Leave them out")},
        plan.key,
    )


def _subject(cause: str) -> str:
    """Returns a cause without its dates and numbers, so that it is the same in the next release."""
    return re.sub(r"\d+", "", without_dates(cause))

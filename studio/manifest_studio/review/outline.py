"""Sets out what the minutes of a review say, as blocks that are not yet in any one language."""

import time
from collections.abc import Iterator

from manifest_server.check import Finding
from manifest_server.common.messages import tr
from manifest_studio.catalog.figures.comparison import TableFigures
from manifest_studio.catalog.figures.pairs import FigureOutcome
from manifest_studio.catalog.figures.rows import ChangedFigure
from manifest_studio.design.diff import Bump, Change
from manifest_studio.design.diff.wording import EFFECTS, has_words, shown_values
from manifest_studio.review.agenda import (
    AgendaItem,
    agenda,
    decision_in_words,
    finding_in_words,
    format_time,
)
from manifest_studio.review.approvals import ON_THE_DRAFT, Review
from manifest_studio.review.blocks import Block, ChangeEntry, Chart, FigureTable, Heading, Paragraph
from manifest_studio.review.figures import (
    HEADINGS,
    FigureRow,
    are_all_added,
    as_line,
    far_out_warning,
    overview,
    subject_of_figure,
)
from manifest_studio.review.threads import Thread
from manifest_studio.workspace.comments import Comment
from manifest_studio.workspace.reviews import Decision

_MOST_FIGURES = 10


def outline_of(review: Review) -> list[Block]:
    blocks = list(_opening(review))
    for point in agenda(review):
        blocks += _point(review, point)
    return blocks


def _opening(review: Review) -> Iterator[Block]:
    server, version = review.draft.manifest.server, review.proposed_version
    if publication := review.closed_by:
        yield Heading(1, tr("Review of {server} {version}", server=server, version=version))
        moment = format_time(publication.published_at)
        yield Paragraph(tr("Published {time} by {author}", time=moment, author=publication.author))
        yield Paragraph(review.status)
    else:
        yield Heading(
            1, tr("Review of the draft of {server} {version}", server=server, version=version)
        )
        yield Paragraph(review.status, tr("Written {time}.", time=format_time(time.time())))
    if last := review.last_publication:
        yield Paragraph(tr("Compared with the published version {version}", version=last.version))
    if tables := review.differences.figures:
        yield Paragraph(overview(tables.values()))
    for decision in review.decisions:
        if decision.kind in ON_THE_DRAFT:
            yield _decision(review, decision)


def _point(review: Review, point: AgendaItem) -> Iterator[Block]:
    yield Heading(2, point.title)
    yield Paragraph(point.description)
    sections: list[tuple[str, list[Block]]] = [
        (tr("Decisions"), [_decision(review, decision) for decision in point.decisions]),
        (tr("Changes"), [_change(change) for change in point.changes]),
        (tr("Figures"), list(_figures(point.figures)) if point.figures else []),
        (tr("Findings"), [_finding(finding) for finding in point.findings]),
        (tr("Comments"), [block for thread in point.threads for block in _thread(review, thread)]),
    ]
    for heading, blocks in sections:
        if blocks:
            yield from (Heading(3, heading), *blocks)


def _decision(review: Review, decision: Decision) -> Paragraph:
    return Paragraph(decision_in_words(review, decision), format_time(decision.created_at))


def _change(change: Change) -> ChangeEntry:
    return ChangeEntry(
        change.sentence or change.summary,
        EFFECTS[change.bump],
        is_routine=bool(change.sentence) and change.bump <= Bump.PATCH,
        values=shown_values(change) if has_words(change) else [],
        is_addition=change.kind == "added",
    )


def _finding(finding: Finding) -> Paragraph:
    return Paragraph(finding_in_words(finding), tr("{heading}:", heading=finding.severity.label))


def _figures(figures: TableFigures) -> Iterator[Block]:
    """Lists additions only if far out of line, because a first release's figures are all new."""
    if far := figures.far_out_of_line(_MOST_FIGURES):
        yield Paragraph(far_out_warning(figures.far_count))
        yield _figure_table(figures.title, far)
    for outcome, heading in HEADINGS.items():
        if outcome is not FigureOutcome.ADDED and (rows := figures.having(outcome, _MOST_FIGURES)):
            shown, total = len(rows), figures.counts[outcome]
            # Translators: {heading} is a kind of change to figures, such as "Revised".
            yield Paragraph(
                tr("{heading}: {shown} of {total:,}.", heading=heading, shown=shown, total=total)
            )
            yield _figure_table(figures.title, rows)
    if figures.far_count or figures.counts[FigureOutcome.REVISED]:
        leading = figures.leading
        caption = subject_of_figure(leading.within(figures.title))
        yield Chart.of(caption, leading.period, figures.named.chart_of(leading))


def _figure_table(table_title: str, figures: list[ChangedFigure]) -> FigureTable:
    figures = [figure.within(table_title) for figure in figures]
    are_added = are_all_added(figures)
    rows = [FigureRow.of(figure, are_added) for figure in figures]
    return FigureTable(rows, are_added, list(map(as_line, figures)))


def _thread(review: Review, thread: Thread) -> Iterator[Paragraph]:
    subject = thread.label(review.draft)
    if thread.resolved_at:
        yield Paragraph(tr("Resolved, on {subject}", subject=subject))
    else:
        yield Paragraph(tr("Open, on {subject}", subject=subject))
    for comment in thread.comments:
        yield from _comment(comment)


def _comment(comment: Comment) -> Iterator[Paragraph]:
    author, wording = comment.author, comment.suggestion
    if comment.text:
        remark = tr("{author}: {text}", author=author, text=comment.text)
        yield Paragraph(remark, format_time(comment.created_at))
    if wording is not None and comment.accepted:
        yield Paragraph(tr("Accepted suggestion by {author}: {text}", author=author, text=wording))
    elif wording is not None:
        yield Paragraph(tr("Suggestion by {author}: {text}", author=author, text=wording))

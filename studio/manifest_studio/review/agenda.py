"""Lays a review out item by item, for the page, the meeting and the minutes."""

import math
from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

from manifest_server.check import Finding
from manifest_server.common.messages import sentences, tr
from manifest_server.common.values import as_text
from manifest_studio.catalog import check
from manifest_studio.catalog.figures.comparison import TableFigures
from manifest_studio.design.diff import Bump, Change, overall_bump
from manifest_studio.design.diff.changes import DATA
from manifest_studio.design.draft import SERVER, Address
from manifest_studio.review.approvals import ON_AN_ITEM, Review
from manifest_studio.review.content import subject_of, title_of
from manifest_studio.review.threads import Thread, threads
from manifest_studio.workspace.reviews import Decision, DecisionKind


class AgendaItem(NamedTuple):
    """Holds all there is to discuss about one tool, table, resource or prompt, or the server."""

    item: Address
    title: str
    description: str
    changes: list[Change]
    findings: list[Finding]
    threads: list[Thread]
    decisions: list[Decision]
    figures: TableFigures | None = None

    @property
    def table(self) -> str | None:
        """Returns the identifier of the table that it is about, if it is about the data."""
        return self.item[1] if self.item[0] == DATA else None


def agenda(review: Review) -> list[AgendaItem]:
    """Returns every tool, and whatever else has something to discuss.

    Tables with figures far out of line come first. The others follow the design, by what they do
    to a caller and then by their largest change.
    """
    draft = review.draft
    since = review.last_publication.published_at if review.last_publication else 0
    until = review.closed_by.published_at if review.closed_by else math.inf
    current_threads = [
        thread
        for thread in threads(review.editing, until)
        if (thread.resolved_at or math.inf) > since
    ]
    changes: dict[Address, list[Change]] = defaultdict(list)
    for change in review.changes:
        changes[subject_of(change.address)].append(change)
    findings: dict[Address, list[Finding]] = defaultdict(list)
    for finding in check.check_draft(review.editing.workspace, draft):
        subject = check.subject_of(draft, finding)
        # The approver signs for the figures, and so for what was waved through in them.
        if not finding.accepted_because or (subject[0] == DATA and subject in changes):
            findings[subject].append(finding)
    figures: dict[Address, TableFigures] = {
        (DATA, table): changed for table, changed in review.differences.figures.items()
    }

    def weight(table: Address) -> tuple[Bump, float]:
        largest = figures[table].largest_ratio if table in figures else 1
        return overall_bump(change.bump for change in changes[table]), largest

    items = [
        *(item for item, changed in figures.items() if changed.far_count),
        *(("tools", key) for key in draft.keys("tools")),
        *(item for item in changes if item[0] != DATA and item != SERVER),
        *sorted((item for item in changes if item[0] == DATA), key=weight, reverse=True),
        *findings,
        *(thread.item for thread in current_threads),
        *changes,
    ]
    return [
        AgendaItem(
            item,
            _title(review, item, changes[item]),
            as_text(draft.get((*item, "description"))),
            changes[item],
            findings[item],
            [thread for thread in current_threads if thread.item == item],
            [decision for decision in review.decisions if decision.item == "/".join(item)],
            figures.get(item),
        )
        for item in dict.fromkeys(items)
    ]


def _title(review: Review, item: Address, changes: list[Change]) -> str:
    """Prefers a change's name for the item, because that knows what has been removed."""
    if item == SERVER:
        return tr("The server")
    return changes[0].item if changes else title_of(item, review.editing.workspace, review.draft)


def finding_in_words(finding: Finding) -> str:
    if finding.accepted_because:
        acceptance = tr("Accepted, with this reason: {reason}", reason=finding.accepted_because)
        return sentences(finding.message, acceptance)
    return finding.message


def decision_in_words(review: Review, decision: Decision) -> str:
    summary = _decision_summary(review, decision)
    if not decision.note:
        return summary
    return tr("{decision}: {note}", decision=summary, note=decision.note)


def _decision_summary(review: Review, decision: Decision) -> str:
    author = decision.author
    match decision.kind:
        case DecisionKind.REQUESTED:
            return tr("{author} asked for a review", author=author)
        case DecisionKind.APPROVED if review.is_about_this_draft(decision):
            return tr("{author} approved", author=author)
        case DecisionKind.APPROVED:
            return tr("{author} approved (lapsed)", author=author)
        case DecisionKind.REFUSED if decision in review.overtaken_objections:
            return tr("{author} asked for changes (the draft has changed since)", author=author)
        case DecisionKind.REFUSED:
            return tr("{author} asked for changes", author=author)
        case DecisionKind.WITHDRAWN:
            return tr("{author} withdrew the request for changes", author=author)
    # Translators: {decision} is "Agreed", "To be changed" or "Left for later".
    return tr("{decision}, noted by {author}", decision=ON_AN_ITEM[decision.kind], author=author)


def format_time(moment: float) -> str:
    return tr("{moment:%d %b %Y, %H:%M}", moment=datetime.fromtimestamp(moment))

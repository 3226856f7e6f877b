"""A review laid out item by item, for the page, the meeting and the minutes."""

import math
from collections import defaultdict
from datetime import datetime
from typing import NamedTuple

from manifest_server.check import Finding
from manifest_server.common.values import as_text
from manifest_studio.catalog import check
from manifest_studio.catalog.figures.comparison import TableFigures
from manifest_studio.design.diff import Bump, Change, overall_bump
from manifest_studio.design.diff.changes import DATA
from manifest_studio.design.draft import SERVER, Address
from manifest_studio.review.approvals import Review
from manifest_studio.review.content import subject_of, title_of
from manifest_studio.review.threads import Thread, threads
from manifest_studio.workspace.reviews import Decision


class AgendaItem(NamedTuple):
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
        """The identifier of the table that it is about, if it is about the data."""
        return self.item[1] if self.item[0] == DATA else None


def agenda(review: Review) -> list[AgendaItem]:
    """Every tool, and whatever else has something to discuss.

    Tables with figures far out of line come first. The others follow the design, by what they do
    to a caller and then by their largest change.
    """
    draft, since = review.draft, review.publications[0].published_at if review.publications else 0
    until = review.closed_by.published_at if review.closed_by else math.inf
    current = [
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
        (DATA, table): own for table, own in review.differences.figures.items()
    }

    def weight(table: Address) -> tuple[Bump, float]:
        largest = figures[table].largest_ratio if table in figures else 1
        return overall_bump(change.bump for change in changes[table]), largest

    items = [
        *(item for item, own in figures.items() if own.far_count),
        *(("tools", key) for key in draft.keys("tools")),
        *(item for item in changes if item[0] != DATA and item != SERVER),
        *sorted((item for item in changes if item[0] == DATA), key=weight, reverse=True),
        *findings,
        *(thread.item for thread in current),
        *changes,
    ]
    return [
        AgendaItem(
            item,
            _title(review, item, changes[item]),
            as_text(draft.get((*item, "description"))),
            changes[item],
            findings[item],
            [thread for thread in current if thread.item == item],
            [one for one in review.decisions if one.item == "/".join(item)],
            figures.get(item),
        )
        for item in dict.fromkeys(items)
    ]


def _title(review: Review, item: Address, changes: list[Change]) -> str:
    """A change knows the name of what has been removed."""
    if item == SERVER:
        return "The server"
    return changes[0].item if changes else title_of(item, review.editing.workspace, review.draft)


def finding_in_words(finding: Finding) -> str:
    if finding.accepted_because:
        return f"{finding.message} Accepted, with this reason: {finding.accepted_because}"
    return finding.message


def format_time(moment: float) -> str:
    return f"{datetime.fromtimestamp(moment):%d %b %Y, %H:%M}"

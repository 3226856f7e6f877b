"""A review laid out item by item, for the page, the meeting and the minutes."""

import math
from datetime import datetime
from typing import NamedTuple

from manifest_server.check import Finding, check_manifest
from manifest_server.values import as_text
from manifest_studio.diff import Change
from manifest_studio.draft import SERVER, Address, item_of
from manifest_studio.labels import item_label
from manifest_studio.review.approvals import Review
from manifest_studio.review.threads import Thread, threads
from manifest_studio.workspace.reviews import Decision


class Point(NamedTuple):
    item: Address
    title: str
    description: str
    changes: list[Change]
    findings: list[Finding]
    threads: list[Thread]
    decisions: list[Decision]


def agenda(review: Review) -> list[Point]:
    """Every tool, and whatever else has something to discuss."""
    draft, since = review.draft, review.publications[0].at if review.publications else 0
    until = review.closed_by.at if review.closed_by else math.inf
    current = [
        thread
        for thread in threads(review.editing, until)
        if (thread.resolved_at or math.inf) > since
    ]
    findings = [
        (item_of(draft.address_of(one.place)), one) for one in check_manifest(draft.manifest.raw)
    ]
    removed = {item_of(one.address): one.item for one in review.changes if one.kind == "removed"}
    items = [
        *(("tools", key) for key in draft.keys("tools")),
        *(
            item_of(change.address)
            for change in review.changes
            if item_of(change.address) != SERVER
        ),
        *(item for item, _ in findings),
        *(thread.item for thread in current),
        *(item_of(change.address) for change in review.changes),
    ]
    return [
        Point(
            item,
            "The server and its data"
            if item == SERVER
            else removed.get(item) or item_label(item, draft),
            as_text(draft.get((*item, "description"))),
            [change for change in review.changes if item_of(change.address) == item],
            [finding for place, finding in findings if place == item],
            [thread for thread in current if thread.item == item],
            [one for one in review.decisions if one.tool == "/".join(item)],
        )
        for item in dict.fromkeys(items)
    ]


def when(moment: float) -> str:
    return f"{datetime.fromtimestamp(moment):%d %b %Y, %H:%M}"

"""Lists what colleagues have asked to be changed, for whoever approves or publishes next."""

from collections.abc import Iterator
from typing import NamedTuple

from manifest_server.common.messages import tr
from manifest_studio.review.approvals import Review
from manifest_studio.review.content import subject_of, title_of
from manifest_studio.workspace import reviews
from manifest_studio.workspace.reviews import Decision, DecisionKind


class Reservation(NamedTuple):
    request: str
    """This says who asked for a change, and to what."""
    note: str
    state: str
    """This says what has become of it since."""
    blocks_publishing: bool = False


def reservations(review: Review) -> list[Reservation]:
    standing = tr("It stands until it is withdrawn or the content changes.")
    overtaken = tr("The draft has changed since. Check that it was answered.")
    return [
        *(
            Reservation(_request_of(objection), objection.note, standing, blocks_publishing=True)
            for objection in review.objections
        ),
        *(
            Reservation(_request_of(objection), objection.note, overtaken)
            for objection in review.overtaken_objections
        ),
        *_left_by_meetings(review),
    ]


def _request_of(objection: Decision) -> str:
    return tr("{author} asked for changes", author=objection.author)


def _left_by_meetings(review: Review) -> Iterator[Reservation]:
    """Yields the items left to be changed. One that nobody has touched outlasts a publication."""
    workspace, decisions = review.editing.workspace, reviews.decisions(review.editing)
    latest = {decision.item: decision for decision in decisions if decision.item}
    for joined_address, decision in latest.items():
        if decision.kind != DecisionKind.REWORK:
            continue
        item, changes = tuple(joined_address.split("/", 1)), review.changes_since(decision)
        is_changed = any(subject_of(change.address) == item for change in changes)
        if is_changed and decision.publication is not None:
            continue
        request = tr(
            "A meeting left {item} to be changed, noted by {author}",
            item=title_of(item, workspace, review.draft, workspace.draft(decision.revision)),
            author=decision.author,
        )
        if is_changed:
            yield Reservation(request, decision.note, tr("It has been changed since."))
        else:
            yield Reservation(request, decision.note, tr("It has not been changed since."))

"""What colleagues have asked to be changed, for whoever approves or publishes next."""

from typing import NamedTuple

from manifest_studio.review.approvals import Review
from manifest_studio.review.content import subject_of, title_of
from manifest_studio.workspace import reviews
from manifest_studio.workspace.reviews import DecisionKind


class Reservation(NamedTuple):
    request: str
    """Who asked for a change, and to what."""
    note: str
    state: str
    """What has become of it since."""
    blocks_publishing: bool = False


def reservations(review: Review) -> list[Reservation]:
    standing = "It stands until it is withdrawn or the content changes."
    overtaken = "The draft has changed since. Check that it was answered."
    return [
        *(
            Reservation(f"{objection.author} asked for changes", objection.note, standing, True)
            for objection in review.objections
        ),
        *(
            Reservation(f"{objection.author} asked for changes", objection.note, overtaken)
            for objection in review.overtaken_objections
        ),
        *_left_by_meetings(review),
    ]


def _left_by_meetings(review: Review) -> list[Reservation]:
    """A point that nobody has touched outlasts a publication, until a meeting decides again."""
    decisions = reviews.decisions(review.editing)
    latest = {decision.item: decision for decision in decisions if decision.item}
    left = []
    for tool, decision in latest.items():
        if decision.kind != DecisionKind.REWORK:
            continue
        item, discussed = (
            tuple(tool.split("/", 1)),
            review.editing.workspace.draft(decision.revision),
        )
        is_changed = any(subject_of(c.address) == item for c in review.changes_since(decision))
        if decision.publication is None or not is_changed:
            title = title_of(item, review.editing.workspace, review.draft, discussed)
            request = f"A meeting left {title} to be changed, noted by {decision.author}"
            state = "It has been changed since." if is_changed else "It has not been changed since."
            left.append(Reservation(request, decision.note, state))
    return left

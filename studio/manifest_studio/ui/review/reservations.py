"""What colleagues have asked to be changed, shown wherever the draft can be approved."""

from manifest_studio.markup import Html, joined, prose, tag
from manifest_studio.review.approvals import Review
from manifest_studio.review.reservations import reservations
from manifest_studio.ui.text import note


def notes(review: Review) -> Html:
    return joined(
        *(
            note(
                "error" if reservation.blocks_publishing else "warning",
                tag("strong", reservation.request),
                prose(reservation.note) if reservation.note else "",
                tag("p", reservation.state, css="ms-quiet"),
            )
            for reservation in reservations(review)
        )
    )

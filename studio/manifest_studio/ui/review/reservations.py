"""Shows what should give an approver pause, wherever the draft can be approved."""

from itertools import islice

from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.i18n import tr
from manifest_studio.review.approvals import Review
from manifest_studio.review.figures import as_line, far_out_warning
from manifest_studio.review.reservations import reservations
from manifest_studio.ui.widgets.text import note

_MOST_SHOWN = 3


def _far_out_of_line(review: Review) -> Html:
    tables = review.differences.figures.values() if review.has_news else ()
    if not (count := sum(figures.far_count for figures in tables)):
        return Html("")
    far = (row for figures in tables for row in figures.far_out_of_line(_MOST_SHOWN))
    return note(
        "error",
        tag("strong", far_out_warning(count)),
        *(prose(as_line(figure)) for figure in islice(far, _MOST_SHOWN)),
        tag(
            "p", tr("Check the source before you approve. Review lists them first."), css="ms-quiet"
        ),
    )


def notes(review: Review) -> Html:
    return join_html(
        _far_out_of_line(review),
        *(
            note(
                "error" if reservation.blocks_publishing else "warning",
                tag("strong", reservation.request),
                prose(reservation.note) if reservation.note else "",
                tag("p", reservation.state, css="ms-quiet"),
            )
            for reservation in reservations(review)
        ),
    )

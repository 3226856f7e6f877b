"""Draws a table's changed figures for the review, the meeting and the history."""

from dataclasses import dataclass, replace

from manifest_studio.catalog.figures.comparison import TableFigures
from manifest_studio.catalog.figures.full_list import FullList
from manifest_studio.catalog.figures.pairs import FigureOutcome
from manifest_studio.catalog.figures.rows import ChangedFigure
from manifest_studio.common.markup import Html, join_html, tag
from manifest_studio.i18n import tr
from manifest_studio.review.figures import HEADINGS, as_chart, as_table, far_out_warning
from manifest_studio.ui.session.state import replace_state, state_of
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import components, controls
from manifest_studio.ui.widgets.text import action, note

_ROWS_AT_FIRST = 5
_ROWS_AT_MOST = 200


@dataclass(frozen=True)
class _Listing:
    """Holds the kind of change that is listed, the number of its rows, and the charted pair."""

    outcome: int | None = None
    rows: int = _ROWS_AT_FIRST
    pair: int | None = None


def draw(figures: TableFigures, key: str) -> None:
    """Lists one kind of change at a time, and charts one of its figures."""
    outcomes = [outcome for outcome in HEADINGS if figures.counts[outcome]]
    if not outcomes:
        return
    listing = state_of(_Listing, key)
    outcome = next((kind for kind in outcomes if kind == listing.outcome), figures.leading.outcome)
    rows = figures.having(outcome, listing.rows)
    charted = next((row for row in rows if row.pair == listing.pair), rows[0])

    def choose(picked: list[str]) -> None:
        setting, number = picked
        kept = _Listing() if setting == "outcome" else state_of(_Listing, key)
        replace_state(replace(kept, **{setting: int(number)}), key)

    def button(figure: ChangedFigure) -> Html:
        looks = {
            "aria_label": tr("Chart: {figure}", figure=figure.within(figures.title).title),
            **_pressed(figure is charted),
        }
        return action(figure.period, "pair", str(figure.pair), **looks)

    def kind_button(kind: FigureOutcome) -> Html:
        label = tr("{heading} ({count:,})", heading=HEADINGS[kind], count=figures.counts[kind])
        return action(label, "outcome", str(kind), **_pressed(kind is outcome))

    html = join_html(
        note("error", far_out_warning(figures.far_count)) if figures.far_count else "",
        tag("div", *map(kind_button, outcomes), css="ms-actions"),
        as_chart(figures, charted),
        as_table(figures.title, rows, button),
        _show_more(len(rows), figures.counts[outcome]),
    )
    components.markup(f"figures-{key}", html, choose)


def _pressed(is_pressed: bool) -> dict[str, str]:
    return {"aria_pressed": "true" if is_pressed else "false"}


def _show_more(shown: int, count: int) -> Html:
    if shown == count:
        return Html("")
    if shown >= _ROWS_AT_MOST:
        return tag(
            "p",
            tr("These are {shown} of {total:,}. The download has all.", shown=shown, total=count),
            css="ms-quiet",
        )
    more = action(tr("Show more"), "rows", str(min(shown * 5, _ROWS_AT_MOST)))
    share = tr("{shown} of {total:,}", shown=shown, total=count)
    return tag("div", tag("span", share, css="ms-quiet"), more, css="ms-actions")


def download(view: View, full_list: FullList, label: str, key: str) -> None:
    """Offers the full list as a file, which is written only when it is asked for."""
    controls.download(
        label,
        full_list.content,
        view.file_name("changes-to-the-data", full_list.ending),
        full_list.mime_type,
        key=f"full-list-{key}",
        type="tertiary",
    )

"""Words changed figures for people to read, on a page, in the minutes and in a terminal."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple

from manifest_server.common.messages import join_texts, tr, trc, trn
from manifest_studio.catalog.figures.comparison import TableFigures
from manifest_studio.catalog.figures.pairs import FigureOutcome
from manifest_studio.catalog.figures.rows import ChangedFigure, ChartPoint, group_digits
from manifest_studio.common.markup import Html, join_html, tag
from manifest_studio.review.charts import chart

HEADINGS: dict[FigureOutcome, str] = {
    FigureOutcome.REVISED: trc("figures", "Revised"),
    FigureOutcome.REMOVED: trc("figures", "Removed"),
    FigureOutcome.ADDED: trc("figures", "Added"),
    FigureOutcome.UNIT: tr("Other unit"),
    FigureOutcome.STATUS: tr("Other status"),
    FigureOutcome.NOTE: tr("Other notes"),
    FigureOutcome.RESTATED: tr("Other digits"),
}
"""Names each outcome whose figures are listed."""

_NUMBER = "text-align: end; font-variant-numeric: tabular-nums"


class FigureRow(NamedTuple):
    """Holds the cells of one changed figure in a table. Kept minutes store them in this order."""

    subject: str
    period: str
    old: str
    new: str
    size: str
    is_far: bool

    @classmethod
    def of(cls, figure: ChangedFigure, is_among_added: bool) -> "FigureRow":
        old = group_digits(figure.previous) if is_among_added else figure.old_text
        subject = subject_of_figure(figure)
        return cls(subject, figure.period, old, figure.new_text, figure.size, figure.is_far)


def subject_of_figure(figure: ChangedFigure) -> str:
    return join_texts(" · ", filter(None, (figure.name, figure.labels)))


def are_all_added(figures: Iterable[ChangedFigure]) -> bool:
    return all(figure.outcome is FigureOutcome.ADDED for figure in figures)


def far_out_warning(count: int) -> str:
    return trn(
        "Far out of line with the earlier figures: {count:,} figure.",
        "Far out of line with the earlier figures: {count:,} figures.",
        count,
    )


def overview(tables: Collection[TableFigures]) -> str:
    counts = sum((figures.counts for figures in tables), Counter[FigureOutcome]())
    return trn(
        "Figures changed in {count:,} table: "
        "{added:,} added, {revised:,} revised and {removed:,} removed.",
        "Figures changed in {count:,} tables: "
        "{added:,} added, {revised:,} revised and {removed:,} removed.",
        len(tables),
        added=counts[FigureOutcome.ADDED],
        revised=counts[FigureOutcome.REVISED],
        removed=counts[FigureOutcome.REMOVED],
    )


def as_line(figure: ChangedFigure) -> str:
    title, new = figure.title, figure.new_text
    if figure.previous:
        previous = group_digits(figure.previous)
        # Translators: {previous} is the value in the period before.
        line = tr("{figure}: {new}, after {previous}", figure=title, new=new, previous=previous)
    else:
        line = tr("{figure}: was {old}, now {new}", figure=title, old=figure.old_text, new=new)
    return tr("{text} ({detail})", text=line, detail=figure.size) if figure.size else line


def as_table(
    table_title: str, figures: Sequence[ChangedFigure], button: Callable[[ChangedFigure], Html]
) -> Html:
    """Returns a table in which `button` makes each figure's period into something to press."""
    are_added = are_all_added(figures)
    rows = (
        FigureRow.of(figure.within(table_title), are_added)._replace(period=button(figure))
        for figure in figures
    )
    return table_of_rows(rows, are_added)


def table_of_rows(rows: Iterable[FigureRow], are_added: bool) -> Html:
    old = tr("Period before") if are_added else trc("a figure's value", "Old")
    numbers = (old, trc("a figure's value", "New"), trc("of a figure's value", "Change"))
    header = [tag("th", title, scope="col") for title in (tr("Figure"), tr("Period"))]
    header += [tag("th", title, scope="col", style=_NUMBER) for title in numbers]
    table = join_html(tag("thead", tag("tr", *header)), tag("tbody", *map(_row_html, rows)))
    return tag("div", tag("table", table, css="ms-table ms-figures"), css="ms-wide")


def _row_html(row: FigureRow) -> Html:
    mark = tag("strong", tr("Far out of line"), css="ms-chip ms-error") if row.is_far else ""
    return tag(
        "tr",
        tag("td", row.subject, " ", mark, dir="auto"),
        tag("td", row.period, style="white-space: nowrap"),
        tag("td", row.old, style=_NUMBER),
        tag("td", tag("strong", row.new), style=_NUMBER),
        tag("td", row.size, style=f"{_NUMBER}; white-space: nowrap"),
    )


def as_chart(figures: TableFigures, figure: ChangedFigure) -> Html:
    caption = subject_of_figure(figure.within(figures.title))
    return captioned_chart(caption, figure.period, figures.named.chart_of(figure))


def captioned_chart(caption: str, marked_period: str, points: Sequence[ChartPoint]) -> Html:
    drawing = chart(points, marked_period, tr("Old and new figures: {caption}", caption=caption))
    if not drawing:
        return drawing
    return tag("div", tag("p", caption, css="ms-quiet", dir="auto"), drawing, css="ms-spaced")

"""Changed figures for people to read, on a page, in the minutes and in a terminal."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence

from manifest_server.common.words import counted
from manifest_studio.catalog.figures.comparison import TableFigures
from manifest_studio.catalog.figures.pairs import FigureOutcome
from manifest_studio.catalog.figures.rows import ChangedFigure, group_digits
from manifest_studio.common.markup import Html, join_html, tag
from manifest_studio.review.charts import chart

HEADINGS = {
    FigureOutcome.REVISED: "Revised",
    FigureOutcome.REMOVED: "Removed",
    FigureOutcome.ADDED: "Added",
    FigureOutcome.UNIT: "Other unit",
    FigureOutcome.STATUS: "Other status",
    FigureOutcome.NOTE: "Other notes",
    FigureOutcome.RESTATED: "Other digits",
}
"""The outcomes whose figures are listed."""

_NUMBER = "text-align: end; font-variant-numeric: tabular-nums"


def far_out_warning(count: int) -> str:
    return f"Far out of line with the earlier figures: {counted(count, 'figure')}."


def overview(tables: Collection[TableFigures]) -> str:
    counts = sum((figures.counts for figures in tables), Counter[FigureOutcome]())
    return (
        f"Figures changed in {counted(len(tables), 'table')}: "
        f"{counts[FigureOutcome.ADDED]:,} added, "
        f"{counts[FigureOutcome.REVISED]:,} revised and {counts[FigureOutcome.REMOVED]:,} removed."
    )


def as_line(figure: ChangedFigure) -> str:
    size = f" ({figure.size})" if figure.size else ""
    if figure.previous:
        return f"{figure.title}: {figure.new_text}, after {group_digits(figure.previous)}{size}"
    return f"{figure.title}: was {figure.old_text}, now {figure.new_text}{size}"


def as_table(
    table_title: str,
    figures: Sequence[ChangedFigure],
    button: Callable[[ChangedFigure], Html] | None = None,
) -> Html:
    """`button` makes the period of each figure into something to press."""
    are_added = all(figure.outcome is FigureOutcome.ADDED for figure in figures)
    numbers = ("Period before" if are_added else "Old", "New", "Change")
    header = [tag("th", title, scope="col") for title in ("Figure", "Period")]
    header += [tag("th", title, scope="col", style=_NUMBER) for title in numbers]
    rows = (
        _row(figure.within(table_title), button(figure) if button else figure.period, are_added)
        for figure in figures
    )
    table = join_html(tag("thead", tag("tr", *header)), tag("tbody", *rows))
    return tag("div", tag("table", table, css="ms-table ms-figures"), css="ms-wide")


def _row(figure: ChangedFigure, period: str, is_among_added: bool) -> Html:
    mark = tag("strong", "Far out of line", css="ms-chip ms-error") if figure.is_far else ""
    return tag(
        "tr",
        tag("td", _subject(figure), " ", mark, dir="auto"),
        tag("td", period, style="white-space: nowrap"),
        tag(
            "td",
            group_digits(figure.previous) if is_among_added else figure.old_text,
            style=_NUMBER,
        ),
        tag("td", tag("strong", figure.new_text), style=_NUMBER),
        tag("td", figure.size, style=f"{_NUMBER}; white-space: nowrap"),
    )


def _subject(figure: ChangedFigure) -> str:
    return " · ".join(filter(None, (figure.name, figure.labels)))


def as_chart(figures: TableFigures, figure: ChangedFigure) -> Html:
    caption = _subject(figure.within(figures.title))
    drawn = chart(figures.named.chart_of(figure), figure.period, f"Old and new figures: {caption}")
    return drawn and tag(
        "div", tag("p", caption, css="ms-quiet", dir="auto"), drawn, css="ms-spaced"
    )

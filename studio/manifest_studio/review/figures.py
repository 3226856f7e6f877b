"""Changed figures for people to read, on a page, in the minutes and in a terminal."""

from collections.abc import Callable, Sequence

from manifest_server.words import counted
from manifest_studio.catalog.figures.comparison import TableFigures
from manifest_studio.catalog.figures.pairs import Outcome
from manifest_studio.catalog.figures.rows import ChangedFigure
from manifest_studio.markup import Html, joined, tag
from manifest_studio.review.charts import chart

HEADINGS = {
    Outcome.REVISED: "Revised",
    Outcome.REMOVED: "Removed",
    Outcome.ADDED: "Added",
    Outcome.UNIT: "Other unit",
    Outcome.STATUS: "Other status",
    Outcome.NOTE: "Other notes",
    Outcome.RESTATED: "Other digits",
}
"""The outcomes whose figures are listed."""

_NUMBER = "text-align: end; font-variant-numeric: tabular-nums"


def far_out_warning(count: int) -> str:
    return f"Far out of line with the earlier figures: {counted(count, 'figure')}."


def as_line(figure: ChangedFigure) -> str:
    size = f" ({figure.size})" if figure.size else ""
    return f"{figure.title}: was {figure.old_text}, now {figure.new_text}{size}"


def as_table(
    figures: Sequence[ChangedFigure], button: Callable[[ChangedFigure], Html] | None = None
) -> Html:
    """`button` makes the period of each figure into something to press."""
    header = [tag("th", title, scope="col") for title in ("Figure", "Period")]
    header += [tag("th", title, scope="col", style=_NUMBER) for title in ("Old", "New", "Change")]
    rows = (_row(figure, button(figure) if button else figure.period) for figure in figures)
    table = joined(tag("thead", tag("tr", *header)), tag("tbody", *rows))
    return tag("div", tag("table", table, css="ms-table ms-figures"), css="ms-wide")


def _row(figure: ChangedFigure, period: str) -> Html:
    mark = tag("strong", "Far out of line", css="ms-chip ms-error") if figure.is_far else ""
    return tag(
        "tr",
        tag("td", figure.name, tag("p", figure.labels, " ", mark, css="ms-quiet"), dir="auto"),
        tag("td", period, style="white-space: nowrap"),
        tag("td", figure.old_text, style=_NUMBER),
        tag("td", tag("strong", figure.new_text), style=_NUMBER),
        tag("td", figure.size, style=f"{_NUMBER}; white-space: nowrap"),
    )


def as_chart(figures: TableFigures, figure: ChangedFigure) -> Html:
    caption = ", ".join(filter(None, (figure.name, figure.labels)))
    drawn = chart(figures.named.chart_of(figure), figure.period, f"Old and new figures: {caption}")
    return drawn and tag(
        "div", tag("p", caption, css="ms-quiet", dir="auto"), drawn, css="ms-spaced"
    )

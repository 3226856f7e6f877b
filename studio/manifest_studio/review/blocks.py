"""Minutes are a list of these blocks, each of which can write itself as HTML and as Markdown.

A published version's blocks are stored under the names of their classes and fields, so that they
can be written in any language later. Those names are part of the workspace's format.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, get_args

from manifest_server.common.values import JsonObject
from manifest_studio.catalog.figures.rows import ChartPoint
from manifest_studio.common.markup import Html, prose, tag
from manifest_studio.design.diff.wording import word_diff_html, word_edits
from manifest_studio.i18n import tr, translated
from manifest_studio.review import markdown
from manifest_studio.review.figures import FigureRow, captioned_chart, table_of_rows

_EDIT_MARKS = {"kept": "{}", "removed": "[-{}-]", "added": "[+{}+]"}


class Heading(NamedTuple):
    level: int
    text: str

    def as_html(self) -> Html:
        return tag(f"h{self.level}", self.text)

    def as_markdown(self) -> str:
        return f"{'#' * self.level} {markdown.escape_line(translated(self.text))}".strip()


class Paragraph(NamedTuple):
    text: str
    lead: str = ""
    """This stands before the text and is set off from it, as a time or a severity is."""

    def as_html(self) -> Html:
        return _entry(prose(tag("em", self.lead, " ") if self.lead else "", self.text))

    def as_markdown(self) -> str:
        parts = (markdown.paragraph(translated(part)) for part in (self.lead, self.text))
        return " ".join(filter(None, parts))


class ChangeEntry(NamedTuple):
    summary: str
    effect: str
    is_routine: bool
    """A release of figures has many such changes, so the page does not make them stand out."""
    values: Sequence[Any]
    """These are the old and the new value, or none if the summary says it all."""
    is_addition: bool

    def as_html(self) -> Html:
        if self.is_routine:
            heading = prose(self.summary)
        else:
            heading = prose(tag("strong", self.summary), tag("span", self.effect, css="ms-chip"))
        if not self.values:
            return _entry(heading)
        if self.is_addition:  # a whole paragraph underlined is hard to read
            return _entry(heading, prose(*(words for _, words in word_edits(*self.values))))
        return _entry(heading, word_diff_html(*self.values))

    def as_markdown(self) -> str:
        heading = Paragraph(self.summary, tr("{heading}:", heading=self.effect)).as_markdown()
        edits = word_edits(*self.values) if self.values else ()
        marked = "".join(_EDIT_MARKS[kind].format(words) for kind, words in edits)
        return "  \n".join(filter(None, (heading, markdown.paragraph(marked))))


class FigureTable(NamedTuple):
    rows: Sequence[Sequence[Any]]
    """Each has the fields of a `FigureRow`."""
    are_added: bool
    lines: Sequence[str]
    """These say the same as the rows, for Markdown."""

    def as_html(self) -> Html:
        return _entry(table_of_rows(map(FigureRow._make, self.rows), self.are_added))

    def as_markdown(self) -> str:
        return markdown.paragraph("\n".join(map(translated, self.lines)))


class Chart(NamedTuple):
    caption: str
    marked_period: str
    points: Sequence[Sequence[Any]]
    """Each has the fields of a `ChartPoint`, with None for a missing amount: JSON has no NaN."""

    @classmethod
    def of(cls, caption: str, marked_period: str, points: Sequence[ChartPoint]) -> "Chart":
        storable = [
            (period, _none_if_missing(old), _none_if_missing(new), is_changed)
            for period, old, new, is_changed in points
        ]
        return cls(caption, marked_period, storable)

    def as_html(self) -> Html:
        points = [
            ChartPoint(period, _nan_if_none(old), _nan_if_none(new), is_changed)
            for period, old, new, is_changed in self.points
        ]
        return _entry(captioned_chart(self.caption, self.marked_period, points))

    def as_markdown(self) -> str:
        return ""


Block = Heading | Paragraph | ChangeEntry | FigureTable | Chart

_BLOCK_TYPES = {block_type.__name__: block_type for block_type in get_args(Block)}


def dump_blocks(blocks: Sequence[Block]) -> list[tuple[str, JsonObject]]:
    return [(type(block).__name__, block._asdict()) for block in blocks]


def load_blocks(stored: Sequence[tuple[str, JsonObject]]) -> list[Block]:
    return [_BLOCK_TYPES[name](**fields) for name, fields in stored]


def _entry(*children: str) -> Html:
    return tag("div", *children, css="entry")


def _none_if_missing(amount: float) -> float | None:
    return amount if math.isfinite(amount) else None


def _nan_if_none(amount: float | None) -> float:
    return math.nan if amount is None else amount

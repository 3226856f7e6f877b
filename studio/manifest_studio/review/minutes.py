"""The minutes of a review, as one HTML page that needs nothing else, and as Markdown."""

import time
from collections.abc import Iterator
from typing import Literal, NamedTuple

from manifest_studio.catalog.figures.comparison import TableFigures
from manifest_studio.catalog.figures.pairs import FigureOutcome
from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.design.diff import Change
from manifest_studio.design.diff.wording import EFFECTS, change_html, has_words, word_edits
from manifest_studio.review import markdown
from manifest_studio.review.agenda import AgendaItem, agenda, finding_in_words, format_time
from manifest_studio.review.approvals import ON_A_TOOL, ON_THE_DRAFT, Review
from manifest_studio.review.figures import (
    HEADINGS,
    as_chart,
    as_line,
    as_table,
    far_out_warning,
    overview,
)
from manifest_studio.workspace import reviews
from manifest_studio.workspace.reviews import Decision, DecisionKind, Minutes

_STYLE = """
body { font: 11pt/1.45 system-ui, sans-serif; color: #000 }
body { max-width: 48em; margin: 2em auto; padding: 0 1em }
h2 { border-top: 1px solid #888; padding-top: .7em } h3 { font-size: 1em; margin-bottom: .2em }
h2, h3 { break-after: avoid } .entry { break-inside: avoid; margin: .4em 0 }
p { margin: .2em 0; white-space: pre-wrap; overflow-wrap: anywhere }
.ms-chip { margin-left: .6em; font-size: .85em; font-style: italic }
del::before { content: "[\\2212" } ins::before { content: "[+" }
del::after, ins::after { content: "]" }
table { border-collapse: collapse; width: 100%; font-size: .9em } .ms-quiet { color: #444 }
th, td { border-top: 1px solid #ccc; padding: .2em .4em; text-align: start; vertical-align: top }
@page { margin: 2cm } @media print { body { margin: 0; max-width: none } }
"""
_MOST_FIGURES = 10


class _Block(NamedTuple):
    kind: Literal["h1", "h2", "h3", "entry"]
    ours: str
    """Words of the studio's own."""
    theirs: str = ""
    """Anything that a person typed, which must stay text."""
    change: Change | None = None
    html: str = ""
    """What the page has in its place. Markdown has `theirs`."""


def minutes_of(review: Review) -> Minutes:
    """A published version's are those that were kept with it. Any others are written now."""
    kept = reviews.minutes(review.editing, review.closed_by) if review.closed_by else None
    if kept:
        return kept
    blocks = list(_blocks(review))
    return Minutes(_page(review, blocks), _markdown(blocks))


def _blocks(review: Review) -> Iterator[_Block]:
    manifest, last = review.draft.manifest, review.publications[:1]
    title = f"{manifest.server} {review.proposed_version}"
    if publication := review.closed_by:
        yield _Block("h1", "Review of", title)
        yield _Block(
            "entry", f"Published {format_time(publication.published_at)} by", publication.author
        )
        yield _Block("entry", "", review.status)
    else:
        yield _Block("h1", "Review of the draft of", title)
        yield _Block("entry", f"Written {format_time(time.time())}.", review.status)
    if last:
        yield _Block("entry", "Compared with the published version", last[0].version)
    if tables := review.differences.figures:
        yield _Block("entry", overview(tables.values()))
    for decision in review.decisions:
        if decision.kind in ON_THE_DRAFT:
            yield _Block("entry", format_time(decision.created_at), describe(review, decision))
    for point in agenda(review):
        yield from _point(review, point)


def describe(review: Review, decision: Decision) -> str:
    if decision.kind in ON_A_TOOL:
        summary = f"{ON_A_TOOL[decision.kind]}, noted by {decision.author}"
    else:
        summary = f"{decision.author} {ON_THE_DRAFT[decision.kind]}"
    if decision.kind == DecisionKind.APPROVED and not review.is_about_this_draft(decision):
        summary += " (lapsed)"
    elif decision in review.overtaken_objections:
        summary += " (the draft has changed since)"
    return f"{summary}: {decision.note}" if decision.note else summary


def _point(review: Review, point: AgendaItem) -> Iterator[_Block]:
    yield _Block("h2", "", point.title)
    yield _Block("entry", "", point.description)
    sections = {
        "Decisions": [
            _Block("entry", format_time(one.created_at), describe(review, one))
            for one in point.decisions
        ],
        "Changes": [
            _Block("entry", EFFECTS[one.bump] + ":", one.sentence or one.summary, one)
            for one in point.changes
        ],
        "Figures": list(_figures(point.figures)) if point.figures else [],
        "Findings": [
            _Block("entry", f"{one.severity.capitalize()}:", finding_in_words(one))
            for one in point.findings
        ],
        "Comments": list(_comments(review, point)),
    }
    for heading, blocks in sections.items():
        if blocks:
            yield from (_Block("h3", heading), *blocks)


def _figures(figures: TableFigures) -> Iterator[_Block]:
    """A first release's figures are all new, so additions are listed only if far out of line."""
    lists = [(far_out_warning(figures.far_count), figures.far_out_of_line(_MOST_FIGURES))]
    for outcome, heading in HEADINGS.items():
        rows = figures.having(outcome, _MOST_FIGURES) if outcome is not FigureOutcome.ADDED else []
        lists.append((f"{heading}: {len(rows)} of {figures.counts[outcome]:,}.", rows))
    for heading, rows in lists:
        if rows:
            yield _Block("entry", heading)
            lines = "\n".join(as_line(row.within(figures.title)) for row in rows)
            yield _Block("entry", "", lines, html=as_table(figures.title, rows))
    if figures.far_count or figures.counts[FigureOutcome.REVISED]:
        yield _Block("entry", "", html=as_chart(figures, figures.leading))


def _comments(review: Review, point: AgendaItem) -> Iterator[_Block]:
    for thread in point.threads:
        yield _Block(
            "entry",
            "Resolved, on" if thread.resolved_at else "Open, on",
            thread.label(review.draft),
        )
        for comment in thread.comments:
            if comment.text:
                yield _Block(
                    "entry", format_time(comment.created_at), f"{comment.author}: {comment.text}"
                )
            if comment.suggestion is not None:
                verb = "Accepted suggestion" if comment.accepted else "Suggestion"
                yield _Block("entry", f"{verb} by", f"{comment.author}: {comment.suggestion}")


def _page(review: Review, blocks: list[_Block]) -> str:
    body = map(_html_block, blocks)
    head = join_html(
        Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width">'),
        tag("title", f"Review of {review.draft.manifest.server}"),
        tag("style", Html(_STYLE)),
    )
    return "<!doctype html>\n" + tag("html", tag("head", head), tag("body", *body), lang="en")


def _html_block(block: _Block) -> Html:
    if block.kind != "entry":
        return tag(block.kind, f"{block.ours} {block.theirs}".strip())
    if block.html:
        return tag("div", block.html, css="entry")
    if block.change:
        return tag("div", change_html(block.change), css="entry")
    return tag(
        "div", prose(tag("em", f"{block.ours} ") if block.ours else "", block.theirs), css="entry"
    )


def _markdown(blocks: list[_Block]) -> str:
    return "\n\n".join(filter(None, map(_markdown_block, blocks))) + "\n"


def _markdown_block(block: _Block) -> str:
    mark = {"h1": "#", "h2": "##", "h3": "###", "entry": ""}[block.kind]
    theirs = markdown.escape_line(block.theirs) if mark else markdown.paragraph(block.theirs)
    text = " ".join(filter(None, (mark, block.ours, theirs)))
    if block.change and has_words(block.change):
        marks = {"kept": "{}", "removed": "[-{}-]", "added": "[+{}+]"}
        edits = word_edits(block.change.old, block.change.new)
        words = "".join(marks[kind].format(piece) for kind, piece in edits)
        text = "  \n".join(filter(None, (text, markdown.paragraph(words))))
    return text

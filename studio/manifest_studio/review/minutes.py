"""The minutes of a review, as one HTML page that needs nothing else, and as Markdown."""

import time
from collections.abc import Iterator
from typing import Literal, NamedTuple

from manifest_studio.diff import Change
from manifest_studio.diff.wording import EFFECTS, change_html, has_words, word_edits
from manifest_studio.markup import Html, joined, literal, prose, tag
from manifest_studio.review.agenda import Point, agenda, when
from manifest_studio.review.approvals import ON_A_TOOL, ON_THE_DRAFT, Decision, Review

_STYLE = """
body { font: 11pt/1.45 system-ui, sans-serif; color: #000 }
body { max-width: 48em; margin: 2em auto; padding: 0 1em }
h2 { border-top: 1px solid #888; padding-top: .7em } h3 { font-size: 1em; margin-bottom: .2em }
h2, h3 { break-after: avoid } .entry { break-inside: avoid; margin: .4em 0 }
p { margin: .2em 0; white-space: pre-wrap; overflow-wrap: anywhere }
.ms-chip { margin-left: .6em; font-size: .85em; font-style: italic }
del::before { content: "[\\2212" } ins::before { content: "[+" }
del::after, ins::after { content: "]" }
@page { margin: 2cm } @media print { body { margin: 0; max-width: none } }
"""


class _Block(NamedTuple):
    kind: Literal["h1", "h2", "h3", "entry"]
    ours: str
    """Words of the studio's own."""
    theirs: str = ""
    """Anything that a person typed, which must stay text."""
    change: Change | None = None


def _blocks(review: Review) -> Iterator[_Block]:
    manifest, last = review.draft.manifest, review.publications[:1]
    yield _Block("h1", "Review of", f"{manifest.server} {review.proposed_version}")
    yield _Block("entry", f"Written {when(time.time())}.", review.status)
    if last:
        yield _Block("entry", "Compared with the published version", last[0].version)
    for decision in review.decisions:
        if decision.kind in ON_THE_DRAFT:
            yield _Block("entry", when(decision.at), describe(review, decision))
    for point in agenda(review):
        yield from _point(review, point)


def describe(review: Review, decision: Decision) -> str:
    if decision.kind in ON_A_TOOL:
        said = f"{ON_A_TOOL[decision.kind]}, noted by {decision.author}"
    else:
        lapsed = " (lapsed)" if decision.kind == "approved" and not review.holds(decision) else ""
        said = f"{decision.author} {ON_THE_DRAFT[decision.kind]}{lapsed}"
    return f"{said}: {decision.note}" if decision.note else said


def _point(review: Review, point: Point) -> Iterator[_Block]:
    yield _Block("h2", "", point.title)
    yield _Block("entry", "", point.description)
    sections = {
        "Decisions": [
            _Block("entry", when(one.at), describe(review, one)) for one in point.decisions
        ],
        "Changes": [
            _Block("entry", EFFECTS[one.bump] + ":", one.summary, one) for one in point.changes
        ],
        "Findings": [
            _Block("entry", f"{one.severity.capitalize()}:", one.message) for one in point.findings
        ],
        "Comments": list(_comments(review, point)),
    }
    for heading, blocks in sections.items():
        if blocks:
            yield from (_Block("h3", heading), *blocks)


def _comments(review: Review, point: Point) -> Iterator[_Block]:
    for thread in point.threads:
        yield _Block(
            "entry",
            "Resolved, on" if thread.resolved_at else "Open, on",
            thread.label(review.draft),
        )
        for comment in thread.comments:
            if comment.text:
                yield _Block("entry", when(comment.at), f"{comment.author}: {comment.text}")
            if comment.suggestion is not None:
                verb = "Accepted suggestion" if comment.accepted else "Suggestion"
                yield _Block("entry", f"{verb} by", f"{comment.author}: {comment.suggestion}")


def as_html(review: Review) -> str:
    body = map(_html_block, _blocks(review))
    head = joined(
        Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width">'),
        tag("title", f"Review of {review.draft.manifest.server}"),
        tag("style", Html(_STYLE)),
    )
    return "<!doctype html>\n" + tag("html", tag("head", head), tag("body", *body), lang="en")


def _html_block(block: _Block) -> Html:
    if block.kind != "entry":
        return tag(block.kind, f"{block.ours} {block.theirs}".strip())
    if block.change:
        return tag("div", change_html(block.change), css="entry")
    return tag(
        "div", prose(tag("em", f"{block.ours} ") if block.ours else "", block.theirs), css="entry"
    )


def as_markdown(review: Review) -> str:
    return "\n\n".join(filter(None, map(_markdown_block, _blocks(review)))) + "\n"


def _markdown_block(block: _Block) -> str:
    mark = {"h1": "#", "h2": "##", "h3": "###", "entry": ""}[block.kind]
    theirs = "  \n".join(literal(line) for line in block.theirs.splitlines() if line.strip())
    if mark:
        theirs = block.theirs and literal(block.theirs)
    text = " ".join(filter(None, (mark, block.ours, theirs)))
    if block.change and has_words(block.change):
        marks = {"kept": "{}", "removed": "[-{}-]", "added": "[+{}+]"}
        edits = word_edits(block.change.old, block.change.new)
        words = "".join(marks[kind].format(piece) for kind, piece in edits)
        text += "".join(f"  \n{literal(line)}" for line in words.splitlines() if line.strip())
    return text

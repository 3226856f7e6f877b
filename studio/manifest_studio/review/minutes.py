"""Writes the minutes of a review, as one HTML page that needs nothing else and as Markdown."""

from manifest_studio.common.markup import Html, join_html, tag
from manifest_studio.i18n import ENGLISH, reader_translator, reading_with, tr
from manifest_studio.review.approvals import Review
from manifest_studio.review.blocks import Block, dump_blocks, load_blocks
from manifest_studio.review.outline import outline_of
from manifest_studio.workspace import reviews
from manifest_studio.workspace.reviews import Minutes, Publication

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


def minutes_of(review: Review) -> Minutes:
    """Returns the minutes in the reader's language.

    A published version's say what was kept with it, and stay in English if it has no outline.
    """
    if publication := review.closed_by:
        is_english = reader_translator().code == ENGLISH.code
        if not is_english and (outline := reviews.minutes_outline(review.editing, publication)):
            return _write(review, load_blocks(outline))
        if kept := reviews.minutes(review.editing, publication):
            return kept
    return _write(review, outline_of(review))


def keep_minutes(review: Review, publication: Publication) -> None:
    """Stores the minutes with the version that `review` led to. Call it inside a transaction."""
    closed = review.of_version(publication)
    with reading_with(ENGLISH):
        blocks = outline_of(closed)
        english = _write(closed, blocks)
    reviews.add_minutes(review.editing, publication, english, dump_blocks(blocks))


def _write(review: Review, blocks: list[Block]) -> Minutes:
    head = join_html(
        Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width">'),
        tag("title", tr("Review of {server}", server=review.draft.manifest.server)),
        tag("style", Html(_STYLE)),
    )
    body = tag("body", *(block.as_html() for block in blocks))
    page = tag("html", tag("head", head), body, lang=reader_translator().code.replace("_", "-"))
    paragraphs = filter(None, (block.as_markdown() for block in blocks))
    return Minutes(f"<!doctype html>\n{page}", "\n\n".join(paragraphs) + "\n")

"""Converts a PDF to Markdown. A PDF marks no headings, so they are told by size and weight."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import pdfplumber

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_studio.ingest.documents.pdf_lines import PdfLine, lines_of

MOST_PAGES = 2_000

_LONGEST_HEADING = 120
_DEEPEST_LEVEL = 4
_LARGER = 1.15
_PARAGRAPH_GAP = 1.7
"""Is measured from one line's top to the next, in letter sizes."""


def from_pdf(file: Path, name: str) -> tuple[str, list[int]]:
    """Returns the Markdown, and the numbers of the pages that have no text."""
    with pdfplumber.open(file) as pdf:
        if len(pdf.pages) > MOST_PAGES:
            raise InputError(
                tr("{name} has more than {most:,} pages. Split it.", name=name, most=MOST_PAGES)
            )
        pages = [lines_of(page) for page in pdf.pages]
    levels = _heading_levels([line for lines in pages for line in lines if line.size])
    blocks = []
    for number, lines in enumerate(pages, start=1):
        page_blocks = list(_blocks(lines, levels))
        # After the headings that open the page, so that it stands in their section.
        position = next(
            (index for index, block in enumerate(page_blocks) if not block.startswith("#")),
            len(page_blocks),
        )
        blocks += (
            [*page_blocks[:position], f"<!-- page {number} -->", *page_blocks[position:]]
            if page_blocks
            else []
        )
    return "\n\n".join(blocks), [number for number, lines in enumerate(pages, 1) if not lines]


def _heading_levels(lines: list[PdfLine]) -> dict[tuple[float, bool], int]:
    letters = Counter[tuple[float, bool]]()
    for line in lines:
        letters[line.size, line.is_bold] += len(line.text)
    size, is_bold = max(letters, key=letters.__getitem__, default=(0, False))
    styles = [
        (own_size, own_bold)
        for own_size, own_bold in letters
        if own_size >= size * _LARGER or (own_size >= size and own_bold and not is_bold)
    ]
    return {
        style: min(level, _DEEPEST_LEVEL)
        for level, style in enumerate(sorted(styles)[::-1], start=1)
    }


def _blocks(lines: list[PdfLine], levels: dict[tuple[float, bool], int]) -> Iterator[str]:
    groups: list[list[PdfLine]] = []
    for before, line in pairwise([PdfLine(""), *lines]):
        is_alike = line.size and (line.size, line.is_bold) == (before.size, before.is_bold)
        if is_alike and 0 < line.top - before.top < line.size * _PARAGRAPH_GAP:
            groups[-1].append(line)
        else:
            groups.append([line])
    for group in groups:
        level, words = (
            levels.get((group[0].size, group[0].is_bold)),
            [member.text for member in group],
        )
        heading = " ".join(words)
        is_wording = sum(map(str.isalpha, heading)) > sum(map(str.isdigit, heading))
        is_in_contents = re.search(r"(\. ?){5}", heading)
        if level and is_wording and not is_in_contents and len(heading) <= _LONGEST_HEADING:
            yield f"{'#' * level} {heading}"
        else:
            yield re.sub(r"(?<=[a-zà-ÿ]{2})-\n([a-zà-ÿ]\S*) ?", r"\1\n", "\n".join(words))

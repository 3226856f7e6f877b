"""A PDF as Markdown. It has no headings of its own, so they are told by size and weight."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import pdfplumber
from pdfplumber.page import Page

from manifest_server.errors import InputError

MOST_PAGES = 2_000

# pdfplumber's own gap between words is wider than the spaces of ordinary typesetting.
_WORDS: dict[str, Any] = {"x_tolerance_ratio": 0.15, "extra_attrs": ["size"]}
_LONGEST_HEADING = 120
_DEEPEST_LEVEL = 4
_LARGER = 1.15
_PARAGRAPH_GAP = 1.7
"""From one line's top to the next, in letter sizes."""


class _Line(NamedTuple):
    text: str
    size: float = 0
    is_bold: bool = False
    top: float = 0


def from_pdf(file: Path, name: str) -> tuple[str, list[int]]:
    """The Markdown, and the numbers of the pages that have no text."""
    with pdfplumber.open(file) as pdf:
        if len(pdf.pages) > MOST_PAGES:
            raise InputError(f"{name} has more than {MOST_PAGES:,} pages. Split it.")
        pages = [_lines(page) for page in pdf.pages]
    levels = _heading_levels([line for lines in pages for line in lines if line.size])
    blocks = []
    for number, lines in enumerate(pages, start=1):
        own = list(_blocks(lines, levels))
        # After the headings that open the page, so that it stands in their section.
        at = next((at for at, block in enumerate(own) if not block.startswith("#")), len(own))
        blocks += [*own[:at], f"<!-- page {number} -->", *own[at:]] if own else []
    return "\n\n".join(blocks), [number for number, lines in enumerate(pages, 1) if not lines]


def _lines(page: Page) -> list[_Line]:
    tables = [one for one in page.find_tables() if len(one.rows) > 1 and len(one.columns) > 1]
    drawn, rows = set(), list[list[Any] | str]()
    # In the order of writing, which follows the columns of a page where position would not.
    words = page.extract_words(use_text_flow=True, return_chars=True, **_WORDS)
    for word in (one for one in words if "(cid:" not in one["text"]):
        x, y = (word["x0"] + word["x1"]) / 2, (word["top"] + word["bottom"]) / 2
        table = next((one for one in tables if _holds(one.bbox, x, y)), None)
        if table is None and rows and isinstance(rows[-1], list) and _continues(rows[-1], y):
            rows[-1].append(word)
        elif table is None:
            rows.append([word])
        elif table not in drawn:
            drawn.add(table)
            rows.append(_table(table.extract(**_WORDS)))
    page.close()
    return [_Line(row) if isinstance(row, str) else _line(row) for row in rows]


def _holds(box: tuple[float, float, float, float], x: float, y: float) -> bool:
    return box[0] <= x <= box[2] and box[1] <= y <= box[3]


def _continues(words: list[Any], y: float) -> bool:
    return any(word["top"] <= y <= word["bottom"] for word in words)


def _line(words: list[Any]) -> _Line:
    size = max(words, key=lambda word: len(word["text"]))["size"]
    text = words[0]["text"]
    for before, word in pairwise(words):
        # Marked, or a footnote's number would read as part of the figure before it.
        is_raised = word["size"] < before["size"] and word["bottom"] < before["bottom"] - 1
        text += f"^{word['text']}^" if is_raised else f" {word['text']}"
    is_bold = all("bold" in word["chars"][0]["fontname"].lower() for word in words)
    return _Line(re.sub(r"^(#|```|~~~)", r"\\\1", text), round(size), is_bold, words[0]["top"])


def _table(rows: list[list[str | None]]) -> str:
    cells = [[" ".join((cell or "").split()).replace("|", r"\|") for cell in row] for row in rows]
    ruled = [cells[0], ["---"] * len(cells[0]), *cells[1:]]
    return "\n".join(f"| {' | '.join(row)} |" for row in ruled)


def _heading_levels(lines: list[_Line]) -> dict[tuple[float, bool], int]:
    letters = Counter[tuple[float, bool]]()
    for line in lines:
        letters[line.size, line.is_bold] += len(line.text)
    size, is_bold = max(letters, key=letters.__getitem__, default=(0, False))
    styles = [
        (own_size, own_bold)
        for own_size, own_bold in letters
        if own_size >= size * _LARGER or (own_size >= size and own_bold and not is_bold)
    ]
    return {one: min(at, _DEEPEST_LEVEL) for at, one in enumerate(sorted(styles)[::-1], start=1)}


def _blocks(lines: list[_Line], levels: dict[tuple[float, bool], int]) -> Iterator[str]:
    groups: list[list[_Line]] = []
    for before, line in pairwise([_Line(""), *lines]):
        is_alike = line.size and (line.size, line.is_bold) == (before.size, before.is_bold)
        if is_alike and 0 < line.top - before.top < line.size * _PARAGRAPH_GAP:
            groups[-1].append(line)
        else:
            groups.append([line])
    for group in groups:
        level, words = levels.get((group[0].size, group[0].is_bold)), [one.text for one in group]
        heading = " ".join(words)
        is_wording = sum(map(str.isalpha, heading)) > sum(map(str.isdigit, heading))
        is_in_contents = re.search(r"(\. ?){5}", heading)
        if level and is_wording and not is_in_contents and len(heading) <= _LONGEST_HEADING:
            yield f"{'#' * level} {heading}"
        else:
            yield re.sub(r"(?<=[a-zà-ÿ]{2})-\n([a-zà-ÿ]\S*) ?", r"\1\n", "\n".join(words))

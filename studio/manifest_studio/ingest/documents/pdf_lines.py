"""Reads the lines of a PDF's page, with each ruled table as one line of Markdown."""

import re
from itertools import pairwise
from typing import Any, NamedTuple

from pdfplumber.page import Page
from pdfplumber.table import Table

_Word = dict[str, Any]
_Box = tuple[float, float, float, float]

# pdfplumber's own gap between words is wider than the spaces of ordinary typesetting.
_WORDS: dict[str, Any] = {"x_tolerance_ratio": 0.15, "extra_attrs": ["size"]}
_FIGURE = r"[\W\d]*\d[\W\d]*\w?\W?"


class PdfLine(NamedTuple):
    text: str
    size: float = 0
    is_bold: bool = False
    top: float = 0


def lines_of(page: Page) -> list[PdfLine]:
    # In the order of writing, which follows the columns of a page where position would not.
    extracted = page.extract_words(use_text_flow=True, return_chars=True, **_WORDS)
    words = [candidate for candidate in extracted if "(cid:" not in candidate["text"]]
    tables = {ruled: _rows(ruled, words) for ruled in page.find_tables() if len(ruled.columns) > 1}
    drawn, lines = set(), list[list[_Word] | str]()
    for word in words:
        table = next((t for t in tables if len(tables[t]) > 1 and _holds(t.bbox, word)), None)
        if table is None and lines and isinstance(lines[-1], list) and _continues(lines[-1], word):
            lines[-1].append(word)
        elif table is None:
            lines.append([word])
        elif table not in drawn:
            drawn.add(table)
            lines.append(_markdown(tables[table]))
    page.close()
    return [PdfLine(content) if isinstance(content, str) else _line(content) for content in lines]


def _holds(box: _Box, word: _Word) -> bool:
    x, y = (word["x0"] + word["x1"]) / 2, (word["top"] + word["bottom"]) / 2
    return bool(box[0] <= x < box[2] and box[1] <= y < box[3])


def _continues(line: list[_Word], word: _Word) -> bool:
    return any(
        neighbour["top"] <= (word["top"] + word["bottom"]) / 2 <= neighbour["bottom"]
        for neighbour in line
    )


def _line(words: list[_Word]) -> PdfLine:
    size = max(words, key=lambda word: len(word["text"]))["size"]
    is_bold = all("bold" in word["chars"][0]["fontname"].lower() for word in words)
    text = re.sub(r"^(#|```|~~~)", r"\\\1", _text(words))
    return PdfLine(text, round(size), is_bold, words[0]["top"])


def _text(words: list[_Word]) -> str:
    text = "".join(word["text"] for word in words[:1])
    for before, word in pairwise(words):
        # Marked, or a footnote's number would read as part of the figure before it.
        is_raised = word["size"] < before["size"] and word["bottom"] < before["bottom"] - 1
        text += f"^{word['text']}^" if is_raised else f" {word['text']}"
    return text


def _rows(table: Table, words: list[_Word]) -> list[list[str]]:
    """Returns a table's rows of texts.

    Between two rules, several lines of figures are rows: many tables rule only the columns.
    """
    rows: list[list[str]] = []
    for ruled in table.rows:
        inside = [word for word in words if _holds(ruled.bbox, word)]
        lines = [
            [_text([word for word in line if box and _holds(box, word)]) for box in ruled.cells]
            for line in _by_position(inside)
        ]
        if sum(any(re.fullmatch(_FIGURE, cell) for cell in line) for line in lines) > 1:
            rows += filter(any, lines)
        elif lines:
            rows.append([" ".join(filter(None, cell)) for cell in zip(*lines, strict=True)])
    return rows


def _by_position(words: list[_Word]) -> list[list[_Word]]:
    lines: list[list[_Word]] = []
    for word in sorted(words, key=lambda word: word["top"]):
        if lines and (_continues(lines[-1][:1], word) or _continues([word], lines[-1][0])):
            lines[-1].append(word)
        else:
            lines.append([word])
    return [sorted(line, key=lambda word: word["x0"]) for line in lines]


def _markdown(rows: list[list[str]]) -> str:
    cells = [[cell.replace("|", r"\|") for cell in row] for row in rows]
    ruled = [cells[0], ["---"] * len(cells[0]), *cells[1:]]
    return "\n".join(f"| {' | '.join(row)} |" for row in ruled)

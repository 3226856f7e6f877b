"""Cuts a Markdown document into sections that are each short enough to read whole."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import PurePosixPath
from typing import NamedTuple

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from manifest_server.common.values import as_object, as_text
from manifest_server.common.words import shortened

LONGEST_SECTION = 3_000
"""It is counted in characters. Only a single line can make a section longer."""

_SUMMARY_CHARACTERS = 160
_TITLE_CHARACTERS = 120
_FRONT_MATTER = re.compile(r"---\r?\n(.{0,10000}?\n)(?:---|\.\.\.)\r?$", re.DOTALL | re.MULTILINE)
_MARKDOWN = MarkdownIt("commonmark").enable("table")
_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")


class Section(NamedTuple):
    """Holds the text under one heading. `first` and `last` are line numbers, from 1."""

    headings: tuple[str, ...]
    """Its own comes last, after those that it stands under."""
    first: int
    last: int
    text: str
    prose: str
    """The text without markup and code."""
    has_code: bool
    part: int = 0
    """It counts from 1 where a long section was split, and is otherwise 0."""

    @property
    def title(self) -> str:
        return self.headings[-1] + (f" (part {self.part})" if self.part else "")

    @property
    def summary(self) -> str:
        return shortened(" ".join((self.prose or self.text).split()), _SUMMARY_CHARACTERS)


class Outline(NamedTuple):
    """Holds what a document says of itself, and its sections."""

    title: str
    category: str
    type: str
    sections: list[Section]


def lines_of(text: str) -> list[str]:
    """Returns the lines with their ends. As for cat and sed, only a line feed ends a line."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def outline_of(path: str, text: str) -> Outline:
    """Cuts a document at its headings. A heading with no text of its own makes no section."""
    front_matter, skipped = _front_matter(text)
    lines, file = lines_of(text), PurePosixPath(path)
    # The parser would count a lone carriage return as the end of a line.
    body = re.sub(r"\r(?!\n)", " ", "\n" * skipped + "".join(lines[skipped:]))
    tokens = _BLOCKS.parse(body)
    starts = [
        position
        for position, token in enumerate(tokens)
        if token.type == "heading_open" and not token.level
    ]
    titles = (
        _plain_text(tokens[position + 1]) for position in starts[:1] if tokens[position].tag == "h1"
    )
    title = shortened(front_matter.get("title") or next(titles, "") or file.stem, _TITLE_CHARACTERS)
    above: dict[str, str] = {}
    sections: list[Section] = []
    for start, end in pairwise(dict.fromkeys([0, *starts, len(tokens)])):
        section_tokens = tokens[start:end]
        if has_heading := section_tokens[0].type == "heading_open":
            above = {tag: words for tag, words in above.items() if tag < section_tokens[0].tag}
            above[section_tokens[0].tag] = (
                shortened(_plain_text(section_tokens[1]), _TITLE_CHARACTERS) or title
            )
        stop = _span(tokens[end])[0] if end < len(tokens) else len(lines)
        if len(section_tokens) > 3 or not has_heading or (end == len(tokens) and not sections):
            sections += _parts(tuple(above.values()) or (title,), section_tokens, lines, stop)
    category = front_matter.get("category") or file.parent.as_posix().strip("/") or "general"
    return Outline(title, category, front_matter.get("type") or "guide", sections)


def _front_matter(text: str) -> tuple[dict[str, str], int]:
    """Returns the fields of the YAML at the start, and how many lines it takes."""
    if match := _FRONT_MATTER.match(text):
        with suppress(yaml.YAMLError, RecursionError):
            if fields := as_object(yaml.load(match[1], yaml.BaseLoader)):
                return {key: as_text(value) for key, value in fields.items()}, match[0].count(
                    "\n"
                ) + 1
    return {}, 0


def _span(token: Token) -> tuple[int, int]:
    first, stop = token.map or (0, 0)
    return first, stop


def _plain_text(inline: Token) -> str:
    parts = _MARKDOWN.parseInline(inline.content[:LONGEST_SECTION])[0].children or []
    words = (
        " " if "break" in part.type else part.content for part in parts if "html" not in part.type
    )
    return " ".join("".join(words).split())


def _parts(
    headings: tuple[str, ...], tokens: list[Token], lines: list[str], stop: int
) -> Iterator[Section]:
    """Yields a section whole, or in parts if it is too long."""
    cuts = _cuts(
        [_span(token)[0] for token in tokens if token.map and not token.level], lines, stop
    )
    body = tokens[3:] if tokens[0].type == "heading_open" else tokens
    inlines = (token for token in body if token.content)
    prose = [(_span(token), _plain_text(token)) for token in inlines if token.type == "inline"]
    code = [_span(token) for token in tokens if token.type in ("fence", "code_block")]
    for part, (first, last) in enumerate(pairwise(cuts), start=1 if len(cuts) > 2 else 0):
        while last > first and not lines[last - 1].strip():
            last -= 1
        words = " ".join(text for (start, _), text in prose if first <= start < last)
        has_code = any(start < last and end > first for start, end in code)
        if last > first:
            text = "".join(lines[first:last])
            yield Section(headings, first + 1, last, text, words, has_code, part)


def _cuts(blocks: list[int], lines: list[str], stop: int) -> list[int]:
    """Returns the lines to cut at: between blocks if that is enough, so a table stays whole."""
    cuts, size = blocks[:1], 0
    for start, end in pairwise([*blocks, stop]):
        whole = sum(map(len, lines[start:end]))
        pieces = [(start, whole)]
        if whole > LONGEST_SECTION:
            pieces = [(line_index, len(lines[line_index])) for line_index in range(start, end)]
        for line_index, length in pieces:
            # A heading is not left alone in a part of its own.
            if size + length > LONGEST_SECTION and size > _TITLE_CHARACTERS:
                cuts.append(line_index)
                size = 0
            size += length
    return [*cuts, stop]

"""A Markdown document cut into sections that are each short enough to read whole."""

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
"""Characters. Only a single line can make a section longer."""

_SUMMARY_CHARACTERS = 160
_TITLE_CHARACTERS = 120
_FRONT_MATTER = re.compile(r"---\r?\n(.{0,10000}?\n)(?:---|\.\.\.)\r?$", re.DOTALL | re.MULTILINE)
_MARKDOWN = MarkdownIt("commonmark").enable("table")
_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")


class Section(NamedTuple):
    headings: tuple[str, ...]
    """Its own comes last, after those that it stands under."""
    first: int
    last: int
    text: str
    prose: str
    """The text without markup and code."""
    has_code: bool
    part: int = 0
    """Counted from 1, where a long section was split."""

    @property
    def title(self) -> str:
        return self.headings[-1] + (f" (part {self.part})" if self.part else "")

    @property
    def summary(self) -> str:
        return shortened(" ".join((self.prose or self.text).split()), _SUMMARY_CHARACTERS)


class Outline(NamedTuple):
    title: str
    category: str
    type: str
    sections: list[Section]


def lines_of(text: str) -> list[str]:
    """With their ends. As for cat and sed, only a line feed ends a line."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def outline_of(path: str, text: str) -> Outline:
    said, skipped = _front_matter(text)
    lines, file = lines_of(text), PurePosixPath(path)
    # The parser would count a lone carriage return as the end of a line.
    body = re.sub(r"\r(?!\n)", " ", "\n" * skipped + "".join(lines[skipped:]))
    tokens = _BLOCKS.parse(body)
    starts = [at for at, one in enumerate(tokens) if one.type == "heading_open" and not one.level]
    titles = (_plain(tokens[at + 1]) for at in starts[:1] if tokens[at].tag == "h1")
    title = shortened(said.get("title") or next(titles, "") or file.stem, _TITLE_CHARACTERS)
    above: dict[str, str] = {}
    sections: list[Section] = []
    for start, end in pairwise(dict.fromkeys([0, *starts, len(tokens)])):
        own = tokens[start:end]
        if has_heading := own[0].type == "heading_open":
            above = {tag: words for tag, words in above.items() if tag < own[0].tag}
            above[own[0].tag] = shortened(_plain(own[1]), _TITLE_CHARACTERS) or title
        stop = _span(tokens[end])[0] if end < len(tokens) else len(lines)
        if len(own) > 3 or not has_heading or (end == len(tokens) and not sections):
            sections += _parts(tuple(above.values()) or (title,), own, lines, stop)
    category = said.get("category") or file.parent.as_posix().strip("/") or "general"
    return Outline(title, category, said.get("type") or "guide", sections)


def _front_matter(text: str) -> tuple[dict[str, str], int]:
    if match := _FRONT_MATTER.match(text):
        with suppress(yaml.YAMLError, RecursionError):
            if said := as_object(yaml.load(match[1], yaml.BaseLoader)):
                return {key: as_text(one) for key, one in said.items()}, match[0].count("\n") + 1
    return {}, 0


def _span(token: Token) -> tuple[int, int]:
    first, stop = token.map or (0, 0)
    return first, stop


def _plain(inline: Token) -> str:
    parts = _MARKDOWN.parseInline(inline.content[:LONGEST_SECTION])[0].children or []
    words = (" " if "break" in one.type else one.content for one in parts if "html" not in one.type)
    return " ".join("".join(words).split())


def _parts(
    headings: tuple[str, ...], tokens: list[Token], lines: list[str], stop: int
) -> Iterator[Section]:
    cuts = _cuts([_span(one)[0] for one in tokens if one.map and not one.level], lines, stop)
    inlines = (one for one in tokens[3 * (tokens[0].type == "heading_open") :] if one.content)
    prose = [(_span(one), _plain(one)) for one in inlines if one.type == "inline"]
    code = [_span(one) for one in tokens if one.type in ("fence", "code_block")]
    for part, (first, last) in enumerate(pairwise(cuts), start=len(cuts) > 2):
        while last > first and not lines[last - 1].strip():
            last -= 1
        words = " ".join(text for (start, _), text in prose if first <= start < last)
        has_code = any(start < last and end > first for start, end in code)
        if last > first:
            text = "".join(lines[first:last])
            yield Section(headings, first + 1, last, text, words, has_code, int(part))


def _cuts(blocks: list[int], lines: list[str], stop: int) -> list[int]:
    """Between blocks where that is enough, so that a table or an example stays whole."""
    cuts, size = blocks[:1], 0
    for start, end in pairwise([*blocks, stop]):
        whole = sum(map(len, lines[start:end]))
        pieces = [(start, whole)]
        if whole > LONGEST_SECTION:
            pieces = [(at, len(lines[at])) for at in range(start, end)]
        for at, length in pieces:
            # A heading is not left alone in a part of its own.
            if size + length > LONGEST_SECTION and size > _TITLE_CHARACTERS:
                cuts.append(at)
                size = 0
            size += length
    return [*cuts, stop]

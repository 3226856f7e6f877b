"""Reads a text table, such as CSV or TSV, as a stream."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path, PurePosixPath
from typing import IO

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_studio.ingest.containers.archive import start_of
from manifest_studio.ingest.containers.encoding import choose_encoding, codec_without_bom
from manifest_studio.ingest.containers.sheet import Cell, NumberedRow, Sheet
from manifest_studio.ingest.containers.text_cells import indent_of

LONGEST_LINE_BYTES = 2_000_000

IsHeader = Callable[[list[str]], bool]

_ENCODING_SAMPLE_BYTES = 16_000_000
_SEPARATOR_SAMPLE_CHARACTERS = 500_000
_SEPARATOR_SAMPLE_ROWS = 200
_BLOCK_CHARACTERS = 1 << 16
_NUMERIC = re.compile(r"\s*[-+]?[0-9][0-9 .,/QM-]*")
_SEPARATOR_LINE = re.compile(r'"?sep=([\t;|,:~^])"?[\t;|,]*(?=[\r\n])', re.IGNORECASE)
"""Excel obeys this first line and does not show it."""


def read(file: Path, name: str, encoding: str = "", is_header: IsHeader | None = None) -> Sheet:
    sample = start_of(file, _ENCODING_SAMPLE_BYTES)
    if not sample.removeprefix(b"\xef\xbb\xbf").strip():
        raise InputError(tr("{name} is empty.", name=name))
    height = _height(file, name)
    encoding = choose_encoding(sample, name, encoding, len(sample) < _ENCODING_SAMPLE_BYTES)
    with file.open(encoding=codec_without_bom(encoding), errors="replace", newline="") as stream:
        start = stream.read(_SEPARATOR_SAMPLE_CHARACTERS).removeprefix("\ufeff")
    if "\0" in "".join(start.split("\n", 100)[:100]):
        cause = tr("it holds zero bytes, as UTF-16 does when it is saved without its first mark")
        raise InputError(
            tr('{name} cannot be read: {cause}. Save it as "CSV UTF-8".', name=name, cause=cause)
        )
    if declared := _SEPARATOR_LINE.match(start):
        separator = declared[1]
    else:
        separator = max("\t;|,", key=partial(_table_likeness, start, is_header))
    return Sheet(
        name,
        PurePosixPath(name).stem,
        partial(_lines, file, name, encoding, separator),
        height,
        separator=separator,
        encoding=encoding,
        is_unterminated=_is_unterminated(file),
    )


def _height(file: Path, name: str) -> int:
    height = 1
    with file.open("rb") as stream:
        for block in iter(partial(stream.read, LONGEST_LINE_BYTES), b""):
            breaks = block.count(b"\n") or block.count(b"\r")
            if len(block) == LONGEST_LINE_BYTES and not breaks:
                most = LONGEST_LINE_BYTES // 10**6
                raise InputError(
                    tr(
                        "{name}, line {number}: it is longer than {most} MB.",
                        name=name,
                        number=height,
                        most=most,
                    )
                )
            height += breaks
    return height


def _is_unterminated(file: Path) -> bool:
    with file.open("rb") as stream:
        stream.seek(max(0, file.stat().st_size - 64))
        # UTF-16 follows a line break with a zero byte, and DOS ended a file with Ctrl-Z.
        return not stream.read().rstrip(b"\0\x1a ").endswith((b"\n", b"\r"))


def _table_likeness(
    start: str, is_header: IsHeader | None, separator: str
) -> tuple[bool, int, int]:
    """Scores a separator by the figures that come out whole and the rows that come out alike.

    Counting separators is not enough, because a Eurostat key and a row of decimal commas have as
    regular a number of commas as a table.
    """
    rows = []
    with suppress(csv.Error):
        reader = csv.reader(io.StringIO(start, newline=""), delimiter=separator)
        for row in islice(reader, _SEPARATOR_SAMPLE_ROWS):
            if len(row) > 1:
                rows.append(row)
    figures = sum(bool(_NUMERIC.fullmatch(cell)) for row in rows for cell in row)
    widths = Counter(len(row) for row in rows if not _is_prose(row))
    has_header = is_header is not None and any(map(is_header, rows))
    return has_header, figures + max(widths.values(), default=0), len(rows)


def _is_prose(row: list[str]) -> bool:
    return all(cell.startswith(" ") for cell in row[1:])


def _lines(file: Path, name: str, encoding: str, separator: str) -> Iterator[NumberedRow]:
    number, strip = 1, str.strip
    indents: dict[int, int] = {}
    with file.open(encoding=codec_without_bom(encoding), newline="") as stream:
        text = chain.from_iterable(_blocks(stream, separator, indents))
        reader = csv.reader(text, delimiter=separator, strict=True, skipinitialspace=True)
        try:
            for row in reader:
                cells = list(map(strip, row))
                if row and (row[0] != cells[0] or number in indents) and cells[0]:
                    indent = indents.pop(number, 0) + indent_of(row[0])
                    first = Cell(cells[0], indent=indent) if indent else cells[0]
                    yield number, [first, *cells[1:]]
                else:
                    yield number, cells
                number = reader.line_num + 1
        except csv.Error as error:
            cause = tr("a quotation mark is not closed, or stands inside a cell")
            if "field limit" in str(error):
                cause = tr(
                    "a quotation mark is not closed, or a cell has over {most:,} characters",
                    most=csv.field_size_limit(),
                )
            place = tr("{name}, line {number}", name=name, number=number)
            raise InputError(tr("{place}: {cause}.", place=place, cause=cause)) from None
        except UnicodeError:
            raise InputError(
                tr(
                    '{name} changes its encoding after line {number}. Save it as "CSV UTF-8".',
                    name=name,
                    number=number,
                )
            ) from None


def _blocks(stream: IO[str], separator: str, indents: dict[int, int]) -> Iterator[list[str]]:
    """Returns the lines in blocks, so that what is rare is looked for once in each block.

    The spaces that start a line, which the csv module drops, are counted into `indents`.
    """
    spaced_quote = re.compile(f'" +(?=[{re.escape(separator)}\r\n]|$)')
    number = 1
    while lines := stream.readlines(_BLOCK_CHARACTERS):
        if number == 1:
            first = lines[0].removeprefix("\ufeff")
            lines[0] = "\n" if _SEPARATOR_LINE.match(first) else first
        if spaced_quote.search("".join(lines)):
            lines = [spaced_quote.sub('"', line) for line in lines]
        # The least line starts with a space, or with something that sorts before it.
        if min(lines) < "!":
            for line_number, line in enumerate(lines, number):
                if line.startswith(" "):
                    indents[line_number] = len(line) - len(line.lstrip(" "))
        number += len(lines)
        yield lines

"""Splits a PC-Axis file into its statements and its data, without interpreting them."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.words import quoted
from manifest_studio.ingest.containers.archive import start_of
from manifest_studio.ingest.containers.encoding import choose_encoding, codec_without_bom

MOST_HEADER_BYTES = 20_000_000
"""Limits the size of all that stands before DATA."""

Statements = dict[tuple[str, str], list[tuple[list[str], list[str]]]]
"""Holds each statement's keys in brackets and its values, by keyword and language."""

_BLOCK_CHARACTERS = 1 << 18
_KEYWORD = re.compile(
    r'[\s;\ufeff]*+([\w-]++)\s*+(?:\[([\w-]*)\])?\s*+(?:\(((?:"[^"]*+"|[^")]++)*+)\))?\s*+='
)
_VALUE = re.compile(r'((?:"[^"]*+"|[^";]++)*+);')
_PIECE = re.compile(r'"([^"]*)"|(,)|([^\s",]+)')
_DATUM = re.compile(r'"[^"\n]*"?|[^\s,;"\x1a]+')
_CODEPAGE = re.compile(rb'CODEPAGE\s*=\s*"([\w -]+)"')


class PxFile:
    def __init__(self, file: Path, name: str, encoding: str) -> None:
        self._file, self.name = file, name
        self.encoding = _encoding(file, name, encoding)
        self.statements: Statements = defaultdict(list)
        with file.open(encoding=codec_without_bom(self.encoding), errors="replace") as stream:
            self._data_start = self._read_statements(stream.read(MOST_HEADER_BYTES))

    def _read_statements(self, text: str) -> int:
        position = 0
        while keyword := _KEYWORD.match(text, position):
            if keyword[1].upper() == "DATA":
                return keyword.end()
            if not (value := _VALUE.match(text, keyword.end())):
                break
            key = keyword[1].upper(), (keyword[2] or "").lower()
            self.statements[key].append((_items(keyword[3] or ""), _items(value[1])))
            position = value.end()
        if len(text) == MOST_HEADER_BYTES and not re.search(r"\bDATA\s*=", text):
            most = MOST_HEADER_BYTES // 10**6
            raise InputError(
                tr(
                    "{name} has more than {most} MB of keywords before its DATA.",
                    name=self.name,
                    most=most,
                )
            )
        if not (rest := text[position:].lstrip()):
            raise InputError(tr("{name} ends before its DATA.", name=self.name))
        line = text.count("\n", 0, len(text) - len(rest)) + 1
        raise InputError(
            tr(
                "{name}, line {number}: {text} is not a whole PC-Axis statement. A quotation mark "
                "or a semicolon may be missing here or above.",
                name=self.name,
                number=line,
                text=quoted(rest[:40]),
            )
        )

    def data(self) -> Iterator[str]:
        """Returns each item after DATA, with its quotation marks."""
        return chain.from_iterable(self._data_blocks())

    def _data_blocks(self) -> Iterator[list[str]]:
        with self._file.open(encoding=codec_without_bom(self.encoding), errors="replace") as stream:
            stream.read(self._data_start)
            unfinished = ""
            while block := stream.read(_BLOCK_CHARACTERS):
                items = _DATUM.findall(unfinished + block)
                is_cut = items and (unfinished + block).endswith(items[-1])
                unfinished = items.pop() if is_cut else ""
                if len(unfinished) > _BLOCK_CHARACTERS:
                    raise InputError(
                        tr(
                            "{name} has {text} among its figures.",
                            name=self.name,
                            text=quoted(unfinished),
                        )
                    )
                yield items
            yield [unfinished] if unfinished else []

    def is_terminated(self) -> bool:
        with self._file.open("rb") as stream:
            stream.seek(max(0, self._file.stat().st_size - 1024))
            return stream.read().rstrip(b"\0\x1a \t\r\n").endswith(b";")


def _items(text: str) -> list[str]:
    """Splits at commas, and joins the pieces of a text that is continued over several lines."""
    items: list[list[str]] = [[]]
    for in_quotes, comma, bare in _PIECE.findall(text):
        if comma:
            items.append([])
        else:
            items[-1].append(in_quotes or bare)
    return ["".join(pieces).strip() for pieces in items if pieces]


def _encoding(file: Path, name: str, named: str) -> str:
    sample = start_of(file, MOST_HEADER_BYTES)
    is_whole = len(sample) < MOST_HEADER_BYTES
    if named:
        return choose_encoding(sample, name, named, is_whole)
    # An editor that saves a file as UTF-8 leaves its CODEPAGE as it was.
    with suppress(UnicodeError):
        codecs.getincrementaldecoder("utf_8")().decode(sample, final=is_whole)
        return "utf_8"
    if match := _CODEPAGE.search(sample):
        with suppress(InputError, LookupError):
            declared = codecs.lookup(match[1].decode()).name
            # What Windows calls Latin-1 has quotation marks and dashes that Latin-1 lacks.
            declared = "cp1252" if declared == "iso8859-1" else declared
            return choose_encoding(sample, name, declared, is_whole)
    return choose_encoding(sample, name, "", is_whole)

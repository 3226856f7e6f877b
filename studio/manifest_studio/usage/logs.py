"""Reads the files that servers write under MANIFEST_SERVER_USAGE_LOG."""

import codecs
import gzip
import io
import json
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import IO, NamedTuple

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject, as_text, texts_in
from manifest_server.serving.usage_log import VARIABLE, CallOutcome

MOST_MEGABYTES = 200
"""One file may hold this much, once it is unpacked."""

_MOST_BYTES = MOST_MEGABYTES * 10**6
_LONGEST_LINE = 20_000
_GZIP_SIGNATURE = b"\x1f\x8b"
_PLAUSIBLE_YEARS = range(2020, 2200)


class LoggedCall(NamedTuple):
    """Holds one line of a usage log."""

    time: datetime
    tool: str
    arguments: JsonObject
    outcome: CallOutcome
    operation: str
    query: str
    idno: str
    inputs_at_fault: tuple[str, ...]
    message: str
    codelist: str
    spelling: str
    """This text named no code of the code list."""
    is_altered: bool
    """The server hid or cut some of the arguments, so the call cannot be made again."""


@dataclass
class LogReader:
    """Reads any number of files, and gives a call once however many of them hold it."""

    unreadable_lines: int = 0
    _seen_ids: set[str] = field(default_factory=set)

    def calls_in(self, name: str, stream: IO[bytes]) -> Iterator[LoggedCall]:
        has_calls, has_other_lines = False, False
        for line in filter(str.strip, _lines(name, stream)):
            if (parsed := _parse_line(line)) is None:
                self.unreadable_lines += 1
                has_other_lines = True
                continue
            has_calls, (identifier, call) = True, parsed
            if not identifier or identifier not in self._seen_ids:
                self._seen_ids.add(identifier)
                yield call
        if has_other_lines and not has_calls:
            raise InputError(
                tr(
                    "{file} is not a usage log. The server writes one to the file that {variable} "
                    "names. What it writes to standard error has no arguments, and will not do.",
                    file=name,
                    variable=VARIABLE,
                )
            )


def _lines(name: str, stream: IO[bytes]) -> Iterator[str]:
    try:
        data = stream.read(_MOST_BYTES + 1)
        if data.startswith(_GZIP_SIGNATURE):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(_MOST_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise InputError(tr("{file} is damaged, and cannot be unpacked.", file=name)) from None
    if len(data) > _MOST_BYTES:
        raise InputError(
            tr(
                "{file} is over {megabytes} MB. Split it, and bring the parts.",
                file=name,
                megabytes=MOST_MEGABYTES,
            )
        )
    # PowerShell saves what it is piped as UTF-16.
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    encoding = "utf-16" if is_utf16 else "utf-8"
    for line in io.TextIOWrapper(io.BytesIO(data), encoding, errors="replace"):
        yield line.lstrip("\ufeff")


def _parse_line(line: str) -> tuple[str, LoggedCall] | None:
    """Returns a line's id and its call, or None if the line is not one of a usage log."""
    if len(line) > _LONGEST_LINE:
        return None
    try:
        entry = json.loads(line)
        if "\\ud" in line.lower():  # half of a surrogate pair can be neither shown nor stored
            entry = json.loads(json.dumps(entry, ensure_ascii=False).encode(errors="replace"))
        time, outcome = datetime.fromisoformat(entry["time"]), CallOutcome(entry["outcome"])
        if not isinstance(entry["arguments"], dict) or time.year not in _PLAUSIBLE_YEARS:
            return None
    except (ValueError, KeyError, TypeError, RecursionError):
        return None

    def text(name: str) -> str:
        return as_text(entry.get(name)).strip()

    return text("id"), LoggedCall(
        time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC),
        text("tool"),
        entry["arguments"],
        outcome,
        text("operation"),
        text("query"),
        text("idno"),
        tuple(texts_in(entry.get("inputs"))),
        text("message"),
        text("codelist"),
        text("spelling"),
        entry.get("is_altered") is True,
    )

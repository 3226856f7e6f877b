"""Tells a table whose copying stopped halfway from one that a person has edited.

The studio records checksums of ever longer beginnings of each table that it writes. A cut table
is a beginning of the written one, and an edited table differs from it or keeps its last row. A
table without a record, as release 0.1 wrote them, is judged only by how it ends.
"""

import json
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from manifest_server.common.errors import InputError, TemporaryError
from manifest_server.common.messages import tr
from manifest_server.sources.tables.files import OBSERVATIONS, SERIES, schema_of, table_files

CHECKSUMS_FILE = ".checksums.json"

_TAIL_BYTES = 1 << 16
_COPY_BLOCK = 4096
"""A full disk or a broken transfer usually leaves a whole number of these."""
_SHARE_DELETED_BY_HAND, _ROWS_DELETED_BY_HAND = 0.1, 5
"""No checksum tells whole rows that were deleted at the end from whole rows that never came."""


class _TableChecksums(NamedTuple):
    """Describes one table without its carriage returns, which git adds on Windows."""

    lines: int
    last_row: str
    beginnings: str
    """The CRC-32 of the table up to each of `_checkpoint_lengths`."""


def checksums_of(folder: Path) -> bytes:
    """Returns the content of the record for the tables in a folder."""
    tables = {
        entry.name: _checksums_of_table(Path(entry))._asdict() for entry in table_files(folder)
    }
    return json.dumps({"formatVersion": 1, "tables": tables}, indent=2).encode() + b"\n"


def require_whole(folder: Path) -> None:
    """Refuses a folder in which a table is cut short, or a needed one has not arrived."""
    recorded = _read_record(folder)
    present = {entry.name for entry in table_files(folder)}
    successors = set(map(schema_of, present - recorded.keys()))  # renamed, or split by hand
    for name in recorded.keys() - present:
        if schema_of(name) in {OBSERVATIONS, SERIES} - successors:
            raise TemporaryError(  # deleting the record changes no table, and must be noticed
                tr(
                    "data/{name} is missing. Copy it again. If it was removed on purpose, delete "
                    "data/{record} too.",
                    name=name,
                    record=CHECKSUMS_FILE,
                )
            )
    for name in sorted(present):
        with suppress(OSError):  # reading the table will say why
            if _is_cut(folder / name, recorded.get(name)):
                raise InputError(
                    tr(
                        "data/{name} ends early, as if it had been copied only in part. Copy it "
                        "again. If it was shortened on purpose, end it with an empty line.",
                        name=name,
                    )
                )


def _read_record(folder: Path) -> dict[str, _TableChecksums]:
    """Returns nothing for a record that is absent, damaged or newer: it is no evidence."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        record = json.loads((folder / CHECKSUMS_FILE).read_bytes())
        tables = {name: _TableChecksums(**table) for name, table in record["tables"].items()}
        is_sound = all(tuple(map(type, table)) == (int, str, str) for table in tables.values())
        if record["formatVersion"] == 1 and is_sound:
            return tables
    return {}


def _is_cut(file: Path, written: _TableChecksums | None) -> bool:
    """Tells whether a table looks copied only in part, rather than whole or edited."""
    tail = _tail(file)
    last_row = _last_row(tail)
    if tail.endswith(b"\0\0"):  # Windows gives a copy its full length first; UTF-16 has one
        return True
    if tail.endswith(b"\n\n") or (written and last_row == written.last_row):
        return False
    ends_with_a_block, ends_a_row = file.stat().st_size % _COPY_BLOCK == 0, tail.endswith(b"\n")
    if tail and ends_with_a_block and not ends_a_row:
        return True
    if written is None:
        return False
    present = _checksums_of_table(file)
    if present.lines > written.lines or not written.beginnings.startswith(present.beginnings):
        return False
    if present.lines == written.lines:
        return not ends_a_row and written.last_row.startswith(last_row)
    most_deleted = max(written.lines * _SHARE_DELETED_BY_HAND, _ROWS_DELETED_BY_HAND)
    return not ends_a_row or ends_with_a_block or written.lines - present.lines > most_deleted


def _checksums_of_table(file: Path) -> _TableChecksums:
    size = lines = checksum = 0
    marks, beginnings = _checkpoint_lengths(), []
    mark, tail = next(marks), _tail(file)
    with file.open("rb") as stream:
        while block := stream.read(min(mark - size, 1 << 20)):
            block = block.replace(b"\r", b"")
            size, checksum = size + len(block), zlib.crc32(block, checksum)
            lines += block.count(b"\n")
            if size == mark:
                beginnings.append(f"{checksum:08x}")
                mark = next(marks)
    return _TableChecksums(lines + (not tail.endswith(b"\n")), _last_row(tail), "".join(beginnings))


def _checkpoint_lengths() -> Iterator[int]:
    """Yields lengths, each at most a sixteenth more than the last, or 8 bytes more."""
    mark = 0
    while True:
        yield (mark := mark + max(8, mark // 16))


def _tail(file: Path) -> bytes:
    with file.open("rb") as stream:
        stream.seek(max(file.stat().st_size - _TAIL_BYTES, 0))
        return stream.read().replace(b"\r", b"")


def _last_row(tail: bytes) -> str:
    return tail.rstrip(b"\n").rpartition(b"\n")[2].decode(errors="ignore")

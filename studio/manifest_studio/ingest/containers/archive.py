"""Unpacks the files inside a zip or a gzip archive."""

import gzip
import lzma
import re
import tempfile
import zipfile
import zlib
from pathlib import Path
from typing import IO

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr

MOST_MEMBERS = 2_000
MOST_UNPACKED_BYTES = 4_000_000_000
MOST_WORKBOOK_BYTES = 500_000_000
"""Limits a workbook's size once unpacked, since its values are held in memory."""

DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError)
"""Lists what the standard library raises for an archive that is damaged or locked."""

_SYSTEM_FILE = re.compile(r"(^|/)(\.[^./]|__MACOSX|~\$)")


def start_of(file: Path, size: int = 4096) -> bytes:
    with file.open("rb") as stream:
        return stream.read(size)


def unpack(file: Path, name: str, scratch: Path) -> dict[str, Path]:
    """Returns the files in an archive by the names to report them under, or else the
    file itself."""
    start = start_of(file)
    try:
        if start.startswith(b"\x1f\x8b"):
            with gzip.open(file) as stream:
                return {name.removesuffix(".gz"): _copy_to_scratch(stream, name, scratch)}
        if is_zip(start):
            with zipfile.ZipFile(file) as archive:
                check_size(archive, name)
                if not _is_office_file(archive):
                    return _extract_members(archive, name, scratch)
    except (*DAMAGE, ValueError, OSError) as error:
        raise InputError(
            tr(
                "{name} is damaged or locked with a password ({error}).",
                name=name,
                error=str(error),
            )
        ) from None
    return {name: file}


def is_zip(start: bytes) -> bool:
    return start.startswith((b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08"))


def check_size(archive: zipfile.ZipFile, name: str) -> None:
    most = MOST_WORKBOOK_BYTES if _is_office_file(archive) else MOST_UNPACKED_BYTES
    members = archive.infolist()
    if len(members) > MOST_MEMBERS or sum(member.file_size for member in members) > most:
        raise InputError(
            tr(
                "{name} holds more than {files:,} files or unpacks to more than {most:,} MB. "
                "Split it.",
                name=name,
                files=MOST_MEMBERS,
                most=most // 10**6,
            )
        )


def _is_office_file(archive: zipfile.ZipFile) -> bool:
    return not {"[Content_Types].xml", "mimetype"}.isdisjoint(archive.namelist())


def _extract_members(archive: zipfile.ZipFile, name: str, scratch: Path) -> dict[str, Path]:
    files = {}
    for member in archive.infolist():
        if not member.filename.endswith("/") and not _SYSTEM_FILE.search(member.filename):
            with archive.open(member) as stream:
                files[f"{name}/{_name_of(member)}"] = _copy_to_scratch(stream, name, scratch)
    if not files:
        raise InputError(tr("{name} is empty.", name=name))
    return files


def _name_of(member: zipfile.ZipInfo) -> str:
    # macOS writes names in UTF-8 without the flag that says so.
    try:
        return member.filename.encode("cp437").decode()
    except UnicodeError:
        return member.filename


def _copy_to_scratch(stream: IO[bytes] | gzip.GzipFile, name: str, scratch: Path) -> Path:
    # The copy has a name of our own, because an archive's names may point anywhere.
    with tempfile.NamedTemporaryFile(dir=scratch, delete=False) as copy:
        while block := stream.read(1 << 20):
            copy.write(block)
            if copy.tell() > MOST_UNPACKED_BYTES:
                raise InputError(
                    tr(
                        "{name} unpacks to more than {most:,} MB.",
                        name=name,
                        most=MOST_UNPACKED_BYTES // 10**6,
                    )
                )
    return Path(copy.name)

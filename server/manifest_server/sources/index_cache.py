"""Decides where the index of a folder is kept, when it is built again, and when it is removed."""

import hashlib
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from manifest_server.common.disk import immutable_database_uri, scratch_in
from manifest_server.common.errors import InputError, TemporaryError
from manifest_server.common.messages import tr

_KEPT_SECONDS = 30 * 24 * 3600  # so that the indexes of deleted projects do not pile up

Stamp = tuple[tuple[str, int, int, int], ...]
"""The name, size, modification time and change time of each file."""
Build = Callable[[sqlite3.Connection], None]


class Slot(NamedTuple):
    """Names the place of one index in a cache folder."""

    family: str
    """Shared by the indexes that supersede each other."""
    edition: str
    """Differs whenever the index would."""
    home: Path | None = None
    """The cache folder, if it is not the user's."""
    kept: int = 1
    """How many editions of the family stay."""

    @property
    def file(self) -> Path:
        return (self.home or cache_folder()) / f"{self.family}-{self.edition}.db"


def stamp_of(files: Mapping[str, Path | os.DirEntry[str]]) -> Stamp:
    """Returns a value that changes whenever a file does, even by a copy that keeps its date."""
    stamp = []
    for name, file in files.items():
        try:
            status = file.stat()
        except OSError:  # it has just gone, or is a link to nothing; reading it will say so
            stamp.append((name, -1, 0, 0))
        else:
            stamp.append((name, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return tuple(stamp)


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    folder = Path(os.environ.get("MANIFEST_SERVER_CACHE") or user_cache_path("manifest-server"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def connect(slot: Slot, build: Build) -> sqlite3.Connection:
    """Opens the index in a slot, after building it if it is missing or not whole."""
    with suppress(OSError):
        if database := _open_if_whole(slot.file) or _build_atomically(slot, build):
            return database
    # Without a cache folder, as in a read-only container, SQLite keeps a temporary database.
    database = sqlite3.connect("", check_same_thread=False)
    try:
        _build(database, build)
    except InputError:
        database.close()
        raise
    return database


def is_damage(error: sqlite3.DatabaseError) -> bool:
    """Tells a damaged file from a mistake in a query or a trouble of another database."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def discard_if_damaged(slot: Slot) -> None:
    """Checks all of an index, once for each state of its file. It suits only the smaller ones."""
    with suppress(OSError):
        if slot.file.exists() and not _is_sound(slot.file, stamp_of({"": slot.file})):
            discard(slot)


@lru_cache(maxsize=64)
def _is_sound(file: Path, _: Stamp) -> bool:
    with (
        suppress(sqlite3.DatabaseError),
        closing(sqlite3.connect(immutable_database_uri(file), uri=True)) as database,
    ):
        return bool(database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))
    return False


def discard(slot: Slot) -> None:
    """Removes an index that turned out to be damaged, so that it is built again."""
    with suppress(OSError):
        slot.file.unlink()


def hand_over(old: Slot, new: Slot) -> None:
    """Moves an index after its files have been moved, so that it need not be built again."""
    with suppress(OSError):
        old.file.replace(new.file)
        _remove_superseded(new)


def remove(files: Iterable[Path]) -> None:
    for file in files:
        with suppress(OSError):  # Windows keeps a file that another server has open
            file.unlink()


def _open_if_whole(file: Path) -> sqlite3.Connection | None:
    """Opens an index unless it is missing, empty, cut short or no database. Those are removed."""
    if not file.exists():
        return None
    database = None
    with suppress(sqlite3.DatabaseError, FileNotFoundError):
        database = sqlite3.connect(immutable_database_uri(file), uri=True, check_same_thread=False)
        tables, size = database.execute(
            """SELECT (SELECT count(*) FROM sqlite_master), page_count * page_size
            FROM pragma_page_count, pragma_page_size"""
        ).fetchone()
        if tables and size == file.stat().st_size:
            return database
    if database:
        database.close()
    file.unlink(missing_ok=True)
    return None


def _build_atomically(slot: Slot, build: Build) -> sqlite3.Connection | None:
    file = slot.file
    file.parent.mkdir(parents=True, exist_ok=True)
    with scratch_in(file.parent) as scratch:
        partial = scratch / file.name
        with closing(sqlite3.connect(partial)) as database:
            _build(database, build)
        if not file.exists():  # another process may have built the same, and be reading it
            partial.replace(file)
    _remove_superseded(slot)
    return _open_if_whole(file)


def _remove_superseded(slot: Slot) -> None:
    ages = {}
    for other in set(slot.file.parent.glob("*-*.db")) - {slot.file}:
        with suppress(OSError):
            ages[other] = time.time() - other.stat().st_mtime
    family = [other for other in ages if other.name.startswith(f"{slot.family}-")]
    remove(sorted(family, key=ages.__getitem__)[slot.kept - 1 :])
    if slot.home is None:  # whoever names a home also says what stays in it
        remove(other for other, age in ages.items() if age > _KEPT_SECONDS)


def _build(database: sqlite3.Connection, build: Build) -> None:
    try:
        build(database)
    except sqlite3.OperationalError as error:
        raise TemporaryError(
            tr("The index could not be written: {error}.", error=str(error))
        ) from None

"""Where the index is kept, and when it is built again."""

import hashlib
import os
import sqlite3
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

from manifest_server.errors import InputError
from manifest_server.sources.tables.build import Progress, build_index
from manifest_server.sources.tables.files import table_files

_INDEX_VERSION = 2
"""Raise it whenever the same tables would give another index."""
_KEPT_SECONDS = 30 * 24 * 3600  # so that the indexes of deleted projects do not pile up

Stamp = tuple[tuple[str, int, int, int], ...]


def stamp_of(folder: Path) -> Stamp:
    """Changes whenever a table does. The change time also catches a copy that keeps its date."""
    stats = ((entry.name, entry.stat()) for entry in table_files(folder))
    return tuple((name, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in stats)


def connect(
    folder: Path, stamp: Stamp, progress: Progress = lambda rows: None
) -> sqlite3.Connection:
    """The index of the tables as they are, built if need be. Nothing is written to `folder`."""
    try:
        file = _file_for(folder, stamp)
        if not file.exists():
            _build_atomically(folder, file, progress)
        address, needs_building = f"{file.resolve().as_uri()}?immutable=1", False
    except OSError:
        # Without a cache folder, as in a read-only container, SQLite keeps a temporary database.
        address, needs_building = "", True
    database = sqlite3.connect(address, uri=True, check_same_thread=False)
    if needs_building:
        try:
            _build(folder, database, progress)
        except InputError:
            database.close()
            raise
    return database


def hand_over(folder: Path, stamp: Stamp, moved_to: Path) -> None:
    """After tables have been moved, so that their index need not be built again."""
    with suppress(OSError):
        file = _file_for(moved_to, stamp_of(moved_to))
        _file_for(folder, stamp).replace(file)
        _remove_all_but(file)


def _file_for(folder: Path, stamp: Stamp) -> Path:
    return _cache_folder() / f"{_digest(folder.resolve())}-{_digest(_INDEX_VERSION, stamp)}.db"


def _cache_folder() -> Path:
    from platformdirs import user_cache_path

    folder = Path(os.environ.get("MANIFEST_SERVER_CACHE") or user_cache_path("manifest-server"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def _build_atomically(folder: Path, file: Path, progress: Progress) -> None:
    with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
        partial = Path(scratch, file.name)
        with closing(sqlite3.connect(partial)) as database:
            _build(folder, database, progress)
        if not file.exists():  # another process may have built the same, and be reading it
            partial.replace(file)
    _remove_all_but(file)


def _remove_all_but(file: Path) -> None:
    for other in file.parent.glob("*-*.db"):
        with suppress(OSError):  # Windows keeps a file that another server has open
            is_outdated = other != file and other.name.startswith(file.name.partition("-")[0])
            if is_outdated or time.time() - other.stat().st_mtime > _KEPT_SECONDS:
                other.unlink()


def _build(folder: Path, database: sqlite3.Connection, progress: Progress) -> None:
    try:
        build_index(folder, database, progress)
    except sqlite3.OperationalError as error:
        raise InputError(f"The index of the tables could not be written: {error}.") from None

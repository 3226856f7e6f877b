"""Where the index is kept, and when it is built again."""

import hashlib
import os
import sqlite3
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

from manifest_server.errors import InputError
from manifest_server.sources.tables.build import build_index
from manifest_server.sources.tables.files import table_files

_INDEX_VERSION = 1
"""Raise it whenever the same tables would give another index."""
_KEPT_SECONDS = 30 * 24 * 3600  # so that the indexes of deleted projects do not pile up

Stamp = tuple[tuple[str, int, int, int], ...]


def stamp_of(folder: Path) -> Stamp:
    """Changes whenever a table does. The change time also catches a copy that keeps its date."""
    stats = ((entry.name, entry.stat()) for entry in table_files(folder))
    return tuple((name, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in stats)


def connect(folder: Path, stamp: Stamp) -> sqlite3.Connection:
    """The index of the tables as they are, built if need be. Nothing is written to `folder`."""
    try:
        file = _cache_folder() / f"{_digest(folder.resolve())}-{_digest(_INDEX_VERSION, stamp)}.db"
        if not file.exists():
            _build_atomically(folder, file)
        address, needs_building = f"{file.resolve().as_uri()}?immutable=1", False
    except OSError:
        # Without a cache folder, as in a read-only container, SQLite keeps a temporary database.
        address, needs_building = "", True
    database = sqlite3.connect(address, uri=True, check_same_thread=False)
    if needs_building:
        try:
            _build(folder, database)
        except InputError:
            database.close()
            raise
    return database


def _cache_folder() -> Path:
    from platformdirs import user_cache_path

    folder = Path(os.environ.get("MANIFEST_SERVER_CACHE") or user_cache_path("manifest-server"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def _build_atomically(folder: Path, file: Path) -> None:
    with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
        partial = Path(scratch, file.name)
        with closing(sqlite3.connect(partial)) as database:
            _build(folder, database)
        if not file.exists():  # another process may have built the same, and be reading it
            partial.replace(file)
    for other in file.parent.glob("*-*.db"):
        with suppress(OSError):  # Windows keeps a file that another server has open
            is_outdated = other != file and other.name.startswith(file.name.partition("-")[0])
            if is_outdated or time.time() - other.stat().st_mtime > _KEPT_SECONDS:
                other.unlink()


def _build(folder: Path, database: sqlite3.Connection) -> None:
    try:
        build_index(folder, database)
    except sqlite3.OperationalError as error:
        raise InputError(f"The index of the tables could not be written: {error}.") from None

"""Where the index of a folder is kept, and when it is built again."""

import hashlib
import os
import sqlite3
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from pathlib import Path

from manifest_server.disk import scratch_in, unchanging_database
from manifest_server.errors import InputError

_KEPT_SECONDS = 30 * 24 * 3600  # so that the indexes of deleted projects do not pile up

Stamp = tuple[tuple[str, int, int, int], ...]
Edition = tuple[int, Stamp]
"""The version of the index's layout, and the stamp of its files."""
Build = Callable[[sqlite3.Connection], None]


def stamp_of(files: Mapping[str, Path | os.DirEntry[str]]) -> Stamp:
    """Changes whenever a file does. The change time also catches a copy that keeps its date."""
    stats = ((name, file.stat()) for name, file in files.items())
    return tuple((name, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for name, s in stats)


def connect(folder: Path, edition: Edition, build: Build) -> sqlite3.Connection:
    """The index of the files as they are, built if need be. Nothing is written to `folder`."""
    try:
        file = _file_for(folder, edition)
        if not file.exists():
            _build_atomically(file, build)
        address, needs_building = unchanging_database(file), False
    except OSError:
        # Without a cache folder, as in a read-only container, SQLite keeps a temporary database.
        address, needs_building = "", True
    database = sqlite3.connect(address, uri=True, check_same_thread=False)
    if needs_building:
        try:
            _build(database, build)
        except InputError:
            database.close()
            raise
    return database


def hand_over(folder: Path, edition: Edition, moved_to: Path, there: Edition) -> None:
    """After files have been moved, so that their index need not be built again."""
    with suppress(OSError):
        file = _file_for(moved_to, there)
        _file_for(folder, edition).replace(file)
        _remove_all_but(file)


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    folder = Path(os.environ.get("MANIFEST_SERVER_CACHE") or user_cache_path("manifest-server"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _file_for(folder: Path, edition: Edition) -> Path:
    return cache_folder() / f"{_digest(folder.resolve())}-{_digest(*edition)}.db"


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:20]


def _build_atomically(file: Path, build: Build) -> None:
    with scratch_in(file.parent) as scratch:
        partial = scratch / file.name
        with closing(sqlite3.connect(partial)) as database:
            _build(database, build)
        if not file.exists():  # another process may have built the same, and be reading it
            partial.replace(file)
    _remove_all_but(file)


def _remove_all_but(file: Path) -> None:
    for other in file.parent.glob("*-*.db"):
        with suppress(OSError):  # Windows keeps a file that another server has open
            is_outdated = other != file and other.name.startswith(file.name.partition("-")[0])
            if is_outdated or time.time() - other.stat().st_mtime > _KEPT_SECONDS:
                other.unlink()


def _build(database: sqlite3.Connection, build: Build) -> None:
    try:
        build(database)
    except sqlite3.OperationalError as error:
        raise InputError(f"The index could not be written: {error}.") from None

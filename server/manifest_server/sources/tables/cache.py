"""The tables' index in the cache."""

import sqlite3
from pathlib import Path

from manifest_server.sources import index_cache
from manifest_server.sources.index_cache import Stamp
from manifest_server.sources.tables.build import Progress, build_index
from manifest_server.sources.tables.files import table_files

_VERSION = 3
"""Raise it whenever the same tables would give another index."""


def stamp_of(folder: Path) -> Stamp:
    return index_cache.stamp_of({entry.name: entry for entry in table_files(folder)})


def connect(
    folder: Path, stamp: Stamp, progress: Progress = lambda rows: None
) -> sqlite3.Connection:
    return index_cache.connect(
        folder, (_VERSION, stamp), lambda database: build_index(folder, database, progress)
    )


def hand_over(folder: Path, stamp: Stamp, moved_to: Path) -> None:
    index_cache.hand_over(folder, (_VERSION, stamp), moved_to, (_VERSION, stamp_of(moved_to)))

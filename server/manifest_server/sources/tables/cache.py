"""Opens the three indexes of a folder of tables, which are kept in the cache.

The index of figures depends on the observation files alone. The catalog's depends on every table,
and is quick to build. That of the search is made from the catalog, when someone first searches.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.sources import index_cache
from manifest_server.sources.index_cache import Slot, Stamp, digest, is_damage
from manifest_server.sources.tables import search
from manifest_server.sources.tables.build_catalog import build_catalog
from manifest_server.sources.tables.build_figures import Progress, build_figures
from manifest_server.sources.tables.checksums import require_whole
from manifest_server.sources.tables.figure_index import FigureIndex
from manifest_server.sources.tables.files import OBSERVATIONS, schema_of, table_files
from manifest_server.sources.tables.index import CatalogIndex, Databases

# Raise one whenever the same tables would give another index.
_FIGURES_VERSION = 5
_CATALOG_VERSION = 5

_DIGESTS_FILE = ".digests.json"
_CATALOGS_KEPT = 3  # for one set of figures: a draft's, the published version's, and one to undo to


class Slots(NamedTuple):
    """Names the places of a folder's three indexes."""

    catalog: Slot
    figures: Slot
    search: Slot


def _ignore_progress(rows: int) -> None:
    """Takes a report of progress that nobody watches."""


def stamp_of(folder: Path) -> Stamp:
    return index_cache.stamp_of({entry.name: entry for entry in table_files(folder)})


def connect(folder: Path, stamp: Stamp, progress: Progress = _ignore_progress) -> Databases:
    """Opens the indexes, and builds those that are missing. Nothing is written to `folder`."""
    require_whole(folder)
    slots = _slots(folder, stamp)
    try:
        return _connect(folder, slots, progress)
    except sqlite3.DatabaseError as error:  # the catalog is built from the index of figures
        if not is_damage(error):
            raise
        discard(folder, stamp)
        return _connect(folder, slots, progress)


def _connect(folder: Path, slots: Slots, progress: Progress) -> Databases:
    figures = _connect_figures(folder, slots.figures, progress)
    try:
        catalog = index_cache.connect(slots.catalog, partial(build_catalog, folder, figures))
    except BaseException:
        figures.close()
        raise
    return Databases(catalog, figures, partial(_connect_search, folder, slots.search))


def _connect_search(folder: Path, slot: Slot, index: CatalogIndex) -> sqlite3.Connection:
    def build(database: sqlite3.Connection) -> None:
        database.execute("PRAGMA journal_mode = OFF")
        with database:
            search.write_search_index(
                database, folder, index.searchable_series(), index.spellings()
            )

    return index_cache.connect(slot, build)


def _connect_figures(folder: Path, slot: Slot, progress: Progress) -> FigureIndex:
    return FigureIndex(index_cache.connect(slot, partial(build_figures, folder, progress)))


@contextmanager
def opened(folder: Path, progress: Progress = _ignore_progress) -> Iterator[CatalogIndex]:
    """Opens the tables of a folder for questions."""
    stamp = stamp_of(folder)
    index = CatalogIndex(connect(folder, stamp, progress))
    with _explaining_damage(folder, stamp), closing(index):
        yield index


@contextmanager
def opened_figures(folder: Path, progress: Progress = _ignore_progress) -> Iterator[FigureIndex]:
    """Opens the figures alone, for which the folder needs only its observation files."""
    require_whole(folder)
    stamp = stamp_of(folder)
    figures = _connect_figures(folder, _slots(folder, stamp).figures, progress)
    with _explaining_damage(folder, stamp), closing(figures):
        yield figures


@contextmanager
def _explaining_damage(folder: Path, stamp: Stamp) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        discard(folder, stamp)
        raise InputError(
            tr("The index of the tables was damaged, and will be built again. Try once more.")
        ) from None


def discard(folder: Path, stamp: Stamp) -> None:
    """Removes the three indexes, so that they are built again."""
    for slot in _slots(folder, stamp):
        index_cache.discard(slot)


def hand_over(folder: Path, stamp: Stamp, moved_to: Path) -> None:
    """Lets tables that have been moved keep their indexes."""
    for old, new in zip(_slots(folder, stamp), _slots(moved_to, stamp_of(moved_to)), strict=True):
        index_cache.hand_over(old, new)


def vouch_for(folder: Path, digests: Mapping[str, str], home: Path) -> None:
    """Notes the digest of each file's content, by name, and where the indexes are to be kept.

    Folders with the same observation files then share one index of figures. The note counts only
    while these very files are in the folder, so a copy or an edit is indexed as any other folder.
    """
    voucher = {"home": str(home.resolve()), "digests": dict(digests), "files": _identities(folder)}
    (folder / _DIGESTS_FILE).write_text(json.dumps(voucher), encoding="utf-8")


def keep_only(home: Path, in_use: Iterable[Mapping[str, str]]) -> None:
    """Removes from `home` the indexes of all figures but those of these files, given by digest."""
    kept = set(map(_figures_digest, in_use))
    files = home.glob("*-*.db")
    index_cache.remove(file for file in files if file.name.partition(".")[0] not in kept)


def _identities(folder: Path) -> dict[str, list[int]]:
    """Returns what tells each file from every other, and is not changed by a new link to it."""
    statuses = {entry.name: Path(entry).stat() for entry in table_files(folder)}
    return {
        name: [status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns]
        for name, status in statuses.items()
    }


def _slots(folder: Path, stamp: Stamp) -> Slots:
    """Returns where the indexes are kept: by the files' content if it is known, or by folder."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        voucher = json.loads((folder / _DIGESTS_FILE).read_bytes())
        if voucher["files"] and voucher["files"] == _identities(folder):
            digests = {name: voucher["digests"][name] for name in voucher["files"]}
            return _slots_by_content(digests, Path(voucher["home"]))
    owner = digest(folder.resolve())
    figures_stamp = [entry for entry in stamp if _has_figures(entry[0])]
    return Slots(
        Slot(f"{owner}.catalog", _catalog_edition(stamp)),
        Slot(f"{owner}.figures", digest(_FIGURES_VERSION, figures_stamp)),
        Slot(f"{owner}.search", digest(search.VERSION, _catalog_edition(stamp))),
    )


def _slots_by_content(digests: Mapping[str, str], home: Path) -> Slots:
    owner, edition = _figures_digest(digests), _catalog_edition(sorted(digests.items()))
    return Slots(
        Slot(f"{owner}.catalog", edition, home, _CATALOGS_KEPT),
        Slot(f"{owner}.figures", digest(_FIGURES_VERSION), home),
        Slot(f"{owner}.search", digest(search.VERSION, edition), home, _CATALOGS_KEPT),
    )


def _figures_digest(digests: Mapping[str, str]) -> str:
    return digest(sorted(item for item in digests.items() if _has_figures(item[0])))


def _catalog_edition(tables: object) -> str:
    return digest(_CATALOG_VERSION, _FIGURES_VERSION, tables)


def _has_figures(file_name: str) -> bool:
    return schema_of(file_name) is OBSERVATIONS

"""Release day: fetching tables from their addresses, into a draft or a project folder."""

import tempfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from manifest_server.errors import ExplainedError
from manifest_server.manifest.project import manifest_file, read_project
from manifest_server.sources.hosts import Hosts
from manifest_server.words import listed
from manifest_studio.catalog.contents import Contents, PublishedTable, contents_in, contents_of
from manifest_studio.catalog.data_files import DataFiles
from manifest_studio.data import folders, tables
from manifest_studio.ingest.downloads import Download, download
from manifest_studio.ingest.load import Prepared, Progress, silently
from manifest_studio.ingest.next_release import Misfit, prepare_release
from manifest_studio.ingest.report import Report
from manifest_studio.ingest.store.tally import Outcome
from manifest_studio.people import Role
from manifest_studio.workspace.editing import Editing


class Result(Enum):
    LOADED = auto()
    UNCHANGED = auto()
    MISFIT = auto()
    FAILED = auto()


@dataclass(frozen=True)
class Fetched:
    """What came of one address. Unless the result is `LOADED`, nothing has changed."""

    table_ids: list[str]
    title: str
    result: Result
    message: str
    report: Report | None = None
    file: Download | None = None
    """Kept for the officer if it does not fit."""


class _Unchanged(Exception):
    """Ends a load before it has stored anything."""


def into_draft(
    editing: Editing,
    hosts: Hosts,
    folder: Path,
    only: Collection[str] | None = None,
    progress: Progress = silently,
) -> Iterator[Fetched]:
    """Makes one step for each address that has news. A file that does not fit stays in `folder`."""
    editing.person.require(Role.EDITOR)

    def load(file: Download, table_ids: list[str], title: str) -> Report:
        start = editing.draft()
        data = tables.data_folder(editing.workspace, start)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            prepared = _news(data, file, table_ids, Path(scratch), progress)
            what, tell = f"Fetched {title}", progress("Indexing", prepared.rows)
            tables.replace_data(editing, what, start, prepared.changes, tell=tell)
        return prepared.report

    yield from _fetch(contents_of(editing.workspace, editing.draft()), only, hosts, folder, load)


def into_folder(path: Path, hosts: Hosts, progress: Progress = silently) -> Iterator[Fetched]:
    def load(file: Download, table_ids: list[str], title: str) -> Report:
        return folders.load_prepared(
            path, lambda data, scratch: _news(data, file, table_ids, scratch, progress), progress
        )

    read_project(path)
    contents = contents_in(DataFiles.in_folder(manifest_file(path).parent / "data"))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield from _fetch(contents, None, hosts, Path(folder), load)


def _fetch(
    contents: Contents,
    only: Collection[str] | None,
    hosts: Hosts,
    folder: Path,
    load: Callable[[Download, list[str], str], Report],
) -> Iterator[Fetched]:
    """Tables that share an address are one file, which is fetched once and loaded whole."""
    by_address: dict[str, list[PublishedTable]] = defaultdict(list)
    for table in contents.tables:
        if address := contents.readings.addresses.get(table.id):
            by_address[address].append(table)
    for address, sharing in by_address.items():
        table_ids = [table.id for table in sharing]
        if only is not None and set(table_ids).isdisjoint(only):
            continue
        title, file = listed((table.title for table in sharing), most=3), None
        try:
            file = download(address, hosts, Path(tempfile.mkdtemp(dir=folder)))
            report = load(file, table_ids, title)
            fetched = Fetched(table_ids, title, Result.LOADED, report.summary(), report)
        except _Unchanged:
            fetched = Fetched(table_ids, title, Result.UNCHANGED, "No figure is new or revised.")
        except Misfit as misfit:
            fetched = Fetched(table_ids, title, Result.MISFIT, str(misfit), file=file)
        except ExplainedError as error:
            fetched = Fetched(table_ids, title, Result.FAILED, str(error))
        if file and not fetched.file:
            file.path.unlink()
        yield fetched


def _news(
    data: Path, file: Download, table_ids: list[str], scratch: Path, progress: Progress
) -> Prepared:
    prepared = prepare_release(data, file, table_ids, scratch, progress)
    total = prepared.report.tally.total
    if not any(map(total, (Outcome.ADDED, Outcome.REVISED, Outcome.REMOVED))):
        raise _Unchanged
    return prepared

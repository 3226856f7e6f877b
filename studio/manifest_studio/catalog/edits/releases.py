"""Fetches tables' next releases from their addresses, into a draft or a project folder."""

import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from manifest_server.common.errors import ExplainedError
from manifest_server.common.messages import tr
from manifest_server.common.words import listed
from manifest_server.manifest import manifest_file, read_project
from manifest_server.outbound.hosts import Hosts
from manifest_studio.catalog.contents import (
    Contents,
    PublishedTable,
    contents_in,
    contents_of,
    data_folder,
)
from manifest_studio.catalog.data_files import DataFiles
from manifest_studio.catalog.edits import folders, tables
from manifest_studio.ingest.downloads import DownloadedFile, download
from manifest_studio.ingest.pipeline.load import PreparedLoad, Progress, no_progress
from manifest_studio.ingest.pipeline.next_release import PlanMismatch, prepare_release
from manifest_studio.ingest.pipeline.report import LoadReport
from manifest_studio.ingest.store.change_counts import MergeOutcome
from manifest_studio.people import Role
from manifest_studio.workspace.editing import Editing

_Prepare = Callable[[Path, Path], PreparedLoad]
"""This takes the project's data folder and a scratch folder."""
_Store = Callable[[_Prepare, str], LoadReport]
"""This prepares a load and stores it, as a step with this name."""


class FetchOutcome(Enum):
    LOADED = auto()
    UNCHANGED = auto()
    MISFIT = auto()
    """The file no longer fits the table's plan."""
    FAILED = auto()


@dataclass
class FetchReport:
    """Says what came of one address. Unless the outcome is `LOADED`, nothing has changed."""

    table_ids: list[str]
    title: str
    address: str = ""
    outcome: FetchOutcome = FetchOutcome.UNCHANGED
    message: str = tr("No figure is new or revised.")
    report: LoadReport | None = None
    file: DownloadedFile | None = None
    """This is kept for the officer if it does not fit."""
    unaddressed: list[PublishedTable] = field(default_factory=list)
    """These tables are in the file too. They have no address, and were not read."""


class _Unchanged(Exception):
    """Ends a load before it has stored anything."""


def fetch_into_draft(
    editing: Editing,
    hosts: Hosts,
    folder: Path,
    only: Collection[str] | None = None,
    progress: Progress = no_progress,
) -> list[FetchReport]:
    """Makes one step for each address that has news. A file that does not fit stays in `folder`."""
    editing.person.require(Role.EDITOR)

    def store(prepare: _Prepare, summary: str) -> LoadReport:
        start = editing.draft()
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            prepared = prepare(data_folder(editing.workspace, start), Path(scratch))
            report_rows = progress(tr("Indexing"), prepared.rows)
            tables.replace_data(editing, summary, start, prepared.changes, report_rows=report_rows)
        editing.log("figures fetched", rows=prepared.rows)
        return prepared.report

    fetcher = _Fetcher(contents_of(editing.workspace, editing.draft()), hosts, store, progress)
    return list(fetcher.fetch(folder, only))


def fetch_into_folder(
    path: Path, hosts: Hosts, progress: Progress = no_progress
) -> Iterator[FetchReport]:
    def store(prepare: _Prepare, summary: str) -> LoadReport:
        return folders.load_prepared(path, prepare, progress)

    read_project(path)
    contents = contents_in(DataFiles.in_folder(manifest_file(path).parent / "data"))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield from _Fetcher(contents, hosts, store, progress).fetch(Path(folder), None)


@dataclass(frozen=True)
class _Fetcher:
    """Downloads each address, and has `store` load what it gives."""

    contents: Contents
    hosts: Hosts
    store: _Store
    progress: Progress

    def fetch(self, folder: Path, only: Collection[str] | None) -> Iterator[FetchReport]:
        """Fetches each address once. Tables that share one are one file, which is loaded whole."""
        by_address: dict[str, list[PublishedTable]] = defaultdict(list)
        for table in self.contents.tables:
            if address := self.contents.readings.addresses.get(table.id):
                by_address[address].append(table)
        for address, sharing in by_address.items():
            if only is None or any(table.id in only for table in sharing):
                title = listed((table.title for table in sharing), most=2)
                fetched = FetchReport([table.id for table in sharing], title, address)
                self._load(fetched, Path(tempfile.mkdtemp(dir=folder)))
                yield fetched

    def _load(self, fetched: FetchReport, folder: Path) -> None:
        def prepare(data: Path, scratch: Path) -> PreparedLoad:
            prepared, others = prepare_release(
                data, file, fetched.table_ids, scratch, self.progress
            )
            addresses = self.contents.readings.addresses
            unaddressed = (self.contents.table(other) for other in others if other not in addresses)
            fetched.unaddressed = list(filter(None, dict.fromkeys(unaddressed)))
            total = prepared.report.tally.total
            if not any(
                map(total, (MergeOutcome.ADDED, MergeOutcome.REVISED, MergeOutcome.REMOVED))
            ):
                raise _Unchanged
            return prepared

        try:
            file = download(fetched.address, self.hosts, folder)
            report = fetched.report = self.store(
                prepare, tr("Fetched {title}", title=fetched.title)
            )
            fetched.outcome, fetched.message = FetchOutcome.LOADED, report.summary()
        except _Unchanged:
            fetched.outcome = FetchOutcome.UNCHANGED
        except PlanMismatch as misfit:
            fetched.outcome, fetched.message, fetched.file = FetchOutcome.MISFIT, str(misfit), file
        except ExplainedError as error:
            fetched.outcome, fetched.message = FetchOutcome.FAILED, str(error)
        if fetched.file is None:
            shutil.rmtree(folder, ignore_errors=True)

"""Names the files in a project's data folder, in a form that can be the key of a cache."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from manifest_server.sources.tables.files import TidyTableSchema, open_table, schema_of
from manifest_studio.ingest.metadata import SeriesRecord
from manifest_studio.workspace.files import FileStore

_PREFIX = "data/"


class DataFile(NamedTuple):
    """Names one file. It equals another only if their content is the same."""

    name: str
    path: Path
    stamp: tuple[int, ...] = ()
    """This is empty in the workspace, where the path is a digest of the content."""


class NumberedRecord(NamedTuple):
    line: int
    record: SeriesRecord


@dataclass(frozen=True)
class DataFiles:
    """Names the data files of a draft or of a project folder."""

    files: tuple[DataFile, ...]
    folder_with: Callable[[tuple[DataFile, ...]], Path] = field(compare=False)
    """This returns a data folder that holds at least these files."""

    @classmethod
    def in_store(cls, store: FileStore, digests: Mapping[str, str]) -> "DataFiles":
        """Returns the data files among a draft's files, which are given by their digests."""
        return _in_store(store, tuple(digests.items()))

    @classmethod
    def in_folder(cls, folder: Path) -> "DataFiles":
        stats = ((file, file.stat()) for file in sorted(folder.glob("*.*")) if file.is_file())
        files = (
            DataFile(file.name, file, (stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))
            for file, stat in stats
        )
        return cls(tuple(files), lambda _: folder)

    def of(self, schema: TidyTableSchema) -> tuple[DataFile, ...]:
        return tuple(file for file in self.files if schema_of(file.name) is schema)

    def only(self, *schemas: TidyTableSchema) -> "DataFiles":
        files = tuple(file for file in self.files if schema_of(file.name) in schemas)
        return DataFiles(files, self.folder_with)

    def without(self, schema: TidyTableSchema) -> "DataFiles":
        files = tuple(file for file in self.files if schema_of(file.name) is not schema)
        return DataFiles(files, self.folder_with)

    def named(self, name: str) -> "DataFiles":
        return DataFiles(tuple(file for file in self.files if file.name == name), self.folder_with)

    def folder(self) -> Path:
        return self.folder_with(self.files)


@lru_cache(maxsize=16)
def _in_store(store: FileStore, digests: tuple[tuple[str, str], ...]) -> DataFiles:
    files = (
        _stored_file(store, name, digest)
        for name, digest in sorted(digests)
        if name.startswith(_PREFIX) and name.count("/") == 1
    )
    return DataFiles(tuple(files), partial(_lay_out, store))


@lru_cache(maxsize=4096)
def _stored_file(store: FileStore, name: str, digest: str) -> DataFile:
    return DataFile(name.removeprefix(_PREFIX), store.path(digest))


def _lay_out(store: FileStore, files: tuple[DataFile, ...]) -> Path:
    return store.folder({_PREFIX + file.name: file.path.name for file in files}) / "data"


def read_records(file: DataFile, schema: TidyTableSchema) -> list[NumberedRecord]:
    with open_table(file.path, schema, file.name) as table:
        return [NumberedRecord(table.line, record) for record in table.records()]

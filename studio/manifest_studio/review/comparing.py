"""Finds all that differs between two states of a project, in its design and in each table."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from manifest_server.common.errors import InputError
from manifest_server.common.values import JsonObject
from manifest_server.manifest import (
    Binding,
    content_files,
    manifest_file,
    read_manifest,
    read_project,
)
from manifest_server.runtime import ANSWERED_BY
from manifest_studio.catalog.data_files import DataFile, DataFiles
from manifest_studio.catalog.figures.changes import UNREADABLE, data_changes
from manifest_studio.catalog.figures.comparison import TableFigures, compare, digest_of_file
from manifest_studio.catalog.figures.full_list import FullList
from manifest_studio.design.diff import Change, changes_between
from manifest_studio.design.draft import Draft
from manifest_studio.workspace import Workspace

_NO_DATA = DataFiles((), lambda _: Path())


@dataclass(frozen=True)
class ProjectDifferences:
    of_design: list[Change]
    """These treat the data as whole files."""
    old_data: DataFiles = _NO_DATA
    new_data: DataFiles = _NO_DATA

    @classmethod
    def between(cls, workspace: Workspace, old: Draft, new: Draft) -> "ProjectDifferences":
        """Compares two states of one draft."""
        data = (DataFiles.in_store(workspace.files, draft.files) for draft in (old, new))
        return cls(changes_between(old, new, by_key=True), *data)

    @classmethod
    def on_disk(cls, old: Path, new: Path) -> "ProjectDifferences":
        """Compares two folders whole. Where either is a file, it compares the designs alone."""
        if old.is_dir() and new.is_dir():
            data = (DataFiles.in_folder(folder / "data") for folder in (old, new))
            return cls(changes_between(_read_draft(old), _read_draft(new)), *data)
        before, after = (Draft.of(_read_design(path), Binding({}), {}) for path in (old, new))
        changes = changes_between(before, after)
        return cls([change for change in changes if change.address[-1] != ANSWERED_BY])

    @cached_property
    def changes(self) -> list[Change]:
        compared = {f"data/{file.name}" for file in (*self.old_data.files, *self.new_data.files)}
        others = (
            change
            for change in self.of_design
            if not (change.address[0] == "files" and change.address[1] in compared)
        )
        return [*others, *data_changes(self.old_data, self.new_data)]

    @property
    def has_compared_data(self) -> bool:
        changes = data_changes(self.old_data, self.new_data)
        return bool(changes) and changes[0].address != UNREADABLE

    @property
    def figures(self) -> dict[str, TableFigures]:
        """Returns the changed figures of each table that has any."""
        return compare(self.old_data, self.new_data).figures if self.has_compared_data else {}

    def full_list(self, table: str | None = None) -> FullList:
        return FullList(compare(self.old_data, self.new_data), table)


def _read_design(path: Path) -> JsonObject:
    document = read_manifest(manifest_file(path)).value
    if not isinstance(document, dict):
        raise InputError(f'{path} is not a manifest: it has no "server" and "tools" at its top.')
    return document


def _read_draft(folder: Path) -> Draft:
    digests = {
        name: digest_of_file(DataFile(name, file, (file.stat().st_ctime_ns,)))
        for name, file in content_files(folder).items()
    }
    return Draft.of(_read_design(folder), read_project(folder).binding, digests)

"""Starts a project folder on disk, and loads files into it."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from manifest_server.common.disk import scratch_in
from manifest_server.common.errors import InputError
from manifest_server.common.folder_update import MovedFile, update_folder
from manifest_server.common.values import as_object, same_json
from manifest_server.manifest import (
    BINDING_FILE,
    manifest_file,
    read_project,
    write_binding,
    write_manifest,
)
from manifest_server.sources.index_cache import Stamp
from manifest_server.sources.tables import cache
from manifest_server.sources.tables.checksums import CHECKSUMS_FILE, checksums_of, require_whole
from manifest_server.sources.tables.operations import OBSERVATIONS
from manifest_studio.catalog.bindings import tools_bound_to
from manifest_studio.catalog.edits import documents
from manifest_studio.catalog.edits.design_updates import (
    choosable_breakdowns_in,
    fit_design_to_tables,
)
from manifest_studio.catalog.edits.tools import (
    document_tool_keys,
    with_document_tools,
    with_figure_tools,
)
from manifest_studio.design.draft import Draft
from manifest_studio.export.comments import with_comments_of
from manifest_studio.export.files import write_files
from manifest_studio.export.server import project_files
from manifest_studio.ingest.documents.docs_folder import ConvertedDocuments, convert_documents
from manifest_studio.ingest.pipeline.file_types import separate_tables_from_documents
from manifest_studio.ingest.pipeline.load import PreparedLoad, Progress
from manifest_studio.ingest.pipeline.report import LoadReport
from manifest_studio.ingest.store.catalog import DataChanges

Prepare = Callable[[Path, dict[str, Path], Path], PreparedLoad]
"""This takes the data folder, the files of tables by their names, and a scratch folder."""


def start_folder(target: Path, draft: Draft) -> None:
    if target.exists() and any(not entry.name.startswith(".") for entry in target.iterdir()):
        raise InputError(f"{target} holds other files. Choose a new or empty folder.")
    write_files(project_files(draft.project()), target)


def load_into_folder(
    path: Path, files: Sequence[Path], prepare: Prepare, progress: Progress
) -> tuple[LoadReport | None, ConvertedDocuments | None]:
    """Returns the reports on the tables and on the documents. If either fails, nothing changes."""
    manifest = manifest_file(path)
    before = after = _design_in(path)
    docs, report = manifest.parent / "docs", None
    # Beside the project, so that each table moves in by a rename, which cannot fail halfway.
    with scratch_in(manifest.parent) as scratch:
        has_tools = bool(document_tool_keys(before))
        takes_tables = not has_tools or any(tools_bound_to(before, OBSERVATIONS))
        tables, texts = separate_tables_from_documents(
            files, scratch, takes_tables, takes_documents=has_tools
        )
        converted = convert_documents(texts, docs) if texts else None
        if tables or not converted:
            data = manifest.parent / "data"
            stamp, prepared = cache.stamp_of(data), prepare(data, tables, scratch)
            after = _store_load(with_figure_tools(before), prepared, data, stamp, scratch, progress)
            report = prepared.report
    if converted:
        write_files(converted.files, docs)
        after = documents.fit_design_to_documents(with_document_tools(after), docs)
    write_design(before, after, manifest)
    return report, converted


def load_prepared(
    path: Path, prepare: Callable[[Path, Path], PreparedLoad], progress: Progress
) -> LoadReport:
    """Stores the load that `prepare` makes of the data folder and a scratch folder.

    If it fails, nothing changes.
    """
    manifest, before = manifest_file(path), _design_in(path)
    data = manifest.parent / "data"
    with scratch_in(manifest.parent) as scratch:
        stamp, prepared = cache.stamp_of(data), prepare(data, scratch)
        after = _store_load(before, prepared, data, stamp, scratch, progress)
    write_design(before, after, manifest)
    return prepared.report


def _design_in(path: Path) -> Draft:
    project = read_project(path)
    if not as_object(project.manifest):
        raise InputError(f"{manifest_file(path)} is not a manifest.")
    return Draft.of(project.manifest, project.binding, {})


def _store_load(
    before: Draft,
    prepared: PreparedLoad,
    data: Path,
    stamp: Stamp,
    scratch: Path,
    progress: Progress,
) -> Draft:
    """Moves a load into the data folder, and returns the design fitted to it.

    `stamp` is that of the data before the load was prepared.
    """
    require_whole(data)  # or the new checksums would vouch for a half-copied table
    staged = _stage_data(data, prepared.changes, scratch / "data")
    with cache.opened(staged, progress("Indexing", prepared.rows)) as index:
        after = fit_design_to_tables(before, index, choosable_breakdowns_in(data))
    if cache.stamp_of(data) != stamp:
        raise InputError(f"{data} was changed during the load. Nothing was loaded; try again.")
    staged_stamp = cache.stamp_of(staged)
    _move_in(prepared.changes, staged, data)
    cache.hand_over(staged, staged_stamp, data)
    return after


def _stage_data(data: Path, changes: DataChanges, staged: Path) -> Path:
    """Writes the data as it will be into `staged`, where it can be tried before it moves in."""
    staged.mkdir()
    for file in data.glob("*.*"):
        if file.name not in changes and file.is_file():
            shutil.copyfile(file, staged / file.name)
    for name, content in changes.items():
        if isinstance(content, Path):
            content.rename(staged / name)
        elif content is not None:
            (staged / name).write_bytes(content)
    (staged / CHECKSUMS_FILE).write_bytes(checksums_of(staged))
    return staged


def _move_in(changes: DataChanges, staged: Path, data: Path) -> None:
    removed = {name for name, content in changes.items() if content is None}
    written = sorted({*changes, CHECKSUMS_FILE} - removed)
    update_folder(
        data.parent,
        {f"{data.name}/{name}": MovedFile(staged / name) for name in written},
        [f"{data.name}/{name}" for name in removed],
    )


def write_design(before: Draft, after: Draft, manifest: Path) -> None:
    """Writes the manifest and the binding if they changed, and keeps a YAML file's comments."""
    files = {}
    if not same_json(before.manifest.raw, after.manifest.raw):
        is_yaml = manifest.suffix.lower() in (".yaml", ".yml")
        files[manifest.name] = write_manifest(after.manifest.raw, "yaml" if is_yaml else "json")
    if not same_json(before.binding.raw, after.binding.raw):
        files[BINDING_FILE] = write_binding(after.binding)
    for name, text in files.items():
        if (file := manifest.parent / name).suffix.lower() in (".yaml", ".yml") and file.exists():
            files[name] = with_comments_of(file.read_bytes(), text)
    write_files({name: text.encode() for name, text in files.items()}, manifest.parent)

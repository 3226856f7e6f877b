"""Changes the tables of a draft in the workspace. Each change is one step of Undo."""

import hashlib
import io
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from manifest_server.common.messages import tr
from manifest_server.common.values import ABSENT
from manifest_server.common.words import listed
from manifest_server.manifest import content_files
from manifest_server.sources.tables import cache
from manifest_server.sources.tables.files import SERIES
from manifest_server.sources.tables.operations import SampleObservation
from manifest_studio.catalog.contents import contents_of, data_folder
from manifest_studio.catalog.edits import breakdowns
from manifest_studio.catalog.edits.design_updates import (
    choosable_breakdowns_in,
    fit_design_to_tables,
)
from manifest_studio.catalog.edits.tools import with_figure_tools
from manifest_studio.common import bundled
from manifest_studio.design import templates
from manifest_studio.design.draft import Draft
from manifest_studio.design.edits import EditRefused
from manifest_studio.ingest.choices import LoadRequest
from manifest_studio.ingest.metadata import SeriesRecord
from manifest_studio.ingest.pipeline.file_batch import FileBatch
from manifest_studio.ingest.pipeline.load import Load, PreparedLoad, Progress, no_progress
from manifest_studio.ingest.pipeline.report import LoadReport
from manifest_studio.ingest.store.catalog import SERIES_IN_A_FILE, Catalog, DataChanges, as_csv
from manifest_studio.ingest.store.descriptions import validate_field_text
from manifest_studio.ingest.store.removal import without_series
from manifest_studio.ingest.store.stored_plans import FILE_NAME as READINGS_FILE
from manifest_studio.ingest.store.stored_plans import StoredPlans
from manifest_studio.people import Role
from manifest_studio.workspace import Workspace
from manifest_studio.workspace.editing import Editing


def has_data(draft: Draft) -> bool:
    return any(name.startswith("data/series") for name in draft.files)


def holds_the_example(draft: Draft) -> bool:
    """Tells whether a draft has the invented figures, which must not stay beside real ones."""
    return _example_figures() in draft.files.values()


@lru_cache(maxsize=1)
def _example_figures() -> str:
    file = content_files(bundled.EXAMPLE)["data/observations.csv"]
    return hashlib.sha256(file.read_bytes()).hexdigest()


def ready_for_real_data(draft: Draft) -> Draft:
    """Adds tools for figures, and drops the example's data, questions and unchanged wording."""
    if not holds_the_example(draft):
        return with_figure_tools(draft)
    draft = templates.TEMPLATES["statistics"].in_place_of_example(draft)
    others = {name: digest for name, digest in draft.files.items() if not name.startswith("data/")}
    return breakdowns.withdraw(breakdowns.withdraw(draft.set(("files",), others), "SEX"), "AGE")


def ready_for_batch(batch: FileBatch, request: LoadRequest, draft: Draft) -> Draft:
    """Readies a draft only if the files have figures: descriptions may be of the example's."""
    is_marked = any(choices.extents for choices in request.sheets.values())
    return ready_for_real_data(draft) if is_marked or batch.has_figures else draft


class LoadPreview(NamedTuple):
    """Holds a load that is prepared and not stored, with the request and the data that it had."""

    request: LoadRequest
    data: Path
    prepared: PreparedLoad


def load_into_draft(
    editing: Editing,
    batch: FileBatch,
    request: LoadRequest,
    scratch: Path,
    progress: Progress = no_progress,
    preview: LoadPreview | None = None,
) -> LoadReport:
    """Loads files as one step. A preview of them saves reading them again, if it still holds."""
    editing.person.require(Role.EDITOR)
    start, redesign = editing.draft(), partial(ready_for_batch, batch, request)
    data = data_folder(editing.workspace, redesign(start))
    if preview and (preview.request, preview.data) == (request, data):
        prepared = preview.prepared
    else:
        prepared = Load(data, batch, request).prepare(scratch, progress)
    summary = tr(
        "Loaded {names}", names=listed((table.name for table in prepared.report.accounts), most=3)
    )
    report_rows = progress(tr("Indexing"), prepared.rows)
    replace_data(editing, summary, start, prepared.changes, redesign, report_rows=report_rows)
    editing.log("figures loaded", rows=prepared.rows)
    return prepared.report


def replace_data(
    editing: Editing,
    summary: str,
    start: Draft,
    changes: DataChanges,
    redesign: Callable[[Draft], Draft] = lambda draft: draft,
    sample: SampleObservation | None = None,
    report_rows: Callable[[int], None] = lambda rows: None,
) -> None:
    """Applies changes that were made to the data of `start`, as one step named `summary`.

    Unless the result can be served, nothing changes.
    """
    editing.person.require(Role.EDITOR)
    workspace = editing.workspace
    known = choosable_breakdowns_in(data_folder(workspace, redesign(start)))
    after = _with_changes(workspace, redesign(start), changes)

    def with_data(now: Draft) -> Draft:
        if now.files != start.files:
            raise EditRefused(
                tr("A colleague changed the data meanwhile. Nothing was saved; try again.")
            )
        return redesign(now).set(("files",), after.files)

    if has_data(after):
        with cache.opened(data_folder(workspace, after), report_rows) as index:
            editing.apply(
                summary, lambda now: fit_design_to_tables(with_data(now), index, known, sample)
            )
    else:
        editing.apply(summary, with_data)
    _remove_old_indexes(workspace)


def _remove_old_indexes(workspace: Workspace) -> None:
    heads = (workspace.head(project.id) for project in workspace.projects() if not project.removed)
    workspace.files.keep_indexes_of(workspace.draft(head).files for head in heads)


def remove_series(editing: Editing, idnos: list[str], scratch: Path) -> None:
    start = editing.draft()
    changes = without_series(data_folder(editing.workspace, start), set(idnos), scratch)
    replace_data(
        editing, tr("Removed the series {series}", series=listed(idnos, most=3)), start, changes
    )


def edit_series(editing: Editing, summary: str, typed: Mapping[str, SeriesRecord]) -> None:
    """Sets fields of series, and removes those that are blank. Only their own files are written."""
    checked = {
        idno: {
            name: text.strip() and validate_field_text(name, text.strip())
            for name, text in new.items()
        }
        for idno, new in typed.items()
    }

    def edited(draft: Draft) -> Draft:
        series_files = contents_of(editing.workspace, draft).series_files
        if gone := [
            idno
            for idno in checked
            if not any(idno in series_file.records for series_file in series_files)
        ]:
            raise EditRefused(
                tr("A colleague has just removed {series}.", series=listed(gone, most=3))
            )
        if any(len(series_file.records) > SERIES_IN_A_FILE for series_file in series_files):
            catalog = catalog_of(editing.workspace, draft)
            catalog.series = _with_typed_fields(catalog.series, checked)
            return _with_changes(editing.workspace, draft, catalog.changes())
        changes: DataChanges = {}
        for series_file in (
            series_file
            for series_file in series_files
            if not series_file.records.keys().isdisjoint(checked)
        ):
            if (records := _with_typed_fields(series_file.records, checked)) != series_file.records:
                rows = [{"idno": idno, **record} for idno, record in records.items()]
                changes[series_file.file.name] = as_csv(SERIES, rows)
        return _with_changes(editing.workspace, draft, changes)

    editing.apply(summary, edited)


def _with_typed_fields(
    series: dict[str, SeriesRecord], typed: Mapping[str, SeriesRecord]
) -> dict[str, SeriesRecord]:
    return series | {
        idno: {name: text for name, text in (series[idno] | fields).items() if text}
        for idno, fields in typed.items()
        if idno in series
    }


def edit_catalog(editing: Editing, summary: str, edit: Callable[[Catalog], None]) -> None:
    """Edits labels and other words, which cannot break the index, without waiting for it."""

    def edited(draft: Draft) -> Draft:
        catalog = catalog_of(editing.workspace, draft)
        edit(catalog)
        return _with_changes(editing.workspace, draft, catalog.changes())

    editing.apply(summary, edited)


def edit_plans(editing: Editing, summary: str, edit: Callable[[StoredPlans], None]) -> None:
    """Edits what the studio remembers of the tables, which the server does not read."""

    def edited(draft: Draft) -> Draft:
        plans = plans_of(editing.workspace, draft)
        edit(plans)
        return _with_changes(editing.workspace, draft, {READINGS_FILE: plans.as_file()})

    editing.apply(summary, edited)


def plans_of(workspace: Workspace, draft: Draft) -> StoredPlans:
    """Returns a copy of the stored plans, which may be edited."""
    stored = contents_of(workspace, draft).data.named(READINGS_FILE)
    return StoredPlans.read(stored.folder()) if stored.files else StoredPlans()


def catalog_of(workspace: Workspace, draft: Draft) -> Catalog:
    """Returns a copy of all tables but the observations, which may be edited."""
    small = {
        name: digest
        for name, digest in draft.files.items()
        if not name.lower().startswith(("data/obs", "docs/"))
    }
    return Catalog.read(workspace.files.folder(small) / "data")


def _with_changes(workspace: Workspace, draft: Draft, changes: DataChanges) -> Draft:
    for name, content in changes.items():
        if content is None:
            draft = draft.set(("files", f"data/{name}"), ABSENT)
            continue
        with content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as stream:
            draft = draft.set(("files", f"data/{name}"), workspace.files.add(stream))
    return draft

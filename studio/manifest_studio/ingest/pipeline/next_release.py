"""Reads a fetched file by the stored plans, with nobody there to look at it."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.words import listed, quoted
from manifest_studio.ingest.choices import LEAVE_OUT, LoadRequest
from manifest_studio.ingest.downloads import DownloadedFile
from manifest_studio.ingest.pipeline import continuity
from manifest_studio.ingest.pipeline.file_batch import Encodings, open_batch
from manifest_studio.ingest.pipeline.load import Load, PreparedLoad, Progress, no_progress
from manifest_studio.ingest.pipeline.planned_tables import PlannedTable
from manifest_studio.ingest.store.stored_plans import StoredPlan, StoredPlans, share_columns


class PlanMismatch(InputError):
    """Signals that a file does not fit its stored plan, so that an officer has to look at it."""


class PreparedRelease(NamedTuple):
    prepared: PreparedLoad
    other_tables: list[str]
    """Holds the project's tables that the file holds too, and that were not read."""


def request_to_continue(load: Load, table_id: str) -> LoadRequest:
    """Returns the load's request, with the one unknown table that may be this one
    marked as such."""
    stored_plan = load.stored.with_id(table_id)
    wanted = [table for table in load.tables if not table.is_left_out]
    if stored_plan is None or any(table.id == table_id for table in wanted):
        return load.request
    alike = [
        table
        for table in wanted
        if not table.is_known and share_columns(stored_plan, table.signature)
    ]
    if len(alike) > 1:
        alike = [
            table for table in alike if table.signature.tab_signature == stored_plan.tab_signature
        ]
    if len(alike) != 1:
        return load.request
    return load.request.choosing(alike[0].key, "release_of", table_id)


def prepare_release(
    data: Path,
    file: DownloadedFile,
    table_ids: Collection[str],
    scratch: Path,
    progress: Progress = no_progress,
) -> PreparedRelease:
    """Reads only these tables. Raises `PlanMismatch` where anything would have to be guessed."""
    try:
        encodings = Encodings({"": file.encoding}, StoredPlans.read(data).encoding_of)
        load = Load(data, open_batch({file.name: file.path}, scratch, encodings), LoadRequest())
        for table_id in table_ids:
            if (request := request_to_continue(load, table_id)) is not load.request:
                load = Load(data, load.batch, request)
        others = [
            table.id for table in load.tables if not table.is_left_out and table.id not in table_ids
        ]
        load = Load(data, load.batch, _request_for_only(load, table_ids))
        prepared = load.prepare(scratch, progress)
        for table in (table for table in load.tables if not table.is_left_out):
            _require_same_figures(load, table, prepared)
    except InputError as error:
        raise PlanMismatch(str(error)) from None
    return PreparedRelease(prepared, others)


def _request_for_only(load: Load, table_ids: Collection[str]) -> LoadRequest:
    """Returns a request that loads only these tables.

    The file's other tables are left out, provided that the officer has seen them before.
    """
    request, loaded = load.request, [table for table in load.tables if not table.is_left_out]
    for table_id in table_ids:
        stored_plan = load.stored.with_id(table_id)
        releases = [table for table in loaded if table.id == table_id and table.recalled]
        if not (stored_plan and releases):
            title = (stored_plan and stored_plan.title) or table_id
            raise InputError(
                tr(
                    "No table in the file has the title or the columns of {title}.",
                    title=quoted(title),
                )
            )
        for table in releases:
            _require_same_layout(table, table.recalled.plan if table.recalled else stored_plan)
    for table in (table for table in loaded if table.id not in table_ids):
        if not table.is_known:
            raise InputError(tr("The file has a table that is new: {name}.", name=table.key))
        request = request.choosing(table.key, "use", LEAVE_OUT)
    return request


def _require_same_layout(table: PlannedTable, stored_plan: StoredPlan) -> None:
    now, before = table.signature.columns, stored_plan.columns
    if added := [title for title in now if title not in before]:
        raise InputError(
            tr(
                "{name} has columns that are new: {columns}.",
                name=table.key,
                columns=_quote_titles(added),
            )
        )
    if gone := [title for title in before if title not in now]:
        raise InputError(
            tr(
                "{name} no longer has these columns: {columns}.",
                name=table.key,
                columns=_quote_titles(gone),
            )
        )
    if continuity.is_retitled(table, stored_plan):
        raise InputError(
            tr(
                "{name} has another title: {title}.",
                name=table.key,
                title=quoted(table.found.title),
            )
        )


def _require_same_figures(load: Load, table: PlannedTable, prepared: PreparedLoad) -> None:
    tally, series = prepared.report.tally, load.catalog.series
    idnos = [idno for idno in tally.counts if series.get(idno, {}).get("table") == table.id]
    if not idnos:
        raise InputError(tr("{name} has none of the series that the table had.", name=table.key))
    # Only its columns say that it is this table, and another table may well have the same.
    if table.requested.release_of and continuity.Overlap.of(tally, idnos).disagrees:
        raise InputError(
            tr(
                "{name} has another name than the last release, and mostly other figures for the "
                "same periods.",
                name=table.key,
            )
        )


def _quote_titles(titles: list[str]) -> str:
    return listed(map(quoted, titles), most=5)

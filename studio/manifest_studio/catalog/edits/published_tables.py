"""Changes one published table as a whole. Each change is one step of Undo."""

import tempfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from manifest_server.common.messages import tr
from manifest_server.common.words import listed, quoted
from manifest_server.statistics import parse_period
from manifest_studio.catalog.contents import (
    DATAFLOW,
    Contents,
    PublishedTable,
    contents_of,
    data_folder,
)
from manifest_studio.catalog.edits import dataflows, tables
from manifest_studio.design.edits import EditRefused
from manifest_studio.ingest.downloads import table_address
from manifest_studio.ingest.metadata import SeriesRecord
from manifest_studio.ingest.store.catalog import Catalog
from manifest_studio.ingest.store.removal import without_series
from manifest_studio.ingest.store.stored_plans import FILE_NAME as READINGS_FILE
from manifest_studio.ingest.store.stored_plans import StoredPlans
from manifest_studio.people import Role
from manifest_studio.workspace.editing import Editing


def current_table(editing: Editing, table_id: str) -> tuple[Contents, PublishedTable]:
    """Returns the table as it is now, which may not be as a page last showed it."""
    contents = contents_of(editing.workspace, editing.draft())
    if (table := contents.table(table_id)) is None:
        raise EditRefused(tr("That table has just been removed."))
    return contents, table


def shared_text(contents: Contents, table: PublishedTable, name: str) -> str | None:
    """Returns what all of a table's series say in a field, or None if they differ."""
    texts = {contents.series[idno].get(name, "") for idno in table.series}
    return texts.pop() if len(texts) == 1 else None


def describe(
    editing: Editing,
    table_id: str,
    summary: str,
    typed: SeriesRecord,
    for_others: SeriesRecord | None = None,
) -> None:
    """Sets fields of all its series. `for_others` fills the gaps of the other tables' series."""
    contents, table = current_table(editing, table_id)
    edits = {
        idno: gaps
        for idno, record in (contents.series.items() if for_others else ())
        if (gaps := {name: text for name, text in (for_others or {}).items() if name not in record})
    }
    edits |= {idno: edits.get(idno, {}) | typed for idno in table.series}
    tables.edit_series(editing, summary, edits)


def retitle(editing: Editing, table_id: str, title: str) -> None:
    """Sets a title, also as a choice, so that the next release does not bring the old back."""
    if not title:
        raise EditRefused(tr("A table needs a title."))

    def edit(plans: StoredPlans) -> None:
        plans.readings = [
            replace(plan, title=title, choices=replace(plan.choices, title=title))
            if plan.id == table_id
            else plan
            for plan in plans.readings
        ]

    summary = tr("Changed the title of {title}", title=_titles_of(editing, [table_id]))
    _edit_plans(editing, [table_id], summary, edit)


def set_address(editing: Editing, table_ids: list[str], typed: str) -> None:
    """Sets where tables are fetched from. A blank takes the address away."""
    # Checked before it enters the draft, so that a pasted password never does.
    address = typed.strip() and table_address(typed)

    def edit(plans: StoredPlans) -> None:
        addresses = plans.addresses | dict.fromkeys(table_ids, address)
        plans.addresses = {key: text for key, text in addresses.items() if text}

    summary = tr("Changed the address of {name}", name=_titles_of(editing, table_ids))
    _edit_plans(editing, table_ids, summary, edit)


def _edit_plans(
    editing: Editing, table_ids: list[str], summary: str, edit: Callable[[StoredPlans], None]
) -> None:
    def edit_if_planned(plans: StoredPlans) -> None:
        if not all(map(plans.with_id, table_ids)):
            raise EditRefused(tr("This table has no plan yet. Load it from a file once."))
        edit(plans)

    tables.edit_plans(editing, summary, edit_if_planned)


def _titles_of(editing: Editing, table_ids: list[str]) -> str:
    return listed((current_table(editing, table_id)[1].title for table_id in table_ids), most=2)


def remove(editing: Editing, table_id: str) -> None:
    """Removes a table with its series, figures, calendar, plan and address."""
    editing.person.require(Role.EDITOR)
    start, (_, table) = editing.draft(), current_table(editing, table_id)
    if table_id.startswith(DATAFLOW):
        return dataflows.disconnect(editing, table_id.removeprefix(DATAFLOW))
    idnos, plans = set(table.series), tables.plans_of(editing.workspace, start)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        changes = without_series(data_folder(editing.workspace, start), idnos, Path(scratch))
        if plans.with_id(table_id):
            plans.forget(table_id, idnos)
            changes[READINGS_FILE] = plans.as_file()
        return tables.replace_data(
            editing, tr("Removed the table {title}", title=table.title), start, changes
        )


def planned_releases(contents: Contents, table: PublishedTable) -> list[SeriesRecord]:
    """Returns a table's calendar. An entry that all its series have is one row, with no series."""
    alike: dict[tuple[tuple[str, str], ...], list[str]] = defaultdict(list)
    for entry in contents.calendar_by_table.get(table.id, ()):
        alike[tuple(sorted(_without_series(entry).items()))].append(entry["SERIES"])
    rows: list[SeriesRecord] = []
    for cells, idnos in alike.items():
        is_for_all = cells and len(set(idnos)) == len(table.series)
        rows += [dict(cells)] if is_for_all else [dict(cells, SERIES=idno) for idno in idnos]
    return rows


def plan_releases(
    editing: Editing, table_id: str, edit: Callable[[list[SeriesRecord]], list[SeriesRecord]]
) -> None:
    """Edits a table's calendar. `edit` takes and returns rows like those of `planned_releases`."""

    def replan(catalog: Catalog) -> None:
        contents, table = current_table(editing, table_id)
        before, idnos = planned_releases(contents, table), set(table.series)
        after = edit(before)
        for row in (row for row in after if row not in before):
            _validate_release(row, idnos)
        entries = [
            {"SERIES": idno, **_without_series(row)}
            for row in after
            for idno in ([row["SERIES"]] if "SERIES" in row else table.series)
        ]
        catalog.calendar = [
            entry for entry in catalog.calendar if entry.get("SERIES") not in idnos
        ] + entries

    title = current_table(editing, table_id)[1].title
    tables.edit_catalog(editing, tr("Changed the release calendar of {title}", title=title), replan)


def _without_series(entry: SeriesRecord) -> SeriesRecord:
    return {name: text for name, text in entry.items() if name != "SERIES"}


def _validate_release(row: SeriesRecord, idnos: set[str]) -> None:
    if "RELEASE" in row and not parse_period(row["RELEASE"]):
        raise EditRefused(
            tr("{text} is not a date. Write it like 2025-06-30.", text=quoted(row["RELEASE"]))
        )
    if "TIME_PERIOD" in row and not parse_period(row["TIME_PERIOD"]):
        raise EditRefused(
            tr(
                "{text} is not a period. Write it like 2025, 2025-Q2 or 2025-06.",
                text=quoted(row["TIME_PERIOD"]),
            )
        )
    if "SERIES" in row and row["SERIES"] not in idnos:
        raise EditRefused(tr("This table has no series {series}.", series=quoted(row["SERIES"])))

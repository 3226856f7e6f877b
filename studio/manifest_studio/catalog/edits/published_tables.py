"""Changing one published table as a whole. Each change is one step that Undo takes back."""

import io
import tempfile
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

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
from manifest_studio.design.draft import Draft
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
    """Gives the table as it is now, which may not be as a page last showed it."""
    contents = contents_of(editing.workspace, editing.draft())
    if (table := contents.table(table_id)) is None:
        raise EditRefused("That table has just been removed.")
    return contents, table


def shared_text(contents: Contents, table: PublishedTable, name: str) -> str | None:
    """Gives what all its series say in a field, or None if they differ."""
    texts = {contents.series[idno].get(name, "") for idno in table.series}
    return texts.pop() if len(texts) == 1 else None


def describe(
    editing: Editing,
    table_id: str,
    what: str,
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
    tables.edit_series(editing, what, edits)


def retitle(editing: Editing, table_id: str, title: str) -> None:
    """The title is also kept as a choice, so that the next release does not bring the old back."""
    if not title:
        raise EditRefused("A table needs a title.")

    def edit(kept: StoredPlans) -> None:
        kept.readings = [
            replace(reading, title=title, choices=replace(reading.choices, title=title))
            if reading.id == table_id
            else reading
            for reading in kept.readings
        ]

    _edit_plan(editing, [table_id], "Changed the title of {title}", edit)


def set_address(editing: Editing, table_ids: list[str], typed: str) -> None:
    """A blank takes the address away."""
    # Checked before it enters the draft, so that a pasted password never does.
    address = typed.strip() and table_address(typed)

    def edit(kept: StoredPlans) -> None:
        addresses = kept.addresses | dict.fromkeys(table_ids, address)
        kept.addresses = {key: text for key, text in addresses.items() if text}

    _edit_plan(editing, table_ids, "Changed the address of {title}", edit)


def _edit_plan(
    editing: Editing, table_ids: list[str], what: str, edit: Callable[[StoredPlans], None]
) -> None:
    def edited(draft: Draft) -> Draft:
        kept = _editable_plans(editing, draft)
        if not all(map(kept.with_id, table_ids)):
            raise EditRefused("This table has no plan yet. Load it from a file once.")
        edit(kept)
        digest = editing.workspace.files.add(io.BytesIO(kept.as_file()))
        return draft.set(("files", f"data/{READINGS_FILE}"), digest)

    titles = listed((current_table(editing, table_id)[1].title for table_id in table_ids), most=2)
    editing.apply(what.format(title=titles), edited)


def _editable_plans(editing: Editing, draft: Draft) -> StoredPlans:
    """Gives a copy that may be changed."""
    stored = contents_of(editing.workspace, draft).data.named(READINGS_FILE)
    return StoredPlans.read(stored.folder()) if stored.files else StoredPlans()


def remove(editing: Editing, table_id: str) -> None:
    """Its series go with their figures and their calendar, and so do its plan and its address."""
    editing.person.require(Role.EDITOR)
    start, (_, table) = editing.draft(), current_table(editing, table_id)
    if table_id.startswith(DATAFLOW):
        return dataflows.disconnect(editing, table_id.removeprefix(DATAFLOW))
    idnos, kept = set(table.series), _editable_plans(editing, start)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        changes = without_series(data_folder(editing.workspace, start), idnos, Path(scratch))
        if kept.with_id(table_id):
            kept.forget(table_id, idnos)
            changes[READINGS_FILE] = kept.as_file()
        return tables.replace_data(editing, f"Removed the table {table.title}", start, changes)


def planned_releases(contents: Contents, table: PublishedTable) -> list[SeriesRecord]:
    """Gives its calendar, where an entry that all its series have stands once, with no series."""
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
    """`edit` takes and gives rows as `planned_releases` has them."""

    def replan(catalog: Catalog) -> None:
        contents, table = current_table(editing, table_id)
        before, own = planned_releases(contents, table), set(table.series)
        after = edit(before)
        for row in (row for row in after if row not in before):
            _require_sound(row, own)
        entries = [
            {"SERIES": idno, **_without_series(row)}
            for row in after
            for idno in ([row["SERIES"]] if "SERIES" in row else table.series)
        ]
        catalog.calendar = [e for e in catalog.calendar if e.get("SERIES") not in own] + entries

    title = current_table(editing, table_id)[1].title
    tables.edit_catalog(editing, f"Changed the release calendar of {title}", replan)


def _without_series(entry: SeriesRecord) -> SeriesRecord:
    return {name: text for name, text in entry.items() if name != "SERIES"}


def _require_sound(row: SeriesRecord, idnos: set[str]) -> None:
    if "RELEASE" in row and not parse_period(row["RELEASE"]):
        raise EditRefused(f"{quoted(row['RELEASE'])} is not a date. Write it like 2025-06-30.")
    if "TIME_PERIOD" in row and not parse_period(row["TIME_PERIOD"]):
        raise EditRefused(
            f"{quoted(row['TIME_PERIOD'])} is not a period. Write it like 2025, 2025-Q2 or 2025-06."
        )
    if "SERIES" in row and row["SERIES"] not in idnos:
        raise EditRefused(f"This table has no series {quoted(row['SERIES'])}.")

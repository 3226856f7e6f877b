"""Sets which code of a breakdown is its total, for one table or for the whole project."""

from typing import Any

from manifest_server.common.values import ABSENT
from manifest_server.sources.tables import files
from manifest_studio.catalog import bindings
from manifest_studio.catalog.edits import tables
from manifest_studio.catalog.edits.published_tables import current_table
from manifest_studio.catalog.table_figures import codes_by_series
from manifest_studio.design.draft import Draft
from manifest_studio.workspace.editing import Editing


def set_total(editing: Editing, table_id: str, name: str, code: Any) -> None:
    """Takes a code, ABSENT for the usual one, or None for no total in any table."""
    start, (contents, table) = editing.draft(), current_table(editing, table_id)
    what, column = f"Changed the total of {name}", files.OWN_TOTAL + name
    if code is None:
        return editing.apply(what, lambda draft: with_total(draft, name, None))
    edits = {
        idno: {column: code if code is not ABSENT and code in (own[name] or [code]) else ""}
        for idno, own in codes_by_series(contents, table).items()
        if name in own
    }
    chosen = bindings.totals_of(start)
    if (key := next((key for key in chosen if key.upper() == name), None)) is None:
        return tables.edit_series(editing, what, edits)
    # The project's total would overrule this table's, so each other table now keeps it as its own.
    catalog = tables.catalog_of(editing.workspace, start)
    for other in contents.tables:
        for idno, own in codes_by_series(contents, other).items():
            if chosen[key] and name in own and chosen[key] in (own[name] or [chosen[key]]):
                catalog.series[idno][column] = chosen[key]
    for idno, fields in edits.items():
        catalog.series[idno] = {k: v for k, v in (catalog.series[idno] | fields).items() if v}

    def without_it(draft: Draft) -> Draft:
        return with_total(draft, key, ABSENT)

    return tables.replace_data(editing, what, start, catalog.changes(), without_it)


def with_total(draft: Draft, breakdown: str, code: Any) -> Draft:
    """A code, None for no total, or ABSENT to leave it to the server."""
    draft, source = bindings.statistics_source(draft)
    draft = draft.set((*source, "totals", breakdown), code)
    return draft if draft.get((*source, "totals")) else draft.set((*source, "totals"), ABSENT)

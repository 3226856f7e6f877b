"""Sets which code of a breakdown is its total, for one table or for the whole project."""

from typing import Any

from manifest_server.common.messages import tr
from manifest_server.common.values import ABSENT
from manifest_server.sources.tables import files
from manifest_studio.catalog import bindings
from manifest_studio.catalog.edits import tables
from manifest_studio.catalog.edits.published_tables import current_table
from manifest_studio.catalog.table_figures import codes_by_series
from manifest_studio.design.draft import Draft
from manifest_studio.workspace.editing import Editing


def set_total(editing: Editing, table_id: str, name: str, code: Any) -> None:
    """Sets a total to a code, to ABSENT for the usual one, or to None for none in any table."""
    start, (contents, table) = editing.draft(), current_table(editing, table_id)
    summary, column = tr("Changed the total of {breakdown}", breakdown=name), files.OWN_TOTAL + name
    if code is None:
        return editing.apply(summary, lambda draft: with_total(draft, name, None))
    edits = {
        idno: {column: code if code is not ABSENT and code in (breakdowns[name] or [code]) else ""}
        for idno, breakdowns in codes_by_series(contents, table).items()
        if name in breakdowns
    }
    project_totals = bindings.totals_of(start)
    if (key := next((key for key in project_totals if key.upper() == name), None)) is None:
        return tables.edit_series(editing, summary, edits)
    # The project's total would overrule this table's, so each other table now keeps it as its own.
    catalog = tables.catalog_of(editing.workspace, start)
    for other in contents.tables:
        for idno, breakdowns in codes_by_series(contents, other).items():
            if (
                project_totals[key]
                and name in breakdowns
                and project_totals[key] in (breakdowns[name] or [project_totals[key]])
            ):
                catalog.series[idno][column] = project_totals[key]
    for idno, fields in edits.items():
        catalog.series[idno] = {
            field: text for field, text in (catalog.series[idno] | fields).items() if text
        }

    def without_project_total(draft: Draft) -> Draft:
        return with_total(draft, key, ABSENT)

    return tables.replace_data(editing, summary, start, catalog.changes(), without_project_total)


def with_total(draft: Draft, breakdown: str, code: Any) -> Draft:
    """Sets the binding's total to a code, to None for none, or to ABSENT for the usual one."""
    draft, source = bindings.statistics_source(draft)
    draft = draft.set((*source, "totals", breakdown), code)
    return draft if draft.get((*source, "totals")) else draft.set((*source, "totals"), ABSENT)

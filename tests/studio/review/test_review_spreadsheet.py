"""The spreadsheet of wordings goes between colleagues who read in different languages."""

from manifest_studio.common.spreadsheets import as_workbook
from manifest_studio.i18n import bundled_translator, reading_with
from manifest_studio.importers import wording
from manifest_studio.ingest.containers import records_under

TITLE = ("tools", "@search_series", "title")


def test_a_spreadsheet_downloaded_in_french_is_read_back_in_spanish(editing):
    draft = editing.draft().set(TITLE, "Chercher")
    with reading_with(bundled_translator("fr")):
        spreadsheet = wording.as_spreadsheet(draft)
    rows = [row for _, row in records_under(spreadsheet, "a.xlsx", wording.COLUMNS, str)]
    next(row for row in rows if row["Text"] == "Chercher")["Text"] = "Buscar"
    edited = as_workbook({"Edited": [list(rows[0]), *(list(row.values()) for row in rows)]})
    with reading_with(bundled_translator("es")):
        (change,), strays = wording.rewordings_in(edited, "a.xlsx", draft)
    assert (change.address, change.new, strays) == (TITLE, "Buscar", [])

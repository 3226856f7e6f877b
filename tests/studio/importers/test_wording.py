import csv

from python_calamine import CalamineWorkbook

from manifest_server import read_project
from manifest_studio.common import spreadsheets
from manifest_studio.importers import wording
from tests.support import example_draft, type_into

SEARCH = ("tools", "@search_series")


def downloaded(draft, tmp_path):
    (file := tmp_path / "wording.xlsx").write_bytes(wording.as_spreadsheet(draft))
    with CalamineWorkbook.from_path(file) as book:
        return book.get_sheet_by_index(0).to_python()


def test_changes_come_back_through_renames_and_never_undo_a_colleagues(editing, tmp_path):
    type_into(editing, ("server", "description"), "=SUM(A1) 007\r\nsecond line ")
    rows = downloaded(editing.draft(), tmp_path)
    assert rows[1][4].startswith("=SUM(A1) 007")
    rows[2][4], rows[4][4] = "Our title", "+Words"
    rows.append(["tool", "gone", "", "description", "Kept in the report", ""])
    type_into(editing, (*SEARCH, "name"), "find_series")
    type_into(editing, (*SEARCH, "title"), "Their title")
    type_into(editing, (*SEARCH, "description"), "Their description")
    changes, strays = wording.rewordings_in(
        spreadsheets.as_workbook({"A": rows}), "w.xlsx", editing.draft()
    )
    assert [(change.new, bool(change.caution)) for change in changes] == [
        ("Our title", True),
        ("+Words", False),
    ]
    assert strays[0].endswith("is not in the project. Its text: Kept in the report")
    tool = wording.apply_rewordings(editing.draft(), changes[1:]).manifest.tools[0]
    assert (tool.description, tool.inputs["query"].description) == ("Their description", "+Words")


def test_the_command_takes_it_saved_as_csv(example, command, tmp_path):
    rows = downloaded(example_draft(), tmp_path)
    rows[2][4], rows[3][4] = "Séries; toutes", "#NAME?"
    with (file := tmp_path / "wording.csv").open("w", encoding="cp1252", newline="") as stream:
        csv.writer(stream, delimiter=";").writerows(
            [["Our wording"], [], [heading.upper() for heading in rows[0]], *rows[1:]]
        )
    assert "Applied 1 change" in command("import", file, "-o", example)
    assert read_project(example).manifest["tools"][0]["title"] == "Séries; toutes"
    file.write_text("a,b\n1,2\n")
    assert "needs the columns Kind" in command("import", file, "-o", example, status=2)

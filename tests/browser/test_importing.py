"""What an office already has, brought in, bound and compared in the browser."""

import json
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest
from mcp import Client, StdioServerParameters
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from manifest_studio import projects
from manifest_studio.common import bundled, spreadsheets
from manifest_studio.importers.formats import read_file
from manifest_studio.people import STUDIO
from manifest_studio.workspace import Workspace
from tests.browser.driving import beside_the_browser
from tests.support import SERVER, free_port, listening, shared
from tests.support.loopback import serving

pytestmark = pytest.mark.thorough

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
ROWS = [
    (area, str(year), year / 10 + len(area))
    for area in ("N", "SOUTH")
    for year in range(1801, 2021)
]
DESCRIPTION = (
    "Get the yearly rainfall of one area. Returns each year's value with its unit and source. Use "
    "this when a question asks how much rain fell."
)


@pytest.fixture
def datasette(tmp_path):
    with closing(sqlite3.connect(file := tmp_path / "office.db")) as database, database:
        database.execute("CREATE TABLE rain (area TEXT, year TEXT, value REAL)")
        database.executemany("INSERT INTO rain VALUES (?, ?, ?)", ROWS)
    command = [sys.executable, "-m", "datasette", "serve", file, "--port", port := free_port()]
    with listening(command, port, **QUIET):
        yield f"http://127.0.0.1:{port}"


def type_choice(officer, label, text):
    officer.pick(label, "Type another")
    officer.page.keyboard.type(f"{text}\n")
    officer.settled()


def test_a_tool_is_bound_to_a_datasette_and_its_export_reads_every_page(
    officer, datasette, tmp_path
):
    schema = {
        "properties": {"area": {"type": "string", "description": "N or SOUTH"}},
        "examples": [{"area": "N"}],
    }
    tool = {"name": "get_rainfall", "description": DESCRIPTION, "inputSchema": schema}
    officer.go("Projects")
    officer.tab("Import")
    officer.page.get_by_text("Pasted").click()
    officer.field("The text").fill(json.dumps([tool | {"annotations": {"readOnlyHint": True}}, {}]))
    officer.sees("Entry 2 has no name")
    officer.click("Start a project with these")
    officer.add_source("Connect an API")
    officer.retype("Address of a JSON API", datasette)
    officer.click("Add the API")
    officer.go("Tools")
    officer.tab("Answered by")
    officer.click("Answer it from")
    officer.retype("Path", "/office/rain.json")
    officer.retype("Always in the address", "_shape=objects")
    officer.settled()
    answered_by = officer.page.get_by_role("combobox", name="Answered by")
    expect(answered_by.locator(":checked")).to_contain_text("rain.json")
    officer.page.get_by_text("The reply", exact=True).click()
    officer.click("Fetch a sample reply")
    officer.click("Propose the rows and outputs")
    for name in ("SERIES", "UNIT_MEASURE", "RELEASE", "SOURCE_URL", "license", "citation"):
        type_choice(officer, name, f"our {name}")
    officer.pick("OBS_STATUS", "Nothing yet")
    officer.sees("Every input and output is matched")
    officer.go("Publish")
    with zipfile.ZipFile(officer.download("Download the server").path()) as archive:
        archive.extractall(folder := tmp_path / "export")

    async def ask():
        server = StdioServerParameters(command=SERVER[0], args=[*SERVER[1:], "."], cwd=folder)
        async with Client(server) as client:
            return (await client.call_tool("get_rainfall", {"area": "SOUTH"})).structured_content

    answer = beside_the_browser(ask())
    found = [
        (row["REF_AREA"], row["TIME_PERIOD"], row["OBS_VALUE"]) for row in answer["observations"]
    ]
    assert found == ROWS[220:]  # three of Datasette's pages
    assert (answer["license"], answer.get("notice")) == ("our license", None)


def test_an_input_is_sent_as_a_header_and_statuses_are_read_as_grades(officer, studio):
    schema = {"properties": {"edition": {"type": "string"}}, "examples": [{"edition": "2"}]}
    tool = {"name": "get_rainfall", "description": DESCRIPTION, "inputSchema": schema}
    with serving(lambda _: [{"TIME_PERIOD": "2020", "OBS_VALUE": 71.5, "OBS_STATUS": "C"}]) as api:
        officer.go("Projects")
        officer.tab("Import")
        officer.page.get_by_text("Pasted").click()
        officer.field("The text").fill(json.dumps([tool]))
        officer.click("Add them to this project")
        officer.add_source("Connect an API")
        officer.retype("Address of a JSON API", api.url)
        officer.click("Add the API")
        officer.go("Tools")
        officer.open("get_rainfall")
        officer.tab("Answered by")
        officer.click("Answer it from")
        officer.retype("Path", "/rain")
        officer.pick("edition goes in", "A header")
        officer.page.get_by_text("The reply", exact=True).click()
        officer.click("Fetch a sample reply")
        officer.click("Propose the rows and outputs")
        officer.pick("The status C means", "A grade of quality")
    assert (api.asked[0].target, api.asked[0].headers["edition"]) == ("/rain", "2")
    with closing(Workspace(studio.folder)) as workspace:
        binding = workspace.draft(workspace.head(workspace.projects()[0].id)).binding
    assert binding.sources["api"]["operations"]["get_rainfall"]["statuses"] == "grades"


def test_an_api_description_offers_its_operations_and_asks_for_the_address(officer, studio):
    officer.go("Projects")
    officer.tab("Import")
    officer.upload(shared("corpus/openapi/nada_catalog.yaml"))
    expect(officer.button("Add them to this project")).to_be_disabled()
    officer.pick("Tools (14 found)", "list_collections")
    officer.page.keyboard.press("Escape")
    officer.retype("Address of the API (the document does not give it)", "https://nada.example")
    officer.click("Add them to this project")
    assert [tool.name for tool in studio.stored().tools][3:] == [
        "list_code_values",
        "list_collections",
    ]
    officer.add_source("Connect an API")
    expect(officer.page.get_by_role("textbox", name="The API")).to_have_value(
        "https://nada.example/index.php/api"
    )


def test_every_imported_project_opens_in_the_editor(officer, studio):
    for file in [
        *sorted(shared("corpus/toollists").iterdir()),
        *sorted(shared("corpus/openapi").iterdir()),
    ]:
        found = read_file(file.read_bytes(), file.name)
        with closing(Workspace(studio.folder)) as workspace:
            project = projects.create(workspace, STUDIO, file.stem, found.draft(found.named([])))
        officer.visit(f"{studio.url}/?project={project}")
        expect(officer.page.locator(".ms-outline")).to_be_visible()
        expect(officer.field("Name")).to_have_value(found.named([])[0].name)


def test_wording_from_excel_is_shown_applied_and_then_differs_from_the_running_server(
    officer, tmp_path
):
    officer.go("Review")
    officer.tab("In Excel")
    officer.download("Download the wording").save_as(file := tmp_path / "wording.xlsx")
    with CalamineWorkbook.from_path(file) as book:
        rows = book.get_sheet_by_index(0).to_python()
    rows[3][4] = rows[3][4].replace("by topic", "by subject")
    file.write_bytes(spreadsheets.as_workbook({"Wording": rows}))
    officer.upload(file)
    expect(officer.page.locator("ins")).to_have_text("subject")
    officer.click("Apply 1 change")
    officer.sees("The draft has every change")
    with listening(
        [*SERVER, bundled.EXAMPLE, "--http", "--port", port := free_port()], port, **QUIET
    ):
        officer.go("Publish")
        officer.retype("Address of the server", f"http://127.0.0.1:{port}/mcp")
        officer.click("Compare", exact=True)
        officer.sees("search_series: The description is")
        officer.click("Undo")
        officer.sees("Not compared since the last change")
        officer.click("Compare", exact=True)
        officer.sees("The server agrees with the design (4 example calls made)")


@pytest.mark.parametrize("locale", ["fr-FR"])
def test_tools_are_imported_in_french(officer, studio):
    officer.go("Projets")
    officer.tab("Import")
    officer.page.get_by_text("Texte collé").click()
    officer.field("Le texte").fill(json.dumps([{"name": "get_rainfall", "inputSchema": {}}, {}]))
    officer.sees("Définitions d’outils MCP")
    officer.sees("L’entrée 2 n’a pas de nom")
    officer.click("Les ajouter à ce projet")
    assert studio.stored().tools[-1].name == "get_rainfall"

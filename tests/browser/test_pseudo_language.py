"""No text on any page bypasses the catalogues.

The project is in Spanish, so that an English word cannot pass for a part of its content.
"""

import threading
from contextlib import closing

import pytest
from playwright.sync_api import expect

from manifest_server.check import Severity
from manifest_server.common.values import walk
from manifest_server.manifest import listed_tool
from manifest_server.statistics import VOCABULARY
from manifest_studio.catalog import check
from manifest_studio.design.questions import NO_TOOL
from manifest_studio.people import Person, Role
from manifest_studio.workspace import TRANSLATIONS_FOLDER, Workspace
from manifest_studio.workspace.editing import Editing
from tests.browser.adding import PLANNING_MS, text_file
from tests.browser.driving import Studio
from tests.browser.pseudo_language import CODE, PseudoOfficer, latin_words, pseudo, write_catalogue
from tests.support.scripted_assistant import calls, scripted
from tests.support.scripted_reader import remarking

pytestmark = pytest.mark.thorough

TABLE = """Lluvia caída

Región;Zona;Año;Valor
Norte;Total;2020;1,250
Norte;Costa;2020;2,500
Norte;Total;2021;1,750
Sur;Total;2021;..

Fuente: pluviómetros.
"""
QUESTIONS = "¿Cuánto llovió?,search_series\n¿Qué zonas hay?,list_code_values\n"
SHORT = "Busca cifras."
DESCRIPTION = (
    "Busca las series publicadas por su tema. Devuelve las mejores coincidencias con sus "
    "identificadores y unidades. Úsela primero, cuando aún no conozca el identificador."
)
NAME, REMARK, DOCUMENT = "Ana Prueba", "Conviene decir más.", "# Método\n\nSe mide cada día.\n"
RELEASE_NOTES = "Primera versión. Textos y datos: Se modificó Título"
CONTENT = [
    RELEASE_NOTES,
    TABLE,
    QUESTIONS,
    SHORT,
    DESCRIPTION,
    NAME,
    REMARK,
    DOCUMENT,
    "lluvia pequeño asunto",
]
# The languages' own names, and the names of products and formats.
NAMES = "English Français Español Manifest Studio Claude Code Desktop Gemini Anthropic Markdown"
API_NAMES = "chat Responses"
# The history names the files and settings of a project as they are stored.
STORED_NAMES = "docs documents kind"
# A field that is left empty shows what a model then gets, which is made from the item's name.
DERIVED_NAMES = "Search Get document"


@pytest.fixture(scope="module")
def pseudo_studio(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pseudo")
    write_catalogue(folder / TRANSLATIONS_FOLDER)
    with Studio(folder) as studio:
        yield studio


@pytest.fixture
def reader(browser, pseudo_studio):
    """Is on the Projects page, with Spanish chosen for a new project."""
    pseudo_studio.empty()
    with browser.new_context(viewport={"width": 1600, "height": 900}, locale=CODE) as context:
        with closing(Workspace(pseudo_studio.folder)) as workspace:
            (example,) = workspace.projects()
            workspace.database.rows("UPDATE projects SET name = 'Prueba'")
        reader = PseudoOfficer(context)
        reader.visit(f"{pseudo_studio.url}/?project={example.id}&page=projects")
        reader.page.locator("#new-project-language").select_option(label="Español")
        reader.settled()
        yield reader


def content_of(draft):
    """Yields a design's own texts, and the names of its inputs and outputs."""
    listing = [listed_tool(tool, draft.binding.of_tool(tool)) for tool in draft.manifest.tools]
    for path, value in walk([draft.manifest.document, listing]):
        if path[-2:-1] == ("properties",):
            yield path[-1]
        if isinstance(value, str) and path[-1] != "type":
            yield value


def require_translated(reader, studio):
    """Fails on each text that was seen with a Latin word which is not the project's own."""
    with closing(Workspace(studio.folder)) as workspace:
        project = workspace.projects()[0]
        content = [*CONTENT, NAMES, API_NAMES, STORED_NAMES, DERIVED_NAMES, project.name]
        content += [*VOCABULARY, NO_TOOL]
        query = "SELECT after FROM changes WHERE project = ?"
        for (revision,) in workspace.database.rows(query, project.id):
            content += content_of(workspace.draft(revision))
    known = {word.lower() for word in latin_words(" ".join(content))}
    untranslated = [
        f"{place}: {words} in {text[:150]!r}"
        for text, place in reader.texts.items()
        if (words := [word for word in latin_words(text) if word.lower() not in known])
    ]
    assert not untranslated, "\n".join(untranslated)


def open_everything(reader):
    """Unfolds each expander, and opens each popover and list."""
    main = reader.page.get_by_test_id("stMain")
    folded = main.locator(".stExpander details:not([open]) > summary").locator("visible=true")
    while folded.count():
        summary = folded.first.element_handle()
        summary.click()
        reader.page.wait_for_function(
            "summary => !summary.isConnected || summary.parentNode.open", arg=summary
        )
        reader.settled()
    for button in main.get_by_test_id("stPopoverButton").locator("visible=true").all():
        read_overlay(reader, button, "Enter", reader.page.get_by_test_id("stPopoverBody"))
    for box in main.locator("input[role=combobox]:enabled").locator("visible=true").all():
        read_overlay(reader, box, "ArrowDown", reader.page.get_by_role("listbox"))


def read_overlay(reader, opener, key, overlay):
    reader.scroll_to(opener)
    opener.press(key)
    expect(overlay).to_be_visible()
    reader.settled()
    reader.page.keyboard.press("Escape")
    expect(overlay).to_be_hidden()


def read_tabs(reader):
    tabs = reader.page.get_by_role("tablist").first.get_by_role("tab")
    for index in range(tabs.count() or 1):
        if index:
            tabs.nth(index).click()
            reader.settled()
        open_everything(reader)


def read_pages(reader, *pages):
    for page in pages:
        reader.go(page)
        read_tabs(reader)


def fill(reader, label, text):
    reader.field(label).fill(text)
    reader.settled()


def add_a_table(reader):
    reader.click("Start with our data")
    reader.upload(text_file("lluvia.csv", TABLE))
    expect(reader.button("Load", exact=True)).to_be_visible(timeout=PLANNING_MS)
    reader.settled()
    open_everything(reader)
    for address in ("A1", "A3", "B4", "C4", "D4", "D7", "A9"):
        reader.page.locator(f'[data-address="{address}"]').click()
        reader.settled()
    reader.page.locator(".ms-sheet-legend button").first.click()
    reader.settled()
    reader.click("Accept all the proposals")
    reader.sees("Ready to load")
    reader.click("Load", exact=True)
    expect(reader.button("Try the tools")).to_be_visible(timeout=PLANNING_MS)
    reader.settled()
    open_everything(reader)


def test_adding_and_describing_figures(reader, pseudo_studio):
    read_tabs(reader)
    reader.tab("Projects")
    add_a_table(reader)
    read_pages(reader, "Data")
    reader.tab("Search")
    fill(reader, "Search as an assistant would", "lluvia")
    for section in ("Series", "Notes and sources", "Breakdowns", "Release"):
        reader.open_table(section=section)
        open_everything(reader)
    for button in ("Add documents", "Connect an SDMX service", "Connect an API"):
        reader.add_source(button)
        open_everything(reader)
    reader.add_source("Add documents")
    reader.upload(text_file("método.md", DOCUMENT))
    open_everything(reader)
    reader.go("Try")
    reader.click("Call", exact=True)
    read_pages(reader, "Review", "Publish")
    require_translated(reader, pseudo_studio)


def test_designing_trying_reviewing_and_publishing(reader, pseudo_studio, tmp_path):
    add_a_table(reader)
    for tool in ("get_observations", "search_series"):
        reader.open(tool)
        read_tabs(reader)
    fill(reader, "Description", SHORT)
    reader.sees("The description is too short")
    read_pages(reader, "Preview", "Publish")
    for addition in ("Add a tool", "Add a resource", "Add a prompt template"):
        reader.go("Tools")
        reader.click(addition)
        read_tabs(reader)
        reader.click("Undo")
    reader.open(pseudo("Name and version"))
    open_everything(reader)
    reader.open("search_series")
    fill(reader, "Description", DESCRIPTION)
    try_with_an_assistant(reader)
    accept_the_warnings(pseudo_studio)
    review_and_publish(reader)
    read_pages(reader, "Tools", "Try", "Review", "Publish", "Projects")
    require_translated(reader, pseudo_studio)


def try_with_an_assistant(reader):
    released = threading.Event()
    second_reader = remarking(
        {"in": "Busca las", "quote": "su tema", "remark": REMARK, "replacement": "su asunto"}
    )

    def script(question, body):
        released.wait(60)
        if "tools" in body:
            return calls("search_series", query="lluvia")
        return second_reader(question, body)

    reader.go("Try")
    reader.page.get_by_role("combobox", name=pseudo("Tool")).click()
    reader.page.get_by_role("option", name="get_observations").click()
    reader.settled()
    reader.click("Call", exact=True)
    reader.tab("Questions")
    reader.upload(text_file("lluvia.csv", f"question,expected\n{QUESTIONS}"))
    reader.click("Replace ours with them")
    with scripted(script) as service:
        reader.tab("Trial")
        fill(reader, "Its address", service.url)
        fill(reader, "The model", "pequeño")
        reader.click("Add it")
        reader.click("Start a trial")
        expect(reader.button("Stop")).to_be_visible()
        released.set()
        reader.click("See the results")
        open_everything(reader)
        reader.go("Review")
        reader.tab("Second reader")
        reader.click("to read it")
        reader.sees("It suggests this wording")


def accept_the_warnings(studio):
    with closing(Workspace(studio.folder)) as workspace:
        colleague = Person("a colleague's browser", NAME, role=Role.EDITOR)
        editing = Editing(workspace, workspace.projects()[0].id, colleague)
        for finding in check.check_draft(workspace, editing.draft()):
            if finding.severity is Severity.WARNING:
                check.accept(editing, [finding], REMARK)


def review_and_publish(reader):
    reader.tab("Changes")
    fill(reader, "Your name", NAME)
    reader.click("Ask for a review")
    open_everything(reader)
    fill(reader, "Comment", REMARK)
    reader.click("Send")
    read_tabs(reader)
    reader.tab("Changes")
    reader.click("Approve", exact=True)
    reader.go("Publish")
    reader.click("Publish", exact=True)
    reader.sees("is published")
    reader.open("search_series")
    fill(reader, "Title", SHORT)

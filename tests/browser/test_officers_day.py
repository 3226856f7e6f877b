"""The main paths, with every click, upload and filled field counted."""

import os
import zipfile

import pytest
from mcp import Client, StdioServerParameters
from playwright.sync_api import expect

from manifest_server.common.messages import tr, trc
from manifest_studio.i18n import bundled_translator
from tests.browser.adding import text_file
from tests.browser.driving import beside_the_browser
from tests.support import SERVER, shared

pytestmark = pytest.mark.thorough

WORDING = (
    "Find World Bank indicators on science and technology. Returns the best matches with their "
    "identifiers. Use this first, when you have no identifier."
)
SPANISH_WORDING = (
    "Busca las series oficiales sobre empleo y desempleo. Devuelve las mejores coincidencias con "
    "sus identificadores. Úsela primero, cuando no tenga un identificador."
)
# The figures are invented, and saved as a Spanish Excel saves them.
SPANISH_TABLE = """\
Indicador;Provincia;Sexo;Año;Unidad;Valor
DESEMPLEO;Total nacional;Total;2023;Porcentaje;9,5
DESEMPLEO;Total nacional;Total;2024;Porcentaje;8,9
DESEMPLEO;Total nacional;Mujeres;2023;Porcentaje;10,9
DESEMPLEO;Total nacional;Mujeres;2024;Porcentaje;10,4
DESEMPLEO;Peña Baja;Total;2023;Porcentaje;11,2
DESEMPLEO;Peña Baja;Total;2024;Porcentaje;10,5
DESEMPLEO;Peña Baja;Mujeres;2023;Porcentaje;12,8
DESEMPLEO;Peña Baja;Mujeres;2024;Porcentaje;12,3
"""


class Day:
    """An officer's day, from a file to a published server, in the language of their browser.

    Its steps name each control in English, and look for that label's translation.
    """

    def __init__(self, officer, language):
        self.officer = officer
        self.actions = 0
        self._translator = bundled_translator(language)

    def words(self, english, **parameters):
        return self._translator.render(tr(english, **parameters))

    def act(self, action, *arguments):
        action(*arguments)
        self.actions += 1

    def go(self, page):
        self.act(self.officer.go, self.words(page))

    def click(self, button):
        self.act(self.officer.click, self.words(button), True)

    def fill(self, label, text):
        self.act(self.officer.page.get_by_role("textbox", name=self.words(label)).first.fill, text)
        self.officer.settled()

    def load(self, files, citation):
        self.go("Projects")
        self.act(self.officer.click, self.words("Start with our data"))
        self.act(self.officer.upload, *files)
        self.fill("Licence", "CC BY 4.0")
        self.fill("Citation", citation)
        self.fill("Source address", "https://data.example.org/figures")
        load = self.officer.button(self.words("Load"), exact=True)
        expect(load).to_be_enabled(timeout=180_000)
        self.act(load.click)
        expect(self.officer.button(self.words("Try the tools"))).to_be_visible(timeout=180_000)

    def accept_the_tables_warnings(self, reason):
        self.act(self.officer.tab, self.words("What you publish"))
        self.act(self.officer.page.locator(".ms-holdings").get_by_role("link").first.click)
        accept = self.officer.button(self.words("Accept"), exact=True)
        expect(accept).to_be_visible()
        self.officer.settled()
        while accept.count():
            self.click("Accept")
            self.fill("Why is it right as it is?", reason)
            self.click("Accept the warning")

    def name_the_whole_country(self, place):
        self.act(self.officer.tab, self.words("Places and codes"))
        label = self.words("The whole country, which a call with no area gets")
        self.act(self.officer.pick, label, place)

    def reword_the_search(self, too_short, wording):
        self.go("Tools")
        self.act(self.officer.open, "search_series")
        self.fill("Description", too_short)
        self.officer.sees(self.words("The description is too short"))
        self.fill("Description", wording)
        self.officer.does_not_see(self.words("The description is too short"))

    def try_the_search(self):
        self.go("Try")
        self.act(self.officer.click, self._translator.render(trc("a button", "Call")), True)
        self.officer.sees(self.words("What the model gets"))
        self.officer.does_not_see(self.words("The model gets this error:"))

    def ask_for_a_review(self):
        """Returns the link for the colleague."""
        self.go("Review")
        self.fill("Your name", "Test officer")
        self.click("Ask for a review")
        return self.officer.page.get_by_test_id("stCode").inner_text().strip()

    def approve(self):
        self.fill("Your name", "Test colleague")
        self.click("Approve")

    def publish(self, folder):
        """Unpacks the published server into the folder."""
        self.go("Publish")
        self.click("Publish")
        self.officer.sees(self.words("Version {version} is published.", version="1.0.0"))
        download = self.officer.download(self.words("Download the server"))
        self.actions += 1
        with zipfile.ZipFile(download.path()) as archive:
            archive.extractall(folder)


def as_a_client(folder, converse):
    """Starts the server in the folder, and returns what `converse` makes of a client of it."""

    async def connect():
        server = StdioServerParameters(
            command=SERVER[0], args=[*SERVER[1:], "."], cwd=folder, env=dict(os.environ)
        )
        async with Client(server) as client:
            return await converse(client)

    return beside_the_browser(connect())


def test_from_a_world_bank_download_to_a_client(officer, visit, tmp_path):
    day = Day(officer, "en")
    day.load(sorted(shared("corpus/statistics/wdi").iterdir()), "World Development Indicators")
    day.accept_the_tables_warnings("The World Bank publishes it so.")
    day.reword_the_search("Finds indicators.", WORDING)
    day.try_the_search()
    colleague = Day(visit(day.ask_for_a_review()), "en")
    colleague.approve()
    day.publish(tmp_path)
    print(f"{day.actions} actions by the officer, and {colleague.actions} by the colleague")

    async def converse(client):
        asked = {"idno": "GB.XPD.RSDV.GD.ZS", "ref_area": "KOR", "start_period": "2018"}
        return await client.list_tools(), await client.call_tool("get_observations", asked)

    listing, answer = as_a_client(tmp_path, converse)
    figures = answer.structured_content
    assert listing.tools[0].description == WORDING
    assert (figures["observations"][0]["OBS_VALUE"], figures["license"]) == (4.81009, "CC BY 4.0")


@pytest.mark.parametrize("locale", ["es-ES"])
def test_from_a_spanish_table_to_a_client_in_spanish(officer, visit, tmp_path):
    day = Day(officer, "es")
    day.load([text_file("desempleo.csv", SPANISH_TABLE, "cp1252")], "Oficina de Estadística")
    officer.sees("8 cifras añadidas")
    day.name_the_whole_country("Total nacional")
    officer.sees("Datos: 0 errores, 0 advertencias")
    day.reword_the_search("Busca series.", SPANISH_WORDING)
    officer.sees("22 palabras")
    officer.sees("✓ Cuándo usarla")
    officer.sees("Diseño: 0 errores, 0 advertencias")
    day.try_the_search()
    officer.sees("Lo que recibe el modelo")
    colleague = Day(visit(day.ask_for_a_review()), "es")
    colleague.officer.sees("Se añadió la herramienta search_series")
    colleague.officer.sees("Test officer pidió una revisión")
    colleague.approve()
    day.publish(tmp_path)
    officer.sees("Primera versión")

    async def converse(client):
        search = await client.call_tool("search_series", {"query": "paro"})
        (series,) = search.structured_content["results"]
        asked = {"idno": series["idno"], "ref_area": "Peña Baja", "sexo": "Mujeres"}
        guidance = await client.read_resource("stats://guidance")
        answer = await client.call_tool("get_observations", asked)
        return await client.list_tools(), guidance.contents[0].text, answer.structured_content

    listing, guidance, figures = as_a_client(tmp_path, converse)
    descriptions = {tool.name: tool.description for tool in listing.tools}
    assert descriptions["search_series"] == SPANISH_WORDING
    assert descriptions["get_observations"].startswith("Obtiene las cifras oficiales")
    assert "Nunca adivine un identificador." in guidance
    assert [(row["TIME_PERIOD"], row["OBS_VALUE"]) for row in figures["observations"]] == [
        ("2023", 12.8),
        ("2024", 12.3),
    ]
    assert figures["citation"] == "Oficina de Estadística"


def test_rewording_checking_and_exporting_by_keyboard_alone(officer):
    keyboard = officer.page.keyboard

    def reach(target, key="Tab", most=25):
        for _ in range(most):
            if target.evaluate("one => one === document.activeElement"):
                return
            keyboard.press(key)
        expect(target).to_be_focused()

    reach(officer.button("Skip to the page"), most=4)
    keyboard.press("Enter")
    reach(officer.field("Description"))
    keyboard.press("ControlOrMeta+a")
    keyboard.insert_text(WORDING)
    officer.sees("23 words")
    reach(officer.link("Publish"), "Shift+Tab")
    keyboard.press("Enter")
    officer.sees("Readiness")
    officer.settled()
    reach(officer.button("Download the server"))
    with officer.page.expect_download() as started:
        keyboard.press("Enter")
    with zipfile.ZipFile(started.value.path()) as archive:
        assert WORDING in archive.read("tool_manifest.json").decode()


def test_each_line_runs_in_the_direction_of_its_script(officer):
    officer.field("Description").fill("ابحث عن السلاسل.\nFinds series.")
    shown = officer.page.locator(".st-key-aside .ms-prose", has_text="Finds series.")
    starts = shown.evaluate(
        """paragraph => {
            const range = new Range(), box = paragraph.getBoundingClientRect();
            range.selectNodeContents(paragraph);
            const lines = [...range.getClientRects()];
            const right = Math.max(...lines.map(one => one.right));
            return [box.right - right, lines.at(-1).left - box.left];
        }"""
    )
    assert [round(gap) for gap in starts] == [0, 0]

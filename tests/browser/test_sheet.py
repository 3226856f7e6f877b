"""The sheet on the Add figures tab: seeing how it is read, correcting it, and loading it."""

import os
import re
import zipfile

import pytest
from mcp import Client, StdioServerParameters
from playwright.sync_api import expect

from tests.browser.adding import AddFigures, text_file, workbook
from tests.browser.driving import beside_the_browser
from tests.support import SERVER, shared

HARVEST = [
    ["Harvest"],
    [],
    ["Zone", "Crop", 2022, 2023],
    ["Upper", "Wheat", 11.5, 12.5],
    ["Upper", "Maize", 21.5, 22.5],
    ["Lower", "Wheat", 31.5, "32.5 p"],
    ["Lower", "Maize", 41.5, 42.5],
    ["Check", "Sums", 106.5, 110.5],
]


@pytest.fixture
def tab(studio, visit):
    return AddFigures(visit(f"{studio.url}/?page=projects")).start_a_project()


@pytest.mark.thorough
def test_a_real_workbook_and_its_next_release_reach_a_client(tab, tmp_path):
    april, may = (shared(f"corpus/tables/indec/sh_ipc_{month}_26.xls") for month in ("04", "05"))
    officer = tab.officer
    tab.upload(april)
    expect(tab.load_button).to_be_disabled()
    tab.accept_the_proposals()
    series = tab.page.locator(".ms-facts div", has_text=re.compile("^Series")).locator("dd")
    idno = series.inner_text()
    assert "0 revised" in tab.load()
    first, tab.actions = tab.actions, 0

    tab.upload(may)
    tab.says("Ready to load")
    officer.sees("Compared with what the project has")
    officer.sees("New periods: 2026-04")
    expect(tab.cards.first).to_contain_text("Next release")
    tab.load()
    print(f"{first} actions for the first release, and {tab.actions} for the next")
    assert first <= 12
    assert tab.actions <= 3

    officer.link("Publish").click()
    with zipfile.ZipFile(officer.download("Download the server").path()) as archive:
        archive.extractall(tmp_path)

    async def ask():
        server = StdioServerParameters(
            command=SERVER[0], args=[*SERVER[1:], "."], cwd=tmp_path, env=dict(os.environ)
        )
        month = {"start_period": "2017-03", "end_period": "2017-03"}
        async with Client(server) as client:
            record = await client.call_tool("get_series_metadata", {"idno": idno})
            breakdown = re.search(r"[A-Z_]{3,}", str(record.structured_content["disaggregation"]))
            food = {breakdown[0].lower(): "Alimentos y bebidas no alcohólicas"}
            asked = {"idno": idno, "ref_area": "Región GBA", **month, **food}
            return await client.call_tool("get_observations", asked)

    answer = beside_the_browser(ask())
    assert not answer.is_error, answer.content[0].text
    (figure,) = answer.structured_content["observations"]
    assert (figure["OBS_VALUE"], answer.structured_content["UNIT_MEASURE"]) == (3.5, "%")


def test_pointing_mends_a_misread_sheet(tab):
    tab.upload(workbook("harvest.xlsx", {"Sheet1": HARVEST}))
    tab.reads("D6", "Harvest, Lower, Wheat")
    tab.select("A4")
    tab.correct("The areas")
    tab.select("B4")
    tab.correct("A breakdown called…", "Plant")
    expect(tab.legend).to_contain_text("Column B: Breakdown by Plant")
    tab.correct("The unit is…", "tonnes")
    tab.reads("D6", "Harvest, Wheat, Lower, 2023: 32.5 tonnes, provisional")

    tab.select("C8")
    tab.correct("Leave it out")
    expect(tab.sentence).to_have_text('"106.5" is left out: you left it out.')
    tab.press("Undo: ")
    expect(tab.cell("C8")).to_have_attribute("data-part", "figure")

    tab.select("A3", "D7")
    tab.correct("This is the table")
    expect(tab.cell("C8")).not_to_have_attribute("data-part", "figure")
    tab.officer.link("Tools").click()
    tab.officer.sees("Design check")
    tab.officer.link("Data").click()
    tab.says("Load waits for")
    tab.accept_the_proposals()
    assert "8 figures added" in tab.load()


@pytest.mark.thorough
def test_a_sheet_is_read_corrected_and_loaded_by_keyboard_alone(tab):
    keyboard = tab.page.keyboard

    def reach(target, key="Tab"):
        for _ in range(80):
            if target.evaluate("target => target === document.activeElement"):
                return
            keyboard.press(key)
        pytest.fail(f"{key} does not lead to {target}")

    def press(*keys):
        for key in keys:
            keyboard.press(key)
        expect(tab.corrections).to_have_attribute("aria-busy", "false")

    tab.upload(workbook("harvest.xlsx", {"Sheet1": HARVEST}))
    reach(tab.grid)
    press("ArrowRight", "ArrowDown")
    expect(tab.sentence).to_contain_text("2023: 22.5")
    expect(tab.grid).to_have_attribute("aria-activedescendant", re.compile("-D5$"))

    press("Home", "Enter")
    press("ArrowRight")
    expect(tab.corrections.get_by_role("button", name="The areas")).to_be_focused()
    press("Enter")
    expect(tab.legend).to_contain_text("Column A: Area")
    expect(tab.grid).to_be_focused()

    press("ArrowUp", "ArrowRight", "ArrowRight", "Shift+ArrowRight", *["Shift+ArrowDown"] * 3)
    expect(tab.grid.get_by_role("gridcell", selected=True)).to_have_count(8)
    press("Enter")
    expect(tab.corrections.get_by_role("button", name="This is the table")).to_be_focused()
    press("Enter")
    expect(tab.cell("C8")).not_to_have_attribute("data-part", "figure")
    tab.officer.settled()

    reach(tab.officer.button("Accept all the proposals"), "Shift+Tab")
    keyboard.press("Enter")
    tab.says("Ready to load")
    reach(tab.load_button)
    keyboard.press("Enter")
    assert "8 figures added" in tab.loaded()


@pytest.mark.thorough
def test_alike_sheets_are_one_card_and_one_correction(tab):
    def sheet(number):
        rows = [[year, 1000 * number + year % 100 + 0.5, 7.5] for year in range(2020, 2024)]
        return [["Births"], [], ["Year", "Girls", "Scratch"], *rows]

    tab.upload(workbook("births.xlsx", {f"Canton {n}": sheet(n) for n in range(1, 26)}))
    tab.officer.sees("Sheet 1 of 25 alike sheets")
    expect(tab.grid).to_have_count(1)
    expect(tab.cards).to_have_count(0)
    tab.select("C4")
    tab.correct("Left out")
    tab.legend.get_by_role("button", name="The sheet's name").click()
    tab.correct("The areas")
    tab.press("Previous sheet")
    tab.officer.sees("Sheet 25 of 25")
    expect(tab.cell("B5")).to_have_text("25021.5")
    tab.reads("B5", "Canton 25, 2021: 25021.5")
    expect(tab.cell("C5")).to_have_attribute("data-part", "left-out")
    tab.accept_the_proposals()
    assert "100 figures added" in tab.load()


@pytest.mark.thorough
def test_a_sheet_that_cannot_be_read_does_not_block_the_rest(tab):
    sheets = {
        "Rain": [["Series", "Year", "Value"], ["RAIN", 2023, 1.5], ["RAIN", 2024, 2.5]],
        "Undated": [["Thing", "Size"], ["Cup", 1.5], ["Jug", 2.5]],
        "About": [["<img src=x onerror=alert(1)> **Read me**"]],
    }
    tab.upload(workbook("mixed.xlsx", sheets))
    expect(tab.cards).to_have_count(3)
    tab.says("Load waits for")
    tab.press(tab.cards.filter(has_text="No table found"))
    expect(tab.cell("A1")).to_have_text(sheets["About"][0][0])
    expect(tab.page.locator(".ms-sheet img")).to_have_count(0)
    tab.accept_the_proposals()
    tab.says("Ready to load 1 table, and to leave out 1.")

    tab.press(tab.cards.filter(has_text="Undated"))
    tab.press("Take this table back in")
    tab.says("Load waits for")
    tab.press("Leave this table out")
    assert "2 figures added" in tab.load()


@pytest.mark.thorough
def test_a_hundred_thousand_rows_are_seen_through_a_window(tab):
    rows = (f"X,P{n // 100},{1925 + n % 100},{n}.5\n" for n in range(100_000))
    tab.upload(text_file("long.csv", "Series,Area,Year,Value\n" + "".join(rows)))
    expect(tab.grid).to_have_attribute("aria-rowcount", "100002")
    assert tab.grid.get_by_role("row").count() < 150
    tab.press(tab.officer.button("End", exact=True))
    expect(tab.sentence).to_contain_text("P999, 2024: 99999.5")
    expect(tab.cell("D100001")).to_be_in_viewport()
    expect(tab.cell("D1")).to_be_in_viewport()

    tab.page.get_by_role("textbox", name="Go to a row or cell").fill("50002")
    tab.page.keyboard.press("Enter")
    expect(tab.sentence).to_contain_text("P500, 1925: 50000.5")
    expect(tab.cell("D50002")).to_be_in_viewport()
    expect(tab.cell("D50070")).to_have_count(0)
    tab.grid.evaluate("grid => grid.scrollTo(0, grid.scrollHeight)")
    expect(tab.cell("D50070")).to_have_text("50068.5")
    expect(tab.cell("D50048")).to_be_in_viewport()


@pytest.mark.thorough
def test_three_thousand_columns_keep_their_labels_in_view(tab):
    months = [f"{1775 + n // 12}-{n % 12 + 1:02}" for n in range(3000)]
    lines = [["Series", *months], *([name, *(f"{n}.5" for n in range(3000))] for name in "XY")]
    tab.upload(text_file("wide.csv", "".join(",".join(line) + "\n" for line in lines)))
    tab.select("B2")
    tab.page.keyboard.press("Control+End")
    expect(tab.sentence).to_contain_text("December 2024: 2999.5")
    expect(tab.cell("DKK3")).to_be_in_viewport()
    expect(tab.cell("A3")).to_be_in_viewport()
    assert tab.grid.get_by_role("columnheader").count() < 50


@pytest.mark.thorough
def test_an_encoding_is_asked_for_and_stays_changeable(tab):
    places = ["Московская область", "Новосибирская область", "Свердловская область"]
    rows = "".join(f"Население,{place},2024,{n}.5\n" for n, place in enumerate(places))
    tab.upload(text_file("people.csv", f"Series,Area,Year,Value\n{rows}", "cp1251"))
    tab.says("Load waits for 1 answer")
    tab.officer.does_not_see("--encoding")
    tab.officer.field("Encoding").fill("nonsense")
    tab.page.keyboard.press("Enter")
    tab.officer.sees('"nonsense" is not an encoding')
    tab.press("Undo: ")
    expect(tab.officer.field("Encoding")).to_have_value("cp1251")
    tab.accept_the_proposals()
    expect(tab.cell("B2")).to_have_text(places[0])


@pytest.mark.thorough
def test_a_setting_takes_effect_once_and_undo_takes_it_back(tab):
    tab.upload(text_file("rain.csv", "Series,Year,Value\nRAIN,2023,1.5\nRAIN,2024,2.5\n"))
    tab.officer.click("Settings")
    tab.officer.field("The area of every figure, if the file has none").fill("Coast")
    tab.officer.pick("Decimals", "Round as shown")
    tab.page.keyboard.press("Escape")
    tab.reads("C2", "Coast, 2023: 1.5")
    tab.officer.click('Undo: the setting "Decimals"')
    fonts = tab.bar.locator("button p, button code").evaluate_all(
        "parts => parts.map(part => getComputedStyle(part).fontFamily)"
    )
    assert len(set(fonts)) == 1
    tab.officer.click('Undo: the setting "The area')
    expect(tab.officer.button("Undo: ")).to_have_count(0)
    expect(tab.sentence).not_to_contain_text("Coast")


@pytest.mark.thorough
def test_a_file_past_the_limit_is_refused_before_it_is_sent(tab, tmp_path):
    with (file := tmp_path / "huge.csv").open("wb") as stream:
        stream.truncate(1_000_000_001)
    tab.officer.upload(file)
    tab.officer.sees("huge.csv is too large. A file may have up to 1,000 MB.")
    assert not [url for url in tab.officer.requests if url.endswith("/upload")]


def test_a_double_click_on_load_loads_once(tab):
    tab.upload(text_file("rain.csv", "Series,Year,Value\nRAIN,2023,1.5\nRAIN,2024,2.5\n"))
    tab.load_button.dblclick(delay=60)
    assert "2 figures added" in tab.loaded()
    tab.officer.button("Undo").click()
    expect(tab.officer.button("Undo")).to_be_disabled()
    expect(tab.page.get_by_role("tab", name="Search")).to_have_count(0)


@pytest.mark.thorough
def test_a_column_without_a_period_is_left_out_or_given_one(tab):
    table = "Series,2020,2021,2022,Census\nX,1.5,2.5,3.5,4.5\nY,5.5,6.5,7.5,8.5\n"
    tab.upload(text_file("people.csv", table))
    expect(tab.page.get_by_role("checkbox", name="Leave it out")).to_be_checked()
    tab.officer.field("Period of the column").fill("2019")
    tab.page.keyboard.press("Enter")
    tab.says("Ready to load")
    tab.reads("E2", "2019: 4.5")
    tab.page.get_by_text("1 question answered").click()
    tab.page.locator(".st-key-question-rows").get_by_text("Leave it out", exact=True).click()
    expect(tab.cell("E2")).to_have_attribute("data-part", "left-out")
    assert "6 figures added" in tab.load()


@pytest.mark.thorough
def test_a_question_that_only_the_comparison_finds_comes_before_load(tab):
    tab.upload(text_file("rain.csv", "Series,Year,Value\nRAIN,2023,1.5\n"))
    tab.load()
    later = "Series,Sex,Year,Value\nRAIN,Female,2024,2.5\nRAIN,Male,2024,3.5\n"
    tab.upload(text_file("rain.csv", later))
    tab.officer.sees("The earlier figures of RAIN have other breakdowns")
    tab.says("Load waits for 1 answer")
    tab.accept_the_proposals()
    tab.officer.sees("New periods: 2024")
    assert "2 figures added" in tab.load()


@pytest.mark.thorough
def test_a_sheet_is_corrected_and_loaded_in_french(studio, visit):
    officer = visit(f"{studio.url}/?page=projects", locale="fr-FR")
    tab, page = AddFigures(officer), officer.page
    tab.corrections = page.get_by_role("group", name="Corriger la lecture de la sélection")
    tab.load_button = officer.button("Charger", exact=True)
    tab.press("Partir de nos données")
    officer.sees("tels que vous les publiez")
    tab.upload(workbook("harvest.xlsx", {"Sheet1": HARVEST}))

    tab.select("A4")
    tab.correct("Les zones")
    tab.reads("D6", "2023 : 32.5, provisoire")
    tab.select("C8")
    tab.correct("L’écarter")
    expect(tab.sentence).to_have_text("« 106.5 » est écarté : selon votre choix.")
    # A level is picked by its stored key, whatever it is called on the page.
    page.get_by_role("button", name="Ligne d’en-tête").click()
    expect(tab.corrections).to_contain_text("Ligne d’en-tête : à lire comme")

    tab.press("Accepter toutes les propositions")
    tab.says("Prêt à charger 1 tableau.")
    tab.press(tab.load_button)
    officer.sees("8 chiffres ajoutés et 0 révisé")

"""From an office's files or service to an answer, in the browser."""

import pytest
from playwright.sync_api import expect

from tests.browser.adding import AddFigures, text_file
from tests.browser.driving import Studio
from tests.support import recorded_sdmx
from tests.support.loopback import serving

pytestmark = pytest.mark.thorough

TABLE = "Rainfall\n\nRegion;Zone;Year;Value\nNorth;Total;2020;1,250\nNorth;Coast;2020;2,500\n"


def cell(officer, text):
    expect(officer.page.get_by_test_id("stDataFrame").last).to_contain_text(text)


def test_a_file_is_asked_about_loaded_described_tried_and_released_again(officer):
    tab = AddFigures(officer)
    officer.go("Data")
    officer.tab("Add figures")
    tab.upload(text_file("rain 2020.csv", TABLE))
    officer.sees("does not say which series it holds")
    officer.sees('"1,250" may be 1250 or 1.250')
    expect(tab.load_button).to_be_disabled()
    officer.retype("Identifier of the series", "RAIN")
    officer.page.keyboard.press("Enter")
    officer.sees("Answered")
    officer.pick("Decimal mark", "A comma")
    tab.accept_the_proposals()
    tab.reads("D4", "North, 2020: 1.250")
    officer.retype("Licence", "CC BY 4.0")
    assert "2 figures added" in tab.load()

    officer.click("Add what is lacking")
    officer.retype("Unit", "Metres")
    officer.settled()
    officer.reload()
    expect(officer.field("Unit")).to_have_value("Metres")
    officer.click("Save", exact=True)
    officer.go("Breakdowns")
    officer.pick("Total of", "Coast")

    officer.open("get_observations")
    officer.go("Try")
    officer.click("Call", exact=True)
    cell(officer, "2.5")
    officer.sees("UNIT_MEASURE Metres")
    officer.sees("license CC BY 4.0")
    officer.retype(officer.page.get_by_role("textbox", name="start_period"), "last year")
    officer.click("Call", exact=True)
    officer.sees('The model gets this error: start_period "last year" is not a period')

    officer.go("Data")
    officer.tab("Add figures")
    tab.upload(text_file("rain 2021.csv", TABLE.replace("2,500", "2,600")))
    officer.sees("Compared with what the project has")
    officer.sees("2.500 is now 2.600")
    assert "1 revised" in tab.load()


def test_a_column_is_given_another_role_and_a_failed_load_changes_nothing(officer):
    tab = AddFigures(officer)
    officer.go("Data")
    officer.tab("Add figures")
    tab.upload(text_file("t.csv", "Series,Zone,Year,Value\nX,A,2020,1\nX,B,2020,2\n"))
    officer.retype("Licence", "CC BY 4.0")
    tab.select("B2")
    tab.correct("Left out")
    tab.press(tab.load_button)
    tab.says("has a different figure on line 2")
    expect(officer.button("Undo")).to_be_disabled()
    expect(officer.field("Licence")).to_have_value("CC BY 4.0")
    tab.correct("The areas")
    assert "2 figures added" in tab.load()

    officer.tab("Places and codes")
    for row, label in enumerate(("Alpha", "Beta"), start=1):
        officer.field(f"Label, row {row}").fill(label)
    officer.open("list_code_values")
    officer.go("Try")
    officer.click("Call", exact=True)
    cell(officer, "AAlphaBBeta")


def test_an_sdmx_service_is_connected_and_tried_if_the_operator_allows_it(visit, tmp_path):
    with serving(recorded_sdmx.ecb) as allowed, serving(recorded_sdmx.ecb) as other:
        recorded_sdmx.recorded("sdmx_ecb/EXR_structure.xml")  # skips here, and not in a thread
        settings = f'address = "STUDIO_URL"\n[hosts."{allowed.url}"]'
        with Studio(
            tmp_path / "workspace", settings=settings, options=["--allow-anyone"]
        ) as studio:
            officer = visit(studio.url)
            officer.add_source("Connect an SDMX service")
            officer.retype("Address of the service", other.url)
            officer.click("Find its dataflows")
            officer.sees("not among the hosts that the operator has allowed")
            officer.retype("Address of the service", allowed.url)
            officer.click("Find its dataflows")
            officer.pick("Dataflows", "EXR")
            officer.page.keyboard.press("Escape")
            officer.sees("Dimension of the area")
            officer.click("Connect", exact=True)
            officer.sees("1 series · Next release")
            officer.open("get_observations")
            officer.go("Try")
            officer.click("Call", exact=True)
            cell(officer, "1.16078")
    assert other.asked == []

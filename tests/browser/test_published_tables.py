"""The list of what an office publishes, an open table, and release day."""

import pytest
from playwright.sync_api import expect

from manifest_studio.catalog.contents import contents_of
from tests.browser.adding import AddFigures, text_file
from tests.support.loopback import serving
from tests.support.many_tables import put_tables
from tests.support.projects import put_data

pytestmark = pytest.mark.thorough

RAIN = "Series,Year,Value\nRAIN,2022,1.5\nRAIN,2023,2.5\n"


def stored(editing):
    return contents_of(editing.workspace, editing.draft())


def rows(officer):
    return officer.page.locator(".ms-holdings tbody tr")


def heading(officer):
    return officer.page.get_by_role("heading", level=1)


def test_a_table_is_found_among_many_and_has_an_address_of_its_own(colleague, studio, visit):
    put_tables(colleague, 30, 12)
    officer = visit(f"{studio.url}/?page=data")
    officer.sees("30 tables, with 360 series.")
    expect(rows(officer)).to_have_count(25)
    expect(officer.page.locator(".ms-outline")).to_have_count(0)
    officer.sees("Data: 0 errors, 4 warnings")
    officer.click("Next release", exact=True)
    expect(rows(officer).first).to_contain_text("survey 30")
    officer.field("Find a table or a series").fill("t14.12")
    expect(rows(officer)).to_have_count(1)
    expect(rows(officer)).to_contain_text("1 warning")

    officer.go("Visitors, survey 14")
    officer.field("Find a series").fill("item 12")
    expect(officer.page.locator(".ms-series-link")).to_have_count(1)
    officer.page.locator(".ms-series-link").click()
    expect(officer.field("Name")).to_have_value("Visitors, survey 14, item 12")
    expect(officer.page.get_by_role("list", name="Legend").get_by_role("listitem")).to_have_count(3)
    officer.settled()
    link = officer.page.url
    officer.page.go_back()
    expect(officer.field("Name")).to_have_value("Visitors, survey 14, item 1")
    officer.settled()
    officer.page.go_back()
    expect(rows(officer)).to_have_count(1)
    officer.visit(link)
    expect(officer.field("Name")).to_have_value("Visitors, survey 14, item 12")
    expect(officer.page.locator(".ms-series-link[aria-current=true]")).to_contain_text("T14.12")


def test_a_table_is_mended_from_its_finding_and_removed_undoably(colleague, officer, studio):
    put_tables(colleague, 7, 2)
    officer.go("Review")
    officer.click("Data: 0 errors, 1 warning")
    expect(heading(officer)).to_have_text("Permits, survey 7")
    officer.click("Go there")
    expect(officer.field("Licence")).to_be_focused()
    officer.page.keyboard.type("CC BY 4.0")
    officer.field("Footnotes").fill("<b>Provisional</b>")
    officer.click("Save", exact=True)
    officer.sees("Data: 0 errors, 0 warnings")
    officer.pick("Decimals to publish", "2")
    officer.go("Series")
    officer.page.get_by_role("checkbox", name="Headline series").check()
    officer.go("Release")
    officer.field("Release date, row 1").fill("2999-01-31")
    officer.page.keyboard.press("Enter")
    officer.sees("Next release: 2999-01-31")
    fields = ("license", "footnotes", "decimals", "headline")
    series = stored(colleague).series
    assert [[series[idno].get(name) for name in fields] for idno in ("T7.1", "T7.2")] == [
        ["CC BY 4.0", "<b>Provisional</b>", "2", "yes"],
        ["CC BY 4.0", "<b>Provisional</b>", "2", None],
    ]

    officer.double_click("Remove this table")
    expect(rows(officer)).to_have_count(6)
    officer.page.go_back()
    officer.sees("The project has no table T7")
    officer.click("Undo")
    expect(heading(officer)).to_have_text("Permits, survey 7")
    assert stored(colleague).series == series


def test_a_faulty_table_file_is_named_and_leaves_the_other_sources_open(colleague, officer):
    put_data(colleague, series="idno\nA\n", observations="SERIES,TIME_PERIOD,OBS_VALUE\nA,soon,1\n")
    officer.go("Data")
    officer.sees("The tables cannot be read. data/observations.csv, line 2")
    officer.sees("Data: 4 errors")
    officer.click("Add documents")
    officer.sees("Choose documents")


def test_release_day_takes_one_button_and_asks_if_the_file_has_changed(officer, studio):
    tab = AddFigures(officer)
    with serving(lambda asked: site.file) as site:
        site.file = RAIN
        officer.go("Data")
        officer.tab("Add figures")
        officer.field("Or give its address").fill(f"{site.url}/rain.csv")
        officer.click("Fetch the file")
        tab.load()
        officer.tab("What you publish")
        officer.click("Fetch the next release")
        officer.sees("RAIN is up to date.")

        site.file = RAIN + "RAIN,2024,3.5\n"
        officer.double_click("Fetch the next release")
        officer.sees("1 figure added")
        expect(rows(officer)).to_contain_text("2024")

        site.file = "Series,Gauge,Year,Value\nRAIN,Hill,2025,1\nRAIN,Vale,2025,2\n"
        officer.click("Fetch the next release")
        officer.sees('has columns that are new: "gauge"')
        assert studio.changes() == ["Loaded rain.csv", "Fetched RAIN"]
        tab.says("Load waits for 1 answer")
        tab.accept_the_proposals()
        tab.load()
        officer.open_table("RAIN", "Release")
        officer.sees("Latest period: 2025")
        expect(officer.field("Address of the file")).to_have_value(f"{site.url}/rain.csv")
    assert len(site.asked) == 4


def test_the_next_release_of_a_table_may_come_under_any_name(officer, colleague):
    tab = AddFigures(officer)
    officer.go("Data")
    officer.tab("Add figures")
    tab.upload(text_file("births.csv", "Year,Value\n2022,10\n2023,11\n"))
    tab.accept_the_proposals()
    tab.load()
    officer.open_table(section="Release")
    officer.field("Address of the file").fill("our website")
    officer.page.keyboard.press("Enter")
    officer.sees("is not an address like")
    officer.click("Discard")
    officer.click("Load the next release")
    tab.upload(text_file("export (3).csv", "Year,Value\n2024,12\n"))
    officer.sees("New periods: 2024")
    tab.load()
    assert [table.latest_period for table in stored(colleague).tables] == ["2024"]

"""Two releases of an office's table, reviewed by a second person, and the list of places."""

import io

import pytest
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from manifest_studio.catalog.contents import contents_of
from tests.browser.adding import AddFigures, text_file
from tests.support import shared
from tests.support.loading import load_text

pytestmark = pytest.mark.thorough

PROVENANCE = {
    "Release date": "2021-08-27",
    "Source address": "https://stats.example.org/6579",
    "Licence": "CC BY 4.0",
    "Citation": "Population estimates",
}


def load(officer, text):
    officer.go("Data")
    officer.tab("Add figures")
    adding = AddFigures(officer)
    adding.upload(text_file("tabela6579.csv", text))
    adding.accept_the_proposals()
    for label, value in PROVENANCE.items():
        if officer.field(label).count():
            officer.field(label).fill(value)
            officer.settled()
    adding.load()


def test_a_second_person_finds_a_thousandfold_error_in_the_next_release(officer, visit):
    latest = shared("corpus/tables/ibge/tabela6579.csv").read_text(encoding="utf-8-sig")
    lines = (
        line.rpartition(";")[0] if line.count(";") == 8 else line for line in latest.split("\n")
    )
    earlier = "\n".join(lines).replace('"1796460"', '"1790000"')
    officer.go("Projects")
    AddFigures(officer).start_a_project()
    load(officer, earlier)
    officer.open_table()
    officer.click("Accept", exact=True)
    officer.field("Why is it right as it is?").fill("The table is by state only.")
    officer.click("Accept the warning")
    officer.go("Review")
    officer.field("Your name").fill("Test officer")
    officer.click("Approve", exact=True)
    officer.go("Publish")
    officer.click("Publish", exact=True)
    officer.sees("Version 1.0.0 is published")

    load(officer, latest.replace('"881935"', '"881935000"'))
    officer.go("Review")
    officer.click("Ask for a review")
    reviewer = visit(officer.page.get_by_test_id("stCode").inner_text().strip())
    reviewer.sees("Added 1 period, with 27 figures: 2021.")
    aside, rows = (
        reviewer.page.locator(".st-key-aside"),
        reviewer.page.locator(".ms-figures tbody tr"),
    )
    expect(aside).to_contain_text("Acre, 2019: was 881,935, now 881,935,000 (× 1,000)")
    expect(rows).to_contain_text(["Acre Far out of line2019881,935881,935,000× 1,000", "Rondônia"])
    reviewer.click("Chart: Rondônia, 2020")
    expect(reviewer.page.get_by_role("img", name="Rondônia")).to_be_visible()
    content = io.BytesIO(reviewer.download("Download this list").path().read_bytes())
    listed = CalamineWorkbook.from_filelike(content).get_sheet_by_index(0).to_python()
    assert [row[1] for row in listed[1:]] == ["revised"] * 2 + ["added"] * 27

    reviewer.unfold("Comment on these changes")
    reviewer.pick("About", "Acre, 2019")
    reviewer.field("Comment").fill("Three zeros too many?")
    reviewer.field("Your name").fill("Test reviewer")
    reviewer.click("Send")
    reviewer.field("Note").fill("Acre cannot have 881 million people.")
    reviewer.click("Ask for changes")
    officer.sees("Three zeros too many?")
    officer.go("Publish")
    officer.sees("Acre cannot have 881 million people.")
    expect(officer.button("Approve and publish")).to_be_disabled()

    load(officer, latest)
    expect(rows).to_contain_text(["Rondônia 20201,790,0001,796,460+0.4%"])
    reviewer.catch_up()
    reviewer.does_not_see("Far out of line")
    reviewer.click("Approve", exact=True)
    officer.go("Publish")
    officer.click("Publish", exact=True)
    officer.sees("Version 1.0.1 is published")
    officer.sees("The largest revision is from 1,790,000 to 1,796,460")


def test_proposed_places_are_merged_into_the_whole_country(officer, colleague):
    rows = "A,Total,2020,1\nA,Salta,2020,2\nB,Nacional,2020,3\nC,01-TOTAL DEL PAÍS,2020,5\n"
    load_text(colleague, "SERIES,REF_AREA,TIME_PERIOD,OBS_VALUE\n" + rows)
    officer.go("Data")
    officer.tab("Places and codes")
    officer.click("Merge Total · Nacional · 01-TOTAL DEL PAÍS")
    officer.pick("The code that stays", "Nacional")
    expect(officer.page.get_by_label("This is the whole country")).to_be_checked()
    officer.click("Merge them")
    expect(officer.field("Other spellings, row 1")).to_have_value("Total | 01-TOTAL DEL PAÍS | NAT")
    officer.field("Lies in, row 2").fill("total")
    officer.field("Label, row 2").click()
    expect(officer.field("Lies in, row 2")).to_have_value("Nacional")
    officer.field("Lies in, row 1").fill("Salta")
    officer.field("Label, row 1").click()
    officer.sees('"Nacional" cannot lie in "Salta", which lies in it.')
    codes = contents_of(colleague.workspace, colleague.draft()).codes
    assert codes["REF_AREA", "Salta"] == {"parent": "Nacional"}


def test_a_finding_leads_to_its_merge_and_all_proposals_merge_at_once(officer, colleague):
    rows = "A,Salta,2020,1\nA,Jujuy,2020,2\nB,66-SALTA,2020,3\nB,38-JUJUY,2020,4\n"
    load_text(colleague, "SERIES,REF_AREA,TIME_PERIOD,OBS_VALUE\n" + rows)
    officer.go("Data")
    finding = officer.page.locator(".ms-note", has_text='merge "Salta" and "66-SALTA"')
    finding.get_by_role("button").first.click()
    officer.sees('The figures of "66-SALTA" move to "Salta".')
    officer.click("Cancel")
    officer.click("Merge each of the 2 into its first code")
    expect(officer.field("Other spellings, row 1")).to_have_value("66-SALTA")
    expect(officer.field("Other spellings, row 2")).to_have_value("38-JUJUY")


@pytest.mark.parametrize("locale", ["es-ES"])
def test_a_wrong_proposal_is_dismissed_in_spanish(officer, colleague):
    rows = "A,Salta,2020,1\nA,Jujuy,2020,2\nB,66-SALTA,2020,3\nB,38-JUJUY,2020,4\n"
    load_text(colleague, "SERIES,REF_AREA,TIME_PERIOD,OBS_VALUE\n" + rows)
    officer.go("Datos")
    officer.tab("Lugares y códigos")
    officer.click("Mantener separados: Salta · 66-SALTA")
    expect(officer.page.get_by_role("button", name="Fusionar Salta · 66-SALTA")).to_have_count(0)
    expect(officer.page.get_by_role("button", name="Fusionar Jujuy · 38-JUJUY")).to_be_visible()
    plans = contents_of(colleague.workspace, colleague.draft()).readings
    assert plans.distinct_codes == {"REF_AREA": [["66-SALTA", "Salta"]]}

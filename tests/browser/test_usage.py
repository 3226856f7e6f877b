"""From a real server's log to a mended draft; and trying a search."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.support.usage_logs import write_log

pytestmark = pytest.mark.thorough


@pytest.fixture(scope="module")
def log(tmp_path_factory):
    with ThreadPoolExecutor() as thread:  # Playwright has this thread's event loop
        return thread.submit(write_log, tmp_path_factory.mktemp("log") / "usage.jsonl").result()


def bring(officer, log):
    officer.go("Try")
    officer.tab("What people ask")
    officer.upload(log)
    officer.click("Show what people asked")


def test_a_missed_search_is_mended_and_its_replay_succeeds(studio, officer, log):
    bring(officer, log)
    officer.click("Replay the failed calls")
    officer.sees("Failed calls that now succeed: 0 of 7.")
    officer.sees('<img src=x onerror="document.title=1">')
    expect(officer.page.locator("img[src=x], img[src*=':9/']")).to_have_count(0)
    assert studio.changes() == []

    officer.click("Add to a series: dole")
    officer.field("Find the series by its name").fill("unemployment")
    expect(officer.button('Add "dole": Tourist arrivals')).to_have_count(0)
    officer.click('Add "dole": Unemployment rate')
    officer.sees("The draft has changed since")
    officer.click("Replay the failed calls")
    officer.sees("Failed calls that now succeed: 2 of 7.")
    expect(officer.page.get_by_role("listitem").filter(has_text="dole")).to_contain_text(
        "Now succeeds"
    )
    assert studio.changes() == ['Added the word "dole" to LF_UNEMP_PCT']


def test_each_other_line_leads_to_its_remedy(studio, officer, log):
    bring(officer, log)
    officer.click("Add as a spelling: Uplands")
    officer.click('Add "Uplands": Highlands')
    officer.click("Add as a trial question: bitcoin price")
    officer.click("Mark as headline: Gross domestic product")
    officer.click("Reword the input: get_observations · start_period")
    expect(officer.input_description("start_period")).to_be_focused()
    officer.go("Try")
    officer.tab("What people ask")
    officer.click("Replay the failed calls")
    officer.sees("Failed calls that now succeed: 1 of 7.")
    assert studio.changes() == [
        'Added the spelling "Uplands" to HIGH',
        'Added the trial question "bitcoin price"',
        "Marked NA_GDP as a headline series",
    ]


def test_a_search_is_tried_and_mended_on_the_data_page(officer):
    results = officer.page.get_by_role("list", name="Results").get_by_role("listitem")
    officer.go("Data")
    officer.tab("Search")
    officer.field("Search as an assistant would").fill("dole")
    officer.sees('No series matches "dole"')
    officer.click('Add "dole": Unemployment rate')
    expect(results.first).to_contain_text("Unemployment rate")

    officer.field("When people search for, row 1").fill("lasses")
    officer.field("Also look for, row 1").fill("women")
    officer.field("Search as an assistant would").fill("jobless lasses")
    expect(results.first).to_contain_text("SEX F (Female)")
    officer.click("Mark as headline: Unemployment rate")
    expect(results.first).to_contain_text("Headline")

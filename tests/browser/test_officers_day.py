"""The main paths, with every click, upload and filled field counted."""

import os
import zipfile

import pytest
from mcp import Client, StdioServerParameters
from playwright.sync_api import expect

from tests.browser.driving import beside_the_browser
from tests.support import SERVER, shared

WORDING = (
    "Find World Bank indicators on science and technology. Returns the best matches with their "
    "identifiers. Use this first, when you have no identifier."
)


def take(*steps):
    for action, *arguments in steps:
        action(*arguments)
    return len(steps)


@pytest.mark.thorough
def test_from_a_world_bank_download_to_a_client(officer, studio, visit, tmp_path):
    def fill(label, text, person=officer):
        person.page.get_by_role("textbox", name=label).first.fill(text)
        person.settled()

    steps = take(
        (officer.go, "Projects"),
        (officer.click, "Start with our data"),
        (officer.upload, *sorted(shared("corpus/statistics/wdi").iterdir())),
        (fill, "Licence", "CC BY 4.0"),
        (fill, "Citation", "World Development Indicators"),
        (fill, "Source address", "https://data.example.org/wdi"),
    )
    expect(officer.button("Load", exact=True)).to_be_enabled(timeout=180_000)
    officer.button("Load", exact=True).click()
    expect(officer.button("Try the tools")).to_be_visible(timeout=180_000)
    steps += 1 + take((officer.open, "search_series"), (fill, "Description", "Finds indicators."))
    officer.sees("The description is too short")
    steps += take(
        (fill, "Description", WORDING),
        (officer.go, "Try"),
        (officer.click, "Call", True),
    )
    officer.sees("What the model gets")
    officer.does_not_see("The model gets this error")
    steps += take(
        (officer.go, "Review"),
        (fill, "Your name", "Test officer"),
        (officer.click, "Ask for a review"),
    )
    colleague = visit(officer.page.get_by_test_id("stCode").inner_text().strip())
    fill("Your name", "Test colleague", colleague)
    colleague.click("Approve", exact=True)
    steps += take((officer.go, "Publish"), (officer.click, "Publish", True))
    officer.sees("Version 1.0.0 is published")
    with zipfile.ZipFile(officer.download("Download the server").path()) as archive:
        archive.extractall(tmp_path / "export")
    print(f"{steps + 1} actions by the officer, and 2 by the colleague")

    async def ask():
        server = StdioServerParameters(
            command=SERVER[0],
            args=[*SERVER[1:], "."],
            cwd=tmp_path / "export",
            env=dict(os.environ),
        )
        asked = {"idno": "GB.XPD.RSDV.GD.ZS", "ref_area": "KOR", "start_period": "2018"}
        async with Client(server) as client:
            return await client.list_tools(), await client.call_tool("get_observations", asked)

    listing, answer = beside_the_browser(ask())
    figures = answer.structured_content
    assert listing.tools[0].description == WORDING
    assert (figures["observations"][0]["OBS_VALUE"], figures["license"]) == (4.81009, "CC BY 4.0")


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

"""Makes the images in docs/images from a running studio: python -m scripts.screenshots"""

import re
import tempfile
from contextlib import closing
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from manifest_studio.people import Person, Role
from manifest_studio.workspace import Workspace
from manifest_studio.workspace.editing import Editing
from tests.browser.adding import AddFigures, workbook
from tests.browser.driving import Officer, Studio, launch_chromium
from tests.support.many_tables import put_tables
from tests.support.scripted_assistant import Says, calls, scripted

IMAGES = Path(__file__).parents[1] / "docs" / "images"


def take(officer, name):
    officer.settled()
    officer.page.mouse.move(700, 5)
    officer.page.screenshot(path=IMAGES / f"{name}.png")


def _trial(officer):
    def script(question, body):
        names_a_series = "_" in question and "Not for a question that names" in str(body["tools"])
        if "rain" in question or "poem" in question:
            return Says("I have no tool for that.")
        if names_a_series:
            return calls("get_observations", idno=re.search(r"\w+_\w+", question)[0])
        return calls("search_series", query=question)

    with scripted(script) as service:
        for addition in ("", " Not for a question that names a series."):
            officer.open("search_series")
            officer.field("Description").fill(officer.field("Description").input_value() + addition)
            officer.go("Try")
            officer.tab("Trial")
            if not addition:
                officer.field("Its address").fill(service.url)
                officer.field("The model").fill("scripted-stand-in")
                officer.click("Add it")
            officer.click("Start a trial")
            expect(officer.button("Stop")).to_have_count(0)
        officer.click("See the results")
    take(officer, "trial")


def _sheet(officer):
    years = range(2019, 2025)
    rows = [["Harvest by region and crop (invented figures)"], ["Thousand tonnes"]]
    rows += [["Crop", *years]]
    for region, size in (("North", 310), ("South", 180)):
        rows.append([region])
        for share, crop in enumerate(("Wheat", "Maize", "Barley"), start=1):
            figures = [round(size / share + year * 37 % 19 * 1.3, 1) for year in years]
            rows.append([crop, *figures[:-1], f"{figures[-1]} p"])
    rows += [["p Provisional"]]
    officer.go("Data")
    officer.tab("Add figures")
    tab = AddFigures(officer)
    tab.upload(workbook("harvest.xlsx", {"Harvest": rows}))
    tab.select("A4")
    tab.correct("The areas")
    tab.accept_the_proposals()
    tab.reads("G6", "North, 2024")
    officer.page.locator(".st-key-open-card").evaluate("card => card.scrollIntoView()")
    take(officer, "data")


def _tables(officer, studio):
    with closing(Workspace(studio.folder)) as workspace:
        person = Person("another browser", role=Role.EDITOR)
        put_tables(Editing(workspace, workspace.projects()[0].id, person), 8, 4)
    officer.go("Data")
    officer.tab("What you publish")
    take(officer, "tables")


def walk_through(officer, studio):
    officer.go("Publish")
    officer.field("Your name").fill("Example officer")
    officer.click("Approve and publish")
    officer.sees("is published")
    officer.go("Tools")
    original = officer.field("Description").input_value()
    officer.field("Description").fill("Find published series by topic. Returns the best matches.")
    officer.sees("too short")
    take(officer, "editor")

    reworded = original.replace("by topic", "by subject or keyword")
    officer.field("Description").fill(reworded)
    officer.go("Review")
    for old, new in (("Find", "Search the"), ("whenever", "when")):
        officer.page.get_by_text("Comment or suggest a wording").click()
        officer.page.get_by_role("textbox", name="Suggested wording").fill(
            reworded.replace(old, new)
        )
        officer.click("Send")
    officer.click("Ask for a review")
    officer.page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")
    take(officer, "review")
    officer.go("Publish")
    officer.sees("Readiness")
    take(officer, "publish")

    _trial(officer)

    _sheet(officer)
    _tables(officer, studio)


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(Studio(Path(scratch)).start()) as studio,
        sync_playwright() as playwright,
    ):
        context = launch_chromium(playwright).new_context(viewport={"width": 1366, "height": 768})
        walk_through(Officer(context, studio.url), studio)

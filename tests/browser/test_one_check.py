"""Findings on the binding and the data, followed to where they are mended."""

import json

import pytest
from playwright.sync_api import expect

from manifest_studio.catalog.edits import tables
from tests.support import shared
from tests.support.loopback import serving

pytestmark = pytest.mark.thorough

DESCRIPTIONS = {
    "get_data360_data": (
        "Get the figures of one indicator for an economy. Returns each value with its period, unit "
        "and source. Use this when a question asks for a figure."
    ),
    "get_data360_disaggregation": (
        "List the breakdowns of one indicator. Returns each breakdown with the codes that it has "
        "there. Use this before get_data360_data, to choose codes."
    ),
    "get_data360_indicators": (
        "List the indicators of one dataset. Returns the identifier of each indicator in it. Use "
        "this first, when the identifier is not yet known."
    ),
}


def panel(officer):
    return officer.page.locator(".st-key-aside")


def mark(officer, tool):
    return officer.page.locator(".ms-outline").get_by_role("button", name=tool, exact=True)


def test_a_tool_that_nothing_answers_is_marked_and_leads_to_its_binding(officer):
    officer.tab("Answered by")
    officer.pick("Answered by", "Nothing yet")
    officer.tab("Inputs")
    expect(mark(officer, "search_series")).to_have_attribute("data-icon", "error")
    expect(panel(officer)).to_contain_text("The tool cannot be served")
    officer.go("Publish")
    officer.click("Go to Answered by")
    expect(officer.page.get_by_role("combobox", name="Answered by")).to_be_visible()


def test_a_warning_on_the_data_is_followed_from_the_editor_and_accepted(officer, colleague):
    tables.edit_series(colleague, "No licence", {"POP_TOTAL": {"license": ""}})
    expect(panel(officer)).to_contain_text("1 warning")
    officer.click("Next: warning in")
    expect(officer.field("Licence")).to_be_visible()
    officer.sees("say under which licence POP_TOTAL is published")
    officer.click("Accept", exact=True)
    officer.retype("Why is it right as it is?", "The law decides it next year")
    officer.click("Accept the warning")
    officer.sees("Reason: The law decides it next year")
    officer.go("Publish")
    officer.does_not_see("has no licence")


def test_an_imported_api_is_brought_to_a_server_by_following_the_findings(officer, tmp_path):
    description = json.loads(shared("corpus/openapi/worldbank_data360.json").read_bytes())
    reply = description["paths"]["/data360/data"]["get"]["responses"]["200"]["content"]
    sample = reply["application/json"]["examples"]["sample"]["value"]
    with serving(lambda asked: sample if asked.path.endswith("/data") else ["A"]) as api:
        description["servers"] = [{"url": api.url}]
        (file := tmp_path / "data360.json").write_text(json.dumps(description))
        officer.go("Projects")
        officer.tab("Import")
        officer.upload(file)
        officer.click("Start a project with these")
        for tool, text in reversed(DESCRIPTIONS.items()):
            officer.open(tool)
            officer.field("Description").fill(text)
            officer.settled()
        expect(panel(officer)).to_contain_text("Figures would travel without their source")
        expect(officer.button("Add them")).to_have_count(0)
        officer.click("Go to Answered by")
        officer.click("Fetch a sample reply")
        officer.click("Propose the rows and outputs")
        expect(panel(officer)).to_contain_text("pick a field or type a fixed text")
        for name in ("RELEASE", "SOURCE_URL", "license", "citation"):
            officer.pick(name, "Type another")
            officer.page.keyboard.type(f"our {name}\n")
            officer.settled()
        expect(panel(officer)).to_contain_text("0 errors")
        officer.go("Try")
        officer.pick("Tool", "get_data360_data")
        officer.click("Call", exact=True)
        officer.unfold("What the model gets")
        officer.sees("38.7168")
        officer.go("Publish")
        assert officer.download("Download the server").suggested_filename.endswith(".zip")

"""Rewording a nested description, and a second reader's remarks, in the pages."""

import pytest
from playwright.sync_api import expect

from manifest_studio.settings import Assistant, Settings
from manifest_studio.trial import own_assistants
from tests.support import type_into
from tests.support.nested_tool import SECOND_OPTION, import_into
from tests.support.scripted_assistant import scripted
from tests.support.scripted_reader import remarking

pytestmark = pytest.mark.thorough


def test_a_finding_leads_into_a_nested_schema_where_the_text_is_mended(studio, colleague, visit):
    import_into(colleague)
    type_into(colleague, SECOND_OPTION, "TODO explain")
    officer = visit(studio.url)
    # Nothing answers the imported input, which has findings of its own.
    finding = officer.page.locator(".ms-note").filter(has_text="A note to self was left in")
    finding.get_by_role("button", name="Go to the field").click()
    officer.settled()
    field = officer.input_description("each item > value > option 2")
    expect(field).to_be_focused()
    officer.retype(field, "From one value to another.")
    officer.settled()
    expect(finding).to_have_count(0)
    assert colleague.draft().get(SECOND_OPTION) == "From one value to another."


def test_a_second_reader_is_asked_and_its_remarks_are_taken_or_lapse(studio, colleague, visit):
    script = remarking(
        {
            "in": "Find published",
            "quote": "by topic",
            "remark": "It also finds them by <b>name</b>.",
            "replacement": "by topic or name",
        },
        {
            "in": "A few words",
            "quote": "A few words",
            "remark": "The guidance never speaks of words.",
            "other_in": "Statistics Marenia is",
            "other_quote": "Find the series",
        },
    )
    with scripted(script) as service:
        assistant = Assistant("Ours", "openai", service.url, "small")
        own_assistants.keep(colleague.workspace, Settings(), assistant)
        officer = visit(studio.url)
        officer.click("Get a second reading")
        officer.sees("No model has read this design.")
        assert service.asked == []
        officer.click("to read it")
        officer.sees("made 2 remarks")
    officer.click("Go to the field")
    officer.sees("It also finds them by <b>name</b>.")
    officer.sees("The guidance never speaks of words.")
    officer.retype(officer.input_description("query"), "The topic, in a word or two.")
    officer.does_not_see("The guidance never speaks of words.")
    officer.click("See its wording in review")
    officer.click("Accept this wording")
    officer.sees("Lapsed or dismissed since: 2.")
    assert "by topic or name" in studio.stored().tools[0].description

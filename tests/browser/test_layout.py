"""Narrow screens and screen readers."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.thorough

IS_CUT = "part => part.scrollWidth > part.clientWidth || part.scrollHeight > part.clientHeight + 1"


def test_the_menu_is_whole_on_a_phone(officer):
    officer.page.set_viewport_size({"width": 360, "height": 740})
    officer.reload()
    for page in ("Tools", "Data", "Preview", "Try", "Review", "Publish", "Projects"):
        expect(officer.link(page)).to_be_in_viewport(ratio=1)
        assert not officer.link(page).evaluate(IS_CUT)
    officer.go("Review")
    officer.sees("Approval")


def test_the_description_shows_all_its_text_at_any_width(officer):
    for width in (900, 1366, 400):
        officer.page.set_viewport_size({"width": width, "height": 768})
        assert not officer.field("Description").evaluate(IS_CUT)


def test_no_label_gives_a_screen_reader_markdown(officer):
    def names():
        return re.findall(r'- \w+ "(.*)"', officer.page.locator("body").aria_snapshot())

    officer.open("get_observations")
    heard = names()
    for tab in ("Example call", "Answered by"):
        officer.tab(tab)
        heard += names()
    officer.go("Try")
    heard += names()
    officer.open_table(section="Breakdowns")
    heard += names()
    assert {"idno text, required", "sex stands for", "start_period", "Total of SEX"} <= set(heard)
    assert [name for name in heard if "`" in name or "**" in name] == []

"""Each person reads the studio in their own language."""

import pytest
from playwright.sync_api import expect

from manifest_studio.ui.web.language import COOKIE


def reads_in(officer, tag, tools_page):
    expect(officer.link(tools_page)).to_be_visible()
    expect(officer.page.locator("html")).to_have_attribute("lang", tag)


def choose(officer, label, language):
    with officer.page.expect_response(lambda response: "/language?" in response.url):
        officer.pick(label, language)


@pytest.mark.parametrize(
    ("locale", "tag", "tools_page"),
    [("fr-CA", "fr", "Outils"), ("es-419", "es", "Herramientas"), ("ja-JP", "en", "Tools")],
)
def test_the_pages_follow_the_browser(officer, tag, tools_page):
    reads_in(officer, tag, tools_page)
    assert COOKIE not in {cookie["name"] for cookie in officer.page.context.cookies()}


def test_a_choice_keeps_the_place_and_the_typing_and_outlasts_a_reload(studio, officer):
    officer.tab("Outputs")
    address = officer.page.url
    officer.retype("Description", "Typed just before the language changes.")
    choose(officer, "Language", "Español")
    reads_in(officer, "es", "Herramientas")
    assert officer.page.url == address
    assert "Typed just before the language changes." in str(studio.stored())
    officer.page.reload()
    officer.settled()
    reads_in(officer, "es", "Herramientas")
    assert officer.page.url == address

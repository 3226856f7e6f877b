"""A strip of tabs reaches the browser before its tabs do."""

import pytest
from playwright.sync_api import expect

from tests.browser.adding import AddFigures, text_file

pytestmark = pytest.mark.thorough

PAUSE_AFTER_THE_STRIP = """{
    const listen = WebSocket.prototype.addEventListener;
    let queue = Promise.resolve();
    WebSocket.prototype.addEventListener = function (type, listener) {
        async function pass(event) {
            listener(event);
            const isStrip = new TextDecoder().decode(event.data).includes("-tabs-");
            if (isStrip) await window.pause?.();
        }
        const inTurn = (event) => (queue = queue.then(() => pass(event)));
        listen.call(this, type, type === "message" ? inTurn : listener);
    };
}"""


@pytest.fixture
def officer(studio, visit):
    """After each strip, the page's messages wait for `window.pause`, once a test has set it."""
    officer = visit()
    officer.page.add_init_script(PAUSE_AFTER_THE_STRIP)
    officer.visit(studio.url)
    return officer


def test_the_tab_stays_open_when_a_new_strip_arrives_before_its_tabs(officer):
    officer.go("Projects")
    officer.page.evaluate("() => { pause = () => new Promise((end) => setTimeout(end, 500)) }")
    tab = AddFigures(officer).start_a_project()
    tab.upload(text_file("rain.csv", "Series,Year,Value\nRAIN,2023,1.5\nRAIN,2024,2.5\n"))
    assert "2 figures added" in tab.load()
    expect(tab.page.get_by_role("tab", selected=True)).to_have_text("Add figures")


def test_a_tab_that_is_clicked_in_the_middle_of_a_redraw_opens(officer):
    tab = officer.page.get_by_role("tab", name="Answered by")
    officer.page.evaluate("() => { pause = () => new Promise((end) => (resume = end)) }")
    officer.page.evaluate("outbox.send()")
    expect(tab).to_be_disabled()
    tab.click(force=True)
    officer.page.evaluate("() => { pause = null; resume() }")
    officer.settled()
    expect(officer.page.get_by_role("combobox", name="Answered by")).to_be_visible()

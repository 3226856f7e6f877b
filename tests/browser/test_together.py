"""Two browsers on one draft."""

from functools import partial

import pytest
from playwright.sync_api import expect


@pytest.fixture
def other(officer, studio, visit):
    other = visit(studio.url)
    other.sees("Design check")
    other.settled()
    return other


def test_each_sees_the_others_edit_and_keeps_typing(officer, other, studio):
    other.retype("Title", "Half")
    officer.retype("Description", "From the first browser")
    expect(other.field("Description")).to_have_value("From the first browser")
    other.page.keyboard.type(" and whole")
    expect(officer.field("Title")).to_have_value("Half and whole")
    officer.click("Undo")
    tool = studio.stored().tools[0]
    assert tool.description.startswith("Find published")
    assert tool.text("title") == "Half and whole"


@pytest.mark.parametrize("choice", ["Keep mine", "Keep theirs"])
@pytest.mark.thorough
def test_on_one_field_both_texts_are_kept_and_the_later_writer_chooses(
    officer, other, studio, choice
):
    first, later = "The first writer's wording", "Quite another text, typed on without any pause"
    other.field("Description").fill("")
    expect(officer.field("Description")).to_have_value("")
    other.settled()
    # One thread drives both browsers, so the first writer's text is sent by a timer in its page.
    officer.field("Description").evaluate(
        """(field, text) => setTimeout(() => {
            const value = Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value");
            value.set.call(field, text);
            field.dispatchEvent(new Event("input", { bubbles: true }));
        }, 100)""",
        first,
    )
    other.page.keyboard.type(later, delay=50)
    other.sees("while you were writing")
    other.settled()
    expect(other.field("Description")).to_have_value(later)
    other.page.reload()
    other.sees(first)
    other.click(choice)
    kept = later if choice == "Keep mine" else first
    expect(officer.field("Description")).to_have_value(kept)
    expect(other.field("Description")).to_have_value(kept)
    other.does_not_see("while you were writing")
    other.click("Undo")
    (not_kept,) = {first, later} - {kept}
    expect(officer.field("Description")).to_have_value(not_kept)
    other.settled()
    assert studio.stored().tools[0].description == not_kept


def test_a_browser_that_lags_does_not_write_back_what_it_still_shows(officer, studio, visit):
    held = None

    def relay(socket):
        server = socket.connect_to_server()
        for sender, receiver, way in ((socket, server, "up"), (server, socket, "down")):
            sender.on_message(
                lambda message, send=receiver.send, way=way: (
                    send(message) if held is None else held[way].append(partial(send, message))
                )
            )

    watcher = visit("about:blank")
    watcher.page.route_web_socket("**/stream", relay)
    watcher.page.goto(studio.url)
    watcher.sees("Design check")
    watcher.settled()
    held = {"up": [], "down": []}
    officer.retype("Description", "Newer words.")
    for _ in range(2):  # the first is answered with the new text, and the second has the old
        officer.page.wait_for_timeout(3000)
        held["up"].pop(0)()
    officer.settled()
    assert studio.stored().tools[0].description == "Newer words."
    waiting, held = held, None
    for send in waiting["down"]:
        send()
    expect(watcher.field("Description")).to_have_value("Newer words.")

"""Two browsers on one draft."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.thorough

FIRST, LATER = "Finds the first writer's series.", "Finds quite other series."
BOTH = "Finds the first writer's quite other series."


@pytest.fixture
def other(officer, studio, visit):
    return visit(studio.url)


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


@pytest.fixture
def later_writer(officer, lagging, relay):
    """Has typed in a field without seeing that the officer had just changed it."""
    relay.hold_replies()
    officer.field("Description").fill(FIRST)
    officer.settled()
    lagging.retype("Description", LATER)
    relay.release()
    lagging.sees("while you were writing")
    lagging.settled()
    expect(lagging.field("Description")).to_have_value(LATER)
    return lagging


@pytest.mark.parametrize(
    ("choice", "kept", "after_undo"),
    [("Keep mine", LATER, FIRST), ("Keep theirs", FIRST, LATER), ("Keep both", BOTH, FIRST)],
)
def test_on_one_field_both_texts_are_kept_and_the_later_writer_chooses(
    officer, later_writer, studio, choice, kept, after_undo
):
    later_writer.reload()
    later_writer.sees(FIRST)
    later_writer.click(choice)
    expect(officer.field("Description")).to_have_value(kept)
    expect(later_writer.field("Description")).to_have_value(kept)
    later_writer.does_not_see("while you were writing")
    later_writer.click("Undo")
    expect(officer.field("Description")).to_have_value(after_undo)
    assert studio.stored().tools[0].description == after_undo


def test_whoever_loses_their_words_is_told_and_can_have_them_back(officer, later_writer, studio):
    later_writer.click("Keep mine")
    officer.sees("kept their own version")
    officer.sees(FIRST)
    officer.click("Keep both")
    officer.does_not_see("kept their own version")
    assert studio.stored().tools[0].description == "Finds quite other the first writer's series."

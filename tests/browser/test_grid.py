"""The table of questions, which the code labels and the calendar share."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.thorough

PASTE = """(cell, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""
FIRST = {"question": "First?", "expected": "none"}


@pytest.fixture
def asking(lagging, colleague):
    colleague.apply("One question", lambda draft: draft.with_questions([FIRST]))
    lagging.go("Try")
    lagging.tab("Questions")
    return lagging


def test_a_row_typed_faster_than_the_studio_replies_is_one_row(asking, relay, colleague):
    relay.hold_replies()
    asking.field("Question, row 2").click()
    for text in ("Second?", "search_series"):
        asking.page.keyboard.type(text)
        asking.page.keyboard.press("Tab")
    asking.page.keyboard.type("query=")
    relay.release()
    expect(asking.field("Question, row 3")).to_be_visible()
    asking.page.keyboard.type("rain\n")
    asking.click("Remove row 1")
    assert colleague.draft().questions == [
        {"question": "Second?", "expected": "search_series", "arguments": "query=rain"}
    ]


def test_cells_from_a_spreadsheet_fill_rows_and_columns(asking, colleague):
    asking.field("Question, row 2").evaluate(PASTE, 'A?\tnone\r\n"B,\nsplit?"\tsearch_series\r\n')
    asking.settled()
    assert colleague.draft().questions == [
        FIRST,
        {"question": "A?", "expected": "none"},
        {"question": "B,\nsplit?", "expected": "search_series"},
    ]


def test_a_colleagues_entry_in_the_same_cell_is_not_replaced_unseen(asking, colleague):
    asking.retype("First tool, row 1", "mine")
    rows = [FIRST | {"expected": "theirs"}, {"question": "Added?"}]
    colleague.apply("Theirs", lambda draft: draft.with_questions(rows))
    expect(asking.field("Question, row 2")).to_have_value("Added?")
    asking.page.keyboard.press("Enter")
    asking.sees('A colleague wrote "theirs" here')
    assert colleague.draft().questions == rows
    asking.click("Save again")
    assert colleague.draft().questions == [FIRST | {"expected": "mine"}, rows[1]]


def test_a_row_of_a_long_table_is_found_and_changed(asking, colleague):
    rows = [{"question": f"Question {number}?"} for number in range(100)]
    colleague.apply("Many", lambda draft: draft.with_questions(rows))
    asking.field("Find a row").fill("question 77")
    expect(asking.field("Question, row 1")).to_have_value("Question 77?")
    asking.settled()
    asking.field("First tool, row 1").fill("none")
    asking.go("Tools")
    rows[77]["expected"] = "none"
    assert colleague.draft().questions == rows

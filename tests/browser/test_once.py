"""One action has one effect, on what the person saw, and nothing happens without one."""

import pytest
from playwright.sync_api import expect

from manifest_studio.catalog import bindings
from manifest_studio.catalog.edits import apis
from manifest_studio.trial import records
from tests.support import example_manifest, type_into
from tests.support.scripted_assistant import Says, scripted

pytestmark = pytest.mark.thorough

SEARCH = ("tools", "@search_series")


def test_one_undo_straight_after_two_edits_is_one_step(officer, studio):
    officer.unfold("Name, type and limits")
    officer.retype("Title", "Kept")
    officer.retype("Input name", "words")
    officer.click("Undo")
    tool = studio.stored().tools[0]
    assert (tool.text("title"), list(tool.inputs)) == ("Kept", ["query", "limit"])


def test_a_double_click_acts_once(officer, studio, colleague):
    officer.double_click("Add an input")
    officer.double_click("Add a tool")
    officer.double_click("Undo")
    assert studio.changes() == [
        "Added an input to search_series",
        "Added a tool",
        "Undid: Added a tool",
    ]
    officer.unfold("Comment or suggest a wording")
    officer.field("Comment").fill("Once")
    officer.field("Your name").fill("Test officer")
    officer.double_click("Send")
    officer.go("Review")
    officer.field("Note").fill("Too vague")
    officer.double_click("Ask for changes")
    rows = colleague.workspace.database.rows
    assert rows("SELECT text FROM comments") == [("Once",)]
    assert rows("SELECT note FROM decisions") == [("Too vague",)]
    officer.does_not_see("Say in the note")


def test_a_press_counts_when_a_redraw_moves_its_button_before_the_release(
    officer, studio, colleague
):
    officer.page.set_viewport_size({"width": 1366, "height": 1400})
    button = officer.button("Add an input")
    button.hover()
    officer.page.mouse.down()
    place = button.bounding_box()
    type_into(colleague, (*SEARCH, "description"), "A line.\n" * 10)
    officer.catch_up()
    assert button.bounding_box()["y"] > place["y"] + place["height"]
    officer.page.mouse.up()
    officer.settled()
    assert studio.changes()[1:] == ["Added an input to search_series"]


def test_a_press_is_called_off_by_moving_away_before_the_release(officer, studio):
    officer.button("Add an input").hover()
    officer.page.mouse.down()
    officer.field("Description").hover()
    officer.page.mouse.up()
    officer.settled()
    assert studio.changes() == []


def test_a_section_opens_and_closes_at_once_and_hides_no_button(officer):
    animations = officer.page.context.new_cdp_session(officer.page)
    animations.send("Animation.setPlaybackRate", {"playbackRate": 0})
    section = officer.page.locator("details", has_text="Comment or suggest a wording")
    closed_height = section.bounding_box()["height"]
    officer.unfold("Comment or suggest a wording")
    assert section.evaluate("section => section.scrollHeight - section.clientHeight") == 0
    assert section.bounding_box()["height"] > closed_height
    officer.unfold("Comment or suggest a wording")
    assert section.bounding_box()["height"] == closed_height


def test_the_comment_form_does_not_open_again_by_itself(lagging, relay):
    lagging.unfold("Comment or suggest a wording")
    lagging.field("Comment").fill("Once")
    lagging.field("Your name").fill("Test officer")
    lagging.settled()
    relay.longest_piece, relay.longest_delay = 400, 0.05  # the page is drawn part by part
    lagging.click("Send")
    relay.longest_delay = 0
    lagging.tab("Outputs")
    expect(lagging.field("Comment")).to_have_count(0)


def test_a_double_click_starts_one_trial(officer, colleague):
    with scripted(lambda *_: Says("No tool.")) as service:
        officer.go("Try")
        officer.tab("Trial")
        officer.field("Its address").fill(service.url)
        officer.field("The model").fill("small")
        officer.click("Add it")
        officer.double_click("Start a trial")
        expect(officer.button("Stop")).to_have_count(0)
    assert len(records.trials(colleague)) == 1


def test_pressing_again_before_the_reply_is_the_same_action(lagging, relay, studio):
    relay.hold_replies()
    for _ in range(3):
        lagging.button("Add an input").click()
    relay.release()
    lagging.settled()
    assert studio.changes() == ["Added an input to search_series"]


def test_no_button_shows_before_its_click_can_be_caught(studio, visit):
    officer, held = visit(), []
    officer.page.route("**/presses.js", lambda route: held.append(route))
    with officer.page.expect_request("**/presses.js"):
        officer.page.goto(studio.url)
    expect(officer.page.get_by_test_id("stApp")).to_have_attribute(
        "data-test-script-state", "notRunning"
    )
    expect(officer.page.locator(".stButton")).to_have_count(0)
    held[0].continue_()
    officer.click("Add an input")
    assert studio.changes() == ["Added an input to search_series"]


def test_a_press_is_carried_out_whole_while_other_messages_arrive(officer, studio):
    with studio.locked():
        officer.button("Add a tool").click()
        for tab in ("Outputs", "Example call", "Inputs"):
            officer.page.get_by_role("tab", name=tab).click()
    expect(officer.field("Name")).to_have_value("new_tool")
    officer.settled()
    assert studio.changes() == ["Added a tool"]


def test_an_approval_is_not_given_to_words_that_its_page_never_showed(lagging, relay, colleague):
    lagging.go("Review")
    lagging.field("Your name").fill("Test reviewer")
    lagging.page.keyboard.press("Enter")
    lagging.settled()
    relay.hold_replies()
    type_into(colleague, (*SEARCH, "title"), "Unseen")
    lagging.page.evaluate("outbox.send()")  # the studio draws the new title, and it does not arrive
    lagging.button("Approve", exact=True).click()
    relay.release()
    lagging.sees("The draft changed while you were reading")
    assert colleague.workspace.database.rows("SELECT * FROM decisions") == []


def test_a_browser_that_lags_does_not_write_back_what_it_still_shows(
    lagging, relay, studio, colleague
):
    relay.hold_replies()
    type_into(colleague, (*SEARCH, "description"), "Newer words.")
    for tab in ("Outputs", "Inputs"):  # each sends all that Streamlit's widgets hold
        lagging.page.get_by_role("tab", name=tab).click()
    relay.release()
    expect(lagging.field("Description")).to_have_value("Newer words.")
    lagging.settled()
    assert studio.changes() == ["Changed the description of search_series"]


def test_unticking_one_breakdown_withdraws_that_one_only(lagging, relay, studio, colleague):
    for _ in range(2):
        lagging.open_table(section="Breakdowns")
        lagging.go("Try")
    assert studio.changes() == []
    lagging.open_table(section="Breakdowns")
    relay.hold_replies()
    lagging.page.get_by_role("checkbox", name="Offer SEX as an input").uncheck()
    lagging.link("Try").click()
    relay.release()
    lagging.settled()
    assert studio.changes() == ["Withdrew SEX as an input"]
    assert bindings.offered_breakdowns(colleague.draft()) == {"AGE"}


def test_a_pasted_path_and_tab_leave_the_tool_bound(officer, colleague):
    colleague.apply("API", lambda draft: apis.add_api(draft, "https://api.example.org"))
    officer.tab("Answered by")
    officer.click("Answer it from")
    bound = colleague.draft().binding.raw["tools"]["search_series"]
    officer.field("Path").fill("/series/{query}")
    officer.page.keyboard.press("Tab")
    officer.settled()
    draft = colleague.draft()
    assert draft.get((*apis.request_of(draft, SEARCH[1]), "path")) == "/series/{query}"
    assert draft.binding.raw["tools"]["search_series"] == bound


def test_a_half_typed_name_reaches_no_other_text(officer, studio, colleague):
    officer.retype("Name", "find")
    officer.sees("press Enter to save")
    type_into(colleague, (*SEARCH, "title"), "Meanwhile")
    expect(officer.field("Title")).to_have_value("Meanwhile")
    officer.page.keyboard.type("_series\n")
    officer.settled()
    wording = example_manifest()["tools"][1]["description"]
    assert studio.stored().tools[1].description == wording.replace("search_series", "find_series")


def test_a_refused_name_leaves_the_old_one(officer, studio):
    officer.retype("Name", "get_obs")
    officer.settled()
    officer.page.keyboard.type("ervations")
    officer.sees('Another tool already goes by "get_observations"')
    officer.go("Preview")
    officer.sees("Not yet saved: the name of search_series")
    assert studio.stored().raw == example_manifest()
    officer.click("Discard")
    officer.go("Tools")
    expect(officer.field("Name")).to_have_value("search_series")
    officer.sees("all changes saved")


@pytest.mark.parametrize("key", ["ArrowDown", "ArrowUp"])
def test_an_arrow_in_a_list_chooses_nothing(officer, studio, key):
    officer.unfold("Name, type and limits", 1)
    officer.page.get_by_role("combobox", name="Type").press(key)
    officer.page.keyboard.press("Escape")
    officer.settled()
    assert studio.changes() == []

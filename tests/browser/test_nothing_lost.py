"""What was typed outlives the studio, the tab and the project."""

import pytest
from playwright.sync_api import expect

from manifest_studio import projects
from tests.browser.driving import Officer

pytestmark = pytest.mark.thorough


@pytest.mark.parametrize("tab", ["stays open", "is closed"])
def test_words_typed_while_the_studio_is_down_are_saved_when_it_is_back(officer, studio, tab):
    officer.retype("Description", "Saved words")
    officer.settled()
    studio.kill()
    officer.page.keyboard.insert_text(" and the last ones")
    officer.sees("The studio cannot be reached")
    officer.does_not_see("all changes saved")
    if tab == "is closed":
        officer.page.close()
    studio.start()
    if tab == "is closed":
        officer = Officer(officer.page.context, studio.url)
    officer.settled()
    officer.sees("all changes saved")
    expect(officer.field("Description")).to_have_value("Saved words and the last ones")
    assert studio.stored().tools[0].description == "Saved words and the last ones"
    officer.click("Add a tool")
    assert studio.changes()[-1] == "Added a tool"


def test_a_press_whose_reply_died_with_the_studio_is_not_repeated(lagging, relay, studio, visit):
    watcher = visit(studio.url)
    relay.hold_replies()
    lagging.button("Add a tool").click()
    watcher.sees("new_tool")
    studio.kill()
    studio.start()
    relay.release()
    lagging.settled()
    lagging.sees("new_tool")
    assert studio.changes() == ["Added a tool"]


def remove_project(colleague):
    projects.start_empty(colleague.workspace, colleague.person)
    colleague.workspace.set_removed(colleague.person, colleague.project, True)


def test_someone_typing_in_a_removed_project_is_told_and_keeps_the_text(officer, colleague):
    officer.retype("Title", "Before")
    officer.settled()
    remove_project(colleague)
    officer.sees("The project Example (fictional) has been removed")
    officer.page.keyboard.type(" and after")
    officer.sees("Not yet saved: the title of search_series")
    officer.reload()
    officer.sees("Before and after")
    officer.click("Bring it back")
    officer.click("Save again")
    assert colleague.draft().manifest.tools[0].text("title") == "Before and after"


def test_a_review_link_to_a_removed_or_unknown_project_approves_nothing(studio, visit, colleague):
    remove_project(colleague)
    for project, news in (colleague.project, "has been removed"), ("0", "studio does not have"):
        reviewer = visit(f"{studio.url}/?project={project}&page=review")
        reviewer.sees(news)
        expect(reviewer.button("Approve")).to_have_count(0)


def test_returning_to_try_shows_the_example_again(officer):
    officer.open("get_observations")
    for page in ("Data", "Tools", "Review"):
        officer.go("Try")
        series = officer.page.get_by_role("combobox", name="idno (required)", exact=True)
        expect(series).to_have_value("LF_UNEMP_PCT: Unemployment rate")
        officer.go(page)


def test_back_and_forward_go_through_the_places_visited(officer):
    officer.open("get_observations")
    officer.go("Review")
    officer.tab("History")
    officer.page.go_back()
    officer.sees("The link to send to reviewers")
    officer.settled()
    officer.page.go_back()
    expect(officer.field("Name")).to_have_value("get_observations")
    officer.retype("Title", "Typed, then Back")
    officer.page.go_back()
    expect(officer.field("Name")).to_have_value("search_series")
    officer.settled()
    officer.page.go_forward()
    expect(officer.field("Title")).to_have_value("Typed, then Back")

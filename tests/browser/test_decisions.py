"""Objections, published versions and the repository, as the pages show them."""

import json
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from playwright.sync_api import expect

from manifest_server.manifest.yaml_text import write_yaml
from manifest_studio import projects
from manifest_studio.people import Person, Role
from manifest_studio.publishing.destination import choose
from manifest_studio.publishing.publish import publish
from manifest_studio.review.approvals import Review, decide
from manifest_studio.settings import Settings
from manifest_studio.trial import by_hand
from manifest_studio.workspace import Workspace
from manifest_studio.workspace.editing import Editing
from tests.support import acting_as, example_manifest, type_into
from tests.support.repositories import Office

pytestmark = pytest.mark.thorough

ALONE = Settings()
SEARCH = ("tools", "@search_series")
TITLE = (*SEARCH, "title")


@pytest.fixture
def writer(studio):
    """A colleague who works on the running studio's project without a browser."""
    with closing(Workspace(studio.folder)) as workspace:
        person = Person("the writer's browser", "Test writer", role=Role.PUBLISHER)
        yield Editing(workspace, workspace.projects()[0].id, person)


@pytest.fixture
def open_page(studio, visit, writer):
    return lambda page: visit(f"{studio.url}/?project={writer.project}&page={page}")


def published(editing, **options):
    with ThreadPoolExecutor() as thread:  # Playwright has this thread's event loop
        return thread.submit(publish, Review.now(editing, ALONE), approve=True, **options).result()


def manifest_in(download):
    with zipfile.ZipFile(download.path()) as archive:
        manifest = json.loads(archive.read("tool_manifest.json"))
    return manifest["version"], manifest["tools"][0]["title"]


def test_an_objection_stops_publishing_until_its_author_withdraws_it(writer, open_page):
    published(writer)
    type_into(writer, TITLE, "Refused wording")
    officer, colleague = open_page("publish"), open_page("review")
    expect(officer.button("Approve and publish")).to_be_enabled()
    colleague.field("Note").fill("Too vague")
    colleague.field("Your name").fill("Test colleague")
    colleague.click("Ask for changes")
    officer.sees("It stands until it is withdrawn")
    officer.sees("Too vague")
    expect(officer.button("Approve and publish")).to_be_disabled()
    colleague.click("Withdraw my request")
    expect(officer.button("Approve and publish")).to_be_enabled()
    officer.field("Your name").fill("Test officer")
    officer.click("Approve and publish")
    officer.sees("Version 1.0.1 is published")


@pytest.mark.parametrize("page", ["review", "publish"])
def test_the_next_approver_sees_what_was_asked_for(writer, open_page, page):
    chair = acting_as(writer, "Test chair")
    decide(Review.now(chair, ALONE), "refused", "Too vague")
    decide(Review.now(chair, ALONE), "rework", "Name the base year", "tools/@get_series_metadata")
    type_into(writer, TITLE, "Better wording")
    officer = open_page(page)
    officer.sees("The draft has changed since. Check that it was answered.")
    officer.sees("A meeting left get_series_metadata to be changed")
    officer.sees("Name the base year")


def test_each_published_version_and_the_draft_download_as_what_they_are(writer, open_page):
    decide(Review.now(writer, ALONE), "agreed", "At the first meeting", "/".join(SEARCH))
    published(writer)
    type_into(writer, TITLE, "Approved wording")
    published(writer)
    type_into(writer, TITLE, "Unapproved wording")
    officer = open_page("publish")
    latest = officer.download("Download the server")
    assert latest.suggested_filename == "statistics-example-1.0.1-server.zip"
    assert manifest_in(latest) == ("1.0.1", "Approved wording")

    officer.pick("Which version", "The draft")
    draft = officer.download("Download the server as a draft")
    assert draft.suggested_filename == "statistics-example-1.0.2-draft-server.zip"
    assert manifest_in(draft) == ("1.0.2-draft", "Unapproved wording")

    officer.pick("Which version", "Version 1.0.0")
    officer.sees("Version 1.0.0, published by Test writer, approved by Test writer.")
    minutes = officer.download("Minutes as Markdown")
    assert "At the first meeting" in minutes.path().read_text(encoding="utf-8")
    assert manifest_in(officer.download("Download the server")) == ("1.0.0", "Search the series")


def test_the_meeting_still_gives_its_minutes_after_publishing(writer, open_page):
    decide(Review.now(writer, ALONE), "agreed", "At the first meeting", "/".join(SEARCH))
    published(writer)
    officer = open_page("review")
    officer.tab("Meeting")
    minutes = officer.download("Minutes to print")
    assert "At the first meeting" in minutes.path().read_text(encoding="utf-8")


def test_the_server_stays_ticked_and_a_kept_file_is_named(writer, open_page, tmp_path):
    office = Office(tmp_path)
    choose(writer, ALONE, str(office.bare), "mcp")
    office.merge(published(writer, with_server=True).branch)
    (office.clone / "mcp/Dockerfile").write_text("FROM ours\n")
    office.push()
    type_into(writer, TITLE, "Second")
    officer = open_page("publish")
    expect(officer.page.get_by_role("checkbox", name="Put the runnable server")).to_be_checked()
    officer.field("Your name").fill("Test officer")
    officer.click("Approve and publish")
    officer.sees("Kept as changed outside the studio: Dockerfile.")


def test_a_folder_that_another_project_uses_needs_a_tick(writer, open_page, tmp_path):
    office, workspace, person = Office(tmp_path), writer.workspace, writer.person
    other = Editing(workspace, projects.start_from_example(workspace, person, "documents"), person)
    for editing in (writer, other):
        choose(editing, ALONE, str(office.bare), "mcp")
    published(other)
    officer = open_page("publish")
    officer.sees("also used by the project Documents example")
    expect(officer.button("Approve and publish")).to_be_disabled()
    officer.page.get_by_text("Publish into that folder all the same").click()
    expect(officer.button("Approve and publish")).to_be_enabled()


def test_an_answer_is_graded_against_the_prompt_on_the_page(writer, open_page):
    officer = open_page("try")
    officer.tab("Without an assistant")
    officer.click("Make the prompt")
    officer.sees("Suppose that you have the tools below")
    questions = enumerate(by_hand.shuffled_questions(writer.draft()), 1)
    lines = [f"{number}. {[*question.expected, 'none'][0]}" for number, question in questions]
    added = [{"question": f"What about {letter}?", "expected": "none"} for letter in "abcdef"]
    writer.apply("Added", lambda draft: draft.with_questions([*draft.questions, *added]))
    officer.sees("The draft has changed since this prompt was made")
    officer.field("Its answer").fill("\n".join(lines))
    officer.click("Record the answer")
    officer.sees(f"Wrong tool: 0% (0 of {len(lines)}")


def test_the_strict_and_the_plain_list_have_different_names(open_page):
    officer = open_page("preview")
    officer.page.get_by_role("radio", name="OpenAI").first.click()
    officer.settled()
    officer.page.get_by_text("Strict mode", exact=True).click()
    assert (
        officer.download("this list (strict)").suggested_filename
        == "tools.openai.strict.draft.json"
    )
    officer.page.get_by_text("Strict mode", exact=True).click()
    officer.does_not_see("(strict)")
    assert officer.download("Download this list").suggested_filename == "tools.openai.draft.json"


def test_opening_a_yaml_manifest_with_comments_says_that_they_are_not_kept(open_page, tmp_path):
    file = tmp_path / "tool_manifest.yaml"
    file.write_text("# Agreed with IT\n" + write_yaml(example_manifest()), encoding="utf-8")
    officer = open_page("projects")
    officer.page.locator("input[type=file]").set_input_files(file)
    officer.sees("tool_manifest.yaml has 1 comment")

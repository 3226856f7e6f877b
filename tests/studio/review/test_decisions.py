"""Objections, version numbers, and what is kept of a published version."""

import io
import json
import subprocess
import sys
import zipfile
from contextlib import closing

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from manifest_studio import projects
from manifest_studio.cli import main
from manifest_studio.design.edits import EditRefused, items
from manifest_studio.export import server
from manifest_studio.export.obstacles import Obstacle
from manifest_studio.i18n import bundled_translator, reading_with
from manifest_studio.people import STUDIO
from manifest_studio.publishing.editions import editions
from manifest_studio.publishing.outgoing import NotPublished
from manifest_studio.publishing.publish import publish
from manifest_studio.review import history, markdown, threads
from manifest_studio.review.approvals import Review, decide
from manifest_studio.review.minutes import minutes_of
from manifest_studio.review.reservations import reservations
from manifest_studio.settings import Settings
from manifest_studio.workspace import Workspace
from manifest_studio.workspace.comments import set_resolved
from manifest_studio.workspace.editing import Editing
from tests.released.contents import WRITER
from tests.support import REPOSITORY, acting_as, type_into

SEARCH = ("tools", "@search_series")
TITLE, NAME, VERSION = (*SEARCH, "title"), (*SEARCH, "name"), ("server", "version")


def review_by(editing):
    return Review.now(editing, Settings())


def approve_and_publish(editing):
    return publish(review_by(editing), approve=True)


@pytest.fixture
def writer(editing):
    """Has published version 1.0.0."""
    writer = acting_as(editing, "Writer")
    approve_and_publish(writer)
    return writer


@pytest.fixture
def objector(writer):
    """Has asked for changes to the writer's new title."""
    type_into(writer, TITLE, "Refused wording")
    objector = acting_as(writer, "Objector")
    decide(review_by(objector), "refused", "Too vague")
    return objector


@pytest.mark.parametrize(
    "attempt",
    [
        lambda writer: None,
        lambda writer: decide(review_by(writer), "requested"),
        lambda writer: decide(review_by(writer), "approved"),
        lambda writer: type_into(writer, VERSION, "3.0.0"),
        lambda writer: type_into(writer, TITLE, "Refused  wording "),
        lambda writer: type_into(writer, TITLE, "Other", "Refused wording"),
        lambda writer: writer.apply("Questions", lambda draft: draft.with_questions([])),
    ],
    ids=["at once", "asked", "approved", "numbered", "spaced", "there and back", "questions"],
)
def test_only_a_real_change_gets_past_an_objection(writer, objector, attempt):
    attempt(writer)
    with pytest.raises(NotPublished, match="Objector asked for changes: Too vague"):
        approve_and_publish(writer)
    assert len(review_by(writer).publications) == 1


def test_an_objection_made_after_the_page_was_drawn_stands_too(writer):
    type_into(writer, TITLE, "Refused wording")
    shown = review_by(writer)
    assert shown.objections == []
    decide(review_by(acting_as(writer, "Objector")), "refused", "No")
    with pytest.raises(NotPublished, match="asked for changes"):
        publish(shown, approve=True)
    assert review_by(writer).approvals == []


def test_only_its_author_withdraws_an_objection(writer, objector):
    with pytest.raises(EditRefused, match="no request"):
        decide(review_by(writer), "withdrawn")
    decide(review_by(objector), "withdrawn")
    assert (reservations(review_by(writer)), review_by(writer).is_approved) == ([], False)
    assert approve_and_publish(writer).version == "1.0.1"


def test_an_overtaken_objection_is_shown_until_its_author_approves(writer, objector):
    type_into(writer, TITLE, "Better wording")
    decide(review_by(writer), "approved")
    (shown,) = reservations(review_by(writer))
    assert (shown.note, shown.blocks_publishing) == ("Too vague", False)
    assert review_by(writer).is_approved
    decide(review_by(objector), "approved")
    assert reservations(review_by(writer)) == []
    type_into(writer, TITLE, "Refused wording")
    assert review_by(writer).status == "Objector asked for changes."


def test_the_number_follows_from_the_changes_as_they_are_at_publication(writer):
    type_into(writer, NAME, "find_series")
    decide(review_by(writer), "requested")
    decide(review_by(writer), "approved")
    assert review_by(writer).proposed_version == "2.0.0"
    writer.undo()
    assert not review_by(writer).has_news
    type_into(writer, TITLE, "Other")
    assert approve_and_publish(writer).version == writer.draft().manifest.version == "1.0.1"
    assert not review_by(writer).has_news


def test_a_higher_number_that_a_person_typed_is_used_and_a_lower_one_is_no_news(writer):
    type_into(writer, VERSION, "0.9.0")
    assert not review_by(writer).has_news
    type_into(writer, VERSION, "2026.1.0")
    assert approve_and_publish(writer).version == "2026.1.0"
    history.restore(writer, review_by(writer).publications[-1].revision)
    type_into(writer, TITLE, "Other")
    assert approve_and_publish(writer).version == "2026.1.1"


def test_a_number_that_the_studio_put_in_the_draft_is_worked_out_afresh(writer):
    type_into(writer, TITLE, "Other")
    numbered = writer.draft().set(VERSION, "2.0.0")
    with writer.acting():
        writer.workspace.record(writer.project, STUDIO, numbered, "Any", given_version="2.0.0")
    assert approve_and_publish(writer).version == "1.0.1"


def test_what_a_meeting_left_to_be_changed_is_shown_until_it_is_dealt_with(writer):
    def shown():
        return [(left.note, left.state) for left in reservations(review_by(writer))]

    metadata = ("tools", "@get_series_metadata")
    for item, note in ((SEARCH, "Shorter"), (metadata, "Name the base year")):
        decide(review_by(writer), "rework", note, "/".join(item))
    type_into(writer, TITLE, "Short")
    untouched = ("Name the base year", "It has not been changed since.")
    assert shown() == [("Shorter", "It has been changed since."), untouched]
    approve_and_publish(writer)
    assert shown() == [untouched]
    decide(review_by(writer), "agreed", "", "/".join(metadata))
    assert shown() == []


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_a_published_version_is_kept_whole(writer, objector, monkeypatch):
    threads.comment(objector, TITLE, "Say what is searched")
    decide(review_by(objector), "agreed", "With the new title", "/".join(SEARCH))
    type_into(writer, TITLE, "Approved wording")
    approve_and_publish(writer)
    (published, _) = editions(review_by(writer))
    files, minutes = unzipped(published.server()), minutes_of(published.review)
    for text in minutes:
        for piece in ("Approved by Writer", "Too vague", "what is searched", "With the new title"):
            assert piece in text

    type_into(writer, TITLE, "Unapproved wording")
    writer.apply("Removed", lambda draft: items.remove(draft, ("files", "data/calendar.csv")))
    threads.comment(writer, TITLE, "An afterthought")
    set_resolved(writer, threads.threads(writer)[0], True)
    approve_and_publish(writer)
    stricter = [Obstacle(None, None, "A later release's rule")]
    monkeypatch.setattr(server, "obstacles_to_export", lambda _: stricter)
    later = editions(review_by(writer))[1]
    assert later.file_stem == "statistics-example-1.0.1"
    assert (unzipped(later.server()), minutes_of(later.review)) == (files, minutes)
    manifest = json.loads(files["tool_manifest.json"])
    assert (manifest["version"], manifest["tools"][0]["title"]) == ("1.0.1", "Approved wording")
    assert "data/calendar.csv" in files and "draft" not in files["README.md"]


def test_minutes_that_were_kept_without_an_outline_stay_as_they_were_written(writer):
    (published,) = editions(review_by(writer))
    english = minutes_of(published.review)
    writer.workspace.database.rows("UPDATE minutes SET outline = NULL, outline_messages = NULL")
    with reading_with(bundled_translator("es")):
        assert minutes_of(published.review) == english


def test_every_download_of_a_draft_says_so_and_opens_again_without_the_mark(writer):
    type_into(writer, TITLE, "Unapproved wording")
    published, draft = editions(review_by(writer))
    assert "Unapproved" not in published.manifest("json").text
    assert draft.file_stem == "statistics-example-1.0.1-draft"
    files = unzipped(draft.server()) | unzipped(draft.bundle())
    for name in ("tool_manifest.json", "server.json", "manifest.json"):
        assert json.loads(files[name])["version"] == "1.0.1-draft"
    assert 'version = "1.0.1.dev0"' in files["pyproject.toml"]
    for text in (files["README.md"], files["reference.html"], draft.reference_page()):
        assert "This is a draft" in text
    assert "Review of the draft" in minutes_of(draft.review).markdown
    assert json.loads(draft.manifest("json").text)["draft"] is True
    for text in (draft.manifest("json").text, files["tool_manifest.json"]):
        assert (
            projects.open_manifest(text.encode(), "m.json")
            == draft.review.numbered_draft.manifest.raw
        )


def test_what_release_0_1_published_can_be_downloaded_with_its_minutes(tmp_path):
    backup = REPOSITORY / "tests/released/0.1/workspace.zip"
    assert main(["restore", str(backup), "--workspace", str(tmp_path)]) == 0
    with closing(Workspace(tmp_path)) as workspace:
        (project,) = (entry for entry in workspace.projects() if entry.name == "Rain")
        review = review_by(Editing(workspace, project.id, WRITER))
        published, _ = editions(review)
        files, minutes = unzipped(published.server()), minutes_of(published.review).markdown
        with reading_with(bundled_translator("fr")):
            assert "Approuvé par Test reader" in minutes_of(published.review).markdown
        assert (review.proposed_version, review.is_approved) == ("1.0.1", True)
    assert "Chercher" not in files["tool_manifest.json"] + minutes
    assert "RAIN" in files["data/observations.csv"]
    assert "Approved by Test reader" in minutes


PUBLISHER = """
import sys
from pathlib import Path
from manifest_studio.people import Person, Role
from manifest_studio.publishing.outgoing import NotPublished
from manifest_studio.publishing.publish import publish
from manifest_studio.review.approvals import Review
from manifest_studio.settings import Settings
from manifest_studio.workspace import Workspace
from manifest_studio.workspace.editing import Editing

folder, project, name = sys.argv[1:]
person = Person(name, name, role=Role.PUBLISHER)
shown = Review.now(Editing(Workspace(Path(folder)), project, person), Settings())
print("ready", flush=True)
input()
try:
    print(publish(shown).version)
except NotPublished as refusal:
    print(refusal)
"""


@pytest.mark.thorough
def test_two_processes_on_one_workspace_publish_once(writer):
    type_into(writer, TITLE, "Other")
    decide(review_by(writer), "approved")
    command = [sys.executable, "-c", PUBLISHER, writer.workspace.folder, writer.project]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen([*command, name], **pipes) for name in ("First", "Second")]
    assert [process.stdout.readline() for process in processes] == ["ready\n"] * 2
    for process in processes:
        print(file=process.stdin, flush=True)
    outcomes = sorted(process.communicate()[0].strip() for process in processes)
    assert outcomes == ["1.0.1", "Nothing has changed since version 1.0.1 was published."]
    assert len(review_by(writer).publications) == 2


def test_the_markdown_minutes_read_as_plain_text(writer, objector):
    text = minutes_of(review_by(writer)).markdown
    assert "`" not in text and "\\" not in text
    assert "\n## search_series\n" in text
    assert "Objector asked for changes: Too vague\n" in text


MARKUP = [*"\\`*_[]()<>!#&|~-+=.:^$ a1é", "&amp;", "http://a.example", "www.a.example", "@a", "\n"]


@given(st.lists(st.sampled_from(MARKUP), max_size=12).map("".join))
@example("[-old-](new)\n[a]: b\n1. one\n===\na | b\n:-|-")
def test_any_text_renders_from_markdown_as_itself(text):
    tokens = MarkdownIt().enable(["table", "strikethrough"]).parse(markdown.paragraph(text))
    assert {token.type for token in tokens} <= {"paragraph_open", "inline", "paragraph_close"}
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} <= {"text", "hardbreak", "code_inline"}
    assert "".join(child.content or "\n" for child in inline).split() == text.split()
    plain = "".join(child.content for child in inline if child.type == "text")
    assert "://" not in plain and "www." not in plain

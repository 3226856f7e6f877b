from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from manifest_server.runtime.gaps import ANSWERED_BY
from manifest_studio import projects
from manifest_studio.catalog.edits import tables
from manifest_studio.design.edits import EditRefused, items
from manifest_studio.people import NotAllowed, Role
from manifest_studio.publishing import destination, incoming
from manifest_studio.publishing.publish import publish
from manifest_studio.review import history, minutes, threads
from manifest_studio.review.approvals import Review, decide
from manifest_studio.settings import Settings
from manifest_studio.workspace.comments import set_resolved
from tests.support import acting_as, example_manifest, type_into

ALONE, STRICT = Settings(), Settings(review={"independent_approval": True})
SEARCH = ("tools", "@search_series")
TITLE, NAME = (*SEARCH, "title"), (*SEARCH, "name")
MARKUP = "<script>x</script> ![a](http://a.example/b) ``` | =1+1 --force\n# Heading www.a.example"


@pytest.fixture
def writer(editing):
    return acting_as(editing, "Writer")


@pytest.fixture
def reader(editing):
    return acting_as(editing, "Reader")


def test_history_names_who_and_shows_a_run_of_typing_once(editing):
    type_into(editing, TITLE, "F", "Fi", "Find")
    editing.workspace.named(editing.person, "  Named   Later ")
    assert [(entry.author, entry.label) for entry in history.entries(editing, 9)] == [
        ("Named Later", "Changed the title of search_series"),
        ("Named Later", "Started the project"),
    ]
    assert editing.workspace.person(editing.person.id).name == "Named Later"


def test_a_field_an_input_a_tool_or_everything_is_restored_as_a_new_change(writer):
    start, query = writer.workspace.head(writer.project), (*SEARCH, "inputs", "@query")
    type_into(writer, TITLE, "Other")
    type_into(writer, NAME, "find_series")
    writer.apply(
        "Removed",
        lambda draft: items.remove(items.remove(draft, query), ("tools", "@get_observations")),
    )
    history.restore(writer, start, TITLE)
    assert (writer.draft().get(TITLE), writer.draft().get(NAME)) == (
        "Search the series",
        "find_series",
    )
    history.restore(writer, start, query)
    tool = writer.draft().manifest.tools[0]
    assert (list(tool.inputs), tool.required, tool.example["query"]) == (
        ["query", "limit"],
        ["query"],
        "unemployment",
    )
    history.restore(writer, start, SEARCH)
    history.restore(writer, start, ("tools", "@get_observations"))
    assert writer.draft().manifest.raw == example_manifest()
    type_into(writer, TITLE, "Again")
    history.restore(writer, start)
    assert writer.draft().manifest.raw == example_manifest()
    writer.undo()
    assert writer.draft().get(TITLE) == "Again"


def test_threads_follow_renames_and_one_suggestion_is_accepted(writer, reader):
    address = (*SEARCH, "inputs", "@query", "schema", "description")
    threads.comment(reader, address, "Too long", "Short")
    threads.comment(writer, address, "", "Shorter")
    type_into(writer, NAME, "find_series")
    type_into(writer, (*address[:4], "name"), "words")
    (thread,) = threads.threads(writer)
    assert thread.label(writer.draft()) == "the description of the input words in find_series"
    with pytest.raises(EditRefused, match="just been changed"):
        threads.accept(writer, thread, thread.comments[0], "An older text")
    threads.accept(writer, thread, thread.comments[0], writer.draft().get(address))
    (thread,) = threads.threads(writer)
    assert writer.draft().get(address) == "Short"
    assert ([comment.accepted for comment in thread.comments], bool(thread.resolved_at)) == (
        [1, 0],
        True,
    )
    writer.apply("Removed", lambda draft: items.remove(draft, SEARCH))
    assert thread.label(writer.draft()).endswith("(since removed)")


@pytest.mark.parametrize(
    "change",
    [
        lambda editing: type_into(editing, TITLE, "Other"),
        lambda editing: type_into(editing, (*SEARCH, ANSWERED_BY), None),
        lambda editing: tables.edit_catalog(
            editing, "Edit", lambda catalog: catalog.calendar.clear()
        ),
    ],
    ids=["wording", "binding", "data"],
)
def test_an_approval_is_for_that_exact_content(writer, reader, change):
    shown = Review.now(reader, ALONE)
    decide(shown, "approved")
    assert Review.now(reader, ALONE).status == "Approved by Reader."
    change(writer)
    assert not Review.now(reader, ALONE).is_approved
    assert "lapsed" in Review.now(reader, ALONE).status
    with pytest.raises(EditRefused, match="while you were reading"):
        decide(shown, "approved")


def test_a_request_for_changes_stands_until_its_author_or_the_content_changes(writer, reader):
    decide(Review.now(reader, ALONE), "refused", "Too vague")
    decide(Review.now(writer, ALONE), "approved")
    assert not Review.now(writer, ALONE).is_approved
    decide(Review.now(reader, ALONE), "approved")
    assert Review.now(writer, ALONE).is_approved


def test_the_operator_can_demand_a_second_person(writer, reader):
    type_into(writer, TITLE, "Other")
    decide(Review.now(writer, ALONE), "approved")
    assert not Review.now(writer, STRICT).is_approved
    for same_person in (writer, acting_as(writer, "WRITER")):
        with pytest.raises(NotAllowed, match="someone else"):
            decide(Review.now(same_person, STRICT), "approved")
    decide(Review.now(reader, STRICT), "approved")
    publish(Review.now(writer, STRICT))
    type_into(reader, TITLE, "The reader's own")
    decide(Review.now(writer, STRICT), "approved")
    assert Review.now(writer, STRICT).is_approved
    assert Review.now(writer, STRICT).proposed_version == "1.0.1"


def test_roles_are_enforced_by_the_services(writer, reader):
    type_into(writer, TITLE, "Other")
    threads.comment(reader, TITLE, "", "Suggested")
    decide(Review.now(reader, ALONE), "approved")
    viewer, (thread,) = acting_as(writer, "Viewer", Role.VIEWER), threads.threads(writer)
    workspace, editor = viewer.workspace, acting_as(writer, "Editor", Role.EDITOR)
    before = list(workspace.database._connection.iterdump())
    for forbidden in (
        lambda: type_into(viewer, TITLE, "Mine"),
        lambda: viewer.apply("Removed", lambda draft: items.remove(draft, SEARCH)),
        viewer.undo,
        lambda: viewer.settle(TITLE, keep_mine=True),
        lambda: history.restore(viewer, 1),
        lambda: threads.comment(viewer, TITLE, "Hello"),
        lambda: set_resolved(viewer, thread, True),
        lambda: threads.accept(viewer, thread, thread.comments[0], "Other"),
        lambda: decide(Review.now(viewer, ALONE), "approved"),
        lambda: tables.edit_catalog(viewer, "Edit", lambda catalog: catalog.calendar.clear()),
        lambda: incoming.bring_in(viewer, ALONE),
        lambda: projects.start_empty(workspace, viewer.person),
        lambda: workspace.set_removed(viewer.person, viewer.project, True),
        lambda: workspace.rename_project(viewer.person, viewer.project, "Mine"),
        lambda: publish(Review.now(editor, ALONE)),
        lambda: destination.choose(editor, ALONE, "/somewhere", ""),
        lambda: destination.choose(writer, Settings(on_loopback=False), "/somewhere", ""),
    ):
        with pytest.raises(NotAllowed):
            forbidden()
    assert list(workspace.database._connection.iterdump()) == before


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def test_the_minutes_hold_everything_and_peoples_text_stays_text(writer):
    decide(Review.now(writer, ALONE), "approved")
    publish(Review.now(writer, ALONE))
    odd = acting_as(writer, MARKUP.replace("\n", " "))
    type_into(odd, NAME, MARKUP)
    type_into(odd, (*SEARCH, "description"), MARKUP)
    threads.comment(odd, TITLE, MARKUP, MARKUP)
    decide(Review.now(odd, ALONE), "rework", MARKUP, "/".join(SEARCH))
    review = Review.now(writer, ALONE)
    for html in (
        minutes.minutes_of(review).html,
        MarkdownIt().enable("table").render(minutes.minutes_of(review).markdown),
    ):
        page = Page(html)
        assert not {"script", "img", "a", "link", "table", "pre"} & set(page.tags)
        assert page.tags.count("h1") == 1
        for piece in (
            "<script>x</script>",
            "To be changed",
            "Renamed the tool",
            "too short",
            "Suggestion by",
        ):
            assert piece in page.text

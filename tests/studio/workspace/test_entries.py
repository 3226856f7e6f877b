"""What a browser sends for a field, as the workspace takes it."""

from contextlib import closing
from dataclasses import replace

import pytest

from manifest_server.runtime.gaps import ANSWERED_BY
from manifest_studio.design.edits import EditRefused
from manifest_studio.design.edits.notation import Notation
from manifest_studio.design.merge import both_texts
from manifest_studio.review.approvals import Review, decide
from manifest_studio.settings import Settings
from manifest_studio.workspace import ProjectRemoved, Workspace, replacements, unsent
from manifest_studio.workspace.entries import FieldEntry, enter_in_box, enter_in_field
from tests.support import acting_as, example_manifest, type_into

SEARCH = ("tools", "@search_series")
TITLE, NAME = (*SEARCH, "title"), (*SEARCH, "name")
TEXT = Notation("text")


def enter_title(editing, number, text):
    return enter_in_field(
        editing, FieldEntry("run", number, text, "Search the series"), TITLE, TEXT
    )


def test_an_entry_that_is_repeated_or_overtaken_writes_nothing_even_after_a_restart(editing):
    enter_title(editing, 1, "One")
    enter_title(editing, 2, "One two")
    editing.undo()
    head = editing.workspace.head(editing.project)
    with closing(Workspace(editing.workspace.folder)) as restarted:
        for number, text in ((2, "One two"), (1, "One")):
            enter_title(replace(editing, workspace=restarted), number, text)
    assert (editing.workspace.head(editing.project), editing.conflicts()) == (head, [])


def test_an_entry_over_a_value_that_its_writer_never_saw_waits_for_a_choice(editing, colleague):
    enter_title(editing, 1, "Mine")
    type_into(colleague, TITLE, "Theirs")
    assert enter_title(editing, 2, "Mine, and more") == "Mine, and more"
    assert editing.draft().get(TITLE) == "Theirs"
    assert [conflict.value for conflict in editing.conflicts()] == ["Mine, and more"]


def test_a_run_goes_on_after_a_refusal_and_after_its_text_was_tidied(editing):
    def rename(number, text):
        entry = FieldEntry("run", number, text, "search_series")
        return enter_in_field(editing, entry, NAME, Notation("name"))

    with pytest.raises(EditRefused, match="already goes by"):
        rename(1, "get_observations")
    assert [rename(2, " find_one "), rename(3, "find_all")] == ["find_one", "find_all"]
    assert (editing.draft().get(NAME), editing.conflicts()) == ("find_all", [])


def test_a_repeated_entry_does_not_refill_a_box_that_was_sent(editing):
    entry = FieldEntry("run", 1, "A remark", "")
    enter_in_box(editing, entry, "comment", start="")
    assert unsent.read(editing, "comment") == "A remark"
    unsent.keep(editing, "comment", None)
    enter_in_box(editing, entry, "comment", start="")
    assert unsent.read(editing, "comment") is None


@pytest.mark.parametrize(
    "address",
    [("files", "data/series.csv"), ("binding", "sources", "tables", "kind"), SEARCH, ()],
)
def test_an_entry_reaches_only_what_a_form_shows(editing, address):
    with pytest.raises(EditRefused, match="No form has that field"):
        enter_in_field(editing, FieldEntry("run", 1, "x", ""), address, TEXT)


def test_the_words_of_an_option_are_never_stored_as_a_source_and_an_operation(editing):
    with pytest.raises(EditRefused, match="from the list"):
        type_into(editing, (*SEARCH, ANSWERED_BY), "The API: GET /series")


def test_a_removed_project_takes_no_edit_and_no_decision(editing):
    reviewer = Review.now(acting_as(editing, "Test reviewer"), Settings())
    editing.workspace.set_removed(editing.person, editing.project, True)
    for act in (lambda: enter_title(editing, 1, "Late"), lambda: decide(reviewer, "approved")):
        with pytest.raises(ProjectRemoved):
            act()
    assert editing.draft().manifest.raw == example_manifest()
    editing.workspace.set_removed(editing.person, editing.project, False)
    assert enter_title(editing, 1, "Late") == "Late"


def test_keeping_ones_own_tells_the_writer_and_needs_their_latest_words(editing, colleague):
    type_into(colleague, TITLE, "Theirs")
    enter_title(editing, 1, "Mine")
    type_into(colleague, TITLE, "Theirs, and more")
    with pytest.raises(EditRefused, match="has changed again"):
        editing.keep_mine(TITLE, "Theirs")
    editing.keep_mine(TITLE, "Theirs, and more")
    told = replacements.pending_notices(editing.workspace, editing.project, colleague.person)
    assert [(notice.address, notice.value) for notice in told] == [(TITLE, "Theirs, and more")]


@pytest.mark.parametrize(
    ("first", "second", "both"),
    [
        (
            "Finds series. Use it first.",
            "Finds series. It is free.",
            "Finds series. Use it first. It is free.",
        ),
        ("One\n\ntwo", "Three", "One\n\ntwo Three"),
        ("a b", "a b c", "a b c"),
        ("", "Mine", "Mine"),
    ],
)
def test_both_texts_lose_no_word(first, second, both):
    assert both_texts(first, second) == both

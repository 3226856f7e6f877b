import sqlite3
from contextlib import closing

import pytest

from manifest_server import InputError
from manifest_studio import projects
from manifest_studio.design.edits import EditRefused, items
from manifest_studio.workspace import NotSaved, Workspace, migrations
from tests.support import example_manifest, type_into

SEARCH = ("tools", "@search_series")
TITLE, DESCRIPTION, NAME = ((*SEARCH, key) for key in ("title", "description", "name"))


def test_a_text_past_the_limit_is_refused(editing):
    with pytest.raises(EditRefused, match="1,000,000 characters"):
        type_into(editing, DESCRIPTION, "x" * 1_000_001)
    assert editing.draft().manifest.raw == example_manifest()


def test_a_run_of_typing_is_one_step_to_undo_and_redo(editing):
    type_into(editing, TITLE, "F", "Fi", "Find")
    type_into(editing, DESCRIPTION, "New")
    editing.undo()
    assert editing.next_undo() == "Changed the title of search_series"
    editing.undo()
    assert (editing.draft().manifest.raw, editing.next_undo()) == (example_manifest(), None)
    editing.redo()
    assert editing.draft().get(TITLE) == "Find"
    type_into(editing, TITLE, "Other")
    assert editing.next_redo() is None


def test_a_paragraph_wiped_in_the_middle_of_a_run_comes_back(editing):
    type_into(editing, DESCRIPTION, "A", "A whole paragraph, just typed.", "x")
    editing.undo()
    assert editing.draft().get(DESCRIPTION) == "A whole paragraph, just typed."


def test_half_typed_names_leave_no_trace(editing):
    type_into(editing, NAME, "f", "find", "find_", "find_series")
    tools = editing.draft().manifest.tools
    assert tools[0].id == "search_series"
    assert tools[1].description == example_manifest()["tools"][1]["description"].replace(
        "search_", "find_"
    )


def test_undo_leaves_a_colleagues_later_work(editing, colleague):
    editing.apply("Removed", lambda draft: items.remove(draft, ("tools", "@get_observations")))
    type_into(colleague, TITLE, "Theirs")
    colleague.apply("Added", lambda draft: items.add_item(draft, "tools", "+new"))
    editing.undo()
    manifest = editing.draft().manifest
    assert [tool.name for tool in manifest.tools] == [
        *(t["name"] for t in example_manifest()["tools"]),
        "new_tool",
    ]
    assert manifest.tools[0].text("title") == "Theirs"


def test_undo_never_overwrites_a_colleagues_text(editing, colleague):
    type_into(editing, TITLE, "Mine")
    type_into(colleague, TITLE, "Theirs")
    with pytest.raises(EditRefused, match="the title of search_series has been changed"):
        editing.undo()
    assert (editing.draft().get(TITLE), editing.next_undo()) == ("Theirs", None)


def test_a_text_for_a_tool_that_was_just_removed_is_kept(editing, colleague):
    seen = editing.draft().get(TITLE)
    colleague.apply("Removed", lambda draft: items.remove(draft, SEARCH))
    editing.write(TITLE, seen, "Typed too late")
    assert [conflict.value for conflict in editing.conflicts()] == ["Typed too late"]
    assert (len(editing.draft().manifest.tools), colleague.conflicts()) == (3, [])
    colleague.undo()
    editing.settle(TITLE, keep_mine=True)
    assert (editing.draft().get(TITLE), editing.conflicts()) == ("Typed too late", [])


def test_an_edit_lands_on_its_field_after_a_colleagues_rename(editing, colleague):
    address = (*SEARCH, "example", "@query")
    type_into(colleague, (*SEARCH, "inputs", "@query", "name"), "words")
    editing.write(address, "unemployment", "prices")
    assert editing.draft().manifest.tools[0].example == {"words": "prices", "limit": 3}


def test_a_workspace_that_cannot_be_written_says_not_saved(editing):
    editing.workspace.database.rows("PRAGMA query_only = ON")
    with pytest.raises(NotSaved, match="Not saved"):
        type_into(editing, TITLE, "Lost?")
    assert editing.draft().manifest.raw == example_manifest()


def test_a_downloaded_draft_opens_without_its_mark(editing):
    projects.replace_manifest(editing, b'{"draft": true, "server": "s", "tools": null}', "m.json")
    assert editing.draft().manifest.raw == {"server": "s", "tools": None}
    with pytest.raises(InputError, match="is not a manifest: it is a list"):
        projects.replace_manifest(editing, b"[]", "m.json")


def test_a_later_format_is_reached_by_migration_and_refused_by_this_release(editing, monkeypatch):
    folder, version = editing.workspace.folder, len(migrations.STEPS)
    type_into(editing, TITLE, "Before")
    editing.workspace.close()
    with monkeypatch.context() as patch:
        patch.setattr(migrations, "STEPS", [*migrations.STEPS, "CREATE TABLE a (b); SELECT broken"])
        with pytest.raises(InputError, match="broken"):
            Workspace(folder)
        migrations.STEPS[-1] = "CREATE TABLE a (b)"
        with closing(Workspace(folder)) as later:
            assert later.draft(later.head(editing.project)).get(TITLE) == "Before"
    assert (folder / f"workspace.db.version-{version}").exists()
    before = (folder / "workspace.db").read_bytes()
    with pytest.raises(InputError, match=f"format version {version + 1}"):
        Workspace(folder)
    assert (folder / "workspace.db").read_bytes() == before


def test_another_file_is_not_taken_for_a_workspace(tmp_path):
    with closing(sqlite3.connect(tmp_path / "workspace.db")) as other:
        other.execute("CREATE TABLE accounts (name)")
    with pytest.raises(InputError, match="another program's"):
        Workspace(tmp_path)

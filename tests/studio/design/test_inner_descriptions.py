"""The descriptions inside nested schemas are fields like any other."""

import pytest

from manifest_server.common.values import ABSENT
from manifest_server.manifest.listing import listed_tool
from manifest_server.manifest.schemas import without_descriptions
from manifest_studio.design.edits import fields
from manifest_studio.design.labels import label
from manifest_studio.importers import wording
from manifest_studio.review import threads
from manifest_studio.ui.widgets import model_view
from tests.support import acting_as, draft_of, type_into
from tests.support.nested_tool import (
    FIELD,
    FILTERS,
    FIRST_OPTION,
    OUTPUT,
    SECOND_OPTION,
    SPAN_START,
    TOOL,
    import_into,
    nested_manifest,
)


@pytest.mark.parametrize(
    ("address", "words"),
    [
        (FIELD, "field filters > each item > field"),
        (SECOND_OPTION, "field filters > each item > value > option 2"),
        (SPAN_START, "definition Span > start"),
        (OUTPUT, "output idno"),
    ],
)
def test_one_is_written_named_and_undone_and_the_structure_stays(editing, address, words):
    import_into(editing)
    before = editing.draft()
    assert address in before.inner_descriptions(TOOL)
    type_into(editing, address, "New words.")
    after = editing.draft()
    assert after.get(address) == "New words."
    for schema in (FILTERS, (*TOOL, "inputSchemaExtras"), (*TOOL, "outputSchema")):
        assert without_descriptions(after.get(schema)) == without_descriptions(before.get(schema))
    assert label(address, after) == f"the description of the {words} in search_series"
    editing.undo()
    assert editing.draft().content == before.content


@pytest.mark.parametrize("address", [FIELD, SECOND_OPTION, SPAN_START])
def test_a_finding_leads_to_the_inner_description(address):
    draft = fields.write(draft_of(nested_manifest()), address, "TODO say what this is.")
    assert [draft.address_of(finding.place) for finding in draft.findings] == [address]


def test_undo_keeps_a_colleagues_wording_of_another_option(editing, colleague):
    import_into(editing)
    type_into(editing, FIRST_OPTION, "Mine.")
    type_into(colleague, SECOND_OPTION, "Theirs.")
    editing.undo()
    draft = editing.draft()
    assert (draft.get(FIRST_OPTION), draft.get(SECOND_OPTION)) == ("One wanted value.", "Theirs.")


def test_words_for_a_field_that_was_just_removed_are_kept_aside(editing, colleague):
    import_into(editing)
    colleague.apply("Removed", lambda draft: draft.set(SPAN_START[:3], ABSENT))
    editing.write(SPAN_START, ABSENT, "The first of them.")
    assert editing.draft().get(SPAN_START[:3]) is ABSENT
    assert [conflict.value for conflict in editing.conflicts()] == ["The first of them."]


def test_it_follows_a_rename():
    name = ("tools", "@get_series_metadata", "name")
    draft = fields.write(draft_of(nested_manifest()), name, "describe_series")
    assert draft.get(FIELD) == "A field of describe_series."


def test_a_suggested_wording_is_accepted(editing):
    import_into(editing)
    threads.comment(acting_as(editing, "Reviewer"), SECOND_OPTION, "", "From one value to another.")
    (thread,) = threads.threads(editing)
    threads.accept(editing, thread, thread.comments[0], "A span of wanted values.")
    assert editing.draft().get(SECOND_OPTION) == "From one value to another."


def test_it_comes_back_from_the_wording_spreadsheet():
    draft = draft_of(nested_manifest())
    rows = (
        "Kind,Name,Input,Field,Text\n"
        "tool,search_series,(definitions) > Span > start,description,Its first value."
    )
    changes, _ = wording.rewordings_in(rows.encode(), "w.csv", draft)
    assert wording.apply_rewordings(draft, changes).get(SPAN_START) == "Its first value."


def test_the_models_view_shows_them():
    draft = draft_of(nested_manifest()).set(SPAN_START, "Its first value.")
    shown = model_view.readable(listed_tool(draft.tool(TOOL[1]), None))
    assert all(draft.get(address) in shown for address in (FIELD, SECOND_OPTION, SPAN_START))

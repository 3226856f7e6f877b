"""A description inside a nested schema is reviewed as a text, and not as a block of JSON."""

from manifest_server.common.values import ABSENT
from manifest_studio.design.diff.changes import changes_between
from manifest_studio.design.diff.versions import Bump
from manifest_studio.review.threads import fields_of
from tests.support import draft_of
from tests.support.nested_tool import FIELD, SECOND_OPTION, SPAN_START, TOOL, nested_manifest


def test_each_rewording_is_a_change_of_its_own():
    old = draft_of(nested_manifest())
    new = old.set(SECOND_OPTION, "A span.").set(SPAN_START, "Its first value.")
    assert [(c.address, c.old, c.new, c.bump) for c in changes_between(old, new)] == [
        (SECOND_OPTION, "A span of wanted values.", "A span.", Bump.PATCH),
        (SPAN_START, ABSENT, "Its first value.", Bump.PATCH),
    ]


def test_a_change_of_structure_beside_it_still_breaks():
    old = draft_of(nested_manifest())
    new = old.set(FIELD, "Its number.").set((*FIELD[:-1], "type"), "integer")
    assert [change.bump for change in changes_between(old, new)] == [Bump.PATCH, Bump.MAJOR]


def test_it_can_be_commented_on():
    assert {FIELD, SPAN_START} <= set(fields_of(draft_of(nested_manifest()), TOOL))

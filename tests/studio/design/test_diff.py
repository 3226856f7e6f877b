import json

import pytest
from hypothesis import given, settings

from manifest_server.common.values import ABSENT, with_value
from manifest_studio.cli import main
from manifest_studio.common.bundled import EXAMPLE
from manifest_studio.design.diff import Bump, changes_between, next_version, overall_bump
from manifest_studio.design.diff.wording import (
    change_html,
    release_note,
    word_diff_html,
    word_edits,
)
from manifest_studio.design.edits import fields
from tests.server.check.test_cases import damaged_manifests
from tests.support import draft_of, example_draft, example_manifest

SEARCH = ("tools", 0)
LIMIT, QUERY = ((*SEARCH, "inputs", name) for name in ("limit", "query"))
TEXT = {"type": "string", "description": "Words"}
EXAMPLE_TOOLS = example_manifest()["tools"]
OUTPUTS = EXAMPLE_TOOLS[0]["outputs"]


def changed(*changes):
    manifest = example_manifest()
    for path, value in changes:
        manifest = with_value(manifest, path, value)
    return draft_of(manifest)


def bump(old, new):
    return overall_bump(change.bump for change in changes_between(old, new)).word


@pytest.mark.parametrize(
    ("forwards", "backwards", "changes"),
    [
        ("none", "none", [(("version",), "9.0.0")]),
        ("none", "none", [(SEARCH, dict(reversed(EXAMPLE_TOOLS[0].items())))]),
        ("patch", "patch", [((*SEARCH, "description"), "Other words")]),
        ("patch", "patch", [((*QUERY, "description"), "Other words")]),
        ("patch", "patch", [((*SEARCH, "example", "limit"), 4)]),
        ("patch", "patch", [((*SEARCH, "outputs"), OUTPUTS[::-1])]),
        ("patch", "patch", [(("tools",), EXAMPLE_TOOLS[::-1])]),
        ("patch", "patch", [(("resources", 0, "text"), "Other guidance")]),
        ("minor", "major", [(("tools", 4), {"name": "list_topics"})]),
        ("minor", "major", [((*SEARCH, "inputs", "topic"), TEXT)]),
        ("minor", "major", [((*SEARCH, "outputs"), [*OUTPUTS, "universe"])]),
        ("minor", "major", [((*LIMIT, "maximum"), 50)]),
        ("minor", "major", [((*LIMIT, "minimum"), ABSENT)]),
        ("minor", "major", [((*SEARCH, "required"), ABSENT)]),
        ("minor", "major", [(("resources", 3), {"uri": "stats://methods"})]),
        ("minor", "minor", [((*LIMIT, "default"), 3)]),
        (
            "major",
            "major",
            [((*SEARCH, "inputs", "topic"), TEXT), ((*SEARCH, "required"), ["query", "topic"])],
        ),
        ("major", "minor", [((*LIMIT, "minimum"), 2)]),
        ("major", "minor", [((*QUERY, "enum"), ["a"])]),
        ("major", "minor", [((*QUERY, "maxLength"), 9)]),
        ("major", "minor", [((*SEARCH, "readOnlyHint"), False)]),
        ("major", "major", [(("prompts", 0, "text"), "On {topic} in {place}")]),
        ("major", "major", [((*LIMIT, "type"), "string")]),
        ("major", "major", [((*SEARCH, "name"), "find_series")]),
        ("major", "major", [((*SEARCH, "outputs", 0), "id")]),
        ("major", "minor", [(("tools",), None)]),
    ],
)
def test_a_change_is_classed_by_what_it_does_to_a_caller(forwards, backwards, changes):
    assert (bump(changed(), changed(*changes)), bump(changed(*changes), changed())) == (
        forwards,
        backwards,
    )


def test_choices_are_compared_as_sets_at_any_depth():
    def with_choices(*choices):
        return changed(
            (QUERY, {"type": "array", "items": {"type": "string", "enum": list(choices)}})
        )

    old = with_choices("a", "b")
    assert [bump(old, with_choices(*new)) for new in ("ba", "abc", "a", "ac")] == [
        "patch",
        "minor",
        "major",
        "major",
    ]


def test_a_rename_is_a_rename_even_after_a_trip_through_files():
    tool = ("tools", "@get_observations")
    draft = fields.write(example_draft(), (*tool, "name"), "get_figures")
    draft = fields.write(draft, (*tool, "inputs", "@ref_area", "name"), "place")
    draft = draft.set((*tool, "description"), "New").set(
        (*tool, "inputs", "@ref_area", "schema", "description"), "New"
    )
    reread = type(draft).of(draft.manifest.raw, draft.binding, {})
    for new, by_key in ((draft, True), (reread, False)):
        breaking = [
            change.summary
            for change in changes_between(example_draft(), new, by_key)
            if change.bump > Bump.PATCH
        ]
        assert breaking == [
            "Renamed the tool get_observations to get_figures",
            "Renamed the input ref_area of get_figures to place",
        ]


@pytest.mark.thorough
@settings(max_examples=150)
@given(damaged_manifests(), damaged_manifests())
def test_designs_with_errors_can_be_compared(old, new):
    assert changes_between(draft_of(old), draft_of(old)) == []
    changes = changes_between(draft_of(old), draft_of(new))
    assert bool(release_note(changes)) == any(change.bump for change in changes)


def test_words_are_marked_and_stay_text():
    assert list(word_edits("Find the old series.", "Find a new series.")) == [
        ("kept", "Find "),
        ("removed", "the old"),
        ("added", "a new"),
        ("kept", " series."),
    ]
    assert next(word_edits("搜索数据", "搜索序列")) == ("kept", "搜索")
    assert "<ins>&lt;b&gt;</ins>" in word_diff_html("", "<b>")


def test_an_accepted_warning_is_shown_by_its_title_and_reason():
    entry = {"rule": "name-not-verb", "tool": "prices", "fingerprint": "0a", "reason": "Known so"}
    draft = example_draft()
    (change,) = changes_between(draft, draft.set(("server", "accepted"), [entry]))
    assert ">prices · The name does not start with a verb · Known so<" in change_html(change)


def test_the_next_version():
    assert [next_version("1.4.2", bump) for bump in (Bump.PATCH, Bump.MINOR, Bump.MAJOR)] == [
        "1.4.3",
        "1.5.0",
        "2.0.0",
    ]
    assert next_version("v2 beta", Bump.MINOR) == "2.1.0"


def test_the_command(example, capsys):
    def diff(*arguments):
        status = main(["diff", *map(str, arguments), "--format", "json"])
        return status, json.loads(capsys.readouterr().out or "null")

    assert diff(EXAMPLE, example) == (0, {"bump": "none", "changes": []})
    (example / "data/calendar.csv").unlink()
    assert diff(EXAMPLE, example)[1]["bump"] == "patch"
    file = example / "tool_manifest.json"
    file.write_text(file.read_text().replace('"maximum": 20', '"maximum": 10'))
    status, report = diff(EXAMPLE, file)
    assert (status, report["bump"]) == (1, "major")
    assert [(change["tool"], change["old"], change["new"]) for change in report["changes"]] == [
        ("search_series", 20, 10)
    ]
    assert diff(EXAMPLE, example / "absent.json") == (2, None)

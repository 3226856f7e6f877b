import pytest

from manifest_server import list_tools
from manifest_server.check import all_findings, check_manifest
from manifest_server.common.values import ABSENT
from manifest_server.runtime.gaps import ANSWERED_BY
from manifest_studio.common.bundled import EXAMPLE
from manifest_studio.design.edits import EditRefused, fields, fixes, items
from manifest_studio.design.edits.typed import from_text
from tests.support import connected, draft_of, example_draft, example_manifest

SEARCH, DATA, CODES = (
    ("tools", f"@{name}") for name in ("search_series", "get_observations", "list_code_values")
)


@pytest.mark.anyio
@pytest.mark.parametrize(
    "draft", [example_draft(), draft_of(example_manifest())], ids=["bound", "bound by name"]
)
async def test_renamed_tools_and_inputs_still_answer_and_errors_use_the_new_names(draft):
    draft = fields.write(draft, (*DATA, "name"), "get_figures")
    draft = fields.write(draft, (*CODES, "name"), "list_codes")
    draft = fields.write(draft, (*DATA, "inputs", "@ref_area", "name"), "place")
    draft = fields.write(draft, (*DATA, "inputs", "@idno", "name"), "series")
    tool = draft.manifest.tools[2]
    assert (tool.id, tool.required, list(tool.example)[:2]) == (
        "get_observations",
        ["series"],
        ["series", "place"],
    )
    assert check_manifest(draft.manifest.raw) == []
    async with connected(draft.project(EXAMPLE)) as client:
        assert (
            "2025-Q2: 6.1" in (await client.call_tool("get_figures", tool.example)).content[0].text
        )
        error = (
            (await client.call_tool("get_figures", tool.example | {"place": "NORD"}))
            .content[0]
            .text
        )
        assert "Get the figures with get_figures" in client.instructions
    assert error.startswith('place "NORD"')
    assert "Call list_codes" in error


def test_only_identifiers_follow_a_rename():
    text = "Give `limit`, within the limit of the page. See https://a.example/limit or no_limit."
    draft = example_draft().set((*SEARCH, "description"), text)
    draft = fields.write(draft, (*SEARCH, "inputs", "@limit", "name"), "most")
    assert draft.manifest.tools[0].description == text.replace("`limit`", "`most`")


def test_an_input_that_other_tools_share_follows_only_where_it_is_this_tools():
    text = "Give search_series a `query`. Give list_code_values a `query` too."
    draft = example_draft().set(("server", "description"), text)
    draft = fields.write(draft, (*SEARCH, "inputs", "@query", "name"), "words")
    assert draft.manifest.description == text.replace("`query`", "`words`", 1)


def test_a_rename_and_back_leaves_no_id_and_a_taken_name_is_refused():
    draft = fields.write(example_draft(), (*SEARCH, "name"), "find_series")
    assert (
        fields.write(draft, (*SEARCH, "name"), "search_series").manifest.raw == example_manifest()
    )
    for address, name in (
        ((*SEARCH, "name"), "get_observations"),
        ((*SEARCH, "inputs", "@limit", "name"), "query"),
        ((*SEARCH, "name"), ""),
    ):
        with pytest.raises(EditRefused):
            fields.write(draft, address, name)


def test_a_resource_keeps_its_source_and_its_mentions_under_a_new_address():
    draft = draft_of(example_manifest() | {"description": "See stats://codelists."})
    draft = fields.write(draft, ("resources", "@stats://codelists", "uri"), "stats://codes")
    assert draft.binding.of_resource(draft.manifest.resources[1]).operation == "codelists"
    assert draft.manifest.description == "See stats://codes."


def test_a_copy_is_answered_like_its_original_and_can_be_moved_and_removed():
    draft = items.duplicate(example_draft(), SEARCH, "+copy")
    assert draft.binding.of_tool(draft.manifest.tools[1]).operation.name == "search_series"
    draft = items.move(
        fields.write(draft, ("tools", "+copy", "name"), "find_tables"), ("tools", "+copy"), -1
    )
    assert [tool.id for tool in draft.manifest.tools][:2] == ["find_tables", "search_series"]
    assert items.remove(draft, ("tools", "+copy")).content == example_draft().content


def test_a_removed_input_leaves_the_example_the_required_list_and_the_binding():
    draft = items.remove(example_draft(), (*SEARCH, "inputs", "@query"))
    assert (draft.manifest.tools[0].example, draft.manifest.tools[0].required) == ({"limit": 3}, [])
    assert draft.binding.raw["tools"]["search_series"]["inputs"] == {"limit": "limit"}


def test_a_tool_can_be_left_unanswered_and_an_input_matched_anew():
    draft = fields.write(example_draft(), (*SEARCH, ANSWERED_BY), None)
    assert draft.binding.of_tool(draft.manifest.tools[0]) is None
    draft = fields.write(draft, (*SEARCH, ANSWERED_BY), ["tables", "list_code_values"])
    draft = fields.write(draft, (*SEARCH, "inputs", "@limit", ANSWERED_BY), "language")
    assert draft.binding.of_tool(draft.manifest.tools[0]).inputs == {
        "query": "query",
        "limit": "language",
    }


def test_a_change_of_type_keeps_what_was_typed():
    schema = (*SEARCH, "inputs", "@limit", "schema")
    draft = fields.write(example_draft().set((*schema, "enum"), [3, 5]), (*schema, "type"), "array")
    assert draft.get((*schema, "items")) == {"type": "string", "enum": ["3", "5"]}
    assert (draft.get((*schema, "default")), draft.get((*schema, "minimum"))) == (["5"], ABSENT)
    draft = fields.write(draft, (*schema, "type"), "integer")
    assert (draft.get((*schema, "enum")), draft.manifest.tools[0].example["limit"]) == ([3, 5], 3)


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        (" 5", "integer", 5),
        ("1,5", "number", "1,5"),
        ("010", "integer", "010"),
        ("010", "string", "010"),
        ("No", "boolean", False),
        ("NO", "string", "NO"),
        (" ", "string", ABSENT),
    ],
)
def test_typed_text_is_read_by_its_type_or_kept(text, kind, value):
    assert from_text(text, {"type": kind}) == value


def test_what_no_form_shows_survives_edits_around_it():
    nested = {"type": "object", "properties": {"codelist": {"$ref": "#/$defs/code"}}, "x-mine": 1}
    manifest = example_manifest() | {"owner": {"unit": "Prices"}}
    manifest["tools"][0]["inputs"]["filter"] = nested
    draft = fields.write(draft_of(manifest), (*SEARCH, "inputs", "@filter", "name"), "where")
    assert draft.manifest.raw["owner"] == {"unit": "Prices"}
    assert list_tools(draft.project())[0]["inputSchema"]["properties"]["where"] == nested


def test_an_acceptance_follows_its_tool_and_lapses_with_its_text():
    description = example_manifest()["tools"][0]["description"] + " TODO"
    draft = example_draft().set((*SEARCH, "description"), description)
    (finding,) = check_manifest(draft.manifest.raw)
    with pytest.raises(EditRefused, match="Say why"):
        fixes.accept(draft, [finding], " ", draft.findings)
    draft = fixes.accept(draft, [finding], "It is the name of a survey", draft.findings)
    draft = items.move(fields.write(draft, (*SEARCH, "name"), "find_series"), SEARCH, 2)
    assert check_manifest(draft.manifest.raw) == []
    (accepted,) = all_findings(draft.manifest.raw)
    assert "accepted" not in fixes.withdraw_acceptance(draft, accepted, draft.findings).manifest.raw
    assert (
        len(check_manifest(draft.set((*SEARCH, "description"), description + ".").manifest.raw))
        == 1
    )


def test_a_fix_made_for_an_older_text_does_not_overwrite_a_newer_one():
    draft = example_draft().set((*SEARCH, "title"), "Old\u200b")
    (finding,) = check_manifest(draft.manifest.raw)
    with pytest.raises(EditRefused, match="has changed"):
        fixes.apply_fix(draft.set((*SEARCH, "title"), "Old\u200b and new"), finding)

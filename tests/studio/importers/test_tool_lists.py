import json

import pytest

from manifest_server import list_tools
from manifest_studio.importers.design_merge import merge_designs
from manifest_studio.importers.formats import read_file
from tests.support import SHARED, example_draft, shared

FILES = sorted((SHARED / "corpus/toollists").glob("*.json")) or ["absent"]
SCHEMA = {"type": "object", "properties": {"title": {"type": "string"}}, "required": ["title"]}


@pytest.mark.thorough
@pytest.mark.parametrize("file", FILES, ids=lambda file: getattr(file, "stem", file))
def test_each_real_list_imports_and_an_mcp_one_comes_back_whole(file, imported, command):
    shared("corpus/toollists")
    project, _ = imported(file)
    back = json.loads(command("preview", project.folder, "--as", "mcp"))["tools"]
    document = json.loads(file.read_bytes())
    originals = (
        document if isinstance(document, list) else document.get("result", document)["tools"]
    )
    assert back
    if "inputSchema" not in originals[0]:
        return
    for original, tool in zip(originals, back, strict=True):
        original["inputSchema"].setdefault("properties", {})
        for key in (
            "name",
            "description",
            "inputSchema",
            "outputSchema",
            "annotations",
            "icons",
            "execution",
        ):
            assert (tool.get(key) or None) == (original.get(key) or None), (tool["name"], key)
        assert original.get("title") in (None, tool["title"])


@pytest.mark.parametrize(
    "document",
    [
        [{"name": "find", "inputSchema": SCHEMA}],
        {"jsonrpc": "2.0", "result": {"tools": [{"name": "find", "inputSchema": SCHEMA}]}},
        "event: message\ndata: "
        + json.dumps({"result": {"tools": [{"name": "find", "inputSchema": SCHEMA}]}}),
        {"name": "find", "input_schema": SCHEMA},
        {
            "model": "m",
            "tools": [{"type": "function", "function": {"name": "find", "parameters": SCHEMA}}],
        },
        [{"type": "function", "name": "find", "parameters": json.dumps(SCHEMA)}],
        {
            "function_declarations": [
                {
                    "name": "find",
                    "parameters": json.loads(
                        json.dumps(SCHEMA).replace("string", "STRING").replace("object", "OBJECT")
                    ),
                }
            ]
        },
        [{"name": "find", "arguments": [{"name": "title", "type": "string"}]}],
        [{"toolSpec": {"name": "find", "inputSchema": {"json": SCHEMA}}}],
    ],
    ids=range(9),
)
def test_each_vendors_spelling_gives_the_same_tool(imported, document):
    (tool,) = list_tools(imported(document)[0])
    tool["inputSchema"]["properties"]["title"].pop("description", None)
    assert (tool["name"], tool["inputSchema"]) == ("find", SCHEMA)


def test_an_mcp_tool_comes_back_whole(imported, command):
    tool = {
        "name": "find",
        "title": "Find a book",
        "description": "Finds a book by its title.",
        "inputSchema": SCHEMA,
        "outputSchema": {"type": "object", "properties": {"shelf": {"type": "integer"}}},
        "annotations": {"readOnlyHint": True, "idempotentHint": True},
    }
    project, _ = imported({"tools": [tool]})
    (back,) = json.loads(command("preview", project.folder, "--as", "mcp"))["tools"]
    assert {key: back[key] for key in tool} == tool


def test_bad_entries_are_reported_and_the_rest_comes_in(imported):
    entries = [
        {"type": "web_search"},
        7,
        {"name": "a", "inputSchema": [], "strict": True},
        {"name": "get_observations"},
    ]
    project, report = imported(entries)
    assert [(tool["name"], "outputSchema" in tool) for tool in list_tools(project)] == [
        ("a", False),
        ("get_observations", False),
    ]
    for piece in (
        'Entry 1 ("web_search") has no name',
        "Entry 2 is not",
        "a: Its inputSchema is not a schema",
        '"strict"',
    ):
        assert piece in report


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ('{"tools": [', "line 1"),
        ({"rows": []}, "none of the formats"),
        ({"tools": []}, "no tool to import"),
        ({"error": {"message": "Unauthorized"}}, "Unauthorized"),
    ],
)
def test_what_holds_no_tools_is_refused_with_its_cause(imported, source, cause):
    assert cause in imported(source, status=2)[1]


def test_tools_join_a_project_under_free_names_and_keep_their_source():
    spec = {"openapi": "3.0.0", "paths": {"/s": {"get": {"operationId": "search_series"}}}}
    found = read_file(json.dumps(spec).encode(), "spec.json")
    draft = example_draft()
    for address in ("https://a.example", "https://b.example"):
        draft = merge_designs(draft, found.draft(found.named([]), address))
    bound = {tool.name: draft.binding.of_tool(tool).source for tool in draft.manifest.tools}
    assert [bound[f"search_series{end}"] for end in ("", "_2", "_3")] == ["tables", "api", "api_2"]

"""Running servers: imported, fronted, and compared with a design."""

import asyncio
import json
import shutil
import subprocess
import sys
from dataclasses import replace

import mcp_types as types
import pytest
from mcp import Client, MCPError
from mcp.server.lowlevel import Server

from manifest_server import InputError, read_project
from manifest_server.outbound.hosts import ANY_HOST, NO_HOSTS, hosts_from
from manifest_server.runtime import open_runtime
from manifest_server.serving.app import create_server
from manifest_studio.catalog.edits.folders import start_folder
from manifest_studio.clients import remote
from manifest_studio.clients.in_memory import call_tool
from manifest_studio.common import bundled
from manifest_studio.design.edits import fields
from manifest_studio.i18n import bundled_translator
from manifest_studio.importers.mcp_servers import read_server
from manifest_studio.publishing.agreement import compare
from manifest_studio.publishing.agreement.normal_form import normal_form
from tests.support import REPOSITORY, SERVER, free_port, listening
from tests.support.loopback import serving

HANDWRITTEN = [sys.executable, REPOSITORY / "tests" / "support" / "handwritten_server.py"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@pytest.fixture(scope="module")
def theirs():
    with listening([*HANDWRITTEN, port := free_port()], port, **QUIET):
        yield f"http://127.0.0.1:{port}/mcp"


@pytest.fixture(scope="module")
def ours():
    with listening(
        [*SERVER, bundled.EXAMPLE, "--http", "--port", port := free_port()], port, **QUIET
    ):
        yield f"http://127.0.0.1:{port}/mcp"


def test_a_handwritten_server_is_imported_reworded_fronted_and_called(theirs, tmp_path):
    found = read_server(theirs, ANY_HOST)
    assert "rain://station/{name}" in " ".join(found.notes)
    draft = found.draft(found.named(["rain", "stations"]))
    draft = fields.write(draft, ("tools", "@rain", "name"), "get_rainfall")
    draft = fields.write(draft, ("tools", "@rain", "inputs", "@station", "name"), "place")
    draft = fields.write(draft, ("tools", "@rain", "description"), "Our words.")
    start_folder(tmp_path / "front", draft)

    async def ask(runtime):
        async with Client(create_server(runtime)) as client:
            tools = (await client.list_tools()).tools
            assert (tools[0].name, tools[0].description) == (
                "get_rainfall",
                "Our words.",
            )
            answer = await client.call_tool("get_rainfall", {"place": "north", "year": 2020})
            assert answer.structured_content == {"station": "north", "millimetres": 812.5}
            assert (await client.call_tool("stations", {})).content[0].text == "north, south"
            wrong, broken = [
                await client.call_tool("get_rainfall", {"place": tool_name})
                for tool_name in ("nowhere", "broken")
            ]
            assert (wrong.is_error, wrong.content[0].text) == (True, "There is no such station.")
            assert (broken.is_error, "5432" in broken.content[0].text) == (True, False)
            for left_out in ("wipe", "rain"):
                with pytest.raises(MCPError, match="There is no tool"):
                    await client.call_tool(left_out, {})
            (method,) = (await client.read_resource("rain://method")).contents
            assert (method.text, method.mime_type) == ("With a **gauge**.", "text/markdown")
            prompt = await client.get_prompt("wettest", {"place": "Bergen"})
            assert prompt.messages[0].content.text == "Which was the wettest year in Bergen?"

    with open_runtime(read_project(tmp_path / "front"), ANY_HOST) as runtime:
        assert runtime.gaps() == []
        asyncio.run(ask(runtime))


def test_a_command_is_read_and_never_kept(command, tmp_path):
    command("import", "-o", tmp_path / "p", "--", *HANDWRITTEN)
    project = read_project(tmp_path / "p")
    assert project.manifest["resources"][1]["text"] == "With a **gauge**."
    assert "handwritten" not in json.dumps([project.manifest, project.binding.raw])
    assert "could not be started" in command(
        "import", "-o", tmp_path / "q", "--", tmp_path / "absent", status=2
    )


@pytest.mark.anyio
async def test_every_page_of_a_listing_is_read():
    async def one_a_page(_, params):
        start = int((params and params.cursor) or 0)
        tool = types.Tool(name=f"tool_{start}", input_schema={"type": "object"})
        return types.ListToolsResult(
            tools=[tool], next_cursor=str(start + 1) if start < 2 else None
        )

    async with Client(Server("paged", on_list_tools=one_a_page)) as client:
        assert [tool["name"] for tool in (await remote.listing_of(client)).tools] == [
            "tool_0",
            "tool_1",
            "tool_2",
        ]


def test_a_server_is_under_the_rules_for_hosts_and_secrets(theirs, imported, monkeypatch):
    monkeypatch.setenv("TEST_KEY", "s3cret")
    project, _ = imported(theirs)
    with (
        serving(lambda _: "") as other,
        serving(lambda _: (307, "", {"Location": other.url})) as own,
    ):
        with pytest.raises(InputError, match="not among the hosts"):
            read_server(own.url, NO_HOSTS)
        assert own.asked == []
        hosts = hosts_from({own.url: {"secret_variable": "TEST_KEY", "header": "X-Key"}}, True)
        with pytest.raises(InputError, match="answered with HTTP 307"):
            read_server(own.url, hosts)
        assert (own.asked[0].headers["x-key"], other.asked) == ("s3cret", [])
        own.answer = lambda _: "<html>Welcome</html>"
        with pytest.raises(InputError, match="did not answer as an MCP server does"):
            read_server(own.url, hosts)
    project.binding.sources["server"]["address"] = own.url
    outcome = call_tool(project, ANY_HOST, "stations", {})
    assert (outcome.is_error, "could not be reached" in outcome.text) == (True, True)


def test_agree_passes_on_an_export_and_on_a_servers_own_import(command, imported, theirs, tmp_path):
    command("export", bundled.EXAMPLE, "-o", tmp_path / "export")
    printed = command("agree", bundled.EXAMPLE, "--", *SERVER, tmp_path / "export")
    assert "agrees with the design (4 example calls made)" in printed
    assert "0 errors, 0 warnings" in printed
    printed = command("agree", imported(theirs)[0].folder, "--url", theirs)
    assert "description-short rain" in printed
    assert "(1 example call made)" in printed  # and not that of wipe


def test_a_design_in_our_spelling_agrees_with_pydantics(imported, theirs):
    project, _ = imported(theirs)
    tool = project.manifest["tools"][0]
    del tool["inputSchemaExtras"], tool["outputSchema"]
    tool["inputs"] = {
        "kind": {"type": "string", "enum": ["peak", "total"], "default": "total"},
        "year": {"type": "integer"},
        "station": {"type": "string", "description": "The  station"},
    }
    assert compare(project, theirs, ANY_HOST).differences == []
    tool["outputs"] = ["station", "license"]
    assert list(map(str, compare(project, theirs, ANY_HOST).differences)) == [
        "rain: The design lacks the output millimetres.",
        "rain: The server lacks the output license.",
    ]


def test_a_server_without_an_output_schema_is_judged_by_whole_names_in_its_answer(imported, theirs):
    project, _ = imported(theirs)
    stations = project.manifest["tools"][1]
    stations["outputs"] = ["north", "out"]
    (difference,) = compare(project, theirs, ANY_HOST).differences
    assert str(difference) == "stations: The server lacks the output out."
    in_spanish = bundled_translator("es").render(str(difference))
    assert in_spanish == "stations: Al servidor le falta el campo de salida out."
    stations["readOnlyHint"] = False
    assert (
        "outputs of stations could not be checked" in compare(project, theirs, ANY_HOST).summary()
    )


def test_each_planted_drift_is_named(ours, command, tmp_path):
    project = read_project(shutil.copytree(bundled.EXAMPLE, tmp_path / "design"))
    search, metadata, figures, codes = project.manifest["tools"]
    search["description"] += " More."
    search["inputs"]["limit"] |= {"maximum": 50, "type": "number"}
    search["inputs"]["query"]["description"] = "Other words."
    metadata["readOnlyHint"] = False
    metadata["outputs"][-1] = "keywords"
    figures["required"].append("ref_area")
    figures["inputs"]["region"] = figures["inputs"].pop("age")
    figures["example"]["idno"] = "GONE"
    codes["name"] = "list_codes"
    project.manifest["resources"][0]["text"] += " More."
    project.manifest["resources"][1]["uri"] = "stats://codes"
    project.manifest["prompts"][0]["text"] += " {year}"
    found = compare(replace(project, folder=None), ours, ANY_HOST).differences
    expected = [
        ("tool", "list_codes: The server lacks"),
        ("tool", "list_code_values: The design lacks"),
        ("description", 'identifier. More." in the design'),
        ("input", "The description of the input query"),
        ("input", 'The type of the input limit is "number" in the design and "integer"'),
        ("input", "The maximum of the input limit is 50 in the design and 20"),
        ("annotation", "readOnlyHint is false in the design and true"),
        ("output", "design lacks the output citation_requirement"),
        ("output", "server lacks the output keywords"),
        ("input", 'The input ref_area is "required"'),
        ("input", "server lacks the input region"),
        ("input", "design lacks the input age"),
        ("example", '"GONE" is not a series'),
        ("resource", "stats://codes: The server lacks"),
        ("resource", "stats://codelists: The design lacks"),
        ("resource", "stats://guidance: The text"),
        ("prompt", "The list of blanks"),
    ]
    assert len(found) == len(expected), found
    assert [
        (difference.kind, piece in str(difference))
        for difference, (_, piece) in zip(found, expected, strict=True)
    ] == [(kind, True) for kind, _ in expected]
    (project.folder / "tool_manifest.json").write_text(json.dumps(project.manifest))
    assert "differs from the design in 17 places" in command(
        "agree", project.folder, "--url", ours, status=1
    )


@pytest.mark.parametrize(
    ("schema", "other", "are_same"),
    [
        (
            {"type": ["string", "null"]},
            {"anyOf": [{"type": "null"}, {"type": "string"}], "default": None},
            True,
        ),
        ({"type": "string", "nullable": True}, {"type": ["null", "string"], "title": "A"}, True),
        ({"enum": ["a", "b"]}, {"oneOf": [{"const": "b"}, {"const": "a"}], "type": "string"}, True),
        (
            {"items": {"enum": [1]}},
            {"items": {"allOf": [{"$ref": "#/$defs/A"}]}, "$defs": {"A": {"const": 1}}},
            True,
        ),
        ({"type": "integer", "minimum": 1}, {"type": "integer", "exclusiveMinimum": 0}, True),
        (
            {"type": ["string", "array"], "items": {"type": "string"}},
            {"anyOf": [{"type": "array", "items": {"type": "string"}}, {"type": "string"}]},
            True,
        ),
        (
            {"properties": {"a": {"type": "integer"}}},
            {"properties": {"a": {"type": ["integer", "null"]}}},
            True,
        ),
        ({"required": []}, {"additionalProperties": True}, True),
        ({"properties": {"title": {"type": "string"}}}, {"properties": {}}, False),
        ({"enum": ["a", "b"]}, {"enum": ["a"]}, False),
        ({"type": "number", "minimum": 1}, {"type": "number", "exclusiveMinimum": 0}, False),
        ({"items": {"$ref": "#"}, "type": "array"}, {"type": "array"}, False),
        ({"type": "integer", "default": 0}, {"type": "integer"}, False),
    ],
)
def test_spellings_of_one_schema_are_equal_and_others_are_not(schema, other, are_same):
    assert (normal_form(schema) == normal_form(other)) is are_same

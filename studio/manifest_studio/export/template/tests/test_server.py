"""The server in this folder does what its manifest says."""

import asyncio
import sys
from pathlib import Path

from mcp import Client, StdioServerParameters

from manifest_server import check_manifest, list_tools, read_project

FOLDER = Path(__file__).resolve().parents[1]
PROJECT = read_project(FOLDER)
SERVER = StdioServerParameters(command=sys.executable, args=["-m", "manifest_server", str(FOLDER)])


def test_the_design_check_finds_no_error() -> None:
    findings = check_manifest(PROJECT.manifest)
    assert [finding.message for finding in findings if finding.severity == "error"] == []


def test_the_server_lists_what_the_manifest_says() -> None:
    async def listed() -> list[dict[str, object]]:
        async with Client(SERVER) as client:
            tools = (await client.list_tools()).tools
        return [tool.model_dump(by_alias=True, exclude_unset=True) for tool in tools]

    served = asyncio.run(listed())
    assert served == list_tools(PROJECT)
    assert [(tool["name"], tool["description"]) for tool in served] == [
        (tool["name"], tool["description"]) for tool in PROJECT.manifest["tools"]
    ]


def test_every_example_call_succeeds() -> None:
    async def failures() -> dict[str, object]:
        async with Client(SERVER) as client:
            results = {
                tool["name"]: await client.call_tool(tool["name"], tool["example"])
                for tool in PROJECT.manifest["tools"]
                if isinstance(tool["example"], dict)
            }
        return {name: result.content for name, result in results.items() if result.is_error}

    assert asyncio.run(failures()) == {}

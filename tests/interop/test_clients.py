"""Both examples against the protocol's own test programs and other clients. See scripts/interop."""

import asyncio
import json
import subprocess
import zipfile
from pathlib import Path

import pytest

from manifest_server import read_project
from manifest_studio.cli import main
from manifest_studio.common import bundled
from tests.support import (
    SERVER,
    connected,
    free_port,
    installed_in_new_environment,
    listening,
    run,
)

pytestmark = pytest.mark.interop

HERE = Path(__file__).parent
PROGRAMS = HERE / "node_modules" / ".bin"
SCENARIOS = [
    *("tools-list", "resources-list", "sep-2164-resource-not-found", "dns-rebinding-protection"),
    *("http-header-validation", "server-sse-multiple-streams", "caching", "server-stateless"),
]
NEED_THE_SUITES_OWN_TOOLS = {
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
    "sep-2575-http-server-no-independent-requests-on-stream",
    "sep-2575-server-no-log-without-loglevel",
}


@pytest.fixture(
    scope="module", params=[bundled.EXAMPLE, bundled.DOCUMENTS_EXAMPLE], ids=lambda path: path.name
)
def export(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    assert main(["export", str(request.param), "-o", str(folder), "--bundle"]) == 0
    return folder


@pytest.fixture(scope="module")
def url(export):
    port = free_port()
    with listening([*SERVER, ".", "--http", "--port", port], port, cwd=export):
        yield f"http://127.0.0.1:{port}/mcp"


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_conformance(url, scenario, tmp_path):
    options = ["--url", url, "--scenario", scenario, "--spec-version", "2026-07-28", "-o", tmp_path]
    subprocess.run([PROGRAMS / "conformance", "server", *options], cwd=tmp_path, check=False)
    (checks,) = (json.loads(file.read_bytes()) for file in tmp_path.rglob("checks.json"))
    faults = {check["id"]: check for check in checks if check["status"] in ("FAILURE", "WARNING")}
    assert any(check["status"] == "SUCCESS" for check in checks)
    assert {
        id: fault.get("errorMessage")
        for id, fault in faults.items()
        if id not in NEED_THE_SUITES_OWN_TOOLS
    } == {}


def test_the_inspector_has_no_warning(url, export):
    command = [PROGRAMS / "mcp-inspector", "--cli", url, "--method", "tools/list", "--strict"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert (result.returncode, result.stderr.strip()) == (0, "")
    assert len(json.loads(result.stdout)["tools"]) == len(read_project(export).manifest["tools"])


@pytest.fixture(scope="module", params=["python", "typescript"])
def other_client(request, tmp_path_factory):
    if request.param == "typescript":
        return ["node", HERE / "typescript_client.js"]
    programs = installed_in_new_environment("mcp==1.30.*", tmp_path_factory.mktemp("client"))
    return [programs / "python", HERE / "python_client.py"]


def test_another_client_gets_the_same_answers(url, export, other_client):
    async def ours(tool):
        async with connected(export) as client:
            return (await client.call_tool(tool["name"], tool["example"])).structured_content

    for tool in read_project(export).manifest["tools"]:
        theirs = json.loads(run(*other_client, url, tool["name"], json.dumps(tool["example"])))
        assert theirs and theirs == asyncio.run(ours(tool))


def test_the_bundles_manifest_is_valid(export, tmp_path):
    with zipfile.ZipFile(next(export.glob("*.mcpb"))) as archive:
        archive.extractall(tmp_path)
    assert "passes" in run(PROGRAMS / "mcpb", "validate", tmp_path / "manifest.json")

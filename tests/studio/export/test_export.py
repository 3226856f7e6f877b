"""What an export holds beside the server."""

import json
import os
import re
import subprocess
import sys
import zipfile

import httpx2
import pytest
from bs4 import BeautifulSoup
from mcp import Client, StdioServerParameters

from manifest_studio.cli import main
from tests.support import REPOSITORY, changing_manifest, free_port, listening, run
from tests.support.dockerfiles import Image

CALL = "get_observations", {"idno": "LF_UNEMP_PCT", "start_period": "2025-Q2"}


@pytest.fixture
def export(example, tmp_path):
    def export(*options):
        assert main(["export", str(example), "-o", str(tmp_path / "export"), *options]) == 0
        return tmp_path / "export"

    return export


def test_the_registry_entry_takes_its_name_from_the_public_address(example, export):
    entry = json.loads((export() / "server.json").read_bytes())
    assert (entry["name"], "remotes" in entry) == ("org.example/statistics-example", False)
    with changing_manifest(example) as manifest:
        manifest.update(publicAddress="https://MCP.stats.example/mcp", version="2026.01")
        manifest["description"] = "Figures " * 30
    entry = json.loads((export() / "server.json").read_bytes())
    assert (entry["name"], entry["version"]) == ("example.stats.mcp/statistics-example", "2026.1.0")
    assert entry["remotes"] == [{"type": "streamable-http", "url": "https://MCP.stats.example/mcp"}]
    assert len(entry["description"]) == 100


@pytest.mark.parametrize("address", ["our website", "https://me:secret@stats.example/mcp"])
def test_a_public_address_that_is_unfit_blocks_the_export(example, tmp_path, capsys, address):
    with changing_manifest(example) as manifest:
        manifest["publicAddress"] = address
    assert main(["export", str(example), "-o", str(tmp_path / "export")]) == 1
    assert "The public address cannot be used" in capsys.readouterr().err


def test_the_reference_page_shows_every_tool_and_keeps_text_as_text(example, export):
    with changing_manifest(example) as manifest:
        manifest["tools"][0]["description"] += " <script>alert(1)</script>"
    page = BeautifulSoup((export() / "reference.html").read_bytes(), "lxml")
    assert page.select("script, link, img") == []
    for tool, section in zip(manifest["tools"], page.select("section"), strict=True):
        described = [schema["description"] for schema in tool["inputs"].values()]
        assert all(text in section.text for text in (tool["description"], *described))
    assert "whole number, default 5, at least 1, at most 20" in page.text
    assert "observations › OBS_VALUE" in page.text


@pytest.fixture
def bundle(export, tmp_path):
    with zipfile.ZipFile(export("--bundle") / "statistics-example.mcpb") as archive:
        archive.extractall(tmp_path / "my bundle")
    return tmp_path / "my bundle"


@pytest.mark.thorough
@pytest.mark.anyio
async def test_the_bundle_installs_and_answers_by_its_own_command(bundle):
    launch = json.loads((bundle / "manifest.json").read_bytes())["server"]["mcp_config"]
    arguments = [argument.replace("${__dirname}", str(bundle)) for argument in launch["args"]]
    server = StdioServerParameters(
        command=sys.executable,
        args=["-m", launch["command"], *arguments],
        env=os.environ | {"UV_PYTHON": sys.executable},
    )
    async with Client(server, mode="legacy") as client:
        assert "6.1" in (await client.call_tool(*CALL)).content[0].text
    assert (bundle / ".venv").is_dir()


def is_root(image):
    return re.match(r"(root|0)\b", image.said("USER")[-1]) is not None


@pytest.mark.thorough
def test_the_servers_dockerfile_installs_serves_and_reports_its_health(export, tmp_path):
    image, port = Image(export(), tmp_path), free_port()
    serve, health = (
        image.command(instruction, {"8000": port}) for instruction in ("CMD", "HEALTHCHECK")
    )
    with listening(serve, port, cwd=image.folder, env=image.environment):
        run(*health)
    assert subprocess.run(health, capture_output=True).returncode == 1
    assert not is_root(image) and list((tmp_path / "index").glob("*.db"))


@pytest.mark.thorough
def test_the_studios_dockerfile_installs_and_starts_only_with_sign_in(tmp_path):
    image, port = Image(REPOSITORY, tmp_path), free_port()
    start = image.command("CMD", {"8501": port, "/workspace": tmp_path})
    assert b"Set up sign-in" in subprocess.run(start, capture_output=True).stderr
    (tmp_path / "settings.toml").write_text(
        'address = "https://studio.example.org"\n'
        'proxy.account_header = "X-User"\nroles.editors = ["*"]'
    )
    with listening(start, port, cwd=image.folder, env=image.environment):
        assert httpx2.get(f"http://127.0.0.1:{port}/_stcore/health").status_code == 200
    assert not is_root(image)

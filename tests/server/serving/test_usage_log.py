"""The record of what people ask."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from manifest_server import read_project
from manifest_server.runtime import open_runtime
from manifest_server.serving.app import create_server
from manifest_server.serving.usage_log import VARIABLE, UsageLog
from manifest_studio.common import bundled
from tests.support import SERVER, free_port, listening, run

pytestmark = pytest.mark.anyio


def entries(*files):
    return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]


@pytest.fixture
def logged(tmp_path):
    async def logged(tool, **arguments):
        file = tmp_path / "usage.jsonl"
        with open_runtime(read_project(bundled.EXAMPLE)) as runtime:
            async with Client(create_server(runtime, usage=UsageLog(file, "s3cr3t"))) as client:
                try:
                    await client.call_tool(tool, arguments)
                except MCPError:
                    assert tool not in runtime.tools
        (entry,) = entries(file)
        return entry

    return logged


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("search_series", {"query": "chômage"}, {"outcome": "found", "query": "chômage"}),
        ("search_series", {"query": "bitcoin"}, {"outcome": "nothing"}),
        ("search_series", {"query": "bitcoin price"}, {"outcome": "partly"}),
        ("get_observations", {"idno": "NA_GDP"}, {"outcome": "found", "idno": "NA_GDP"}),
        ("get_observations", {"idno": "NA_GDP", "end_period": "1900"}, {"outcome": "nothing"}),
        ("get_observations", {"idno": "GDP"}, {"outcome": "error", "inputs": ["idno"]}),
        ("get_observations", {"idno": "NA_GDP", "year": "2020"}, {"inputs": ["year"]}),
        (
            "get_observations",
            {"idno": "POP_TOTAL", "ref_area": "NORTH+Uplands"},
            {"inputs": ["ref_area"], "codelist": "REF_AREA", "spelling": "Uplands"},
        ),
        (
            "list_code_values",
            {"codelist": "REF_AREA", "query": "Uplands"},
            {"outcome": "nothing", "codelist": "REF_AREA", "query": "Uplands"},
        ),
        ("get_weather", {"town": "x"}, {"outcome": "error"}),
    ],
)
async def test_a_line_has_the_call_and_how_it_ended(logged, tool, arguments, expected):
    entry = await logged(tool, **arguments)
    expected = {"tool": tool, "arguments": arguments, **expected}
    assert {key: entry.get(key) for key in expected} == expected


@pytest.mark.parametrize(
    ("arguments", "private"),
    [
        ({"idno": "mail ana.silva@example.org"}, "silva"),
        ({"idno": "my token is s3cr3t"}, "s3cr3t"),
        ({"idno": "Authorization: BEARER abcdefghijklmnop"}, "abcdefgh"),
        ({"idno": "x", "api_key": "hunter2"}, "hunter2"),
        ({"idno": "x", "more": [{"Password": "hunter2"}]}, "hunter2"),
        ({"idno": "x", "ana.silva@example.org": 1}, "silva"),
    ],
)
async def test_private_text_is_hidden_in_the_message_too(logged, arguments, private):
    entry = await logged("get_observations", **arguments)
    assert entry["is_altered"]
    assert private not in json.dumps(entry)


async def test_a_word_like_a_secrets_name_is_kept(logged):
    entry = await logged("search_series", query="trade secrets @ home")
    assert (entry["query"], "is_altered" in entry) == ("trade secrets @ home", False)


@pytest.mark.parametrize(
    "arguments", [{"query": "long " * 9000}, {f"name{n}": "x" * 400 for n in range(500)}]
)
async def test_a_line_stays_short(logged, arguments):
    assert len(json.dumps(await logged("search_series", **arguments))) < 4000


def test_the_log_stays_within_its_size_and_keeps_the_newest(tmp_path):
    log = UsageLog(file := tmp_path / "usage.jsonl", most_bytes=1000)
    for number in range(100):
        log.record("tool", None, {"number": number})
    kept = [part for part in (tmp_path / "usage.jsonl.1", file) if part.exists()]
    numbers = [entry["arguments"]["number"] for entry in entries(*kept)]
    assert numbers == list(range(100 - len(numbers), 100))
    assert 1000 <= sum(part.stat().st_size for part in tmp_path.iterdir()) < 2200


def test_workers_lose_no_line_when_the_file_is_set_aside(tmp_path):
    worker = f"""
from pathlib import Path
from manifest_server.serving.usage_log import UsageLog
log = UsageLog(Path({str(file := tmp_path / "usage.jsonl")!r}), most_bytes=500_000)
for _ in range(1000):
    log.record("tool", None, {{"query": "x" * 100}})
"""
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda _: run(sys.executable, "-c", worker), range(3)))
    assert len({entry["id"] for entry in entries(file, tmp_path / "usage.jsonl.1")}) == 3000


@pytest.mark.thorough
async def test_workers_over_http_record_no_address_and_no_token(tmp_path):
    file, port = tmp_path / "usage.jsonl", free_port()
    environment = os.environ | {VARIABLE: str(file), "MANIFEST_SERVER_TOKEN": "s3cr3t"}
    command = [*SERVER, bundled.EXAMPLE, "--http", "--port", port, "--workers", 2]
    with listening(command, port, env=environment):
        async with (
            httpx2.AsyncClient(headers={"Authorization": "Bearer s3cr3t"}, timeout=90) as http,
            Client(
                streamable_http_client(f"http://127.0.0.1:{port}/mcp", http_client=http)
            ) as client,
        ):
            for query in ("poverty", "s3cr3t"):
                await client.call_tool("search_series", {"query": query})
    assert [entry["query"] for entry in entries(file)] == ["poverty", "[hidden]"]
    assert "127.0.0.1" not in file.read_text()


def test_a_log_that_vanishes_or_breaks_takes_no_answer_away(tmp_path, caplog):
    log = UsageLog(file := tmp_path / "usage.jsonl")
    file.unlink()
    log.record("tool", None, {"query": "half a pair \ud83d"})
    assert len(entries(file)) == 1
    assert os.name == "nt" or file.stat().st_mode & 0o077 == 0
    file.unlink()
    file.mkdir()
    log.record("tool", None, {})
    log.record("tool", None, {})
    assert len(caplog.records) == 1


def test_a_log_that_cannot_be_written_stops_the_start(tmp_path, monkeypatch):
    monkeypatch.setenv(VARIABLE, str(tmp_path / "no such folder" / "usage.jsonl"))
    started = subprocess.run([*SERVER, bundled.EXAMPLE], input="", capture_output=True, text=True)
    assert (started.returncode, "Traceback" in started.stderr) == (2, False)
    assert f"{VARIABLE}: " in started.stderr

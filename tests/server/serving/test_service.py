"""The server over HTTP, as an office's IT runs it."""

import asyncio
import json
import os
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from csv import DictReader
from datetime import UTC, datetime, timedelta
from itertools import count

import httpx2
import pytest
from mcp import Client

from manifest_server.cli import main
from manifest_studio.common.bundled import DOCUMENTS_EXAMPLE, EXAMPLE
from tests.support import SERVER, doc_sample, free_port, listening
from tests.support.nginx import behind_nginx

SERIES = {"idno": "LF_UNEMP_PCT"}


@contextmanager
def serving(project, *options, log=subprocess.DEVNULL, **settings):
    port = free_port()
    environment = os.environ | {
        f"MANIFEST_SERVER_{name}": value for name, value in settings.items()
    }
    command = [*SERVER, project, "--http", "--port", port, *options]
    with (
        listening(command, port, env=environment, stderr=log) as process,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=60) as http,
    ):
        yield http, process


def call(http, name="get_observations", arguments=SERIES, **headers):
    params = {"name": name, "arguments": arguments}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    return http.post("/mcp", json=body, headers={"Accept": "application/json, */*", **headers})


def test_the_token_the_limits_and_the_log(tmp_path):
    known = {"Authorization": "Bearer s3cret"}
    with (
        (tmp_path / "log").open("w") as log,
        serving(EXAMPLE, log=log, TOKEN="s3cret", RATE_LIMIT="7") as (http, _),
    ):
        for wrong in ({}, {"Authorization": "Bearer s3"}, {"Authorization": "Bearer é".encode()}):
            refusal = call(http, **wrong)
            assert (refusal.status_code, refusal.headers["www-authenticate"]) == (401, "Bearer")
        assert "6.1" in call(http, **known).text
        assert call(http, arguments={"idno": "private"}, **known).json()["result"]["isError"]
        assert "error" in call(http, "private\nname", **known).json()
        assert call(http, arguments={"idno": "x" * 10**6}, **known).status_code == 413
        refusal = call(http, **known)
        assert refusal.status_code == 429 and 0 < int(refusal.headers["retry-after"]) <= 60
        assert call(http, **known, **{"X-Forwarded-For": "192.0.2.1"}).status_code == 200
        assert http.get("/health").json() == {"status": "ok"}
    logged = (tmp_path / "log").read_text()
    lines = [json.loads(line) for line in logged.splitlines() if line.startswith("{")]
    assert [(line["tool"], line["outcome"]) for line in lines[:3]] == [
        ("get_observations", "ok"),
        ("get_observations", "error"),
        (None, "failed"),
    ]
    assert abs(datetime.fromisoformat(lines[0]["time"]) - datetime.now(UTC)) < timedelta(hours=0.5)
    assert len(lines) == 4 and "s3cret" not in logged and "private" not in logged


def test_on_every_interface_host_and_origin_are_checked_and_health_follows_the_data(example):
    with serving(example, "--host", "0.0.0.0", ALLOWED_HOSTS="mcp.example.org") as (http, _):
        assert call(http, Host="mcp.example.org").status_code == 200
        assert call(http, Host="other.example").status_code == 421
        assert call(http, Origin="https://other.example").status_code == 403
        assert http.get("/health", headers={"Host": "balancer"}).status_code == 200
        (example / "data/observations.csv").write_text("broken")
        assert http.get("/health").status_code == 503


@pytest.mark.parametrize(("name", "value"), [("TOKEN", " "), ("RATE_LIMIT", "many")])
def test_a_wrong_setting_keeps_it_from_starting(name, value, monkeypatch, capsys):
    monkeypatch.setenv(f"MANIFEST_SERVER_{name}", value)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    assert main([str(EXAMPLE), "--http", "--port", str(free_port())]) == 2
    assert f"MANIFEST_SERVER_{name}" in capsys.readouterr().err


@pytest.mark.thorough
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM")
def test_a_stop_lets_the_call_in_progress_finish():
    with serving(DOCUMENTS_EXAMPLE) as (http, process), ThreadPoolExecutor() as threads:
        slow = threads.submit(call, http, "query_docs", {"command": "jq -n 'last(repeat(1))'"})
        assert not call(http, "query_docs", {"command": "ls"}).json()["result"].get("isError")
        process.terminate()
        assert "was stopped" in slow.result().text
        assert process.wait(20) == 0


@pytest.mark.thorough
def test_two_replicas_give_fifty_clients_no_wrong_answer_when_one_is_killed(tmp_path):
    with (EXAMPLE / "data/observations.csv").open(encoding="utf-8") as file:
        rows = [row for row in DictReader(file) if row["OBS_VALUE"]]
    calls, made, outcomes, port = 1000, count(), Counter(), free_port()

    async def ask(client, row):
        period = {"start_period": row["TIME_PERIOD"], "end_period": row["TIME_PERIOD"]}
        codes = {name.lower(): row[name] for name in ("REF_AREA", "SEX", "AGE")}
        arguments = {"idno": row["SERIES"], **period, **codes}
        answer = (await client.call_tool("get_observations", arguments)).structured_content
        served = [row["OBS_VALUE"] for row in answer["observations"]]
        outcomes["right" if served == [float(row["OBS_VALUE"])] else "wrong"] += 1

    async def one_client(mode, doomed):
        try:
            async with Client(f"http://127.0.0.1:{port}/mcp", mode=mode) as client:
                while (number := next(made)) < calls:
                    if number == calls // 2:
                        doomed.kill()
                    await ask(client, rows[number % len(rows)])
        except* httpx2.RemoteProtocolError:
            # The replica died between an answer's headers and its body, too late for a retry.
            outcomes["cut"] += 1

    async def all_clients(doomed):
        await asyncio.gather(*(one_client(mode, doomed) for mode in ("auto", "legacy") * 25))

    with ExitStack() as stack:
        logs = [stack.enter_context((tmp_path / name).open("w")) for name in "ab"]
        replicas = [stack.enter_context(serving(EXAMPLE, log=log)) for log in logs]
        sample = doc_sample("serving.md", "nginx").replace(
            "listen 8080", f"listen 127.0.0.1:{port}"
        )
        for written, (http, _) in zip((":8001", ":8002"), replicas, strict=True):
            sample = sample.replace(written, f":{http.base_url.port}")
        stack.enter_context(behind_nginx(tmp_path, sample, port))
        asyncio.run(all_clients(doomed=replicas[0][1]))
    killed, survivor = ((tmp_path / name).read_text().count('"ok"') for name in "ab")
    print(f"{outcomes}; the killed replica answered {killed}, the other {survivor}")
    assert outcomes["right"] + outcomes["cut"] == calls
    assert outcomes["cut"] < 10  # only answers that were being written at the kill
    assert 50 < killed < survivor

"""`manifest-server` as a process."""

import os
import socket

import httpx2
import pytest
from mcp import Client, StdioServerParameters

from manifest_server.cli import main
from manifest_studio.common.bundled import EXAMPLE
from tests.support import SERVER, changing_manifest, free_port, listening

CALL = "get_observations", {"idno": "LF_UNEMP_PCT", "start_period": "2025-Q2"}


@pytest.mark.anyio
@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_stdio(mode):
    server = StdioServerParameters(
        command=SERVER[0], args=[*SERVER[1:], str(EXAMPLE)], env=dict(os.environ)
    )
    async with Client(server, mode=mode) as client:
        assert (await client.call_tool(*CALL)).structured_content["observations"][0][
            "OBS_VALUE"
        ] == 6.1


@pytest.mark.thorough
@pytest.mark.anyio
@pytest.mark.parametrize("workers", [1, 2])
async def test_http_is_stateless_and_checks_host_and_origin(workers):
    port = free_port()
    url = f"http://127.0.0.1:{port}/mcp"
    with listening([*SERVER, EXAMPLE, "--http", "--port", port, "--workers", workers], port):
        for mode in ("auto", "legacy") * 3:
            async with Client(url, mode=mode) as client:
                assert "6.1" in (await client.call_tool(*CALL)).content[0].text
        assert httpx2.post(url, json={}, headers={"Host": "other.example"}).status_code == 421
        assert (
            httpx2.post(url, json={}, headers={"Origin": "https://other.example"}).status_code
            == 403
        )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda tools: tools[0].update(name="list_topics"), "list_topics: Nothing answers"),
        (
            lambda tools: tools[2]["inputs"].update(region={"type": "string"}),
            '"region" would be ignored',
        ),
        (
            lambda tools: tools[2]["inputs"].update(job={"type": "string", "codelist": "JOB"}),
            "no such breakdown",
        ),
        (
            lambda tools: tools[2]["inputs"]["ref_area"].update(type="integer"),
            "the operation needs text",
        ),
        (lambda tools: tools[2]["outputs"].append("val"), 'does not give "val"'),
        (lambda tools: tools[1].update(inputs={}, required=[]), 'needs an input for "The series"'),
        (
            lambda tools: tools[1].update(outputSchema={"type": "object"}),
            "output schema from elsewhere",
        ),
        (lambda tools: tools.append(tools[0]), "Two share one name"),
    ],
)
def test_it_does_not_start_on_a_promise_it_cannot_keep(example, capsys, change, message):
    with changing_manifest(example) as manifest:
        change(manifest["tools"])
    assert main([str(example)]) == 2
    assert message in capsys.readouterr().err


def test_a_port_in_use_is_a_sentence(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main([str(EXAMPLE), "--http", "--port", str(taken.getsockname()[1])]) == 2
    assert "Choose another" in capsys.readouterr().err

"""Loading and serving at scale: `python -m benchmarks.server_speed FOLDER [ROWS...]`.

Needs the `benchmark` extra, Linux for the memory figures, and 3 GB in FOLDER, where projects
that are already loaded are used again. The client speaks raw JSON-RPC, so that no server is
charged for the time that a client spends checking answers.
"""

import compileall
import http.client
import json
import os
import random
import re
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import manifest_server
from benchmarks.timing import medians, report, seconds
from tests.support import SERVER, STUDIO, free_port, listening, run

YEARS, AREAS = range(1975, 2025), 200
COMPARISON = [sys.executable, Path(__file__).with_name("comparison_servers.py")]
VERSION = "2026-07-28"
META = {
    "io.modelcontextprotocol/protocolVersion": VERSION,
    "io.modelcontextprotocol/clientCapabilities": {},
}


def value_of(series, area, year):
    return (series * 7919 + area * 104729 + year * 31) % 100_000 / 10


def loaded(folder, rows):
    """A project of so many rows, from a file that has them by year and so not in their order."""
    project, file = folder / str(rows), folder / f"{rows}.csv"
    if project.exists():
        return project
    with file.open("w") as stream:
        stream.write("Indicator,Country,Year,Value,Status\n")
        for year in YEARS:
            stream.writelines(
                f"S{series},A{area},{year},{value_of(series, area, year)},A\n"
                for series in range(rows // len(YEARS) // AREAS)
                for area in range(AREAS)
            )
    run(*STUDIO, "new", project)
    facts = ("UNIT_MEASURE=People", "RELEASE=2025-01-01", "license=CC0 1.0")
    command = [*STUDIO, "load", project, file, *(f"--set={fact}" for fact in facts)]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as load:
        _, status, usage = os.wait4(load.pid, 0)
    assert status == 0
    took = time.perf_counter() - start
    cpu = (usage.ru_utime + usage.ru_stime) / rows * 1e6
    print(f"load {rows:,}: {took:.1f} s, {cpu:.1f} µs of CPU a row, {usage.ru_maxrss // 1024} MB")
    file.unlink()
    return project


def request(method, **params):
    return json.dumps(
        {"jsonrpc": "2.0", "id": 1, "method": method, "params": params | {"_meta": META}}
    )


@contextmanager
def over_stdio(command):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **pipes) as process:

        def send(body):
            process.stdin.write(body.encode() + b"\n")
            process.stdin.flush()
            return process.stdout.readline()

        yield send, process


@contextmanager
def over_http(command):
    port = free_port()
    options = ["--http", "--port", port] if command[:3] == SERVER else [port]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    headers = {
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": VERSION,
        "Mcp-Method": "tools/call",
        "Mcp-Name": "get_observations",
    }
    connection = http.client.HTTPConnection("127.0.0.1", port)
    with listening([*command, *options], port, **quiet) as process, closing(connection):

        def send(body):
            connection.request("POST", "/mcp", body.encode(), headers)
            return connection.getresponse().read()

        yield send, process


def timed_call(send, rows, is_empty):
    """Twenty figures of a series and an area drawn at random, checked outside the timing."""
    draw = random.Random(1)

    def measure():
        series, area = draw.randrange(rows // len(YEARS) // AREAS), draw.randrange(AREAS)
        periods = {"start_period": "2000", "end_period": "2019"}
        arguments = {"idno": f"S{series}", "ref_area": f"A{area}", **periods}
        body = request("tools/call", name="get_observations", arguments=arguments)
        start = time.perf_counter()
        reply = send(body)
        took = time.perf_counter() - start
        answer = json.loads(reply)["result"]["structuredContent"]
        expected = [] if is_empty else [value_of(series, area, year) for year in range(2000, 2020)]
        assert [row["OBS_VALUE"] for row in answer.get("observations", [])] == expected
        return took

    return measure


def peak_megabytes(process):
    return (
        int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1])
        // 1024
    )


def calls(commands, rows, transport):
    with ExitStack() as stack:
        servers = {
            name: stack.enter_context(transport(command)) for name, command in commands.items()
        }
        measures = {
            name: timed_call(send, rows, name == "empty") for name, (send, _) in servers.items()
        }
        times = medians(measures, rounds=400, warm_up=30)
        print(
            f"{rows:,} rows {transport.__name__}; ours peaks at "
            f"{peak_megabytes(servers['ours'][1])} MB"
        )
    holds = [report(times, "ours", "empty", 1.5), report(times, "ours", "sqlite", 1)]
    if "pandas" in times:
        holds.append(report(times, "ours", "pandas", 1 / 15 if rows >= 10**6 else 1))
    return all(holds)


def start(commands):
    def measure(command):
        with ExitStack() as stack:
            return seconds(
                lambda: stack.enter_context(over_stdio(command))[0](request("tools/list"))
            )

    times = medians({name: lambda n=name: measure(commands[n]) for name in ("ours", "empty")}, 15)
    print("Start to the first tools/list")
    return report(times, "ours", "empty", 1.25)


def main(folder, *sizes):
    (folder := Path(folder)).mkdir(exist_ok=True)
    os.environ["MANIFEST_SERVER_CACHE"] = str(folder / "cache")
    os.environ["MANIFEST_SERVER_RATE_LIMIT"] = str(10**6)  # on, and never reached
    # As pip does on installing, and did for the others' libraries.
    compileall.compile_dir(Path(manifest_server.__file__).parent, quiet=1)
    holds = []
    for rows in map(int, sizes or (10**4, 10**6, 10**7)):
        project = loaded(folder, rows)
        kinds = ("empty", "sqlite", *(["pandas"] if rows <= 10**6 else []))
        commands = {"ours": [*SERVER, project]} | {
            k: [*COMPARISON, k, project / "data"] for k in kinds
        }
        holds += [
            calls(commands, rows, over_stdio),
            calls(commands, rows, over_http),
            start(commands),
        ]
    return 0 if all(holds) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

"""What slow work costs other callers: `python -m benchmarks.slow_calls [ROUNDS]`.

A small call and /health are each due every 50 ms, and are timed from when they were due. A server
that stands still is therefore charged for every request that it would have kept waiting.
"""

import http.client
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.server_speed import VERSION, request
from benchmarks.timing import report, seconds
from manifest_server import read_project
from manifest_server.manifest.binding import Binding, write_binding
from manifest_studio.common.bundled import DOCUMENTS_EXAMPLE, EXAMPLE
from tests.support import SERVER, changing_manifest, free_port, listening
from tests.support.loopback import serving

INTERVAL_SECONDS = 0.05
QUIET_SECONDS = 2
YEARS, AREAS = range(1975, 2025), range(10_000)
READERS, READS_IN_A_ROUND = 8, 5


def large_reply():
    """SDMX-CSV 1.0 of 27 MB."""
    return (
        "DATAFLOW,REF_AREA,TIME_PERIOD,OBS_VALUE,OBS_STATUS\n"
        + "".join(
            f"EXAMPLE:PEOPLE_BY_DISTRICT(1.0),A{area},{year},{area + year}.125,A\n"
            for area in AREAS
            for year in YEARS
        )
    ).encode()


def write_project(folder, service):
    """Both examples in one, with a large series in the tables and another behind `service`."""
    shutil.copytree(EXAMPLE, folder)
    shutil.copytree(DOCUMENTS_EXAMPLE / "docs", folder / "docs")
    figures, documents = read_project(EXAMPLE), read_project(DOCUMENTS_EXAMPLE)
    with changing_manifest(folder) as manifest:
        manifest["tools"] += documents.manifest["tools"]
    binding = figures.binding.raw
    for part in ("sources", "tools"):
        binding[part] |= documents.binding.raw[part]
    flow = {"address": service, "api": "2.1", "agency": "EXAMPLE", "id": "PEOPLE_BY_DISTRICT"}
    flow |= {"version": "1.0", "area": "REF_AREA", "dimensions": ["REF_AREA"]}
    binding["sources"]["tables"] = {"kind": "sdmx", "dataflows": {"F": flow}}
    files = {
        "binding.yaml": write_binding(Binding(binding)),
        "data/series-large.csv": "idno,name,dataflow\nLARGE,People,\nFETCHED,People,F\n",
        "data/dimensions.csv": "dataflow,codelist,code\n"
        + "".join(f"F,REF_AREA,A{area}\n" for area in AREAS),
        "data/observations-large.csv": "SERIES,REF_AREA,TIME_PERIOD,OBS_VALUE\n"
        + "".join(f"LARGE,A{area},{year},{area}\n" for area in AREAS for year in YEARS),
        "docs/long.md": "".join(f"# Part {n}\n\nThe words of part {n}.\n\n" for n in range(10_000)),
    }
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")


class Caller:
    def __init__(self, port):
        self.port = port

    def send(self, *message):
        with closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request(*message)
            response = connection.getresponse()
            assert response.status == 200
            return json.loads(response.read())

    def health(self):
        self.send("GET", "/health")

    def call(self, name, **arguments):
        headers = {
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
            "MCP-Protocol-Version": VERSION,
            "Mcp-Method": "tools/call",
            "Mcp-Name": name,
        }
        body = request("tools/call", name=name, arguments=arguments)
        result = self.send("POST", "/mcp", body.encode(), headers)["result"]
        assert not result["isError"], result
        return result["structuredContent"]


def waits_during(work, probes):
    """Returns the milliseconds that each request waited, by the name of its probe."""
    waits = {name: [] for name in probes}
    with ThreadPoolExecutor(1) as pool:
        began = time.perf_counter()
        working = pool.submit(seconds, work)
        for step in count():
            offset = step * INTERVAL_SECONDS / len(probes)
            if working.done() and offset > working.result():
                break
            time.sleep(max(began + offset - time.perf_counter(), 0))
            name = list(probes)[step % len(probes)]
            probes[name]()
            waits[name].append((time.perf_counter() - began - offset) * 1000)
    return waits


def compare(title, work, probes, rounds):
    quiet, busy = ({name: [] for name in probes} for _ in range(2))
    work()  # which starts the workers
    for _ in range(rounds):
        for waits, task in ((quiet, partial(time.sleep, QUIET_SECONDS)), (busy, work)):
            for name, more in waits_during(task, probes).items():
                waits[name] += more
    print(title)
    holds = []
    for name in probes:
        times = {name: statistics.median(busy[name]), "usual": statistics.median(quiet[name])}
        holds.append(report(times, name, "usual", 2))
        print(f"  longest of {len(busy[name])}: {max(busy[name]):.0f} ms", end="")
        print(f", usually {max(quiet[name]):.0f} ms")
    return all(holds)


def measure(caller, project, rounds):
    editions = count(1)

    def all_areas(idno):
        assert caller.call("get_observations", idno=idno, ref_area="*", latest=1)["observations"]

    def rebuild():
        value = next(editions)
        (project / "data/observations-new.csv").write_text(
            f"SERIES,REF_AREA,TIME_PERIOD,OBS_VALUE\nLARGE,A1,2025,{value}\n"
        )
        answer = caller.call("get_observations", idno="LARGE", ref_area="A1", latest=1)
        assert answer["observations"][0]["OBS_VALUE"] == value

    def read(_):
        assert "10000" in caller.call("query_docs", command="grep -c words long.md")["output"]

    def read_at_once():
        with ThreadPoolExecutor(READERS) as readers:
            list(readers.map(read, range(READERS * READS_IN_A_ROUND)))

    figure = partial(caller.call, "get_observations", idno="LF_UNEMP_PCT")
    # During a rebuild a call for figures waits, because it must not get the old ones.
    search = partial(caller.call, "search_docs", query="survey")
    cases = {
        "An SDMX reply of 27 MB": (partial(all_areas, "FETCHED"), figure),
        "All areas of a series of 500,000 figures": (partial(all_areas, "LARGE"), figure),
        "Indexing 500,000 figures again": (rebuild, search),
        "Eight document reads at once": (read_at_once, figure),
    }
    return [
        compare(title, work, {"a small call": small, "/health": caller.health}, rounds)
        for title, (work, small) in cases.items()
    ]


def main(rounds=3):
    reply, port = large_reply(), free_port()
    with TemporaryDirectory() as scratch, serving(lambda _: reply) as service:
        write_project(project := Path(scratch, "project"), service.url)
        environment = os.environ | {
            "MANIFEST_SERVER_CACHE": str(Path(scratch, "cache")),
            "MANIFEST_SERVER_EMBEDDINGS": "none",
            "MANIFEST_SERVER_RATE_LIMIT": str(10**6),
        }
        command = [*SERVER, project, "--http", "--port", port]
        with listening(command, port, env=environment, stderr=subprocess.DEVNULL):
            return 0 if all(measure(Caller(port), project, int(rounds))) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

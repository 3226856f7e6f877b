"""What a very large reply costs its caller and everyone else, and what a small one costs.

python -m benchmarks.sdmx_replies
"""

import json
import re
import statistics
import time
from functools import cache
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import anyio

from benchmarks.timing import report
from manifest_server.common import slow_work
from manifest_server.outbound.hosts import ANY_HOST
from manifest_server.outbound.web import WebClient
from manifest_server.sources.api.source import ApiSource
from manifest_server.sources.base import Call
from manifest_server.sources.sdmx.source import SdmxSource
from tests.support.loopback import serving
from tests.support.sdmx_services import project_on

HEADER = "DATAFLOW,REF_AREA,SEX,TIME_PERIOD,OBS_VALUE,OBS_STATUS,UNIT_MULT,COMMENT\n"
NOTE = "A note of the length that real services send with a row"
ROW = f"A:F(1.0),KE,_T,{{}},1234.5678,A,3,{NOTE}\n"
DAYS = [f"{y}-{m:02}-{d:02}" for y in range(1180, 2021) for m in range(1, 13) for d in range(1, 29)]
LARGE = "2020"
"""The end period that is answered with 27 MB. Any other gets one row."""
PAUSE = 0.02
API_REQUEST = {
    "path": "/json",
    "rows": "",
    "outputs": {"TIME_PERIOD": {"row": "/t"}, "OBS_VALUE": {"row": "/v"}},
}


@cache
def body_of(is_json, is_large):
    periods = DAYS if is_large else ["2020"]
    if is_json:
        return json.dumps([{"t": day, "v": 1234.5678, "n": NOTE} for day in periods]).encode()
    return (HEADER + "".join(map(ROW.format, periods))).encode()


def service_reply(asked):
    end = asked.query.get("endPeriod") or asked.query["end_period"]
    return body_of(asked.path == "/json", end == LARGE)


async def ask(source, end):
    arguments = {"idno": "S", "ref_area": "KE", "end_period": str(end)}
    answer = await source.answer(Call("get_observations", arguments, {}, {}))
    assert answer["observations"][0]["OBS_VALUE"] == 1234.5678


async def measure(name, source):
    ends = count(2021)  # each has an address of its own, so that no reply is kept for the next

    async def small_call():
        started = time.perf_counter()
        await anyio.sleep(PAUSE)  # a stall during the pause counts against the call
        await ask(source, next(ends))
        return (time.perf_counter() - started - PAUSE) * 1000

    async def large_call():
        started = time.perf_counter()
        await ask(source, LARGE)
        large.append(time.perf_counter() - started)

    usual, large, beside = [await small_call() for _ in range(50)], [], []
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(large_call)
        while not large:
            beside.append(await small_call())
    status = await slow_work.run(Path("/proc/self/status").read_text)
    peak = int(re.search(r"VmHWM:\s*(\d+)", status)[1]) / 1000
    print(f"{name}: the large reply takes {large[0]:.1f} s. The worker's peak is {peak:.0f} MB.")
    print(f"The slowest of {len(beside)} one-row calls beside it takes {max(beside):.0f} ms.")
    times = {"beside it": statistics.median(beside), "alone": statistics.median(usual)}
    report(times, "beside it", "alone", at_most=2)


def main():
    sizes = [len(body_of(is_json, True)) / 1e6 for is_json in (False, True)]
    print(f"{len(DAYS):,} rows: {sizes[0]:.0f} MB as SDMX-CSV, and {sizes[1]:.0f} MB as JSON")
    with TemporaryDirectory() as folder, serving(service_reply) as service:
        settings = project_on(service.url, Path(folder)).binding.sources["data"]
        sdmx = SdmxSource(Path(folder, "data"), settings, WebClient(ANY_HOST))
        anyio.run(measure, "SDMX", sdmx)
        sdmx.close()
        settings = {"address": service.url, "operations": {"get_observations": API_REQUEST}}
        anyio.run(measure, "A JSON API", ApiSource(settings, WebClient(ANY_HOST)))


if __name__ == "__main__":
    main()

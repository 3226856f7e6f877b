"""What a very large SDMX reply costs its caller and everyone else, and what a small one costs.

python -m benchmarks.sdmx_replies
"""

import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import anyio

from manifest_server.sources.base import Call
from manifest_server.sources.hosts import ANY_HOST
from manifest_server.sources.sdmx.source import SdmxSource
from manifest_server.sources.web import Web
from tests.loopback import serving
from tests.sdmx_services import project_on

HEADER = "DATAFLOW,REF_AREA,SEX,TIME_PERIOD,OBS_VALUE,OBS_STATUS,UNIT_MULT,COMMENT\n"
ROW = "A:F(1.0),KE,_T,{},1234.5678,A,3,A note of the length that real services send with a row\n"
DAYS = [f"{y}-{m:02}-{d:02}" for y in range(1180, 2021) for m in range(1, 13) for d in range(1, 29)]


async def seconds_for(source: SdmxSource, end: int) -> float:
    """Each end has an address of its own, so that no reply is kept for the next call."""
    arguments = {"idno": "S", "ref_area": "KE", "end_period": str(end)}
    started = time.perf_counter()
    answer = await source.answer(Call("get_observations", arguments, {}, {}))
    assert answer["observations"][0]["OBS_VALUE"] == 1234.5678
    return time.perf_counter() - started


async def measure(source: SdmxSource) -> None:
    ends = iter(range(2021, 9999))
    usual = statistics.median([await seconds_for(source, next(ends)) for _ in range(30)])
    large: list[float] = []
    beside: list[float] = []

    async def ask_for_everything() -> None:
        large.append(await seconds_for(source, 2020))

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(ask_for_everything)
        while not large:
            started = time.perf_counter()
            await anyio.sleep(0.02)  # a stall during the pause counts against the next call
            await seconds_for(source, next(ends))
            beside.append(time.perf_counter() - started - 0.02)
    print(f"A one-row reply: {usual * 1000:.1f} ms. The large reply: {large[0]:.1f} s.")
    print(
        f"One-row calls beside it: median {statistics.median(beside) / usual:.1f} times the usual, "
        f"slowest {max(beside) * 1000:.0f} ms, of {len(beside)}."
    )


def main() -> None:
    small, large = HEADER + ROW.format(2020), (HEADER + "".join(map(ROW.format, DAYS))).encode()
    print(f"{len(DAYS):,} rows, {len(large) / 1e6:.0f} MB")
    with (
        TemporaryDirectory() as folder,
        serving(lambda asked: large if asked.query["endPeriod"] == "2020" else small) as service,
    ):
        settings = project_on(service.url, Path(folder)).binding.sources["data"]
        source = SdmxSource(Path(folder, "data"), settings, Web(ANY_HOST))
        anyio.run(measure, source)
        source.close()


if __name__ == "__main__":
    main()

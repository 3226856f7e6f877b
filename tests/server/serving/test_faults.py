"""A server that meets a full disk, a damaged cache, large calls and many calls at once."""

import os
import subprocess
import sys
import time
from contextlib import closing

import anyio
import pytest

from manifest_server import read_project
from manifest_server.common import slow_work
from manifest_server.common.errors import TemporaryError
from manifest_server.sources.base import Call
from manifest_server.sources.documents.shell import workers
from manifest_server.sources.documents.source import DocumentSource
from manifest_server.sources.tables.source import TableSource
from manifest_studio.common.bundled import DOCUMENTS_EXAMPLE
from manifest_studio.export.folder import export_to_folder
from tests.server.serving.test_service import call, serving

UNDERNOURISHED = {"idno": "FS_UNDERNOURISH_PCT", "end_period": "2022"}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MANIFEST_SERVER_CACHE", str(tmp_path / "indexes"))
    return tmp_path / "indexes"


def figures(http):
    answer = call(http, arguments=UNDERNOURISHED).json()["result"]["structuredContent"]
    return [row["OBS_VALUE"] for row in answer["observations"]]


def wait_for_health(http, status):
    deadline = time.monotonic() + 60
    while http.get("/health").status_code != status:
        assert time.monotonic() < deadline, f"/health never said {status}"
        time.sleep(0.05)


def add_large_series(example):
    (example / "data/series-large.csv").write_text("idno,name\nLARGE,A large series\n")
    (example / "data/observations-large.csv").write_text(
        "SERIES,REF_AREA,TIME_PERIOD,OBS_VALUE\n"
        + "".join(f"LARGE,A{n},{year},{n}\n" for n in range(3000) for year in range(2015, 2025))
    )


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux, to take the disk from a process")
def test_the_server_recovers_by_itself_when_space_is_back(example, cache):
    import resource

    def set_largest_file(size):
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    table = example / "data/observations.csv"
    with serving(example) as (http, process):
        assert figures(http) == [8.4]
        set_largest_file(1)
        table.write_bytes(table.read_bytes().replace(b"2022,8.4", b"2022,8.6"))
        wait_for_health(http, 503)
        assert call(http, arguments=UNDERNOURISHED).json()["result"]["isError"]
        set_largest_file(resource.RLIM_INFINITY)
        wait_for_health(http, 200)
        assert figures(http) == [8.6]
    assert not list(cache.glob(".partial*"))


def test_an_exports_health_follows_a_cut_and_a_missing_table(example, tmp_path):
    export_to_folder(read_project(example), tmp_path / "export")
    table = tmp_path / "export/data/observations.csv"
    whole = table.read_bytes()
    with serving(tmp_path / "export") as (http, _):
        for damage in (lambda: table.write_bytes(whole[:-6]), table.unlink):
            damage()
            assert http.get("/health").status_code == 503
            table.write_bytes(whole)
            assert http.get("/health").status_code == 200
            assert figures(http) == [8.4]


@pytest.mark.anyio
@pytest.mark.parametrize("kept", [0, 100, 4096])
async def test_a_damaged_index_of_documents_is_built_again_at_the_start(cache, kept):
    async def search():
        with closing(DocumentSource(DOCUMENTS_EXAMPLE / "docs")) as source:
            source.capabilities()
            return (await source.sections("survey", 3))[0]

    assert (sections := await search())
    (file,) = cache.glob("*.db")
    whole = file.read_bytes()
    file.unlink()
    file.write_bytes(whole[:kept].ljust(kept and len(whole), b"\0"))
    assert await search() == sections


@pytest.mark.anyio
async def test_documents_read_at_once_share_their_processes(tmp_path, monkeypatch):
    started, answers = [], {}

    class Counted(subprocess.Popen):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            started.append(self)

    async def read(number):
        answers[number] = (await source.run(f"cat {number}.md"))["output"].strip()

    for number in range(8):
        (tmp_path / f"{number}.md").write_text(f"# Guide {number}\n")
    monkeypatch.setattr(subprocess, "Popen", Counted)
    # On a busy machine a plain command may last long enough to count as stuck.
    monkeypatch.setattr(workers, "_PATIENCE_SECONDS", 2)
    with closing(DocumentSource(tmp_path)) as source:
        async with anyio.create_task_group() as readers:
            for number in range(8):
                readers.start_soon(read, number)
    assert answers == {number: f"# Guide {number}" for number in range(8)}
    assert len(started) == 1


@pytest.mark.anyio
async def test_a_small_call_overtakes_a_large_one_whose_answer_is_the_same(example):
    add_large_series(example)
    large = Call("get_observations", {"idno": "LARGE", "ref_area": "*", "latest": 1}, {}, {})
    answers = []

    async def ask(question):
        answers.append(await source.answer(question))

    with closing(TableSource(example / "data", {})) as source:
        alone = await source.answer(large)
        source.prepare()
        async with anyio.create_task_group() as callers:
            callers.start_soon(ask, large)
            callers.start_soon(ask, Call("get_observations", UNDERNOURISHED, {}, {}))
    assert [answer["SERIES"] for answer in answers] == ["FS_UNDERNOURISH_PCT", "LARGE"]
    assert answers[1] == alone


@pytest.mark.anyio
async def test_during_a_rebuild_health_is_answered_and_a_call_waits_for_the_new_figures(example):
    with closing(TableSource(example / "data", {})) as source:
        before = source.capabilities()
        add_large_series(example)
        (example / "data/codes-more.csv").write_text("codelist,code\nCOLOUR,RED\n")
        assert source.capabilities() == before
        question = {"idno": "LARGE", "ref_area": "A7", "latest": 1}
        answer = await source.answer(Call("get_observations", question, {}, {}))
        assert [row["OBS_VALUE"] for row in answer["observations"]] == [7]
        assert source.capabilities() != before


@pytest.mark.anyio
async def test_a_worker_that_dies_is_an_outage_of_one_call():
    with pytest.raises(TemporaryError, match="ended early"):
        await slow_work.run(os._exit, 1)
    assert await slow_work.run(os.getpid) != os.getpid()

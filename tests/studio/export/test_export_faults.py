"""An export or a load that meets a full disk, a kill or a damaged cache."""

import shutil
import signal
import subprocess
import sys

import pytest
from anyio import to_thread

from manifest_server import InputError, read_project
from manifest_server.common.disk import remove_abandoned_scratch, scratch_in
from manifest_studio.cli import main
from manifest_studio.export.folder import export_to_folder
from tests.support import STUDIO, connected

resource = pytest.importorskip("resource", reason="needs POSIX, to take the disk from a process")

KILLED_AT_A_RENAME = """
import os, signal, sys
from manifest_studio.cli import main

ending, *arguments = sys.argv[1:]

def kill(event, paths):
    if event == "os.rename" and os.fspath(paths[1]).endswith(ending):
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(kill)
main(arguments)
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("MANIFEST_SERVER_CACHE", str(tmp_path / "indexes"))
    return tmp_path / "indexes"


@pytest.fixture
def export(example, tmp_path):
    """An earlier export, since when the project has changed a figure together with its unit."""
    export_to_folder(read_project(example), tmp_path / "export")
    for name, old, new in [
        ("observations.csv", "2022,8.4", "2022,84"),
        ("series.csv", "Percent of the population", "Per thousand people"),
    ]:
        file = example / "data" / name
        file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))
    return tmp_path / "export"


@pytest.fixture
def rain(tmp_path):
    (tmp_path / "rain.csv").write_text("Year,Value\n2020,52345\n2021,61234\n")
    return [str(tmp_path / "rain.csv"), "--series", "RAIN", "--set", "UNIT_MEASURE=mm", "--accept"]


OLD, NEW = (8.4, "Percent of the population"), (84, "Per thousand people")


async def served(folder, idno="FS_UNDERNOURISH_PCT"):
    async with connected(folder) as client:
        result = await client.call_tool("get_observations", {"idno": idno})
    answer = result.structured_content
    return answer["observations"][0]["OBS_VALUE"], answer["UNIT_MEASURE"]


def contents(folder):
    return {
        entry.relative_to(folder): entry.is_file() and entry.read_bytes()
        for entry in folder.rglob("*")
    }


def leftovers(folder):
    return [*folder.rglob("*.partial*"), *folder.rglob(".update")]


def kill_at(ending, *arguments):
    command = [sys.executable, "-c", KILLED_AT_A_RENAME, ending, *map(str, arguments)]
    assert subprocess.run(command, check=False).returncode == -signal.SIGKILL


@pytest.mark.anyio
async def test_a_full_disk_leaves_the_earlier_export_as_it_was(example, export):
    with (example / "data/series.csv").open("a") as series:
        series.write("\n" * 400_000)  # so that the figures fit, and their units do not
    before = contents(export)
    result = subprocess.run(
        [*STUDIO, "export", example, "-o", export],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 2
    assert "series.csv could not be written" in result.stderr and "Traceback" not in result.stderr
    assert contents(export) == before
    assert await served(export) == OLD
    assert export_to_folder(read_project(example), export) == []
    assert await served(export) == NEW


@pytest.mark.anyio
@pytest.mark.parametrize(("ending", "expected"), [(".update", OLD), ("data/series.csv", NEW)])
async def test_a_killed_export_is_all_old_or_all_new(example, export, ending, expected):
    kill_at(ending, "export", example, "-o", export)
    assert leftovers(export)
    assert b"Per thousand" not in (export / "data/series.csv").read_bytes()
    assert await served(export) == expected
    assert export_to_folder(read_project(example), export) == []
    assert await served(export) == NEW


def test_the_next_export_clears_away_what_a_killed_first_one_left(example, tmp_path):
    kill_at(".update", "export", example, "-o", tmp_path / "export")
    assert leftovers(tmp_path / "export")
    assert export_to_folder(read_project(example), tmp_path / "export") == []
    assert not leftovers(tmp_path / "export")


@pytest.mark.anyio
async def test_a_running_server_finishes_a_killed_export_but_a_copy_is_refused(
    example, export, tmp_path
):
    async with connected(export) as client:
        kill_at("data/series.csv", "export", example, "-o", export)
        copy = shutil.copytree(export, tmp_path / "copy")
        result = await client.call_tool("get_observations", {"idno": "FS_UNDERNOURISH_PCT"})
    answer = result.structured_content
    assert (answer["observations"][0]["OBS_VALUE"], answer["UNIT_MEASURE"]) == NEW
    with pytest.raises(InputError, match="copied while it was being updated"):
        read_project(copy)


@pytest.mark.thorough
@pytest.mark.anyio
@pytest.mark.parametrize("ending", [".db", "data/series.csv"])
async def test_a_killed_load_leaves_a_project_that_serves_and_loads(example, cache, rain, ending):
    kill_at(ending, "load", example, *rain)
    assert leftovers(example)
    assert await served(example) == OLD
    assert main(["load", str(example), *rain]) == 0
    assert await served(example, "RAIN") == (52345, "mm")
    assert not leftovers(example) + leftovers(cache)


def test_a_scratch_folder_in_use_and_a_persons_own_folder_stay(tmp_path):
    (own := tmp_path / ".partial-results").mkdir()
    (own / "notes").touch()
    with scratch_in(tmp_path) as scratch:
        (scratch / "half").touch()
        remove_abandoned_scratch(tmp_path)
        assert (scratch / "half").exists()
    assert list(tmp_path.iterdir()) == [own]


@pytest.mark.anyio
async def test_a_load_records_its_tables_and_nothing_vouches_for_a_cut_one(
    export, rain, tmp_path, capsys
):
    assert main(["load", str(export), *rain]) == 0
    (file,) = (file for file in export.glob("data/obs*.csv") if b"61234" in file.read_bytes())
    whole = file.read_bytes()
    file.write_bytes(whole[: whole.index(b"61234") + 2])
    for command in (["load", export, *rain], ["export", export, "-o", tmp_path / "other"]):
        assert main(list(map(str, command))) != 0
        assert "ends early" in capsys.readouterr().err
    file.write_bytes(whole)
    assert await served(export, "RAIN") == (52345, "mm")


@pytest.mark.anyio
@pytest.mark.parametrize("command", ["export", "load"])
@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda whole: whole[:5000], lambda whole: whole[:4096].ljust(len(whole))],
    ids=["empty", "cut short", "overwritten inside"],
)
async def test_a_damaged_cache_stops_no_command(example, cache, rain, tmp_path, command, damage):
    assert await served(example) == OLD
    indexes = list(cache.glob("*.db"))
    assert indexes
    for file in indexes:
        file.write_bytes(damage(file.read_bytes()))
    arguments = rain if command == "load" else ["-o", str(tmp_path / "export")]
    assert await to_thread.run_sync(main, [command, str(example), *arguments]) == 0
    assert await served(example if command == "load" else tmp_path / "export") == OLD

"""What each release stored and offered still works. Never edit a release's folder."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import pytest

from manifest_server.cli import main as serve
from manifest_studio.cli import main
from manifest_studio.workspace import Workspace
from tests.released import contents

RELEASES = sorted(file.parent for file in Path(__file__).parent.glob("*/expected.json"))


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


def expected(release, part):
    return json.loads((release / "expected.json").read_bytes())[part]


def cut_to(present, earlier):
    """Without the keys that a later release has added."""
    if isinstance(present, dict) and isinstance(earlier, dict):
        return {key: cut_to(one, earlier[key]) for key, one in present.items() if key in earlier}
    if isinstance(present, list) and isinstance(earlier, list) and len(present) == len(earlier):
        return list(map(cut_to, present, earlier))
    return present


def test_its_workspace_opens_whole(release, tmp_path):
    assert main(["restore", str(release / "workspace.zip"), "--workspace", str(tmp_path)]) == 0
    earlier = expected(release, "workspace")
    with closing(Workspace(tmp_path)) as workspace:
        assert cut_to(contents.of_workspace(workspace), earlier) == earlier


def test_its_project_folder_answers_the_same_and_takes_the_next_release(release, tmp_path):
    folder, earlier = (
        shutil.copytree(release / "project", tmp_path / "p"),
        expected(release, "project"),
    )
    assert cut_to(contents.of_project(folder), earlier) == earlier
    assert main(["load", str(folder), str(shutil.copy(release / "rain.csv", tmp_path))]) == 0


def test_its_commands_keep_their_options(release):
    earlier = expected(release, "commands")
    assert cut_to(contents.of_commands(), earlier) == earlier


@pytest.mark.parametrize("name", ["tool_manifest.json", "binding.yaml", "data/readings.json"])
def test_a_newer_format_is_refused_and_nothing_is_touched(name, tmp_path, capsys):
    folder = shutil.copytree(RELEASES[-1] / "project", tmp_path / "project")
    (folder / name).write_text('{"formatVersion": 99}')
    before = {file: file.read_bytes() for file in folder.rglob("*.*")}
    assert main(["load", str(folder), str(RELEASES[-1] / "rain.csv")]) == 2
    assert name.startswith("data") or serve([str(folder)]) == 2
    assert "format version 99" in capsys.readouterr().err
    assert {file: file.read_bytes() for file in folder.rglob("*.*")} == before

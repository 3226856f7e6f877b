"""Real processes on one workspace."""

import random
import subprocess
import sys
import time
from contextlib import closing

import pytest

from manifest_studio.workspace import Workspace

WRITER = """
import sys
from pathlib import Path
from manifest_studio.people import Person, Role
from manifest_studio.workspace import Workspace
from manifest_studio.workspace.editing import Editing

folder, project, name, count = sys.argv[1:]
editing = Editing(Workspace(Path(folder)), project, Person(name, role=Role.EDITOR))
for number in range(int(count)):
    word = f"{name}-{number}"
    address = ("server", "description")
    editing.apply(word, lambda draft: draft.set(address, f"{draft.get(address)} {word}"))
    print(word, flush=True)
"""


def writer(editing, name, count):
    command = [
        sys.executable,
        "-c",
        WRITER,
        editing.workspace.folder,
        editing.project,
        name,
        str(count),
    ]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


@pytest.mark.thorough
def test_eight_processes_making_200_edits_each_lose_none(editing):
    writers = [writer(editing, f"p{number}", 200) for number in range(8)]
    acknowledged = [word for process in writers for word in process.communicate()[0].split()]
    assert len(acknowledged) == 1600
    assert set(acknowledged) <= set(editing.draft().manifest.description.split())


@pytest.mark.thorough
def test_killed_fifty_times_in_mid_write_it_loses_no_acknowledged_edit(editing):
    editing.workspace.close()  # so that each new opening has to recover by itself
    seeded = random.Random(4)
    for number in range(50):
        with writer(editing, f"k{number}", 10**6) as process:
            first = process.stdout.readline()
            time.sleep(seeded.uniform(0, 0.02))
            process.kill()
            acknowledged = (first + process.stdout.read()).split()
        assert acknowledged
        with closing(Workspace(editing.workspace.folder)) as workspace:
            saved = workspace.draft(workspace.head(editing.project)).manifest.description
            assert set(acknowledged) <= set(saved.split())
            assert workspace.database.row("PRAGMA quick_check") == ("ok",)

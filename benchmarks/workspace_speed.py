"""Whether a long history slows opening and saving: python -m benchmarks.workspace_speed"""

import sys
import tempfile
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.timing import medians, report, seconds
from manifest_studio import projects
from manifest_studio.people import Person, Role
from manifest_studio.workspace import Workspace
from manifest_studio.workspace.editing import Editing

PERSON = Person("benchmark", role=Role.PUBLISHER)
FIELDS = [("tools", "@search_series", "title"), ("server", "description")]
numbers = count()


def save(editing):
    number = next(numbers)
    address = FIELDS[number // 2 % 2]
    editing.write(address, editing.draft().get(address), f"Wording {number}")


def open_project(folder):
    """All that the editor reads from the store before it draws."""
    with closing(Workspace(folder)) as workspace:
        editing = Editing(workspace, workspace.projects()[0].id, PERSON)
        return (
            editing.draft().manifest,
            editing.next_undo(),
            editing.next_redo(),
            editing.conflicts(),
        )


def main():
    with tempfile.TemporaryDirectory() as scratch:
        measures, workspaces = {}, []
        for revisions in (100, 10_000):
            workspace = Workspace(Path(scratch, str(revisions)))
            editing = Editing(workspace, projects.start_from_example(workspace, PERSON), PERSON)
            for _ in range(revisions):
                save(editing)
            measures[f"open at {revisions:,}"] = partial(
                seconds, partial(open_project, workspace.folder)
            )
            measures[f"save at {revisions:,}"] = partial(seconds, partial(save, editing))
            workspaces.append(workspace)
        times = medians(measures, 50)
        for workspace in workspaces:
            workspace.close()
    held = [report(times, f"{work} at 10,000", f"{work} at 100", 1.5) for work in ("open", "save")]
    return all(held)


if __name__ == "__main__":
    sys.exit(not main())

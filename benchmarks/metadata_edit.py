"""What an edit of one series costs as the catalogue grows: python -m benchmarks.metadata_edit"""

import io
import sys
import tempfile
from contextlib import ExitStack, closing
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.timing import medians, report, seconds
from manifest_studio import projects
from manifest_studio.catalog.check import check_draft
from manifest_studio.catalog.contents import contents_of
from manifest_studio.catalog.edits import tables
from manifest_studio.people import Person, Role
from manifest_studio.workspace import Workspace
from manifest_studio.workspace.editing import Editing

PERSON = Person("benchmark", role=Role.PUBLISHER)
numbers = count()


def project_of(workspace, size):
    """Has so many series in tables of 100, each with ten years of figures."""
    texts = {
        "series": "idno,name,measurement_unit,license,SOURCE_URL,table\n"
        + "".join(
            f"S{n},Output of product {n},Tonnes,CC0,https://statistics.example,T{n // 100}\n"
            for n in range(size)
        ),
        "observations": "SERIES,TIME_PERIOD,OBS_VALUE\n"
        + "".join(f"S{n},{year},{year + n}\n" for n in range(size) for year in range(2010, 2020)),
    }
    files = {
        f"data/{name}.csv": workspace.files.add(io.BytesIO(text.encode()))
        for name, text in texts.items()
    }
    project = projects.start_from_template(workspace, PERSON, "statistics")
    editing = Editing(workspace, project, PERSON)
    editing.apply("Loaded", lambda draft: draft.set(("files",), files))
    return editing


def save(editing):
    tables.edit_series(editing, "Edit", {"S1500": {"license": f"Licence {next(numbers)}"}})


def save_and_check(editing):
    """Also all that the page then asks for: the list of tables, and the findings."""
    save(editing)
    draft = editing.draft()
    assert contents_of(editing.workspace, draft).tables
    assert check_draft(editing.workspace, draft)


def bytes_in(folder):
    sizes = {(s := file.stat()).st_ino: s.st_size for file in folder.rglob("*") if file.is_file()}
    return sum(sizes.values())


def main():
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        measures = {}
        for size in (2_000, 20_000):
            workspace = stack.enter_context(closing(Workspace(Path(scratch, str(size)))))
            editing = project_of(workspace, size)
            for work in (save, save_and_check):
                measures[f"{work.__name__} at {size:,}"] = partial(seconds, partial(work, editing))
        times = medians(measures, 15)
        before = bytes_in(workspace.folder)
        save_and_check(editing)
        print(
            f"One edit at 20,000 series adds {(bytes_in(workspace.folder) - before) / 1e6:.2f} MB."
        )
    works = ("save", "save_and_check")
    held = [report(times, f"{work} at 20,000", f"{work} at 2,000", 2) for work in works]
    return all(held)


if __name__ == "__main__":
    sys.exit(not main())

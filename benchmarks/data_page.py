"""The Data page with 200 tables of 100 series, against one such table.

python -m benchmarks.data_page
"""

import sys
import tempfile
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.timing import medians, report, seconds
from manifest_studio import projects
from manifest_studio.people import Person, Role
from manifest_studio.workspace import Workspace
from manifest_studio.workspace.editing import Editing
from tests.browser.driving import Officer, Studio, launch_chromium
from tests.support.many_tables import put_tables

SIZES = {"1 table": 1, "200 tables": 200}
NUMBERS = count()


def _open_table(officer):
    return seconds(partial(officer.go, "Births, survey 1"))


def _save(officer):
    officer.field("Licence").fill(f"Licence {next(NUMBERS)}")
    officer.settled()
    return seconds(partial(officer.click, "Save", exact=True))


def _show_list(officer):
    return seconds(partial(officer.go, "Data"))


STEPS = {"open a table": _open_table, "save a series": _save, "show the list": _show_list}


def main():
    with (
        tempfile.TemporaryDirectory() as scratch,
        Studio(Path(scratch) / "workspace") as studio,
        closing(Workspace(studio.folder)) as workspace,
        sync_playwright() as playwright,
        closing(launch_chromium(playwright)) as browser,
    ):
        person, measures = Person("the benchmark", role=Role.EDITOR), {}
        for size, tables in SIZES.items():
            project = projects.start_from_template(workspace, person, "statistics")
            put_tables(Editing(workspace, project, person), tables, 100)
            officer = Officer(browser.new_context(), f"{studio.url}/?project={project}&page=data")
            measures |= {f"{name}, {size}": partial(step, officer) for name, step in STEPS.items()}
        times = medians(measures, rounds=5, warm_up=1)
    held = [report(times, f"{name}, 200 tables", f"{name}, 1 table", 2) for name in STEPS]
    return not all(held)


if __name__ == "__main__":
    sys.exit(main())

"""A studio after 2,000 edits, and with ten browsers: python -m benchmarks.studio_load [EDITS]

Needs Linux for the memory figures.
"""

import os
import re
import statistics
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from playwright.sync_api import sync_playwright

from manifest_studio.workspace import Workspace
from tests.browser.driving import Officer, Studio, launch_chromium

TOOLS = ("search_series", "get_series_metadata", "get_observations", "list_code_values")
OTHERS = [(tool, field) for field in ("Title", "Description") for tool in TOOLS][1:]
KEEP_TYPING = """field => {
    field.focus();
    field.select();
    document.execCommand("insertText", false, "Typed");
    window.typing = setInterval(() => document.execCommand("insertText", false, " more"), 3000);
}"""


def megabytes(studio):
    """Without the libraries' files, which the kernel may page out and so hide a leak."""
    status = Path(f"/proc/{studio.process.pid}/status").read_text()
    return int(re.search(r"RssAnon:\s*(\d+)", status)[1]) // 1024


def processor_seconds(studio):
    fields = Path(f"/proc/{studio.process.pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def edit(officer, text):
    """Seconds until the page has been drawn again with the saved text."""
    started = time.perf_counter()
    officer.field("Title").fill(text)
    officer.field("Title").press("Enter")
    officer.page.wait_for_function(
        "text => document.querySelector('.st-key-aside').textContent.includes(text)", arg=text
    )
    return time.perf_counter() - started


def memory(studio, officer, edits):
    for number in range(1, edits + 1):
        edit(officer, f"Title {number}.")
        if number % (edits // 8) == 0:
            print(f"after {number:,} edits: {megabytes(studio)} MB", flush=True)


def time_edits(what, studio, officer):
    started, used, times = time.perf_counter(), processor_seconds(studio), []
    for _ in range(15):
        officer.page.wait_for_timeout(1000)
        times.append(edit(officer, f"Title {time.time()}."))
    share = (processor_seconds(studio) - used) / (time.perf_counter() - started)
    print(
        f"an edit {what}: {statistics.median(times):.2f} s, at most {max(times):.2f} s; "
        f"the studio used {share:.0%} of a core and {megabytes(studio)} MB"
    )


def crowd(studio, officer, browser):
    """All in one project, so that each edit redraws every page. Seven type, and two watch."""
    time_edits("alone", studio, officer)
    others = [visit(browser, studio) for _ in range(9)]
    writers = dict(zip(OTHERS, others, strict=False))
    for (tool, _), writer in writers.items():
        writer.open(tool)
    for (_, field), writer in writers.items():
        writer.field(field).evaluate(KEEP_TYPING)
    time_edits("among ten", studio, officer)
    for writer in writers.values():
        writer.page.evaluate("clearInterval(window.typing)")
    officer.page.wait_for_timeout(10_000)
    with closing(Workspace(studio.folder)) as workspace:
        draft = workspace.draft(workspace.head(workspace.projects()[0].id))
    whole = sum(
        draft.get(("tools", f"@{tool}", field.lower())) == writer.field(field).input_value()
        for (tool, field), writer in writers.items()
    )
    print(f"{whole} of {len(writers)} colleagues' texts were saved whole")


def visit(browser, studio):
    visitor = Officer(browser.new_context(), studio.url)
    visitor.sees("Design check")
    return visitor


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as scratch,
        Studio(Path(scratch)) as running,
        sync_playwright() as playwright,
    ):
        first = visit(launch_chromium(playwright), running)
        memory(running, first, int(sys.argv[1]) if sys.argv[1:] else 2000)
        # Another Chromium, or the timed page would queue behind theirs for its drawing process.
        crowd(running, first, launch_chromium(playwright))

"""How long an edit takes to show in another browser: python -m benchmarks.colleague_delay"""

import statistics
import sys
import tempfile
from contextlib import closing
from functools import partial
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.timing import seconds
from tests.browser.driving import Officer, Studio, launch_chromium

AT_MOST_SECONDS = 2
SHOWS = "text => [...document.querySelectorAll('input')].some((field) => field.value === text)"


def edit_and_wait(writer, reader, text):
    writer.field("Title").fill(text)
    reader.page.wait_for_function(SHOWS, arg=text)


def main():
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(Studio(Path(scratch)).start()) as studio,
        sync_playwright() as playwright,
    ):
        browser = launch_chromium(playwright)
        writer, reader = (Officer(browser.new_context(), studio.url) for _ in range(2))
        for officer in (writer, reader):
            officer.sees("Design check")
        delays = []
        for number in range(20):
            writer.page.wait_for_timeout(300 + 35 * number)  # out of step with the polling
            delays.append(seconds(partial(edit_and_wait, writer, reader, f"Title {number}")))
    print(f"median {statistics.median(delays):.2f} s, longest {max(delays):.2f} s of {len(delays)}")
    return max(delays) <= AT_MOST_SECONDS


if __name__ == "__main__":
    sys.exit(not main())

import os
from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import Officer, Studio, chromium_path, launch_chromium


# For each module, not the session: Playwright keeps an event loop running that async tests need.
@pytest.fixture(scope="module")
def browser():
    if chromium_path() is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("no Chromium on PATH; install it, or name one in MANIFEST_STUDIO_CHROMIUM")
    with sync_playwright() as playwright, closing(launch_chromium(playwright)) as browser:
        yield browser


@pytest.fixture
def studio(browser, tmp_path):
    with closing(Studio(tmp_path / "workspace").start()) as studio:
        yield studio


@pytest.fixture
def visit(browser):
    """Opens an address in a browser of its own."""
    with ExitStack() as stack:

        def visit(url, **options):
            context = browser.new_context(viewport={"width": 1366, "height": 768}, **options)
            return Officer(stack.enter_context(context), url)

        yield visit


@pytest.fixture
def officer(studio, visit):
    officer = visit(studio.url)
    officer.sees("Design check")
    officer.settled()
    return officer

"""A running studio, and the things that an officer does in it."""

import asyncio
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

from playwright.sync_api import expect

from manifest_studio import projects
from manifest_studio.workspace import Workspace
from tests.support import STUDIO, free_port, listening

expect.set_options(timeout=20_000)


def chromium_path():
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("MANIFEST_STUDIO_CHROMIUM") or next(
        filter(None, map(shutil.which, names)), None
    )


def launch_chromium(playwright):
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    return playwright.chromium.launch(executable_path=chromium_path(), args=quiet)


class Studio:
    def __init__(self, folder, command=STUDIO, settings="", options=()):
        self.folder = folder
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._command = [*command, *options]
        self._settings = settings.replace("STUDIO_URL", self.url)
        self._running = ExitStack()

    def start(self):
        self.folder.mkdir(exist_ok=True)
        (self.folder / "settings.toml").write_text(self._settings)
        options = ["--workspace", self.folder, "--port", self.port, "--no-browser"]
        started = listening([*self._command, *options], self.port, cwd=self.folder)
        self.process = self._running.enter_context(started)
        return self

    def close(self):
        self._running.close()

    __enter__ = start

    def __exit__(self, *_):
        self.close()

    def kill(self):
        self.process.kill()
        self.close()

    @contextmanager
    def locked(self):
        """Makes every save wait, as a slow disk would."""
        with closing(Workspace(self.folder)) as workspace, workspace.database.transaction():
            yield

    def empty(self):
        with closing(Workspace(self.folder)) as workspace, workspace.database.transaction():
            rows = workspace.database.rows
            rows("PRAGMA defer_foreign_keys = ON")
            for (table,) in rows("SELECT name FROM sqlite_schema WHERE type = 'table'"):
                rows(f"DELETE FROM {table}")
            projects.ensure_a_project(workspace)

    def stored(self):
        """The manifest that was changed last, read from the workspace itself."""
        with closing(Workspace(self.folder)) as workspace:
            return workspace.draft(workspace.head(workspace.projects()[0].id)).manifest


class Officer:
    def __init__(self, context, url):
        self.page = context.new_page()
        self.requests = []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(url)

    def settled(self):
        """Waits until the page has been drawn for the last action."""
        app = self.page.get_by_test_id("stApp")
        for pause in (500, 150):  # the first outlasts the page's own pause before it saves
            self.page.wait_for_timeout(pause)
            expect(app).to_have_attribute("data-test-script-state", "notRunning")
        expect(self.page.get_by_test_id("stException")).to_have_count(0)

    def field(self, label):
        return self.page.get_by_role("textbox", name=label, exact=True)

    def input_description(self, name):
        return self.page.locator(f'textarea[aria-label*="` {name} `"]')

    def retype(self, field, text):
        """Key by key, and without leaving the field."""
        field = self.field(field) if isinstance(field, str) else field
        field.click()
        field.press("ControlOrMeta+a")
        field.press_sequentially(text)

    def button(self, name, exact=False):
        return self.page.get_by_role("button", name=name, exact=exact).locator("visible=true")

    def click(self, name, exact=False):
        self.button(name, exact).first.click()
        self.settled()

    def open(self, name):
        self.page.locator(".ms-outline").get_by_role("button", name=name, exact=True).click()
        self.settled()

    def link(self, title):
        return self.page.get_by_role("link", name=title, exact=True)

    def go(self, title):
        self.link(title).click()
        self.settled()

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()
        self.settled()

    def pick(self, label, option):
        box = self.page.get_by_role("combobox", name=label)
        box.evaluate("box => box.scrollIntoView({ block: 'center' })")
        self.page.wait_for_timeout(300)  # an open list closes when the page scrolls
        box.click()
        self.page.get_by_role("option", name=option).first.click()
        self.settled()

    def upload(self, *files):
        self.page.locator("input[type=file]").first.set_input_files(files)
        self.settled()

    def download(self, name):
        with self.page.expect_download() as started:
            self.button(name).click()
        return started.value

    def sees(self, text):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()

    def does_not_see(self, text):
        expect(self.page.get_by_text(text).locator("visible=true")).to_have_count(0)


def beside_the_browser(coroutine):
    with ThreadPoolExecutor() as thread:  # Playwright has this thread's event loop
        return thread.submit(asyncio.run, coroutine).result()


def every_view(officer):
    """Opens each page and each of its tabs in turn, and gives its name."""
    for page in ("Tools", "Data", "Preview", "Try", "Review", "Publish", "Projects"):
        officer.go(page)
        tabs = officer.page.get_by_role("tablist").first.get_by_role("tab")
        for at, name in enumerate(tabs.all_inner_texts() or [""]):
            if at:
                tabs.nth(at).click()
                officer.settled()
            yield f"{page} {name}".strip()

"""A running studio, and the things that an officer does in it."""

import asyncio
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

from playwright.sync_api import expect

from manifest_studio import projects
from manifest_studio.workspace import Workspace
from tests.support import STUDIO, free_port, listening

expect.set_options(timeout=20_000)
_DRAWING_MS = 60_000

# Streamlit's own widgets ask for a redraw with a message whose first field is number 11. Its timers
# do too, but they set field 6 inside it and bring no new drawing.
_NOTE_REDRAWS_ASKED_FOR = """{
    function fieldsOf(bytes) {
        let at = 0;
        const number = () => {
            let value = 0;
            for (let scale = 1; ; scale *= 128) {
                value += (bytes[at] & 127) * scale;
                if (bytes[at++] < 128) return value;
            }
        };
        const fields = {};
        while (at < bytes.length) {
            const [tag, value] = [number(), number()];
            fields[tag >> 3] = tag & 7 ? bytes.subarray(at, (at += value)) : value;
        }
        return fields;
    }
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (message) {
        const rerun = fieldsOf(message)[11];
        if (rerun && !fieldsOf(rerun)[6]) window.outdatedDrawing = window.outbox?.drawing;
        send.call(this, message);
    };
}"""
_SETTLED = """async (patience) => {
    const UPLOADING = "[data-testid=stFileChipIconSpinner], .ms-upload[aria-busy]";
    const nextLook = () => new Promise((done) => setTimeout(done, 20));
    const state = () => ({
        isRunning: document.querySelector(".stApp")?.dataset.testScriptState !== "notRunning",
        isUploading: Boolean(document.querySelector(UPLOADING)),
        isLoading: Boolean(document.querySelector("[data-testid=stSkeleton]")),
        isPointing: Boolean(document.querySelector(".ms-sheet[data-stale]")),
        isOutdated: !outbox.drawing || outbox.drawing === window.outdatedDrawing,
        isSending: !outbox.isIdle,
    });
    window.outbox = (await import(new URL("page/scripts/outbox.js", location))).outbox;
    const deadline = performance.now() + patience;
    // Twice, because what a drawing sets off is sent a task later.
    for (let quiet = 0; quiet < 2; ) {
        await nextLook();
        quiet = Object.values(state()).some(Boolean) ? 0 : quiet + 1;
        if (performance.now() > deadline) throw new Error(JSON.stringify(state()));
    }
}"""

_SCROLL_TO = """async (box) => {
    box.scrollIntoView({ block: "center", behavior: "instant" });
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
}"""


def chromium_path():
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("MANIFEST_STUDIO_CHROMIUM") or next(
        filter(None, map(shutil.which, names)), None
    )


def launch_chromium(playwright):
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    # Without a graphics card, emulating one takes more of the processor than the pages do.
    options = [*quiet, "--disable-gpu"]
    return playwright.chromium.launch(executable_path=chromium_path(), args=options)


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
        with closing(Workspace(self.folder)) as workspace, workspace.transaction():
            yield

    def empty(self):
        with closing(Workspace(self.folder)) as workspace, workspace.transaction():
            rows = workspace.database.rows
            rows("PRAGMA defer_foreign_keys = ON")
            for (table,) in rows("SELECT name FROM sqlite_schema WHERE type = 'table'"):
                rows(f"DELETE FROM {table}")
            projects.ensure_a_project(workspace)

    def stored(self):
        """The manifest that was changed last, read from the workspace itself."""
        with closing(Workspace(self.folder)) as workspace:
            return workspace.draft(workspace.head(workspace.projects()[0].id)).manifest

    def changes(self):
        """The labels of all that was done since the projects were started."""
        with closing(Workspace(self.folder)) as workspace:
            query = "SELECT label FROM changes WHERE before ORDER BY id"
            return [label for (label,) in workspace.database.rows(query)]


class Officer:
    def __init__(self, context, url=None):
        self.page = context.new_page()
        self.page.add_init_script(_NOTE_REDRAWS_ASKED_FOR)
        self.requests = []
        self.page.on("request", lambda request: self.requests.append(request.url))
        if url:
            self.visit(url)

    def visit(self, url):
        self.page.goto(url)
        self._loaded()

    def reload(self):
        self.page.reload()
        self._loaded()

    def _loaded(self):
        """A visitor who is not let in gets a message, and none of the studio's scripts."""
        outbox = self.page.locator(".st-key-outbox")
        refusal = self.page.get_by_role("heading", name="Manifest Studio")
        outbox.or_(refusal).first.wait_for(state="attached", timeout=_DRAWING_MS)
        if outbox.count():
            self.settled()

    def catch_up(self):
        """Waits until the page shows all that others have done. It may have shown only a part."""
        self.page.evaluate("outbox.send()")
        self.settled()

    def settled(self):
        """Waits until the studio has replied to all that was done, and the page is drawn for it."""
        self.page.evaluate(_SETTLED, _DRAWING_MS)
        fault = self.page.get_by_text("The studio met a fault of its own")
        expect(self.page.get_by_test_id("stException").or_(fault)).to_have_count(0)

    def has_sent(self):
        """Waits until the pause in typing is over, and not for the reply."""
        self.page.wait_for_function("!outbox.commands.some(({ state }) => state === 'typing')")

    def field(self, label):
        return self.page.get_by_role("textbox", name=label, exact=True).first

    def input_description(self, name):
        return self.page.get_by_role("textbox", name=re.compile(rf"^{name}\b"))

    def retype(self, field, text):
        """Key by key, and without leaving the field."""
        field = self.field(field) if isinstance(field, str) else field
        field.click()
        field.press("ControlOrMeta+a")
        field.press_sequentially(text)

    def button(self, name, exact=False):
        """The first one. A control that a redraw moves is there twice until the drawing ends."""
        buttons = self.page.get_by_role("button", name=name, exact=exact)
        return buttons.locator("visible=true").first

    def click(self, name, exact=False):
        self.button(name, exact).click()
        self.settled()

    def double_click(self, name):
        self.button(name).dblclick(delay=80)
        self.settled()

    def open(self, name):
        if not self.page.locator(".ms-outline").count():
            self.go("Tools")
        self.page.locator(".ms-outline").get_by_role("button", name=name, exact=True).click()
        self.settled()

    def open_table(self, title="", section=""):
        """The first one with these words in its title, from any page."""
        self.go("Data")
        self.tab("What you publish")
        self.page.locator(".ms-holdings").get_by_role("link", name=title).first.click()
        self.settled()
        if section:
            self.go(section)

    def add_source(self, button):
        """Such as "Add documents" or "Connect an API", from any page."""
        self.go("Data")
        self.tab("What you publish")
        self.click(button)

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
        if box.evaluate("box => box.matches('select')"):
            box.select_option(label=box.locator("option", has_text=option).first.text_content())
        else:
            self.scroll_to(box)
            box.click()
            self.page.get_by_role("option", name=option).first.click()
        self.settled()

    def scroll_to(self, box):
        """Comes before a click on a list, because an open one closes when the page scrolls."""
        box.evaluate(_SCROLL_TO)

    def unfold(self, title, index=0):
        self.page.get_by_text(title).nth(index).click()
        self.settled()

    def upload(self, *files):
        self.page.locator("input[type=file]").first.set_input_files(files)
        self.settled()

    def download(self, name):
        self.settled()
        with self.page.expect_download() as started:
            self.button(name).click()
        return started.value

    def sees(self, text):
        """Also waits for the rest of the drawing that brought the text, which may move things."""
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()
        expect(self.page.get_by_test_id("stApp")).not_to_have_attribute(
            "data-test-script-state", "running", timeout=_DRAWING_MS
        )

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
        for index, name in enumerate(tabs.all_inner_texts() or [""]):
            if index:
                tabs.nth(index).click()
                officer.settled()
            yield f"{page} {name}".strip()
    for section in ("Series", "Notes and sources", "Breakdowns", "Release"):
        officer.open_table(section=section)
        yield f"Data {section}"
    for button in ("Add documents", "Connect an SDMX service", "Connect an API"):
        officer.add_source(button)
        yield f"Data {button}"

"""How fast the design check is, as a command and from key press to finding.

python -m benchmarks.check_speed COOKBOOK_SCRIPT COOKBOOK_MANIFEST
"""

import copy
import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing
from functools import partial
from itertools import cycle
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.timing import medians, report, seconds
from manifest_studio import projects
from manifest_studio.design.draft import Draft
from manifest_studio.people import Person, Role
from manifest_studio.workspace import Workspace
from manifest_studio.workspace.editing import Editing
from tests.browser.driving import Studio, launch_chromium
from tests.support import example_manifest, free_port, listening

# Types, and waits for a text to show. The studio sends after a pause of 250 ms, which is taken
# off. The empty page has no script of its own, so the same is done for it here.
KEY_PRESS = """(field, [words, awaited, sendIt]) => new Promise((resolve) => {
    const PAUSE = 250;
    const start = performance.now();
    const observer = new MutationObserver(() => {
        if (!document.body.textContent.includes(awaited)) return;
        observer.disconnect();
        resolve((performance.now() - start - PAUSE) / 1000);
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    const text = Array.from({ length: words }, (_, at) => `w${start | 0}x${at}`).join(" ");
    Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value").set.call(field, text);
    field.dispatchEvent(new Event("input", { bubbles: true }));
    const keys = { key: "Enter", ctrlKey: true, bubbles: true };
    if (sendIt) setTimeout(() => field.dispatchEvent(new KeyboardEvent("keydown", keys)), PAUSE);
})"""


def command_times(script, manifest, scratch):
    # Both run from compiled bytecode, as they do once installed.
    environment = os.environ | {"PYTHONPYCACHEPREFIX": str(scratch), "PYTHONDONTWRITEBYTECODE": ""}
    commands = {
        "cookbook script": [sys.executable, script, manifest],
        "manifest-studio check": [
            Path(sys.executable).with_name("manifest-studio"),
            "check",
            manifest,
        ],
    }
    run = partial(subprocess.run, env=environment, check=True, stdout=subprocess.DEVNULL)
    return medians(
        {name: partial(seconds, partial(run, command)) for name, command in commands.items()}, 40
    )


def workspace_with(count, folder):
    manifest = example_manifest()
    for number in range(count - 4):
        tool = copy.deepcopy(manifest["tools"][number % 4])
        own_words = " ".join(f"t{number}w{index}" for index in range(12))
        tool.update(
            name=f"{tool['name']}_{number}", description=f"{tool['description']} {own_words}"
        )
        manifest["tools"].append(tool)
    with closing(Workspace(folder)) as workspace:
        person = Person("", role=Role.EDITOR)
        editing = Editing(workspace, projects.start_from_example(workspace, person), person)
        editing.apply("Filled", lambda draft: Draft.of(manifest, draft.binding, draft.files))
    return folder


def key_press_times(scratch):
    with ExitStack() as stack:
        port = free_port()
        empty = [
            sys.executable,
            "-m",
            "streamlit",
            "run",
            Path(__file__).with_name("empty_page.py"),
        ]
        options = ["--server.headless=true", "--server.address=127.0.0.1", f"--server.port={port}"]
        stack.enter_context(listening([*empty, *options], port))  # with the studio's own settings
        urls = {"empty page": f"http://127.0.0.1:{port}"}
        for count in (10, 100):
            studio = Studio(workspace_with(count, scratch / str(count))).start()
            urls[f"{count} tools"] = stack.enter_context(closing(studio)).url
        browser = stack.enter_context(
            closing(launch_chromium(stack.enter_context(sync_playwright())))
        )

        def measure(url, awaited="it has {} words"):
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.goto(url)
            field, counts = (
                page.get_by_role("textbox", name="Description", exact=True),
                cycle(range(2, 19)),
            )

            def press():
                page.wait_for_timeout(500)
                field.focus()
                words = next(counts)
                return field.evaluate(
                    KEY_PRESS, [words, awaited.format(words), url == urls["empty page"]]
                )

            return press

        measures = {name: measure(url) for name, url in urls.items()}
        # In a workspace of its own, or the two pages would follow each other's edits.
        studio = stack.enter_context(
            closing(Studio(workspace_with(10, scratch / "redraw")).start())
        )
        return medians(measures | {"redraw": measure(studio.url, "{} words of at least")}, 30)


def main(script, manifest):
    with tempfile.TemporaryDirectory() as scratch:
        times = command_times(script, manifest, Path(scratch)) | key_press_times(Path(scratch))
    print(f"The rest of the page, with 10 tools, is redrawn after {times['redraw']:.0f} ms.")
    targets = [
        ("manifest-studio check", "cookbook script", 1.5),
        ("10 tools", "empty page", 3),
        ("100 tools", "10 tools", 1.5),
    ]
    return all([report(times, *target) for target in targets])  # noqa: C419 (each must print)


if __name__ == "__main__":
    sys.exit(not main(*sys.argv[1:]))

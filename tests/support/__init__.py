"""This package holds the helpers and stand-ins that tests in several folders share."""

import json
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import pytest
from hypothesis import strategies as st
from mcp import Client

from manifest_server import read_project
from manifest_server.manifest.binding import Binding
from manifest_server.runtime import open_runtime
from manifest_server.serving.app import create_server
from manifest_studio.common import bundled
from manifest_studio.design.draft import Draft
from manifest_studio.design.edits import fields
from manifest_studio.people import Person, Role
from manifest_studio.workspace.editing import Editing

REPOSITORY = Path(__file__).parents[2]
SHARED = REPOSITORY.parent / "shared"
STUDIO = [sys.executable, "-m", "manifest_studio"]
SERVER = [sys.executable, "-m", "manifest_server"]

json_values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(),
    lambda inner: (
        st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=8), inner, max_size=4)
    ),
    max_leaves=12,
)


def skip_unless_in_ci(reason):
    """Skips a test that lacks what it needs. Under CI it fails, so that no check goes missing."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def shared(path):
    """Returns a path in the reference material that is kept beside the repository."""
    if not (SHARED / path).exists():
        skip_unless_in_ci(f"needs the reference material in ../shared/{path}")
    return SHARED / path


def example_manifest():
    return json.loads((bundled.EXAMPLE / "tool_manifest.json").read_bytes())


def example_draft():
    project = read_project(bundled.EXAMPLE)
    return Draft.of(project.manifest, project.binding, {})


def draft_of(manifest):
    return Draft.of(manifest, Binding({}), {})


@contextmanager
def changing_manifest(folder):
    file = folder / "tool_manifest.json"
    manifest = json.loads(file.read_bytes())
    yield manifest
    file.write_text(json.dumps(manifest), encoding="utf-8")


@asynccontextmanager
async def connected(project):
    """A real client on the real server, which also holds each answer to its output schema."""
    with open_runtime(read_project(project) if isinstance(project, Path) else project) as runtime:
        assert runtime.gaps() == []
        async with Client(create_server(runtime)) as client:
            yield client


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def listening(command, port, **options):
    """Runs a command until the block ends, once it accepts connections on `port`."""
    process = subprocess.Popen([str(part) for part in command], **options)
    try:
        deadline = time.monotonic() + 90
        while True:
            assert process.poll() is None, f"{command} ended before it listened"
            assert time.monotonic() < deadline, f"{command} never listened"
            try:
                socket.create_connection(("127.0.0.1", port), timeout=1).close()
                break
            except OSError:
                time.sleep(0.1)
        yield process
    finally:
        process.terminate()
        try:
            process.wait(20)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def run(*command, **options):
    result = subprocess.run(
        [str(part) for part in command],
        capture_output=True,
        encoding="utf-8",
        check=False,
        **options,
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def installed_in_new_environment(requirement, folder, *options):
    """The folder of programs of a new environment that holds `requirement` and nothing else."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    programs = folder / ("Scripts" if sys.platform == "win32" else "bin")
    run(sys.executable, "-m", "uv", "pip", "install", "--python", folder, requirement, *options)
    return programs


def type_into(editing, address, *texts):
    for text in texts:
        editing.write(address, fields.read(editing.draft(), address), text)


def acting_as(editing, name, role=Role.PUBLISHER):
    return Editing(editing.workspace, editing.project, Person(f"browser of {name}", name, "", role))


def doc_page(name):
    return (REPOSITORY / "docs" / name).read_text(encoding="utf-8")


def doc_sample(name, language):
    return re.search(f"```{language}\n(.*?)```", doc_page(name), re.DOTALL)[1]

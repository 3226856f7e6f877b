"""A running studio whose faults quote what was typed: what the page shows and the log keeps."""

import json
import re
import sys

import httpx2
import pytest
from playwright.sync_api import expect

from tests.browser.driving import Studio
from tests.browser.test_sign_in import PROXY, ROLES

pytestmark = pytest.mark.thorough

PRIVATE = "Embargoed"
FAULTY_STUDIO = f"""
import sys
from starlette.routing import Route
from manifest_studio import cli
from manifest_studio.ui.web import upload_route
from manifest_studio.workspace.editing import Editing

def fail(*_):
    raise ValueError({PRIVATE!r})

Editing.write = Editing.apply = fail
upload_route.ROUTE = Route("/faulty", fail)
sys.exit(cli.main())
"""


def test_a_fault_shows_its_reference_and_no_typed_word_is_logged(visit, tmp_path, capfd):
    command = [sys.executable, "-c", FAULTY_STUDIO]
    editor_account = {"X-Account": "editor@example.org"}
    with Studio(tmp_path / "workspace", command, PROXY + ROLES) as studio:
        guest = visit(studio.url, extra_http_headers={"X-Account": "guest@other.example"})
        guest.sees("has no role in this studio")
        assert httpx2.get(f"{studio.url}/faulty", headers=editor_account).status_code == 500
        editor = visit(studio.url, extra_http_headers=editor_account)
        editor.field("Title").fill(PRIVATE)
        editor.sees("The studio met a fault of its own")
        expect(editor.field("Title")).to_have_value(PRIVATE)
        editor.button("Add a tool").click()
        expect(editor.page.locator(".st-key-messages")).to_contain_text("the reference")
        shown = set(re.findall(r"the reference (\w{8})", editor.page.inner_text("body")))
    text = (studio.folder / "studio.log").read_text()
    assert PRIVATE not in "".join([text, *capfd.readouterr()])
    lines = list(map(json.loads, text.splitlines()))
    events = [line["event"] for line in lines]
    assert events[:2] == ["workspace created", "started"] and events[-1] == "stopped"
    (refusal,) = (line for line in lines if line["event"] == "sign-in refused")
    assert (refusal["account"], refusal["cause"]) == ("guest@other.example", "no role")
    assert {line["doing"] for line in lines if line.get("reference") in shown} == {
        "entry",
        "action",
    }
    assert any(line.get("logger") == "uvicorn.error" and line["errors"] for line in lines)

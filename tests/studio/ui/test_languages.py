"""What the studio answers before any page is drawn follows the reader's language too."""

import subprocess

import httpx2

from manifest_studio.ui.web.language import COOKIE
from tests.browser.driving import Studio
from tests.support import STUDIO

PROXY = "address = 'STUDIO_URL'\nproxy.account_header = 'X-Account'\nroles.editors = ['*']"
REFUSAL = "Sign in to the studio with an account whose role allows this."


def add_translation(workspace, code, english, translation):
    (workspace / "translations").mkdir()
    entry = f'msgid "{english}"\nmsgstr "{translation}"\n'
    (workspace / "translations" / f"{code}.po").write_text(entry, encoding="utf-8")


def test_a_refusal_follows_the_browser_until_a_language_is_chosen(tmp_path):
    add_translation(tmp_path, "pt", REFUSAL, "Inicie a sessão.")
    french = {"Accept-Language": "ja,fr-CH;q=0.9,en;q=0.8"}
    with (
        Studio(tmp_path, settings=PROXY) as studio,
        httpx2.Client(base_url=studio.url, headers=french) as browser,
    ):
        assert browser.get("/page/scripts/page.js").text.startswith("Connectez-vous")
        browser.get("/language?language=xx")
        assert COOKIE not in browser.cookies
        reply = browser.get("/language?page=review&language=pt")
        assert reply.headers["location"] == "./?page=review"
        assert browser.get("/page/scripts/page.js").text == "Inicie a sessão."


def test_a_faulty_translation_stops_the_start_and_is_named(tmp_path):
    add_translation(tmp_path, "fr", "You are {name}", "Vous êtes {nom}")
    command = [*STUDIO, "--workspace", tmp_path, "--no-browser"]
    stopped = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert stopped.returncode == 2
    assert 'fr.po: the translation of "You are {name}" must have exactly' in stopped.stderr
    assert "Traceback" not in stopped.stderr

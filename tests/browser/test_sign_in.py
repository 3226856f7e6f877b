"""A shared studio: a real OIDC provider on loopback, and a proxy's header."""

from contextlib import closing

import httpx2
import pytest
from playwright.sync_api import expect

from manifest_studio.workspace import Workspace
from tests.browser.driving import Studio
from tests.support import (
    doc_sample,
    example_manifest,
    free_port,
    installed_in_new_environment,
    listening,
)
from tests.support.nginx import behind_nginx

pytestmark = pytest.mark.thorough

ROLES = "[roles]\neditors = ['editor@example.org']\nviewers = ['*@example.org']\n"
PROXY = "address = 'STUDIO_URL'\n[proxy]\naccount_header = 'X-Account'\nname_header = 'X-Name'\n"


@pytest.fixture
def provider(browser, tmp_path):
    # In an environment of its own, because it needs an older Authlib than Streamlit does.
    programs = installed_in_new_environment(
        "oidc-provider-mock==0.3.4", tmp_path / "provider", "authlib<1.7"
    )
    port = free_port()
    with listening([programs / "oidc-provider-mock", "--port", port], port):
        yield f"http://127.0.0.1:{port}"


def sign_in(visitor, account):
    visitor.button("Sign in").click()
    visitor.page.locator("input[name=sub]").fill(account)
    visitor.button("Authorize").click()


def test_signing_in_keeps_the_review_link_and_roles_decide_what_is_seen(
    provider, visit, tmp_path, monkeypatch
):
    monkeypatch.setenv("STUDIO_CLIENT_SECRET", "for the test")
    settings = (
        "address = 'STUDIO_URL'\n[oidc]\nclient_id = 'studio'\n"
        f"server_metadata_url = '{provider}/.well-known/openid-configuration'\n"
        f"client_secret_variable = 'STUDIO_CLIENT_SECRET'\n{ROLES}"
    )
    with closing(Studio(tmp_path / "workspace", settings=settings).start()) as studio:
        with closing(Workspace(studio.folder)) as workspace:
            link = f"{studio.url}/?project={workspace.projects()[0].id}&page=review"
        visitors = {
            name: visit(link)
            for name in ("viewer@example.org", "editor@example.org", "stranger@other.example")
        }
        for account, visitor in visitors.items():
            visitor.sees("Sign in with your office's account")
            assert "search_series" not in visitor.page.content()
            sign_in(visitor, account)
        viewer, editor, stranger = visitors.values()
        stranger.sees("has no role in this studio")
        assert "search_series" not in stranger.page.content()

        viewer.sees("Not reviewed yet")
        expect(viewer.button("Approve")).to_have_count(0)
        viewer.link("Publish").click()
        download = viewer.download("as JSON").url
        for visitor, status in ((viewer, 200), (stranger, 403), (visit(studio.url), 403)):
            cookies = {cookie["name"]: cookie["value"] for cookie in visitor.page.context.cookies()}
            with httpx2.Client(cookies=cookies) as client:
                assert client.get(download).status_code == status
                assert client.get(f"{studio.url}/_stcore/metrics").status_code == status
        viewer.go("Tools")
        expect(viewer.field("Description")).to_be_disabled()
        # A page can be made to send anything, so the refusal has to come from the studio itself.
        viewer.open("get_observations")
        viewer.button("get_observations").evaluate(
            """row => { row.dataset.action = '["add","tools"]' }"""
        )
        viewer.click("get_observations")
        viewer.sees("That needs the editor role")
        assert studio.stored().raw == example_manifest()

        editor.sees("Not reviewed yet")
        editor.go("Tools")
        editor.retype("Title", "Signed in")
        editor.go("Publish")
        editor.sees("Someone with the publisher role can publish it")
        editor.does_not_see("Choose a repository")
        assert studio.stored().tools[0].text("title") == "Signed in"


def test_a_proxys_header_names_the_person(visit, tmp_path):
    with closing(Studio(tmp_path / "workspace", settings=PROXY + ROLES).start()) as studio:
        visit(studio.url).sees("You are not signed in")
        headers = {
            "X-Account": "editor@example.org",
            "X-Name": "Test editor",
            "X-Forwarded-For": "192.0.2.1",
        }
        visit(studio.url, extra_http_headers=headers).sees("You are Test editor, editor")


def test_the_docs_proxy_signs_in_and_carries_edits_and_uploads(visit, tmp_path):
    port = free_port()
    address = f"http://127.0.0.1:{port}"
    (tmp_path / "passwords").write_text(
        "editor@example.org:{PLAIN}for the test\nguest@other.example:{PLAIN}for the test\n"
    )
    (figures := tmp_path / "rain.csv").write_text("Series,Year,Value\nRAIN,2024,71.5\n")
    with Studio(tmp_path / "w", settings=PROXY.replace("STUDIO_URL", address) + ROLES) as studio:
        sample = doc_sample("running.md", "nginx").replace(":8501", f":{studio.port}")
        with behind_nginx(tmp_path, sample.replace("8080", f"127.0.0.1:{port}"), port):
            assert httpx2.get(address).status_code == 401
            editor = visit(
                address,
                http_credentials={"username": "editor@example.org", "password": "for the test"},
                extra_http_headers={"X-Account": "viewer@example.org"},
            )
            editor.sees("You are editor@example.org, editor")
            editor.retype("Title", "Through the proxy")
            editor.go("Data")
            editor.tab("Add figures")
            editor.upload(figures)
            expect(editor.button("Load", exact=True)).to_be_visible()
            editor.link("Publish").click()
            download = editor.download("as JSON").url
            for account, status in (("editor@example.org", 200), ("guest@other.example", 403)):
                assert httpx2.get(download, auth=(account, "for the test")).status_code == status
        assert studio.stored().tools[0].text("title") == "Through the proxy"


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    """A studio that takes the tests' own requests for its proxy's."""
    with Studio(tmp_path_factory.mktemp("workspace"), settings=PROXY + ROLES) as studio:
        yield studio


def status_for(account, url, method="GET"):
    headers = {"X-Account": account} if account else {}
    return httpx2.request(method, url, headers=headers).status_code


def test_a_download_link_answers_only_those_with_a_role(proxied, visit):
    editor = visit(
        f"{proxied.url}/?page=publish", extra_http_headers={"X-Account": "editor@example.org"}
    )
    link = editor.download("as JSON").url
    accounts = ("editor@example.org", "viewer@example.org", "guest@other.example", "")
    assert [status_for(account, link) for account in accounts] == [200, 200, 403, 403]
    guest = visit(proxied.url, extra_http_headers={"X-Account": "guest@other.example"})
    guest.sees("has no role in this studio")


@pytest.mark.parametrize(
    "path",
    ["_stcore/metrics", "_stcore/bidi-components/a", "app/static/a", "component/a", "a/new/route"],
)
def test_every_other_route_needs_a_role(proxied, path):
    url = f"{proxied.url}/{path}"
    assert [status_for(account, url) for account in ("guest@other.example", "")] == [403, 403]
    assert status_for("viewer@example.org", url) != 403
    assert status_for("", f"{proxied.url}/_stcore/health") == 200


def test_only_an_editor_may_upload(proxied):
    url = f"{proxied.url}/_stcore/upload_file/a/b"
    assert status_for("viewer@example.org", url, "OPTIONS") == 403
    assert status_for("editor@example.org", url, "OPTIONS") == 204
    own_route = f"{proxied.url}/upload"
    assert status_for("viewer@example.org", own_route, "PUT") == 403
    assert status_for("editor@example.org", own_route, "PUT") == 404  # no page has asked for it


def test_a_viewers_fields_on_data_are_disabled(proxied, visit):
    viewer = visit(
        f"{proxied.url}/?page=data", extra_http_headers={"X-Account": "viewer@example.org"}
    )
    viewer.open_table()
    expect(viewer.field("Other words for it")).to_be_disabled()
    expect(viewer.page.get_by_role("textbox", disabled=False)).to_have_accessible_name(
        "Find a series"
    )
    page = viewer.page.get_by_test_id("stMain")  # the sidebar's choice of language is anyone's
    for section in ("Notes and sources", "Breakdowns", "Release"):
        viewer.go(section)
        enabled = page.locator(".ms-field :is(input, textarea, select):enabled:visible")
        expect(enabled).to_have_count(0)
    viewer.tab("Places and codes")
    viewer.sees("Northern Region")
    expect(viewer.page.locator(".ms-field :is(input, textarea):enabled:visible")).to_have_count(0)


def test_only_the_proxy_may_send_that_header(tmp_path):
    settings = f"{PROXY}addresses = ['127.0.0.2']\n{ROLES}"
    with closing(Studio(tmp_path / "workspace", settings=settings).start()) as studio:
        assert httpx2.get(studio.url, headers={"X-Forwarded-For": "127.0.0.2"}).status_code == 403

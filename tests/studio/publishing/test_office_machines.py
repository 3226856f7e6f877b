"""What an office's git, repository host and sign-in provider do differently."""

import shutil

import pytest
import yaml

from manifest_server import InputError, read_project
from manifest_studio.cli import main
from manifest_studio.common.bundled import EXAMPLE
from manifest_studio.ingest.containers import sheets_of
from manifest_studio.ingest.documents.conversion import convert_file
from manifest_studio.publishing import incoming
from manifest_studio.publishing.destination import choose, pull_request_link
from manifest_studio.publishing.git import GitFailed
from manifest_studio.publishing.publish import publish
from manifest_studio.settings import Settings
from manifest_studio.ui.web.access import account_from_provider
from tests.studio.publishing.test_publishing import ALONE, approved
from tests.support import acting_as, run

# The three lines that Git LFS's specification requires.
POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 52345\n"


@pytest.fixture
def officer(editing, office):
    officer = acting_as(editing, "Test officer")
    choose(officer, ALONE, str(office.bare), "mcp")
    return officer


@pytest.fixture
def signing_key(tmp_path, monkeypatch):
    if not shutil.which("ssh-keygen"):
        pytest.skip("ssh-keygen is not installed")
    key, signers, config = (tmp_path / name for name in ("key", "signers", "gitconfig"))
    run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
    signers.write_text("studio@example.org " + key.with_suffix(".pub").read_text())
    for setting in {
        "commit.gpgsign": "yes",
        "gpg.format": "ssh",
        "gpg.ssh.allowedSignersFile": signers,
        "user.signingkey": key,
        "user.name": "The studio",
        "user.email": "studio@example.org",
    }.items():
        run("git", "config", "--file", config, *setting)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(config))
    return key


def test_a_publication_is_signed_where_git_is_set_to_sign(officer, office, signing_key):
    branch = publish(approved(officer)).branch
    log = office.git("log", "-1", "--format=%G?|%an|%cn|%ce", branch)
    assert log == "G|Test officer|The studio|studio@example.org"


def test_what_cannot_be_signed_is_not_published(officer, office, signing_key):
    signing_key.unlink()
    with pytest.raises(GitFailed, match="could not be signed"):
        publish(approved(officer))
    assert office.commits() == 1


@pytest.mark.parametrize(
    ("address", "site"),
    [
        ("http://gitlab.example.org/a/b.git", "http://gitlab.example.org/a/b"),
        ("http://me@gitlab.example.org:8080/a/b.git", "http://gitlab.example.org:8080/a/b"),
        ("https://GitLab.example.org:8443/a/b", "https://GitLab.example.org:8443/a/b"),
        ("ssh://git@gitlab.example.org:2222/a/b.git", "https://gitlab.example.org/a/b"),
    ],
)
def test_a_self_hosted_link_keeps_the_websites_scheme_and_port(address, site):
    assert pull_request_link(address, "main", "new").startswith(f"{site}/-/merge_requests/new?")


def test_a_pointer_in_the_repository_never_replaces_the_data(officer, office):
    office.merge(publish(approved(officer)).branch)
    before, series = officer.draft().fingerprint, office.clone / "mcp/data/series.csv"
    content = series.read_bytes()
    series.write_bytes(POINTER.encode())
    office.push()
    with pytest.raises(InputError, match=r"data/series\.csv is a Git LFS pointer"):
        incoming.bring_in(officer, ALONE)
    series.write_bytes(content)
    office.push()
    assert not incoming.bring_in(officer, ALONE)
    assert officer.draft().fingerprint == before


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("figures.xlsx", lambda file: sheets_of(file, file.name)),
        ("report.pdf", lambda file: convert_file(file.name, file, "")),
        ("methods.md", lambda file: convert_file(file.name, file, "")),
        ("tool_manifest.json", read_project),
    ],
)
def test_a_pointer_that_is_brought_as_a_file_is_named(name, read, tmp_path):
    (tmp_path / name).write_text(POINTER)
    with pytest.raises(InputError, match=f"{name} is a Git LFS pointer"):
        read(tmp_path / name)


def test_the_exported_workflow_uses_no_action_that_needs_node_20(tmp_path):
    first_on_node_24 = {"actions/checkout": 5, "actions/setup-python": 6}
    assert main(["export", str(EXAMPLE), "-o", str(tmp_path / "out")]) == 0
    workflow = yaml.safe_load((tmp_path / "out/.github/workflows/test.yml").read_text())
    used = dict(step["uses"].split("@v") for step in workflow["jobs"]["test"]["steps"][:2])
    assert all(int(used[action]) >= first for action, first in first_on_node_24.items())


# An ID token of Entra ID for a member who has no mailbox, as st.login keeps it.
ENTRA = {
    "is_logged_in": True,
    "name": "Test officer",
    "oid": "00000000-0000-0000-0000-000000000001",
    "preferred_username": "officer@example.org",
    "roles": ["publisher"],
}
UNCONFIRMED = {"email": "Officer@example.org", "email_verified": False}


@pytest.mark.parametrize(
    ("claim", "more", "account"),
    [
        ("", {}, ""),
        ("", {"email": "a@example.org"}, "a@example.org"),
        ("", UNCONFIRMED, ""),
        ("preferred_username", {}, "officer@example.org"),
        ("preferred_username", UNCONFIRMED, ""),
        ("preferred_username", {"is_logged_in": False}, ""),
        ("oid", UNCONFIRMED, ENTRA["oid"]),
        ("upn", {"email": "a@example.org"}, ""),
        ("roles", {}, ""),
    ],
)
def test_the_operator_names_the_claim_that_holds_the_account(claim, more, account):
    assert (
        account_from_provider(Settings(oidc={"account_claim": claim}), ENTRA | more)[0] == account
    )

"""Publishing and taking in edits, with real git."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from manifest_server import InputError
from manifest_server.manifest import Binding
from manifest_studio.design.draft import Draft
from manifest_studio.design.edits.languages import with_language
from manifest_studio.i18n import bundled_translator, reading_with
from manifest_studio.people import NotAllowed
from manifest_studio.publishing import git, incoming, outgoing
from manifest_studio.publishing.destination import (
    checked_address,
    checked_folder,
    choose,
    pull_request_link,
)
from manifest_studio.publishing.git import GitFailed
from manifest_studio.publishing.outgoing import NotPublished
from manifest_studio.publishing.publish import publish
from manifest_studio.publishing.readiness import maturity, readiness
from manifest_studio.review.approvals import Review, decide
from manifest_studio.settings import Settings
from manifest_studio.workspace.editing import Editing
from tests.support import acting_as, changing_manifest, example_manifest, free_port, type_into
from tests.support.repositories import Office

ALONE = Settings()
SEARCH = ("tools", "@search_series")
TITLE, OTHER_TITLE = (*SEARCH, "title"), ("tools", "@get_observations", "title")


@pytest.fixture
def officer(editing, office):
    officer = acting_as(editing, "Test officer")
    choose(officer, ALONE, str(office.bare), "mcp/stats")
    return officer


def approved(officer, approver="Test approver", settings=ALONE):
    decide(Review.now(acting_as(officer, approver), settings), "approved")
    return Review.now(officer, settings)


@pytest.fixture
def merged(officer, office):
    """Version 1.0.0 is on the main branch. Gives the developer's project folder."""
    office.merge(publish(approved(officer)).branch)
    return office.clone / "mcp/stats"


def titles(manifest):
    return [tool["title"] for tool in manifest["tools"]]


def test_one_commit_on_a_branch_with_author_approver_and_only_its_folder(officer, office):
    trunk = office.git("rev-parse", "trunk")
    published = publish(approved(officer), with_server=True)
    assert published.branch == "manifest-statistics-example-1.0.0"
    assert office.git("rev-parse", "trunk", f"{published.branch}^").split() == [trunk, trunk]
    log = office.git(
        "log", "-1", "--format=%an|%s|%(trailers:key=Approved-by,valueonly)", published.branch
    )
    assert log == "Test officer|Publish statistics-example 1.0.0|Test approver"
    paths = office.git("diff", "--name-only", "trunk", published.branch).splitlines()
    assert all(path.startswith("mcp/stats/") for path in paths)
    assert {"mcp/stats/data/series.csv", "mcp/stats/manifest_server/cli.py"} <= set(paths)
    with pytest.raises(NotPublished, match="Nothing has changed"):
        publish(Review.now(officer, ALONE))


def test_readiness_is_evidence_and_is_enforced(officer, office):
    def unmet():
        return [
            condition.title.split()[1:3]
            for condition in readiness(Review.now(officer, ALONE)).unmet
        ]

    with pytest.raises(NotPublished, match='Still needed: "Approved"'):
        publish(Review.now(officer, ALONE))
    type_into(officer, TITLE, "TODO")
    type_into(officer, ("tools", "@get_observations", "example", "@idno"), "UNKNOWN")
    review = approved(officer)
    assert unmet() == [["warning", "is"], ["example", "calls"]]
    level = maturity(review, readiness(review))
    assert (level.reached, level.next, len(level.lacks)) == ("Foundational", "AI-ready", 3)
    with pytest.raises(NotPublished):
        publish(review)
    assert office.commits() == 1


def test_an_unbound_design_lists_its_unanswered_tool_once_beside_its_other_errors(editing):
    tool = {"name": "count rain", "description": "", "inputs": {}}
    editing.apply("Replaced", lambda _: Draft.of({"tools": [tool]}, Binding({}), {}))
    messages = [fault.message for fault in readiness(Review.now(editing, ALONE)).sound.shortfalls]
    assert sum("Nothing answers this tool" in message for message in messages) == 1
    assert len(set(messages)) == len(messages) > 1


def test_the_repository_gets_the_same_whatever_the_publishers_language(officer, office, merged):
    type_into(officer, TITLE, "Other")
    fingerprint = officer.draft().fingerprint
    with reading_with(bundled_translator("fr")):
        publication = publish(approved(officer))
        assert officer.workspace.draft(publication.revision).fingerprint == fingerprint
    assert office.git("log", "-1", "--format=%B", publication.branch).split("\n\n")[:2] == [
        "Publish statistics-example 1.0.1",
        "Wording and data:\n- Changed the title in search_series",
    ]


def test_a_refusal_and_a_failure_of_git_are_explained_in_the_readers_language(officer, office):
    spanish = bundled_translator("es")
    with pytest.raises(NotPublished) as refusal:
        publish(Review.now(officer, ALONE))
    assert spanish.render(str(refusal.value)) == "No se publicó. Aún falta: «Aprobado»."
    office.hook("pre-receive", "echo '{closed}'; exit 1")
    with pytest.raises(GitFailed) as failure:
        publish(approved(officer))
    explanation, _, output = spanish.render(str(failure.value)).partition("\n")
    assert (
        explanation == "No se pudo escribir en el repositorio: rechazó el cambio, con este mensaje:"
    )
    assert "{closed}" in output


def test_without_a_repository_the_version_is_recorded_and_can_be_pushed_later(editing, office):
    officer = acting_as(editing, "Alone")
    assert publish(approved(officer, "Alone")).commit == ""
    type_into(officer, (*SEARCH, "inputs", "@limit", "schema", "type"), "number")
    second = publish(approved(officer, "Alone"))
    assert second.version == "2.0.0"
    assert "was integer, now number" in second.note
    choose(officer, ALONE, str(office.bare), "")
    assert publish(Review.now(officer, ALONE)).branch.endswith("2.0.0")


def test_an_empty_repository_gets_its_first_branch(editing, tmp_path):
    office, officer = Office(tmp_path, empty=True), acting_as(editing, "Test officer")
    choose(officer, ALONE, str(office.bare), ".")
    assert publish(approved(officer)).branch == "trunk"
    assert json.loads(office.git("show", "HEAD:tool_manifest.json")) == example_manifest()


def test_a_projects_language_is_published_and_outlasts_a_developers_edit(officer, office, merged):
    officer.apply("Changed the language", lambda draft: with_language(draft, "es"))
    published = publish(approved(officer))
    assert "- Se añadió «Idioma» al servidor" in published.note
    office.merge(published.branch)
    with changing_manifest(merged) as manifest:
        assert manifest["language"] == "es"
        manifest["tools"][2]["title"] = "Cifras"
    office.push()
    assert incoming.bring_in(officer, ALONE)
    assert (officer.draft().translator.code, officer.draft().get(OTHER_TITLE)) == ("es", "Cifras")


def test_a_remote_that_moved_elsewhere_is_built_on(officer, office, merged):
    (office.clone / "other.txt").write_text("Not ours")
    (merged / "NOTES.md").write_text("Not ours either")
    office.push()
    type_into(officer, TITLE, "Mine")
    published = publish(approved(officer))
    assert office.git("rev-parse", f"{published.branch}^") == office.git("rev-parse", "trunk")
    assert (
        office.git("diff", "--shortstat", "trunk", published.branch)
        == "1 file changed, 2 insertions(+), 2 deletions(-)"
    )


@pytest.mark.parametrize("how", ["--no-ff", "--squash"])
def test_a_developers_edits_come_back_merged_by_field(officer, office, merged, how):
    type_into(officer, TITLE, "Second")
    office.merge(publish(approved(officer)).branch, how)
    with changing_manifest(merged) as manifest:
        manifest["tools"][2]["title"] = "The developer's"
        manifest["tools"][0]["inputs"]["limit"]["description"] = "At most this many."
    (merged / "data/calendar.csv").unlink()
    office.push()
    type_into(officer, TITLE, "Third")
    type_into(officer, (*SEARCH, "inputs", "@limit", "name"), "most")
    with pytest.raises(NotPublished, match="Bring their edits in"):
        publish(approved(officer))
    assert incoming.bring_in(officer, ALONE)
    draft = officer.draft()
    assert (draft.get(TITLE), draft.get(OTHER_TITLE), incoming.clashes(officer)) == (
        "Third",
        "The developer's",
        [],
    )
    assert draft.manifest.tools[0].inputs["most"].description == "At most this many."
    assert "data/calendar.csv" not in draft.files
    assert not Review.now(officer, ALONE).is_approved
    assert not incoming.bring_in(officer, ALONE)
    branch = publish(approved(officer)).branch
    assert titles(json.loads(office.git("show", f"{branch}:mcp/stats/tool_manifest.json")))[
        ::2
    ] == ["Third", "The developer's"]


@pytest.mark.parametrize("take_theirs", [True, False])
def test_a_conflicting_edit_is_put_to_the_officer(officer, office, merged, take_theirs):
    with changing_manifest(merged) as manifest:
        manifest["tools"][0]["title"] = "Theirs"
    office.push()
    type_into(officer, TITLE, "Mine")
    incoming.bring_in(officer, ALONE)
    assert [(clash.label, clash.value) for clash in incoming.clashes(officer)] == [
        ("the title of search_series", "Theirs")
    ]
    with pytest.raises(NotPublished):
        publish(approved(officer))
    incoming.settle(officer, TITLE, take_theirs)
    branch = publish(approved(officer)).branch
    published = json.loads(office.git("show", f"{branch}:mcp/stats/tool_manifest.json"))
    assert titles(published)[0] == ("Theirs" if take_theirs else "Mine")


def test_edits_on_the_open_branch_come_back_and_two_open_branches_merge_in_turn(officer, office):
    first = publish(approved(officer)).branch
    type_into(officer, TITLE, "Second")
    second = publish(approved(officer)).branch
    office.merge(first, "--no-ff")
    office.merge(second, "--no-ff")
    office.developer("checkout", second)
    with changing_manifest(office.clone / "mcp/stats") as manifest:
        manifest["tools"][2]["title"] = "On the branch"
    office.push()
    assert incoming.bring_in(officer, ALONE)
    assert (officer.draft().get(OTHER_TITLE), incoming.clashes(officer)) == ("On the branch", [])


def test_a_project_is_opened_from_the_operators_repository(officer, office, merged):
    settings = Settings(repository={"address": str(office.bare), "folder": "mcp/{server}"})
    (office.clone / "tool_manifest.json").write_text("{}")
    office.push()
    asked = officer.workspace, officer.person, settings, "/an/address/that/is/ignored"
    assert incoming.project_folders(*asked) == ["mcp/stats"]
    with pytest.raises(NotAllowed):
        incoming.open_project(*asked, "")
    opened = Editing(officer.workspace, incoming.open_project(*asked, "mcp/stats"), officer.person)
    assert opened.draft().fingerprint == officer.draft().fingerprint
    assert Review.now(opened, settings).changes == []
    type_into(opened, TITLE, "From here")
    branch = publish(approved(opened, settings=settings), share_folder=True).branch
    assert office.git("diff", "--name-only", "trunk", branch) == "mcp/stats/tool_manifest.json"


def test_a_broken_manifest_in_the_repository_is_explained(officer, office, merged):
    (merged / "tool_manifest.json").write_text("<<<<<<< HEAD")
    office.push()
    with pytest.raises(
        InputError, match=r"repository: tool_manifest\.json cannot be read at line 1"
    ):
        incoming.bring_in(officer, ALONE)
    assert officer.draft().manifest.raw == example_manifest()


def test_a_rejecting_hook_leaves_the_review_whole(officer, office):
    hook = office.hook("pre-receive", "echo 'Closed until Monday'; exit 1")
    with pytest.raises(GitFailed, match=r"(?s)refused the change.*Closed until Monday"):
        publish(approved(officer))
    review = Review.now(officer, ALONE)
    assert (review.is_approved, review.publications) == (True, [])
    hook.unlink()
    publish(review)
    assert office.commits() == 2


@pytest.mark.thorough
def test_trying_again_after_an_interrupted_push_makes_no_second_commit(
    officer, office, monkeypatch
):
    office.hook("post-receive", "sleep 6")
    with monkeypatch.context() as patch:
        patch.setattr(git, "TIMEOUT_SECONDS", 3)
        with pytest.raises(GitFailed, match="no answer"):
            publish(approved(officer))
    assert office.commits() == 2
    published = publish(Review.now(officer, ALONE))
    assert (office.commits(), published.commit) == (2, office.git("rev-parse", published.branch))


def meanwhile(monkeypatch, git_step, action):
    """Has a colleague act just before the repository's `git_step` runs."""
    real_step = getattr(git.Repository, git_step)

    def step(*arguments):
        action()
        return real_step(*arguments)

    monkeypatch.setattr(git.Repository, git_step, step)


def test_an_objection_made_while_the_repository_is_read_stops_the_push(
    officer, office, monkeypatch
):
    review, objector = approved(officer), acting_as(officer, "Objector")
    meanwhile(monkeypatch, "fetch", lambda: decide(Review.now(objector, ALONE), "refused", "No"))
    with pytest.raises(NotPublished, match="Objector asked for changes"):
        publish(review)
    assert office.commits() == 1


def test_what_colleagues_do_during_the_push_belongs_to_the_next_review(
    officer, office, merged, monkeypatch
):
    def object_and_edit():
        decide(Review.now(colleague, ALONE), "refused", "Too late")
        type_into(colleague, OTHER_TITLE, "Not approved")

    type_into(officer, TITLE, "Second")
    review, colleague = approved(officer), acting_as(officer, "Colleague")
    meanwhile(monkeypatch, "push", object_and_edit)
    branch = publish(review).branch
    assert "Not approved" not in office.git("show", f"{branch}:mcp/stats/tool_manifest.json")
    following = Review.now(officer, Settings(review={"independent_approval": True}))
    assert [change.new for change in following.changes] == ["Not approved"]
    assert [objection.note for objection in following.overtaken_objections] == ["Too late"]
    assert following.proposed_version == "1.0.2"
    assert not following.may_approve(colleague.person)


def test_a_branch_of_that_name_is_never_overwritten(officer, office):
    office.developer("push", "origin", "HEAD:manifest-statistics-example-1.0.0")
    assert publish(approved(officer)).branch == "manifest-statistics-example-1.0.0-2"


def test_an_unreachable_remote_and_one_that_wants_a_password(officer, tmp_path, monkeypatch):
    class WantsPassword(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(401)
            self.send_header("WWW-Authenticate", "Basic")
            self.end_headers()

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), WantsPassword) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            for address, cause in (
                (str(tmp_path / "workspace"), "could not be reached"),
                (f"http://127.0.0.1:{free_port()}/a.git", "could not be reached"),
                (f"http://127.0.0.1:{server.server_port}/a.git", "not signed in"),
            ):
                choose(officer, ALONE, address, "stats")
                with pytest.raises(GitFailed, match=cause):
                    publish(approved(officer))
        finally:
            server.shutdown()
    assert Review.now(officer, ALONE).is_approved


def test_files_that_are_not_ours_are_not_overwritten(officer, office):
    choose(officer, ALONE, str(office.bare), "")
    with pytest.raises(NotPublished, match=r"its own README\.md"):
        publish(approved(officer), with_server=True)
    choose(officer, ALONE, str(office.bare), "README.md/stats")
    with pytest.raises((NotPublished, GitFailed), match=r"README\.md"):
        publish(approved(officer))
    assert office.commits() == 1


@pytest.mark.thorough
def test_the_offices_own_dockerfile_is_kept(officer, office):
    office.merge(publish(approved(officer), with_server=True).branch)
    (office.clone / "mcp/stats/Dockerfile").write_text("FROM ours\n")
    office.push()
    type_into(officer, TITLE, "Second")
    branch = publish(approved(officer), with_server=True).branch
    assert office.git("show", f"{branch}:mcp/stats/Dockerfile") == "FROM ours"
    assert "Second" in office.git("show", f"{branch}:mcp/stats/reference.html")


def test_large_tables_stay_out_and_stay_in_the_draft(officer, office, merged, monkeypatch):
    monkeypatch.setattr(outgoing, "MOST_FILE_BYTES", 10_000)
    type_into(officer, TITLE, "Second")
    review = approved(officer)
    assert outgoing.oversized_files(review) == ["data/observations.csv"]
    office.merge(publish(review).branch)
    assert not (merged / "data").exists()
    assert not incoming.bring_in(officer, ALONE)
    assert len(officer.draft().files) == 4


def test_options_and_markup_in_names_stay_text_in_the_commit(officer, office):
    odd = acting_as(officer, "--amend $(x) =1+1 *b*")
    type_into(odd, ("server", "server"), "--force\nApproved-by: Nobody")
    type_into(odd, ("server", "version"), "../1.0 --delete.lock")
    branch = publish(approved(odd, "-m `x`")).branch
    assert (
        office.git("log", "-1", "--format=%an|%(trailers:valueonly)", branch)
        == "--amend $(x) =1+1 *b*|-m `x`"
    )


@pytest.mark.parametrize(
    "address",
    ["--upload-pack=x", "ext::sh", "relative/path", "https://me:secret@git.example.org/a"],
)
def test_what_is_no_address_is_refused(address):
    with pytest.raises(InputError) as refused:
        checked_address(address)
    assert "secret" not in str(refused.value)


@pytest.mark.parametrize("folder", ["../up", "a/../../b", ".git/hooks", "-x"])
def test_what_is_no_folder_inside_is_refused(folder):
    with pytest.raises(InputError):
        checked_folder(folder)


@pytest.mark.parametrize(
    ("address", "link"),
    [
        (
            "git@github.com:office/tools.git",
            "https://github.com/office/tools/compare/main...new?expand=1",
        ),
        (
            "https://me@github.com/office/tools/",
            "https://github.com/office/tools/compare/main...new?expand=1",
        ),
        (
            "ssh://git@gitlab.example.org:2222/a/b/c.git",
            "https://gitlab.example.org/a/b/c/-/merge_requests/new?merge_request%5Bsource_branch%5D=new&merge_request%5Btarget_branch%5D=main",
        ),
        ("https://git.example.org/a.git", ""),
        ("/srv/github/a.git", ""),
    ],
)
def test_the_link_that_opens_a_pull_request(address, link):
    assert pull_request_link(address, "main", "new") == link

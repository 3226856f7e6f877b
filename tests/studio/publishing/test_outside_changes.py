"""What IT wrote in an export or in the repository outlasts the next one."""

import json
import shutil
import zipfile
from string import Template

import pytest
import yaml
from hypothesis import given

from manifest_server.manifest.yaml_text import parse_yaml, write_yaml
from manifest_studio import projects
from manifest_studio.cli import main
from manifest_studio.export import release_0_1
from manifest_studio.export.comments import comments_warning, with_comments_of
from manifest_studio.export.ledger import LEDGER_FILE, content_digest
from manifest_studio.importers.formats import read_file
from manifest_studio.publishing import incoming
from manifest_studio.publishing.destination import choose, destination_of
from manifest_studio.publishing.editions import editions
from manifest_studio.publishing.outgoing import FolderShared, NotPublished
from manifest_studio.publishing.publish import publish
from manifest_studio.review.approvals import Review
from manifest_studio.settings import Settings
from manifest_studio.workspace import Workspace
from manifest_studio.workspace.editing import Editing
from tests.support import (
    REPOSITORY,
    acting_as,
    changing_manifest,
    example_manifest,
    json_values,
    type_into,
)

ALONE = Settings()
SEARCH = ("tools", "@search_series")
TITLE = (*SEARCH, "title")
ITS_LINE = "# Ask the platform team before changing this.\n"
CHANGED = [".github/workflows/test.yml", "Dockerfile", "README.md", "manifest_server/cli.py"]


def append_line(folder, *names):
    for name in names:
        with (folder / name).open("a", encoding="utf-8") as file:
            file.write(ITS_LINE)


def comment_the_binding(folder):
    file = folder / "binding.yaml"
    text = file.read_text().replace("  search_series:\n", "  # Above\n  search_series:  # Beside\n")
    file.write_text(ITS_LINE + text)
    return file.read_text()


@pytest.fixture
def officer(editing, office):
    officer = acting_as(editing, "Test officer")
    choose(officer, ALONE, str(office.bare), "mcp")
    return officer


def published(officer, title=None, **options):
    if title:
        type_into(officer, TITLE, title)
    return publish(Review.now(officer, ALONE), approve=True, **options)


def text_of(office, publication, name):
    return office.git("show", f"{publication.branch}:mcp/{name}") + "\n"


@pytest.mark.thorough
@pytest.mark.parametrize("where", ["after a merge", "after a squash", "on the open branch"])
def test_files_that_it_changed_in_the_repository_are_kept_and_named(officer, office, where):
    branch = published(officer, with_server=True).branch
    if where == "on the open branch":
        office.developer("fetch")
        office.developer("checkout", branch)
    else:
        office.merge(branch, "--squash" if "squash" in where else "--no-ff")
    append_line(office.clone / "mcp", *CHANGED)
    binding = comment_the_binding(office.clone / "mcp")
    office.push()
    for title in ("Second", "Third"):
        publication = published(officer, title)
        for name in CHANGED:
            assert text_of(office, publication, name).endswith(ITS_LINE)
            assert name in publication.notice
        assert text_of(office, publication, "binding.yaml") == binding
        assert title in text_of(office, publication, "reference.html")
    assert "Not brought up to date for that reason: README.md." in publication.notice
    assert publication.notice in office.git("log", "-1", "--format=%b", publication.branch)
    assert Review.now(officer, ALONE).publications[0].notice == publication.notice


@pytest.mark.thorough
def test_a_changed_file_that_it_deletes_is_the_studios_again(officer, office):
    office.merge(published(officer, with_server=True).branch)
    append_line(office.clone / "mcp", "README.md")
    office.push()
    office.merge(published(officer, "Second").branch)
    (office.clone / "mcp/README.md").unlink()
    office.push()
    publication = published(officer, "Third")
    assert publication.notice == ""
    assert text_of(office, publication, "README.md").startswith("# statistics-example 1.0.2\n")


def test_the_bindings_comments_follow_a_rename(officer, office):
    office.merge(published(officer).branch)
    comment_the_binding(office.clone / "mcp")
    office.push()
    type_into(officer, (*SEARCH, "name"), "find_series")
    binding = text_of(office, published(officer), "binding.yaml")
    assert binding.startswith(ITS_LINE)
    assert "  # Above\n  find_series:  # Beside\n" in binding


@pytest.mark.thorough
@pytest.mark.parametrize("is_merged", [True, False])
def test_a_server_in_the_repository_is_kept_up_to_date(officer, office, is_merged):
    first = published(officer, with_server=True)
    if is_merged:
        office.merge(first.branch)
    assert destination_of(officer, ALONE).has_server
    second = published(officer, "Second", with_server=False)
    assert json.loads(text_of(office, second, "server.json"))["version"] == "1.0.1"
    assert "Version 1.0.1" in text_of(office, second, "reference.html")
    assert second.notice == ""


def test_a_version_sent_to_a_repository_later_is_still_one_version(editing, office):
    officer = acting_as(editing, "Test officer")
    published(officer)
    choose(officer, ALONE, str(office.bare), "mcp")
    sent = published(officer)
    assert Review.now(officer, ALONE).publications == [sent]
    assert "Approved-by: Test officer" in office.git("log", "-1", "--format=%b", sent.branch)


def another_project(workspace, officer, address):
    other = Editing(
        workspace, projects.start_from_example(workspace, officer.person), officer.person
    )
    type_into(other, TITLE, "Another project's")
    choose(other, ALONE, address, "mcp")
    return other


def test_two_projects_of_a_workspace_do_not_share_a_folder_unwarned(officer, office):
    published(officer)
    other = another_project(officer.workspace, officer, f"file://{office.bare}/")
    with pytest.raises(FolderShared, match=r"also used by the project Example \(fictional\)"):
        published(other)
    assert office.commits() == 2
    published(other, share_folder=True)
    with pytest.raises(FolderShared):
        published(officer, "Second")


def test_nor_do_the_projects_of_two_studios(officer, office, tmp_path, request):
    branch = published(officer).branch
    elsewhere = Workspace(tmp_path / "elsewhere")
    request.addfinalizer(elsewhere.close)
    other = another_project(elsewhere, officer, str(office.bare))
    with pytest.raises(FolderShared, match=f"{branch} already puts a project"):
        published(other)
    office.merge(branch)
    with pytest.raises(NotPublished, match="already holds a project"):
        published(other)


def test_a_yaml_manifest_in_the_repository_is_not_hidden_behind_ours(officer, office):
    (office.clone / "mcp").mkdir()
    (office.clone / "mcp/tool_manifest.yaml").write_text("server: theirs\n")
    office.push()
    with pytest.raises(NotPublished, match=r"its own tool_manifest\.yaml"):
        published(officer)


@pytest.mark.thorough
def test_a_downloaded_server_that_it_committed_is_known_as_the_studios(editing, office, tmp_path):
    officer = acting_as(editing, "Test officer")
    published(officer)
    (tmp_path / "server.zip").write_bytes(editions(Review.now(officer, ALONE))[0].server())
    with zipfile.ZipFile(tmp_path / "server.zip") as archive:
        archive.extractall(office.clone / "mcp")
    append_line(office.clone / "mcp", "Dockerfile")
    office.push()
    choose(officer, ALONE, str(office.bare), "mcp")
    incoming.bring_in(officer, ALONE)
    assert published(officer, "Second").notice == "Kept as changed outside the studio: Dockerfile."


@pytest.fixture
def export(example, tmp_path, capsys):
    """Exports the example under a version number, and gives what the command warned of."""

    def export(version):
        with changing_manifest(example) as manifest:
            manifest["version"] = version
        assert main(["export", str(example), "-o", str(tmp_path / "export")]) == 0
        return capsys.readouterr().err

    assert export("1.0.0") == ""
    return export


def test_files_that_it_changed_in_an_export_are_kept_and_named(export, tmp_path):
    folder = tmp_path / "export"
    append_line(folder, *CHANGED)
    (folder / "manifest_server/ours.py").write_text(ITS_LINE)
    binding = comment_the_binding(folder)
    page = folder / "reference.html"
    page.write_bytes(page.read_bytes().replace(b"\n", b"\r\n"))  # as git checks it out on Windows
    for version in ("1.1.0", "1.2.0"):
        warned = export(version)
        assert [name for name in CHANGED if name not in warned] == []
        assert f"Version {version}" in page.read_text(encoding="utf-8")
    for name in (*CHANGED, "manifest_server/ours.py"):
        assert (folder / name).read_text(encoding="utf-8").endswith(ITS_LINE)
    assert (folder / "binding.yaml").read_text() == binding
    assert list(folder.glob("replaced-*")) == []


def test_the_projects_files_that_it_changed_in_an_export_are_set_aside(export, example, tmp_path):
    folder = tmp_path / "export"
    with changing_manifest(folder) as manifest:
        manifest["tools"][0]["title"] = "The developer's"
    (folder / "data/notes.txt").write_text(ITS_LINE)
    (example / "data/calendar.csv").unlink()
    assert f"Copies are in {folder / 'replaced-1'}" in export("1.1.0")
    aside = sorted(file.name for file in (folder / "replaced-1").rglob("*.*"))
    assert aside == ["notes.txt", "tool_manifest.json"]
    assert "The developer's" not in (folder / "tool_manifest.json").read_text(encoding="utf-8")
    assert not (folder / "data/calendar.csv").exists()


def test_an_export_of_release_0_1_is_brought_up_to_date_but_for_its_changes(export, tmp_path):
    folder, record = tmp_path / "export", REPOSITORY / "studio/manifest_studio/export/release_0_1"
    (folder / LEDGER_FILE).unlink()
    for name in ("README.md", "pyproject.toml"):
        template = Template((record / f"{name}.in").read_text(encoding="utf-8"))
        text = template.substitute(name="statistics-example", version="1.0.0", tools="`a`, `b`")
        (folder / name).write_text(text, encoding="utf-8")
    ignored = folder / ".dockerignore"
    marker = "# Written by Manifest Studio. Remove this line to keep your own changes at the next"
    ignored.write_text(f"{marker} export.\n" + ignored.read_text().partition("\n")[2])
    assert content_digest(ignored) == release_0_1.digests()[".dockerignore"]
    append_line(folder, "pyproject.toml")
    assert "Kept as changed outside the studio: pyproject.toml." in export("1.1.0")
    assert (
        (folder / "README.md").read_text(encoding="utf-8").startswith("# statistics-example 1.1.0")
    )
    assert marker not in ignored.read_text()


COMMENTED = """\
# At the top
kept:  # beside kept
  # above text
  text: |  # beside text
    a # that is no comment
  quoted: "nor # this"
  list: [a, b]  # beside b
# above gone
gone: 2
# At the end
"""


def test_comments_stay_with_their_entries_and_none_is_dropped():
    value = yaml.safe_load(COMMENTED)
    del value["gone"]
    assert with_comments_of(COMMENTED.encode(), write_yaml({"new": 1, **value})) == (
        "# At the top\nnew: 1\nkept:  # beside kept\n  # above text\n  text: |  # beside text\n"
        "    a # that is no comment\n  quoted: 'nor # this'\n  list:\n  - a\n  - b  # beside b\n"
        "# above gone (was at /gone)\n# At the end\n"
    )


@given(json_values)
def test_carrying_comments_never_changes_a_value(value):
    document = {"kept": {"text": value, "list": [value, value]}, "gone": value}
    text = with_comments_of(COMMENTED.encode(), write_yaml(document))
    assert parse_yaml(text, lambda _: ())[0] == parse_yaml(write_yaml(document), lambda _: ())[0]
    assert all(f"# {word}" in text for word in ("At the top", "beside b", "above gone"))


def test_loading_into_a_folder_keeps_the_comments_of_its_yaml_files(tmp_path):
    folder = tmp_path / "project"
    assert main(["new", str(folder)]) == 0
    manifest = json.loads((folder / "tool_manifest.json").read_bytes())
    (folder / "tool_manifest.json").unlink()
    (folder / "tool_manifest.yaml").write_text(ITS_LINE + write_yaml(manifest), encoding="utf-8")
    comment_the_binding(folder)
    note = shutil.copy(REPOSITORY / "tests/released/0.1/project/docs/gauges.md", tmp_path)
    assert main(["load", str(folder), str(note)]) == 0
    for name in ("tool_manifest.yaml", "binding.yaml"):
        text = (folder / name).read_text(encoding="utf-8")
        assert text.startswith(ITS_LINE) and "search_docs" in text


def test_whoever_opens_a_manifest_with_comments_is_told():
    manifest = example_manifest() | {"description": "Table #1"}
    commented = (ITS_LINE + write_yaml(manifest)).encode()
    assert "m.yaml has 1 comment" in comments_warning(commented, "m.yaml")
    assert read_file(commented, "m.yaml").notes == [comments_warning(commented, "m.yaml")]
    assert comments_warning(write_yaml(manifest).encode(), "m.yaml") == ""
    assert comments_warning(json.dumps(manifest, indent="\t").encode(), "m.json") == ""

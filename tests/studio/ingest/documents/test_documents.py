import asyncio
import io
import json
import zipfile

import pytest

from manifest_server import check_manifest, read_project
from manifest_server.outbound.hosts import NO_HOSTS
from manifest_server.sources.documents.sections import LONGEST_SECTION, outline_of
from manifest_studio import projects
from manifest_studio.catalog.contents import document_paths
from manifest_studio.catalog.edits import documents
from manifest_studio.cli import main
from manifest_studio.common import bundled
from manifest_studio.design.templates import TEMPLATES
from manifest_studio.export.obstacles import failing_examples, obstacles_to_export
from manifest_studio.ingest.documents.docs_folder import convert_documents
from manifest_studio.workspace.editing import Editing
from tests.support import connected, shared
from tests.support import sample_documents as samples


@pytest.fixture
def project(tmp_path):
    assert main(["new", str(tmp_path / "project"), "--template", "documents"]) == 0
    return tmp_path / "project"


def load(project, files, *paths):
    for name, content in files.items():
        (project.parent / name).parent.mkdir(parents=True, exist_ok=True)
        (project.parent / name).write_bytes(content)
    return main(["load", str(project), *(str(project.parent / path) for path in paths or files)])


def held(project):
    files = (path for path in (project / "docs").rglob("*") if path.is_file())
    return {file.relative_to(project / "docs").as_posix(): file.read_bytes() for file in files}


def is_sound(project):
    project = read_project(project)
    faults = obstacles_to_export(project) or failing_examples(project, NO_HOSTS)
    assert (check_manifest(project.manifest), faults) == ([], [])
    return True


def test_the_templates_and_the_example_have_no_findings():
    assert [check_manifest(template.draft().manifest.raw) for template in TEMPLATES.values()] == [
        [],
        [],
    ]
    assert is_sound(bundled.DOCUMENTS_EXAMPLE)


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("survey.HTML", lambda: samples.HTML),
        ("survey.docx", samples.word),
        ("survey.pdf", samples.pdf),
    ],
)
def test_each_kind_keeps_its_headings_and_the_place_of_each_figure(project, name, make):
    assert load(project, {name: make()}) == 0
    outline = outline_of("/survey.md", held(project)["survey.md"].decode())
    sample, response = outline.sections
    assert (outline.title, sample.title, response.title) == ("The survey", "Sample", "Response")
    assert sample.summary == f"{samples.BODY} # of homes: 900^1^"
    assert "| North |  | 41.5 |\n| South | 38.0 | 39.2 |" in response.text
    assert is_sound(project)


def test_merged_cells_do_not_move_figures(project):
    table = (
        "<table><tr><th>Area<th>Sex<th>Rate<tr><td rowspan=2>North<td>F<td>1<tr><td>M|X<td>2"
        "<tr><td colspan=2>All<td>3</table>"
    )
    assert load(project, {"t.htm": table.encode()}) == 0
    assert b"| North | M\\|X | 2 |\n| All | All | 3 |" in held(project)["t.md"]


def test_markdown_stays_as_it_is_and_text_is_made_readable_in_parts(project):
    markdown, text = "# Título  \r\n\r\n*  a\ttab".encode(), "Prix à la consommation. " * 400
    assert load(project, {"Read Me.md": markdown, "notes.txt": text.encode("utf-16")}) == 0
    files = held(project)
    assert files["Read Me.md"] == markdown
    parts = outline_of("/notes.md", files["notes.md"].decode()).sections
    assert " ".join(part.text for part in parts).split() == text.split()
    assert max(len(part.text) for part in parts) <= LONGEST_SECTION


def test_what_cannot_be_read_is_reported_and_the_rest_comes_in(project, capsys):
    bad = {
        "scan.pdf": samples.pdf(has_text=False),
        "locked.pdf": samples.pdf(encrypt="secret"),
        "broken.docx": b"not a zip",
        "old.doc": b"\xd0\xcf\x11\xe0",
        "empty.md": b"",
        "other.json": b"{}",
    }
    assert load(project, bad) == 2
    assert not (project / "docs").exists()
    assert load(project, bad | {"good.pdf": samples.pdf()}) == 0
    assert list(held(project)) == ["good.md"]
    said = capsys.readouterr().out
    for cause in (
        *("scan.pdf has no text", "locked.pdf cannot be opened", "broken.docx cannot be opened"),
        *("Save it as Word", "empty.md is empty", "other.json is not an OpenAPI"),
        "good.pdf has 1 page with no text, perhaps scanned: 2",
    ):
        assert cause in said


def test_a_folder_and_a_zip_keep_their_folders_and_stay_inside(project, tmp_path):
    assert load(project, {"in/a/one.md": b"# One", "in/.git/x.md": b"x"}, "in") == 0
    with zipfile.ZipFile(tmp_path / "more.zip", "w") as archive:
        for name in ("b/two.md", "../../out.md", "C:\\win\\aux.md", "__MACOSX/b/._two.md", "x.png"):
            archive.writestr(name, "# Two")
    assert load(project, {}, "more.zip") == 0
    assert sorted(held(project)) == ["C-/win/-aux.md", "a/one.md", "b/two.md", "out.md"]


def test_no_document_is_overwritten_by_another_of_the_same_name(project, capsys):
    assert load(project, {"note.html": b"<p>page", "note.txt": b"text"}) == 0
    assert load(project, {"note.md": b"mine"}) == 0
    assert load(project, {"note.html": b"<p>newer"}) == 0
    endings = {name: content.split()[-1] for name, content in held(project).items()}
    assert endings == {"note.md": b"mine", "note.html.md": b"newer", "note.txt.md": b"text"}
    assert "note.html.md: 1 section, replaced." in capsys.readouterr().out


def test_an_openapi_document_is_searched_by_operation_and_read_with_jq(project):
    assert main(["load", str(project), str(shared("corpus/openapi"))]) == 0
    assert len(held(project)) == 10

    async def ask():
        async with connected(project) as client:
            found = await client.call_tool("search_docs", {"query": "pxweb table metadata by id"})
            command = "jq -c '.paths | keys' /pxweb_api2.json"
            return found, await client.call_tool("query_docs", {"command": command})

    found, paths = (result.structured_content for result in asyncio.run(ask()))
    assert found["results"][0]["sectionTitle"].startswith("GET /tables/{id}/metadata")
    assert found["results"][0]["documentType"] == "api reference"
    assert "/tables/{id}/metadata" in json.loads(paths["output"])


def test_a_small_openapi_document_has_a_section_for_each_operation_and_schema(project):
    year = {"name": "year", "in": "query", "required": True, "schema": {"type": "integer"}}
    description = {
        "openapi": "3.0.3",
        "info": {"title": "Bees", "version": "1"},
        "paths": {"/hives": {"get": {"summary": "Count the hives", "parameters": [year]}}},
        "components": {"schemas": {"Hive": {"properties": {"frames": {"type": "integer"}}}}},
    }
    assert load(project, {"bees.json": json.dumps(description).encode()}) == 0
    files = held(project)
    assert json.loads(files.pop("bees.json")) == description
    (page,) = files.values()
    assert b"## GET /hives: Count the hives" in page
    assert b"- `year` (query, required; integer)" in page
    assert b"## Schema Hive\n\n- `frames` (integer)" in page


def test_documents_add_their_tools_to_a_statistics_project(example):
    table = b"series\tyear\tvalue\nRAIN\t2023\t5\nRAIN\t2024\t6\n"
    assert load(example, {"survey.docx": samples.word(), "rain.txt": table}) == 0
    tools = [tool["name"] for tool in read_project(example).manifest["tools"]]
    assert (tools[4:], list(held(example))) == (["search_docs", "query_docs"], ["survey.md"])
    assert "RAIN" in (example / "data/series.csv").read_text()
    assert is_sound(example)


def test_a_failed_load_of_tables_brings_no_document_in(example):
    clash = b"series,year,value\nRAIN,2023,5\nRAIN,2023,6\n"
    assert load(example, {"survey.md": b"# Survey", "rain.csv": clash}) == 2
    assert not (example / "docs").exists()


def test_real_documents_replace_the_invented_ones_and_undo_goes_back(editing, tmp_path):
    workspace, person = editing.workspace, editing.person
    editing = Editing(
        workspace, projects.start_from_example(workspace, person, "documents"), person
    )
    before = editing.draft()
    (file := tmp_path / "file").write_bytes(samples.HTML)
    documents.load_into_draft(editing, convert_documents({"survey.html": file}, tmp_path / "none"))
    after = editing.draft()
    assert (document_paths(after), after.questions) == (["survey.md"], [])
    assert "Marenia" not in json.dumps(after.manifest.raw)
    assert failing_examples(workspace.laid_out(after), NO_HOSTS) == []
    editing.undo()
    assert editing.draft() == before


def test_figures_add_their_tools_to_a_documents_project(project):
    assert load(project, {"survey.md": b"# Survey\nWords."}) == 0
    assert load(project, {"rain.csv": b"series,year,value\nRAIN,2023,5\nRAIN,2024,6\n"}) == 0
    manifest = read_project(project).manifest
    assert len(manifest["tools"]) == 6 and "has 1 series" in manifest["resources"][0]["text"]
    assert is_sound(project)


def test_names_and_line_ends_as_windows_keeps_them(project):
    assert load(project, {"in/Methods/a.txt": b"First."}, "in") == 0
    converted = project / "docs/Methods/a.md"
    converted.write_bytes(converted.read_bytes().replace(b"\n", b"\r\n"))
    again = {"next/methods/a.txt": b"Second.", f"next/methods/{'x' * 79} y/b.md": b"# B"}
    assert load(project, again, "next") == 0
    assert sorted(held(project)) == ["Methods/a.md", f"Methods/{'x' * 79}/b.md"]
    assert b"Second." in converted.read_bytes()


def test_names_as_a_mac_zips_them(project):
    name, packed = "Me\u0301thodes.txt".encode(), io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("x" * len(name), "Re\u0301gion")
    assert load(project, {"mac.zip": packed.getvalue().replace(b"x" * len(name), name)}) == 0
    assert held(project)["Méthodes.md"].decode().endswith("\nRégion\n")

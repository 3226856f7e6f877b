"""The two tools, through a real client."""

import shutil
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters

from manifest_server import read_project
from manifest_server.sources.documents import meaning
from manifest_server.sources.documents.source import DocumentSource
from manifest_studio.common import bundled
from manifest_studio.export.folder import export_to_folder
from tests.support import connected

pytestmark = pytest.mark.anyio


@pytest.fixture
def project(tmp_path):
    return shutil.copytree(bundled.DOCUMENTS_EXAMPLE, tmp_path / "project")


async def search(client, query, **more):
    return (await client.call_tool("search_docs", {"query": query, **more})).structured_content


async def titles(client, query):
    return [result["sectionTitle"] for result in (await search(client, query))["results"]]


async def read(client, command):
    return await client.call_tool("query_docs", {"command": command})


@pytest.mark.thorough
async def test_each_suggested_command_of_an_export_returns_its_section(project, tmp_path):
    awkward = project / "docs" / "it's $x [1]*.md"
    awkward.write_bytes(b"\xef\xbb\xbf# Figure\r\n\r\nA figure.\r\n# Last figure\r\nNo end")
    export = tmp_path / "export"
    export_to_folder(read_project(project), export)
    server = StdioServerParameters(
        command=sys.executable,
        args=["-m", "manifest_server", "."],
        cwd=export,
        env={meaning.VARIABLE: "none", "MANIFEST_SERVER_CACHE": str(tmp_path)},
    )
    async with Client(server) as client:
        results = (await search(client, "figures index sample", limit=20))["results"]
        assert len(results) > 10
        for hit in results:
            first, last = map(int, hit["lineRange"].split("-"))
            text = (export / "docs" / f"{hit['link']}.md").read_bytes().decode("utf-8-sig")
            output = (await read(client, hit["suggestedReadCommand"])).structured_content["output"]
            assert output == "".join(text.splitlines(keepends=True)[first - 1 : last])
            assert output.splitlines()[0].lstrip("# ") == hit["sectionTitle"]


async def test_a_result_is_short_and_says_where_it_is(project):
    async with connected(project) as client:
        (best,) = (await search(client, "How is INFLATION worked out?", limit=1))["results"]
    assert best == {
        "title": "The consumer price index",
        "link": "methods/consumer-prices",
        "sectionTitle": "Working out inflation",
        "lineRange": "20-29",
        "category": "methods",
        "documentType": "method",
        "summary": best["summary"],
        "hasCodeExamples": True,
        "relevanceScore": 1,
        "suggestedReadCommand": "sed -n '20,29p' /methods/consumer-prices.md",
    }
    assert best["summary"].startswith("The annual rate compares") and len(best["summary"]) <= 160


async def test_search_takes_any_script_and_punctuation_and_follows_the_files(project):
    async with connected(project) as client:
        (project / "docs/new.md").write_text(
            "## Chômage\ncovid-19 œuvre\n## 人口\n全国人口普查方法\n", encoding="utf-8"
        )
        await anyio.sleep(0.5)
        for query, title in (
            ("chomage", "Chômage"),
            ('"COVID-19* (', "Chômage"),
            ("oeuvre", "Chômage"),
            ("普查", "人口"),
        ):
            assert await titles(client, query) == [title]
        assert (await read(client, "head -1 new.md")).content[0].text == "## Chômage\n"
        nothing = await search(client, "xqzv wrrp")
        assert nothing["results"] == [] and "Call query_docs with tree" in nothing["notice"]


async def test_nothing_outside_the_documents_is_served_or_exported(project, tmp_path, monkeypatch):
    monkeypatch.setenv("OFFICE_KEY", "hush")
    (project / "private.md").write_text("# hush\nhush")
    (project / "docs/link.md").symlink_to(project / "private.md")
    (project / "docs/up").symlink_to(project)
    (project / "docs/.draft.md").write_text("hush")
    async with connected(project) as client:
        assert await titles(client, "hush") == []
        for command in (
            *("cat link.md", "cat up/private.md", "cat ../private.md", f"cat {project}/private.md"),
            *("rg -l hush ..", "jq -n '$ENV, env'", "jq -n '$__prog_args'", "cat .draft.md"),
        ):
            result = await read(client, command)
            assert result.is_error or result.structured_content["output"] == ""
            assert "hush" not in result.content[0].text
    export_to_folder(read_project(project), tmp_path / "export")
    assert not [
        page for page in (tmp_path / "export/docs").rglob("*.md") if "hush" in page.read_text()
    ]


@pytest.mark.thorough
@pytest.mark.parametrize(
    "command",
    [
        "grep -E '^(a|a)*(a*)*\\2b' long.md",
        "rg '(((a{999}){999}){999}){999}' long.md",
        "jq -n 'last(repeat(1))'",
        "jq -n '\"a\" | until(false; . + .)'",
    ],
)
async def test_a_runaway_is_stopped_while_other_calls_go_on(project, command):
    (project / "docs/long.md").write_text("a" * 90 + "!b\n")
    finished = []

    async def runaway(client):
        result = await read(client, command)
        finished.append(result.is_error and "was stopped" in result.content[0].text)

    async with connected(project) as client:
        async with anyio.create_task_group() as group:
            group.start_soon(runaway, client)
            await anyio.sleep(0.01)
            finished.append(await titles(client, "barracks"))
        assert not (await read(client, "ls")).is_error
    assert finished == [["Who is asked"], True]


@pytest.fixture
def embeddings(monkeypatch):
    pytest.importorskip("sentence_transformers", reason="needs the embeddings extra")
    monkeypatch.delenv(meaning.VARIABLE)


def prepared(project):
    meanings = DocumentSource(project / "docs").library().meanings
    meanings.is_ready(wait_seconds=None)
    return meanings


@pytest.mark.embeddings
async def test_meaning_finds_other_words_and_languages_and_not_nonsense(project, embeddings):
    assert prepared(project).model == meaning.DEFAULT_MODEL
    async with connected(project) as client:
        assert "Who counts as unemployed" in await titles(client, "Qui est au chômage ?")
        assert (await titles(client, "jobless"))[0] == "Who counts as unemployed"
        assert (await titles(client, "barracks"))[0] == "Who is asked"
        assert await titles(client, "xqzv wrrp") == []


@pytest.mark.embeddings
async def test_a_model_can_be_a_folder_and_a_broken_one_leaves_the_keywords(
    project, embeddings, monkeypatch, tmp_path
):
    meaning._loaded(meaning.DEFAULT_MODEL).save(str(tmp_path / "model"))
    monkeypatch.setenv(meaning.VARIABLE, str(tmp_path / "model"))
    assert prepared(project).is_ready()
    monkeypatch.setenv(meaning.VARIABLE, str(project))
    assert prepared(project).failure
    async with connected(project) as client:
        answer = await search(client, "barracks")
    assert len(answer["results"]) == 1 and "Only the words were searched" in answer["notice"]


async def test_in_a_large_library_rare_and_common_words_are_both_found(project):
    sections = [f"## Note {number}\nThe usual remark.\n" for number in range(700)]
    (project / "docs/notes.md").write_text("".join([*sections, "## Odd\nA usual zebra.\n"]))
    async with connected(project) as client:
        assert (await titles(client, "usual zebra remark"))[0] == "Odd"
        assert len(await titles(client, "usual remark xqzv")) == 3

"""How well and how fast the documents are searched: python -m benchmarks.document_search

The documents are the guides that Streamlit installs. Embeddings and LanceDB are measured where
they are installed.
"""

import asyncio
import csv
import os
import statistics
import tempfile
import time
from contextlib import AsyncExitStack, closing
from importlib.util import find_spec
from pathlib import Path

from manifest_server.sources.documents import meaning
from manifest_server.sources.documents.sections import outline_of
from manifest_server.sources.documents.source import DocumentSource
from manifest_studio.catalog.edits.folders import start_folder
from manifest_studio.design.preview.tokens import estimate_tokens
from manifest_studio.design.templates import documents_template
from manifest_studio.export.files import write_files
from tests.support import connected

GUIDES = Path(find_spec("streamlit").origin).parent / ".agents/skills/developing-with-streamlit"
with (Path(__file__).parent / "document_questions.csv").open(encoding="utf-8") as file:
    QUESTIONS = list(csv.DictReader(file))
KINDS = list(dict.fromkeys(question["kind"] for question in QUESTIONS))


def project_with(copies, folder):
    start_folder(folder, documents_template())
    guides = {path.relative_to(GUIDES).as_posix(): path for path in GUIDES.rglob("*.md")}
    for copy in range(copies):
        write_files(guides, folder / "docs" / (f"copy-{copy}" if copy else ""))
    return folder


def answers(question, result):
    """Any part of a section that was split counts as that section."""

    def letters(text):
        return "".join(filter(str.isalnum, text))

    found = letters(f"{result['link']}.md#{result['sectionTitle'].partition(' (part ')[0]}")
    return found in map(letters, question["sections"].split(" | "))


def report_hits(name, search):
    hits = [
        any(answers(question, found) for found in search(question["question"]))
        for question in QUESTIONS
    ]
    by_kind = {
        kind: [
            hit for hit, question in zip(hits, QUESTIONS, strict=True) if question["kind"] == kind
        ]
        for kind in KINDS
    }
    parts = "; ".join(f"{kind} {sum(own)}/{len(own)}" for kind, own in by_kind.items())
    print(f"{name}: {sum(hits)}/{len(hits)} in the first three ({parts})")


def quality(project):
    with closing(DocumentSource(project / "docs")) as source:
        library = source.library()
    index = library.index
    print(f"{len(index.texts)} documents, {len(index.prose())} sections")

    def described(scores):
        return [index.described(*scored) for scored in scores.items()]

    report_hits("keywords", lambda query: described(index.matches(query, 3)))
    if library.meanings and library.meanings.is_ready(wait_seconds=None):
        report_hits("embeddings", lambda query: described(library.meanings.matches(query, 3)))
        report_hits("both", lambda query: library.search(query, 3))
    if find_spec("lancedb"):
        lancedb_keywords(index, project)


def lancedb_keywords(index, folder):
    import lancedb

    rows = [
        {
            "link": path[1:-3],
            "sectionTitle": section.title,
            "text": f"{outline.title}\n{section.text}",
        }
        for path, text in index.texts.items()
        for outline in [outline_of(path, text)]
        for section in outline.sections
    ]
    table = lancedb.connect(folder / "lance").create_table("sections", rows)
    table.create_index("text", config=lancedb.index.FTS())

    def search(query):
        return table.search(query, query_type="fts").limit(3).to_list()

    report_hits("LanceDB, keywords", search)
    times = {"LanceDB": [], "SQLite": []}
    for question in QUESTIONS:
        for name, ask in (("LanceDB", search), ("SQLite", lambda query: index.matches(query, 3))):
            started = time.perf_counter()
            ask(question["question"])
            times[name].append(time.perf_counter() - started)
    print(*(f"{name} {statistics.median(own) * 1000:.2f} ms" for name, own in times.items()))


async def tokens(project):
    """The reader opens results in turn until one answers, or all three have been read."""
    spent = {"search": 0, "sections": 0, "pages": 0}
    async with connected(project) as client:
        for question in QUESTIONS:
            found = await client.call_tool("search_docs", {"query": question["question"]})
            spent["search"] += estimate_tokens(found.content[0].text)
            pages = set()
            for result in found.structured_content["results"]:
                command = {"command": result["suggestedReadCommand"]}
                read = await client.call_tool("query_docs", command)
                spent["sections"] += estimate_tokens(read.content[0].text)
                pages.add(project / "docs" / f"{result['link']}.md")
                if answers(question, result):
                    break
            spent["pages"] += sum(estimate_tokens(page.read_text("utf-8")) for page in pages)
    share = (spent["search"] + spent["sections"]) / spent["pages"]
    each = {name: round(total / len(QUESTIONS)) for name, total in spent.items()}
    print(f"  tokens for a question: {each}; search and read take {share:.2f} of whole pages")


async def speed(projects):
    times = [[] for _ in projects]
    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(connected(project)) for project in projects]
        for question in QUESTIONS * 5:
            for client, own in zip(clients, times, strict=True):
                started = time.perf_counter()
                await client.call_tool("search_docs", {"query": question["question"]})
                own.append(time.perf_counter() - started)
    once, tenfold = (statistics.median(own) * 1000 for own in times)
    print(f"  a search: {once:.1f} ms; at ten times {tenfold:.1f} ms; ratio {tenfold / once:.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        projects = [project_with(copies, Path(scratch, str(copies))) for copies in (1, 10)]
        quality(projects[0])
        for model in dict.fromkeys([meaning.chosen_model() or "none", "none"]):
            os.environ[meaning.VARIABLE] = model
            print(f"With the model {model}:")
            for project in projects:
                with closing(DocumentSource(project / "docs")) as source:
                    if meanings := source.library().meanings:
                        meanings.is_ready(wait_seconds=None)
            asyncio.run(tokens(projects[0]))
            asyncio.run(speed(projects))

"""Loads and removes a draft's documents, and keeps the two tools that serve them working."""

import hashlib
import io
import shlex
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

from manifest_server.common.errors import CallError
from manifest_server.common.messages import tr, trn
from manifest_server.common.terms import search_terms
from manifest_server.common.values import ABSENT, as_text
from manifest_server.sources import index_cache
from manifest_server.sources.documents.files import document_files
from manifest_server.sources.documents.index import DocumentIndex
from manifest_server.sources.documents.operations import READ, SEARCH
from manifest_server.sources.documents.shell.workers import Workers
from manifest_studio.catalog.bindings import tools_bound_to
from manifest_studio.catalog.edits.design_updates import with_example
from manifest_studio.catalog.edits.tools import with_document_tools
from manifest_studio.common import bundled
from manifest_studio.design import templates
from manifest_studio.design.draft import Draft
from manifest_studio.ingest.documents.docs_folder import ConvertedDocuments
from manifest_studio.people import Role
from manifest_studio.workspace import Workspace
from manifest_studio.workspace.editing import Editing


def docs_folder(workspace: Workspace, draft: Draft) -> Path:
    """Lays the documents out alone, so that new figures do not have them indexed again."""
    return workspace.files.folder(_documents_in(draft.files)) / "docs"


def _documents_in(files: Mapping[str, str]) -> dict[str, str]:
    return {name: digest for name, digest in files.items() if name.startswith("docs/")}


def holds_the_example(draft: Draft) -> bool:
    return bool(_example_documents() & set(draft.files.values()))


@cache
def _example_documents() -> set[str]:
    files = document_files(bundled.DOCUMENTS_EXAMPLE / "docs").values()
    return {hashlib.sha256(file.read_bytes()).hexdigest() for file in files}


def ready_for_real_documents(draft: Draft) -> Draft:
    """Drops the example's documents, which must never be served beside real ones."""
    if not holds_the_example(draft):
        return draft
    others = {
        name: digest for name, digest in draft.files.items() if digest not in _example_documents()
    }
    draft = templates.TEMPLATES["documents"].in_place_of_example(draft)
    return draft.set(("files",), others)


def fit_design_to_documents(draft: Draft, docs: Path) -> Draft:
    """Returns the draft with example calls that find something in these documents."""
    files = document_files(docs)
    with closing(DocumentIndex(docs, files, index_cache.stamp_of(files))) as index:
        titled = (index.described(number, 1) for number, _, prose in index.prose() if prose)
        sample = next(
            (section for section in titled if search_terms(section["sectionTitle"])), None
        )
        query = sample["sectionTitle"] if sample else "method"
        first = shlex.quote(next(iter(files), "/"))
        command = sample["suggestedReadCommand"] if sample else f"head {first}"
        for operation, arguments in ((SEARCH, {"query": query}), (READ, {"command": command})):
            (parameter,) = arguments
            for key, bound in list(tools_bound_to(draft, operation)) if files else ():
                example = draft.tool(key).example
                values = [
                    example.get(name)
                    for name, target in bound.inputs.items()
                    if target == parameter
                ]
                text = as_text(next(iter(values), ""))
                if not (_finds(index, text) if operation is SEARCH else _reads(index, text)):
                    draft = with_example(draft, key, bound, arguments)
    return draft


def _finds(index: DocumentIndex, query: str) -> bool:
    return bool(terms := search_terms(query)) and all(index.matches(term, 1) for term in terms)


def _reads(index: DocumentIndex, command: str) -> bool:
    with closing(Workers()) as workers, suppress(CallError):
        return bool(workers.run(command, index.texts)["output"])
    return False


def load_into_draft(editing: Editing, converted: ConvertedDocuments) -> None:
    editing.person.require(Role.EDITOR)
    store = editing.workspace.files
    added = {f"docs/{path}": store.add(io.BytesIO(data)) for path, data in converted.files.items()}

    def loaded(draft: Draft) -> Draft:
        draft = with_document_tools(ready_for_real_documents(draft))
        draft = draft.set(("files",), draft.files | added)
        return fit_design_to_documents(draft, docs_folder(editing.workspace, draft))

    loaded(editing.draft())  # builds the index, for which colleagues' saves should not wait
    editing.apply(
        trn("Loaded {count:,} document", "Loaded {count:,} documents", len(converted.lines)), loaded
    )
    editing.log("documents loaded", documents=len(converted.lines))


def remove(editing: Editing, paths: Iterable[str]) -> None:
    """Removes documents in one step. An OpenAPI document's JSON goes with it."""
    names = [f"docs/{path}" for path in paths]

    def removed(draft: Draft) -> Draft:
        for name in names:
            for file_name in (name, name.removesuffix(".md") + ".json"):
                draft = draft.set(("files", file_name), ABSENT)
        return fit_design_to_documents(draft, docs_folder(editing.workspace, draft))

    editing.apply(tr("Removed {names}", names=", ".join(names[:3])), removed)

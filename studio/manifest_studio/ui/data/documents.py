"""Loads documents, and shows the sections that the search will find in them."""

import tempfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from manifest_server.common.errors import ExplainedError
from manifest_server.sources.documents.files import SEARCHED
from manifest_server.sources.documents.library import Library
from manifest_server.sources.documents.sections import outline_of
from manifest_server.sources.documents.source import DocumentSource
from manifest_studio.catalog.contents import document_paths
from manifest_studio.catalog.edits import documents
from manifest_studio.catalog.edits.tools import document_tools, with_document_tools
from manifest_studio.common.markup import Html, join_html, literal, prose, tag
from manifest_studio.ingest.documents.conversion import DOCUMENT_KINDS
from manifest_studio.ingest.documents.docs_folder import (
    ConvertedDocuments,
    convert_documents,
    members_of,
)
from manifest_studio.ui.session import data_place
from manifest_studio.ui.session.actions import attempt, run_slowly
from manifest_studio.ui.session.data_place import DataPlace, Section
from manifest_studio.ui.session.navigation import show_data, show_page
from manifest_studio.ui.session.pages import Page
from manifest_studio.ui.session.state import replace_state, state_of
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls
from manifest_studio.ui.widgets.text import note

_MOST_SECTIONS_SHOWN = 200


@dataclass(frozen=True)
class _LastLoad:
    """Holds the report on the last load, or why it failed. It is shown until the next change."""

    project: str = ""
    revision: int = 0
    outcome: ConvertedDocuments | str = ""


def draw(view: View) -> None:
    if not view.is_read_only:
        _uploader(view)
    if not document_paths(view.draft):
        adds = "" if document_tools(view.draft) else " The first one adds two tools for that."
        st.caption(f"An assistant can search and read methods, classifications and notes.{adds}")
        return
    try:
        with (
            st.spinner("Reading the documents"),
            closing(DocumentSource(documents.docs_folder(view.workspace, view.draft))) as source,
        ):
            library = source.library()
    except ExplainedError as error:
        st.html(note("error", str(error)))
        return
    st.html(_mode(library))
    if not document_tools(view.draft) and not view.is_read_only:
        adding = view.edit("Added the tools for documents", with_document_tools)
        controls.button("Add the tools that search and read them", on_click=adding)
    _sections(view, library.index.texts)


def _uploader(view: View) -> None:
    last = state_of(_LastLoad)
    if (last.project, last.revision) == (view.project.id, view.revision):
        _report(last.outcome)
    if documents.holds_the_example(view.draft):
        text = "Your documents will replace the example's invented ones. Undo brings them back."
        st.html(note("suggestion", text))

    def load(files: dict[str, Path]) -> None:
        outcome: ConvertedDocuments | str
        try:
            outcome = _load(view, files)
        except ExplainedError as error:
            outcome = f"{error} Nothing was loaded."
        finally:
            for path in files.values():
                path.unlink()
        replace_state(_LastLoad(view.project.id, view.workspace.head(view.project.id), outcome))

    def take(files: dict[str, Path]) -> None:
        run_slowly("Loading the documents", lambda: load(files))

    singly, whole = st.columns([5, 1], vertical_alignment="center")
    with singly:
        hint = f"Or drop them here: {DOCUMENT_KINDS} files, or a zip."
        controls.upload("Choose documents", take, key=f"documents-{view.project.id}", hint=hint)
    with whole:
        key = f"folder-{view.project.id}"
        controls.upload("Choose a folder", take, key=key, takes_folder=True)


def _load(view: View, paths: dict[str, Path]) -> ConvertedDocuments:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        members, bar = members_of(paths, Path(scratch)), st.progress(0.0)
        shares = (number / len(members) for number in range(len(members)))

        def tell(name: str) -> None:
            bar.progress(next(shares), f"Converting {literal(name)}")

        before = documents.ready_for_real_documents(view.draft)
        done = convert_documents(members, documents.docs_folder(view.workspace, before), tell)
    bar.progress(1.0, "Indexing")
    documents.load_into_draft(view.editing, done)
    return done


def _report(outcome: ConvertedDocuments | str) -> None:
    if isinstance(outcome, str):
        st.html(note("error", outcome))
        return
    remarks = (note("warning", remark) for remark in outcome.remarks[:10])
    st.html(join_html(note("good", tag("strong", "Loaded. "), outcome.summary()), *remarks))
    with st.container(horizontal=True):
        with st.popover("What became of each file"):
            st.html(join_html(*map(prose, [*outcome.lines, *outcome.remarks[10:]])))
        controls.button("Try the tools", on_click=show_page, args=(Page.TRY,))


def _mode(library: Library) -> Html:
    meanings = library.meanings
    if meanings is None:
        mode = "by keywords. Your IT colleagues can add search by meaning: the embeddings extra."
    elif meanings.is_ready():
        mode = f"by keywords and by meaning, with the model {meanings.model}."
    elif meanings.failure:
        mode = f"by keywords, because the model {meanings.model} failed: {meanings.failure}"
    else:
        mode = f"by keywords until the model {meanings.model} has read the documents."
    return prose(f"The search goes {mode}", css="ms-quiet")


def _sections(view: View, texts: dict[str, str]) -> None:
    paths = [path for path in texts if path.lower().endswith(SEARCHED)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = f"Document ({len(paths):,} in all)"
        wanted = f"/{data_place.current().document}"
        if (path := wanted if wanted in paths else next(iter(paths), None)) is None:
            return
        controls.choice(
            label,
            [(path, path[1:]) for path in paths],
            path,
            lambda path: show_data(DataPlace(section=Section.DOCUMENTS, document=path[1:])),
            key=view.key("document"),
        )
        if not view.is_read_only:
            removing = attempt(documents.remove, view.editing, [path[1:]])
            controls.button("Remove this document", key=view.key("remove", path), on_click=removing)
    sections = outline_of(path, texts[path]).sections
    rows = [
        tag(
            "details",
            tag(
                "summary",
                tag("bdi", " › ".join([*section.headings[1:-1], section.title])),
                tag("span", f" lines {section.first} to {section.last}", css="ms-quiet"),
            ),
            prose(section.text),
            css="ms-section",
        )
        for section in sections[:_MOST_SECTIONS_SHOWN]
    ]
    more = len(sections) - _MOST_SECTIONS_SHOWN
    st.html(tag("div", *rows, prose(f"And {more:,} more.", css="ms-quiet") if more > 0 else ""))

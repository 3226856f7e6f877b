"""Loads documents, and shows the sections that the search will find in them."""

import tempfile
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from manifest_server.common.errors import ExplainedError
from manifest_server.common.messages import sentences
from manifest_server.sources.documents.files import SEARCHED
from manifest_server.sources.documents.library import Library
from manifest_server.sources.documents.sections import outline_of
from manifest_server.sources.documents.source import DocumentSource
from manifest_studio.catalog.contents import document_paths
from manifest_studio.catalog.edits import documents
from manifest_studio.catalog.edits.tools import document_tool_keys, with_document_tools
from manifest_studio.common.markup import join_html, literal, prose, tag
from manifest_studio.i18n import tr, trn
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
        _draw_uploader(view)
    if not document_paths(view.draft):
        purpose = tr("An assistant can search and read methods, classifications and notes.")
        effect = (
            "" if document_tool_keys(view.draft) else tr("The first one adds two tools for that.")
        )
        st.caption(sentences(purpose, effect))
        return
    try:
        with (
            st.spinner(tr("Reading the documents")),
            closing(DocumentSource(documents.docs_folder(view.workspace, view.draft))) as source,
        ):
            library = source.library()
    except ExplainedError as error:
        st.html(note("error", str(error)))
        return
    st.html(prose(_describe_search(library), css="ms-quiet"))
    if not document_tool_keys(view.draft) and not view.is_read_only:
        adding = view.edit(tr("Added the tools for documents"), with_document_tools)
        controls.button(
            tr("Add the tools that search and read them"), key="add-document-tools", on_click=adding
        )
    _draw_sections(view, library.index.texts)


def _draw_uploader(view: View) -> None:
    last = state_of(_LastLoad)
    if (last.project, last.revision) == (view.project.id, view.revision):
        _draw_report(last.outcome)
    if documents.holds_the_example(view.draft):
        text = tr("Your documents will replace the example's invented ones. Undo brings them back.")
        st.html(note("suggestion", text))

    def load(files: dict[str, Path]) -> None:
        outcome: ConvertedDocuments | str
        try:
            outcome = _load(view, files)
        except ExplainedError as error:
            outcome = sentences(str(error), tr("Nothing was loaded."))
        finally:
            for path in files.values():
                path.unlink()
        replace_state(_LastLoad(view.project.id, view.workspace.head(view.project.id), outcome))

    def take(files: dict[str, Path]) -> None:
        run_slowly(tr("Loading the documents"), lambda: load(files))

    file_column, folder_column = st.columns([5, 1], vertical_alignment="center")
    with file_column:
        hint = tr("Or drop them here: {kinds} files, or a zip.", kinds=DOCUMENT_KINDS)
        controls.upload(tr("Choose documents"), take, key=f"documents-{view.project.id}", hint=hint)
    with folder_column:
        key = f"folder-{view.project.id}"
        controls.upload(tr("Choose a folder"), take, key=key, takes_folder=True)


def _load(view: View, paths: dict[str, Path]) -> ConvertedDocuments:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        members, bar = members_of(paths, Path(scratch)), st.progress(0.0)
        shares = (number / len(members) for number in range(len(members)))

        def report_file(name: str) -> None:
            bar.progress(next(shares), tr("Converting {name}", name=literal(name)))

        before = documents.ready_for_real_documents(view.draft)
        converted = convert_documents(
            members, documents.docs_folder(view.workspace, before), report_file
        )
    bar.progress(1.0, tr("Indexing"))
    documents.load_into_draft(view.editing, converted)
    return converted


def _draw_report(outcome: ConvertedDocuments | str) -> None:
    if isinstance(outcome, str):
        st.html(note("error", outcome))
        return
    remarks = (note("warning", remark) for remark in outcome.remarks[:10])
    st.html(join_html(note("good", tag("strong", tr("Loaded.")), " ", outcome.summary()), *remarks))
    with st.container(horizontal=True):
        with st.popover(tr("What became of each file"), key="document-lines"):
            st.html(join_html(*map(prose, [*outcome.lines, *outcome.remarks[10:]])))
        controls.button(
            tr("Try the tools"), key="try-documents", on_click=show_page, args=(Page.TRY,)
        )


def _describe_search(library: Library) -> str:
    meanings = library.meanings
    if meanings is None:
        return tr(
            "The search goes by keywords. Your IT colleagues can add search by meaning: the "
            "embeddings extra."
        )
    model = meanings.model
    if meanings.is_ready():
        return tr(
            "The search goes by keywords and by meaning, with the model {model}.", model=model
        )
    if meanings.failure:
        return tr(
            "The search goes by keywords, because the model {model} failed: {cause}",
            model=model,
            cause=meanings.failure,
        )
    return tr(
        "The search goes by keywords until the model {model} has read the documents.", model=model
    )


def _draw_sections(view: View, texts: dict[str, str]) -> None:
    paths = [path for path in texts if path.lower().endswith(SEARCHED)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = tr("Document ({count:,} in all)", count=len(paths))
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
            controls.button(
                tr("Remove this document"), key=view.key("remove", path), on_click=removing
            )
    sections = outline_of(path, texts[path]).sections
    rows = [
        tag(
            "details",
            tag(
                "summary",
                tag("bdi", " › ".join([*section.headings[1:-1], section.title])),
                " ",
                tag(
                    "span",
                    tr("lines {first} to {last}", first=section.first, last=section.last),
                    css="ms-quiet",
                ),
            ),
            prose(section.text),
            css="ms-section",
        )
        for section in sections[:_MOST_SECTIONS_SHOWN]
    ]
    more = len(sections) - _MOST_SECTIONS_SHOWN
    st.html(
        tag(
            "div",
            *rows,
            prose(trn("And {count:,} more.", "And {count:,} more.", more), css="ms-quiet")
            if more > 0
            else "",
        )
    )

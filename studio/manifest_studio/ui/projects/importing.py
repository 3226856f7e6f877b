"""The Import tab takes tools from another format, an API's description or a running server."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

import streamlit as st

from manifest_server.check import MAX_TOOLS
from manifest_server.common.errors import InputError
from manifest_server.common.values import as_object
from manifest_server.common.words import shortened
from manifest_server.manifest import MAX_BYTES
from manifest_studio import projects
from manifest_studio.common.markup import prose, tag
from manifest_studio.design.draft import Draft, digest_of
from manifest_studio.i18n import reader_translator, tr, trn
from manifest_studio.importers import formats, wording
from manifest_studio.importers.design_merge import merge_designs
from manifest_studio.importers.imported_tools import ImportedTool, ImportedTools
from manifest_studio.ui.review import spreadsheet
from manifest_studio.ui.session.actions import attempt, run_slowly
from manifest_studio.ui.session.navigation import open_project
from manifest_studio.ui.session.state import replace_state, state_of, widget_value
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls, drop_down
from manifest_studio.ui.widgets.text import note
from manifest_studio.ui.widgets.writing import TextBox


class _Origin(StrEnum):
    """Says where the tools to import come from."""

    FILE = "file"
    PASTED = "pasted"
    ADDRESS = "address"


_ORIGIN_LABELS = {
    _Origin.FILE: tr("From a file"),
    _Origin.PASTED: tr("Pasted"),
    _Origin.ADDRESS: tr("From an address"),
}


@dataclass(frozen=True)
class _LastImport:
    """Holds the tools that were last read, so that a redraw does not read them again."""

    identity: object = None
    tools: ImportedTools | None = None


def draw(view: View) -> None:
    st.caption(
        tr(
            "A list of tools for MCP, Anthropic, OpenAI or Gemini, an API's OpenAPI or Swagger "
            "description, a Python file, or a running MCP server."
        )
    )
    draw_input: dict[_Origin, Callable[[View], ImportedTools | None]] = {
        _Origin.FILE: _draw_file_input,
        _Origin.PASTED: _draw_paste_box,
        _Origin.ADDRESS: _draw_address_box,
    }
    labels = drop_down.keep_choice(_ORIGIN_LABELS, "import-origin")
    origin = st.radio(
        tr("Where from"),
        labels,
        format_func=labels.__getitem__,
        key="import-origin",
        horizontal=True,
        label_visibility="collapsed",
    )
    try:
        imported = draw_input[origin](view)
    except InputError as error:
        st.html(note("error", str(error)))
        return
    if imported:
        with st.container(border=True):
            _draw_choices(view, imported)


def _read_once(identity: object, read: Callable[[], ImportedTools]) -> ImportedTools | None:
    """Returns what was read under this identity, and reads it only if that is new."""
    if state_of(_LastImport).identity != identity:
        with st.spinner(tr("Reading it")):
            replace_state(_LastImport(identity, read()))
    return state_of(_LastImport).tools


def _draw_file_input(view: View) -> ImportedTools | None:
    file = st.file_uploader(tr("The file"), key="import-file", max_upload_size=MAX_BYTES // 10**6)
    if file is None:
        return None
    if file.name.lower().endswith(wording.ENDINGS):
        spreadsheet.changes_in(view, file.getvalue(), file.name)
        return None
    return _read_once(file.file_id, lambda: formats.read_file(file.getvalue(), file.name))


def _draw_paste_box(view: View) -> ImportedTools | None:
    box = TextBox(view, "pasted import")
    with st.container(height=190, border=False):
        box.draw(tr("The text"))
    if not (text := (box.typed or "").strip()):
        return None
    name = reader_translator().render(tr("Pasted text"))  # a file's name, so it must be plain text
    return _read_once(text, lambda: formats.read_file(text.encode(), name))


def _draw_address_box(view: View) -> ImportedTools | None:
    box = TextBox(view, "import address")

    def read() -> None:
        replace_state(_LastImport())
        imported = formats.read_address(box.typed or "", view.settings.hosts)
        replace_state(_LastImport((_Origin.ADDRESS, box.typed), imported))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = tr("An MCP server, such as https://example.org/mcp, or an OpenAPI file")
        box.draw(tr("The address"), placeholder=hint, is_short=True)
        controls.button(
            tr("Read it"),
            on_click=run_slowly,
            args=(tr("Asking the server"), read),
        )
    last = state_of(_LastImport)
    return last.tools if last.identity == (_Origin.ADDRESS, box.typed) else None


def _draw_choices(view: View, imported: ImportedTools) -> None:
    key = digest_of([candidate.tool for candidate in imported.candidates])[:16]
    title = tr("{format}: {name}", format=imported.format, name=imported.head.get("server", ""))
    st.html(tag("h2", title, css="ms-title"))
    read_only_tools = [
        candidate for candidate in imported.candidates if not candidate.needs_confirming
    ]
    if imported.is_an_api:
        st.write(
            tr(
                "Pick the few operations that answer people's questions: one to search, one to "
                "describe, one for figures and one for codes. A model chooses worse among many."
            )
        )
    preselected = [] if imported.is_an_api and len(read_only_tools) > 4 else read_only_tools
    posts = [candidate for candidate in imported.candidates if candidate.needs_confirming]
    lists = {f"picked-{key}": read_only_tools, f"posts-{key}": posts}
    _draw_picker(
        trn("Tools ({count} found)", "Tools ({count} found)", len(read_only_tools)),
        read_only_tools,
        preselected,
        f"picked-{key}",
    )
    if posts:
        label = tr(
            "POST operations. Pick one only if you know that it searches and changes nothing."
        )
        _draw_picker(label, posts, [], f"posts-{key}")
    picked = _picked_tools(lists)
    if len(picked) > MAX_TOOLS:
        warning = trn(
            "That is {count} tool. Beyond {most}, models pick the wrong one more often.",
            "That is {count} tools. Beyond {most}, models pick the wrong one more often.",
            len(picked),
            most=MAX_TOOLS,
        )
        st.html(note("warning", warning))
    if imported.is_an_api:
        known = as_object(imported.source)["address"]
        label = (
            tr("Address of the API")
            if known
            else tr("Address of the API (the document does not give it)")
        )
        hint = tr("Such as https://data.example.org{path}", path=imported.base_path)
        st.text_input(label, known, key=f"address-{key}", placeholder=hint)
    if report := imported.report(picked):
        title = tr("What cannot be carried over ({count})", count=len(report))
        with st.expander(title, expanded=len(report) < 6):
            st.html(tag("ul", *(tag("li", prose(line)) for line in report), css="ms-list"))
    _draw_buttons(view, imported, lists, f"address-{key}")


def _picked_tools(lists: dict[str, list[ImportedTool]]) -> list[ImportedTool]:
    return [
        candidates[index]
        for key, candidates in lists.items()
        for index in sorted(widget_value(key, list[int]()))
    ]


def _draw_picker(
    label: str, candidates: list[ImportedTool], preselected: list[ImportedTool], key: str
) -> None:
    def option_label(index: int) -> str:
        candidate = candidates[index]
        about = " ".join([*candidate.aliases[:1], str(candidate.tool.get("description", ""))])
        if preselected:
            return candidate.name
        return f"{candidate.name}: {shortened(' '.join(about.split()), 110)}"

    with st.container(height=220 if len(preselected) > 30 else "content", border=False):
        indexes = range(len(candidates))
        st.multiselect(
            label,
            indexes,
            indexes if preselected else [],
            option_label,
            key=key,
            placeholder=tr("Pick or type to search"),
        )


def _draw_buttons(
    view: View, imported: ImportedTools, lists: dict[str, list[ImportedTool]], address_key: str
) -> None:
    def chosen_draft() -> Draft:
        """Reads the picks at the press, which may come before the redraw for the last one."""
        return imported.draft(_picked_tools(lists), widget_value(address_key, ""))

    def start_project() -> None:
        draft = chosen_draft()
        open_project(
            projects.create(
                view.workspace, view.person, draft.manifest.server or tr("Imported"), draft
            )
        )

    def add_to_project() -> None:
        incoming = chosen_draft()
        view.editing.apply(
            trn(
                "Imported {count:,} tool", "Imported {count:,} tools", len(incoming.manifest.tools)
            ),
            lambda draft: merge_designs(draft, incoming),
        )
        open_project(view.project.id)

    with st.container(horizontal=True):
        controls.button(
            tr("Start a project with these"),
            type="primary",
            disabled=not _picked_tools(lists),
            on_click=attempt(start_project),
        )
        controls.button(
            tr("Add them to this project"),
            disabled=not _picked_tools(lists),
            on_click=attempt(add_to_project),
        )

"""The Import tab takes tools from another format, an API's description or a running server."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

import streamlit as st

from manifest_server.check import MAX_TOOLS
from manifest_server.common.errors import InputError
from manifest_server.common.values import as_object
from manifest_server.common.words import counted, shortened
from manifest_server.manifest import MAX_BYTES
from manifest_studio import projects
from manifest_studio.common.markup import prose, tag
from manifest_studio.design.draft import Draft, digest_of
from manifest_studio.importers import formats, wording
from manifest_studio.importers.design_merge import merge_designs
from manifest_studio.importers.imported_tools import ImportedTool, ImportedTools
from manifest_studio.ui.review import spreadsheet
from manifest_studio.ui.session.actions import attempt, run_slowly
from manifest_studio.ui.session.navigation import open_project
from manifest_studio.ui.session.state import replace_state, state_of, widget_value
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls
from manifest_studio.ui.widgets.text import note
from manifest_studio.ui.widgets.writing import TextBox


class _Origin(StrEnum):
    """Says where the tools to import come from."""

    FILE = "file"
    PASTED = "pasted"
    ADDRESS = "address"


_ORIGIN_LABELS = {
    _Origin.FILE: "From a file",
    _Origin.PASTED: "Pasted",
    _Origin.ADDRESS: "From an address",
}


@dataclass(frozen=True)
class _LastImport:
    """Holds the tools that were last read, so that a redraw does not read them again."""

    identity: object = None
    tools: ImportedTools | None = None


def draw(view: View) -> None:
    st.caption(
        "A list of tools for MCP, Anthropic, OpenAI or Gemini, an API's OpenAPI or Swagger "
        "description, a Python file, or a running MCP server."
    )
    readers: dict[_Origin, Callable[[View], ImportedTools | None]] = {
        _Origin.FILE: _from_a_file,
        _Origin.PASTED: _pasted,
        _Origin.ADDRESS: _from_an_address,
    }
    origin = st.radio(
        "Where from",
        _ORIGIN_LABELS,
        format_func=_ORIGIN_LABELS.__getitem__,
        horizontal=True,
        label_visibility="collapsed",
    )
    try:
        imported = readers[origin](view)
    except InputError as error:
        st.html(note("error", str(error)))
        return
    if imported:
        with st.container(border=True):
            _choose(view, imported)


def _remembered(identity: object, read: Callable[[], ImportedTools]) -> ImportedTools | None:
    if state_of(_LastImport).identity != identity:
        with st.spinner("Reading it"):
            replace_state(_LastImport(identity, read()))
    return state_of(_LastImport).tools


def _from_a_file(view: View) -> ImportedTools | None:
    if (file := st.file_uploader("The file", max_upload_size=MAX_BYTES // 10**6)) is None:
        return None
    if file.name.lower().endswith(wording.ENDINGS):
        spreadsheet.changes_in(view, file.getvalue(), file.name)
        return None
    return _remembered(file.file_id, lambda: formats.read_file(file.getvalue(), file.name))


def _pasted(view: View) -> ImportedTools | None:
    box = TextBox(view, "pasted import")
    with st.container(height=190, border=False):
        box.draw("The text")
    if not (text := (box.typed or "").strip()):
        return None
    return _remembered(text, lambda: formats.read_file(text.encode(), "Pasted text"))


def _from_an_address(view: View) -> ImportedTools | None:
    box = TextBox(view, "import address")

    def read() -> None:
        replace_state(_LastImport())
        imported = formats.read_address(box.typed or "", view.settings.hosts)
        replace_state(_LastImport((_Origin.ADDRESS, box.typed), imported))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = "An MCP server, such as https://example.org/mcp, or an OpenAPI file"
        box.draw("The address", placeholder=hint, is_short=True)
        controls.button("Read it", on_click=run_slowly, args=("Asking the server", read))
    last = state_of(_LastImport)
    return last.tools if last.identity == (_Origin.ADDRESS, box.typed) else None


def _choose(view: View, imported: ImportedTools) -> None:
    key = digest_of([candidate.tool for candidate in imported.candidates])[:16]
    st.html(tag("h2", f"{imported.format}: {imported.head.get('server', '')}", css="ms-title"))
    reading = [candidate for candidate in imported.candidates if not candidate.needs_confirming]
    if imported.is_an_api:
        st.write(
            "Pick the few operations that answer people's questions: one to search, one to "
            "describe, one for figures and one for codes. A model chooses worse among many."
        )
    start = [] if imported.is_an_api and len(reading) > 4 else reading
    posts = [candidate for candidate in imported.candidates if candidate.needs_confirming]
    lists = {f"picked-{key}": reading, f"posts-{key}": posts}
    _offer(f"Tools ({len(reading)} found)", reading, start, f"picked-{key}")
    if posts:
        label = "POST operations. Pick one only if you know that it searches and changes nothing."
        _offer(label, posts, [], f"posts-{key}")
    picked = _picked(lists)
    if len(picked) > MAX_TOOLS:
        st.html(
            note(
                "warning",
                f"That is {len(picked)} tools. Beyond {MAX_TOOLS}, models pick the wrong one more "
                "often.",
            )
        )
    if imported.is_an_api:
        known = as_object(imported.source)["address"]
        label = "Address of the API" + ("" if known else " (the document does not give it)")
        hint = f"Such as https://data.example.org{imported.base_path}"
        st.text_input(label, known, key=f"address-{key}", placeholder=hint)
    if report := imported.report(picked):
        with st.expander(f"What cannot be carried over ({len(report)})", expanded=len(report) < 6):
            st.html(tag("ul", *(tag("li", prose(line)) for line in report), css="ms-list"))
    _buttons(view, imported, lists, f"address-{key}")


def _picked(lists: dict[str, list[ImportedTool]]) -> list[ImportedTool]:
    return [
        candidates[index]
        for key, candidates in lists.items()
        for index in sorted(widget_value(key, list[int]()))
    ]


def _offer(label: str, candidates: list[ImportedTool], start: list[ImportedTool], key: str) -> None:
    def words(index: int) -> str:
        candidate = candidates[index]
        about = " ".join([*candidate.aliases[:1], str(candidate.tool.get("description", ""))])
        return (
            candidate.name
            if start
            else f"{candidate.name}: {shortened(' '.join(about.split()), 110)}"
        )

    with st.container(height=220 if len(start) > 30 else "content", border=False):
        indexes = range(len(candidates))
        st.multiselect(
            label,
            indexes,
            indexes if start else [],
            words,
            key=key,
            placeholder="Pick or type to search",
        )


def _buttons(
    view: View, imported: ImportedTools, lists: dict[str, list[ImportedTool]], address_key: str
) -> None:
    def chosen() -> Draft:
        """Reads the picks at the press, which may come before the redraw for the last one."""
        return imported.draft(_picked(lists), widget_value(address_key, ""))

    def as_new() -> None:
        draft = chosen()
        open_project(
            projects.create(view.workspace, view.person, draft.manifest.server or "Imported", draft)
        )

    def in_place() -> None:
        incoming = chosen()
        view.editing.apply(
            f"Imported {counted(len(incoming.manifest.tools), 'tool')}",
            lambda draft: merge_designs(draft, incoming),
        )
        open_project(view.project.id)

    with st.container(horizontal=True):
        controls.button(
            "Start a project with these",
            type="primary",
            disabled=not _picked(lists),
            on_click=attempt(as_new),
        )
        controls.button(
            "Add them to this project", disabled=not _picked(lists), on_click=attempt(in_place)
        )

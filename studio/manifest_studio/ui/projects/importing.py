"""Bringing in tools from another format, an API's description or a running server."""

from collections.abc import Callable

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
from manifest_studio.ui.session.view import View, attempt, open_project, slowly
from manifest_studio.ui.widgets import controls
from manifest_studio.ui.widgets.text import note
from manifest_studio.ui.widgets.writing import TextBox

TAB = "Import"


def draw(view: View) -> None:
    st.caption(
        "A list of tools for MCP, Anthropic, OpenAI or Gemini, an API's OpenAPI or Swagger "
        "description, a Python file, or a running MCP server."
    )
    ways: dict[str, Callable[[View], ImportedTools | None]] = {
        "From a file": _from_a_file,
        "Pasted": _pasted,
        "From an address": _from_an_address,
    }
    way = st.radio("Where from", ways, horizontal=True, label_visibility="collapsed")
    try:
        found = ways[way](view)
    except InputError as error:
        st.html(note("error", str(error)))
        return
    if found:
        with st.container(border=True):
            _choose(view, found)


def _remembered(identity: object, read: Callable[[], ImportedTools]) -> ImportedTools:
    if st.session_state.get("imported", (None,))[0] != identity:
        with st.spinner("Reading it"):
            st.session_state["imported"] = identity, read()
    found: ImportedTools = st.session_state["imported"][1]
    return found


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
        st.session_state.pop("imported", None)
        found = formats.read_address(box.typed or "", view.settings.hosts)
        st.session_state["imported"] = ("address", box.typed), found

    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = "An MCP server, such as https://example.org/mcp, or an OpenAPI file"
        box.draw("The address", placeholder=hint, is_short=True)
        controls.button("Read it", on_click=slowly, args=("Asking the server", read))
    identity, found = st.session_state.get("imported", (None, None))
    return found if identity == ("address", box.typed) else None


def _choose(view: View, found: ImportedTools) -> None:
    key = digest_of([one.tool for one in found.candidates])[:16]
    st.html(tag("h2", f"{found.format}: {found.head.get('server', '')}", css="ms-title"))
    reading = [one for one in found.candidates if not one.needs_confirming]
    if found.is_an_api:
        st.write(
            "Pick the few operations that answer people's questions: one to search, one to "
            "describe, one for figures and one for codes. A model chooses worse among many."
        )
    start = [] if found.is_an_api and len(reading) > 4 else reading
    posts = [one for one in found.candidates if one.needs_confirming]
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
    if found.is_an_api:
        known = as_object(found.source)["address"]
        label = "Address of the API" + ("" if known else " (the document does not give it)")
        hint = f"Such as https://data.example.org{found.base_path}"
        st.text_input(label, known, key=f"address-{key}", placeholder=hint)
    if report := found.report(picked):
        with st.expander(f"What cannot be carried over ({len(report)})", expanded=len(report) < 6):
            st.html(tag("ul", *(tag("li", prose(line)) for line in report), css="ms-list"))
    _buttons(view, found, lists, f"address-{key}")


def _picked(lists: dict[str, list[ImportedTool]]) -> list[ImportedTool]:
    return [
        candidates[index]
        for key, candidates in lists.items()
        for index in sorted(st.session_state.get(key, []))
    ]


def _offer(label: str, candidates: list[ImportedTool], start: list[ImportedTool], key: str) -> None:
    def words(at: int) -> str:
        one = candidates[at]
        about = " ".join([*one.aliases[:1], str(one.tool.get("description", ""))])
        return one.name if start else f"{one.name}: {shortened(' '.join(about.split()), 110)}"

    with st.container(height=220 if len(start) > 30 else "content", border=False):
        every = range(len(candidates))
        st.multiselect(
            label,
            every,
            every if start else [],
            words,
            key=key,
            placeholder="Pick or type to search",
        )


def _buttons(
    view: View, found: ImportedTools, lists: dict[str, list[ImportedTool]], address_key: str
) -> None:
    def chosen() -> Draft:
        """Read at the press, which may come before the page is redrawn for the last pick."""
        return found.draft(_picked(lists), st.session_state.get(address_key, ""))

    def as_new() -> None:
        draft = chosen()
        open_project(
            projects.create(view.workspace, view.person, draft.manifest.server or "Imported", draft)
        )

    def in_place() -> None:
        other = chosen()
        view.editing.apply(
            f"Imported {counted(len(other.manifest.tools), 'tool')}",
            lambda draft: merge_designs(draft, other),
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

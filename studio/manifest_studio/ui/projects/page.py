"""Lists the projects, and offers the ways to start one."""

from collections.abc import Callable

import streamlit as st

from manifest_server.manifest import MAX_BYTES
from manifest_studio import projects
from manifest_studio.common.markup import literal, tag
from manifest_studio.export.comments import comments_warning
from manifest_studio.review.agenda import format_time
from manifest_studio.ui.projects import importing
from manifest_studio.ui.publish import repository
from manifest_studio.ui.session.actions import attempt
from manifest_studio.ui.session.data_place import DataPlace, Section
from manifest_studio.ui.session.navigation import location, open_project, show_data, show_tab
from manifest_studio.ui.session.pages import DataTab, ProjectsTab, Tab
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls, tabs
from manifest_studio.ui.widgets.tabs import TabContent
from manifest_studio.ui.widgets.text import note
from manifest_studio.workspace import ProjectEntry


def draw(view: View) -> None:
    if view.is_read_only:
        _projects(view)
    else:
        contents: dict[Tab, TabContent] = {
            ProjectsTab.LIST: TabContent("Projects", _projects),
            ProjectsTab.IMPORT: TabContent("Import", importing.draw),
        }
        tabs.draw(view, contents)


def _projects(view: View) -> None:
    existing, new = st.columns([3, 2], gap="medium")
    entries = sorted(view.workspace.projects(), key=lambda entry: entry.name.casefold())
    kept = [entry for entry in entries if not entry.removed]
    with existing:
        for entry in kept:
            _project(view, entry, can_remove=len(kept) > 1)
        if removed := [entry for entry in entries if entry.removed]:
            with st.expander("Removed projects"):
                for entry in removed:
                    restore = attempt(view.workspace.set_removed, view.person, entry.id, False)
                    controls.button(
                        f"Bring back {literal(entry.name)}",
                        key=f"restore-{entry.id}",
                        on_click=restore,
                        disabled=view.is_read_only,
                    )
    if not view.is_read_only:
        with new:
            _start(view)
            _open_file(view)
            repository.open_from(view)


def _project(view: View, entry: ProjectEntry, can_remove: bool) -> None:
    def rename(name: str) -> None:
        if name.strip():
            view.workspace.rename_project(view.person, entry.id, name.strip())

    def remove() -> None:
        view.workspace.set_removed(view.person, entry.id, True)
        if entry.id == view.project.id:
            location().project = None

    changed = f"Changed {format_time(entry.changed_at)}"
    state = f"Open now · {changed}" if entry.id == view.project.id else changed
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.html(tag("div", tag("strong", entry.name, dir="auto"), tag("p", state, css="ms-quiet")))
        controls.button("Open", key=f"open-{entry.id}", on_click=open_project, args=(entry.id,))
        if view.is_read_only:
            return
        with st.popover("Rename", key=f"rename-{entry.id}"):
            controls.line("Project name", entry.name, rename, key=f"name-{entry.id}")
        controls.button(
            "Remove", key=f"remove-{entry.id}", on_click=remove, disabled=not can_remove
        )


def _start(view: View) -> None:
    def start(begin: Callable[..., str], *template: str) -> Callable[[], None]:
        return attempt(lambda: open_project(begin(view.workspace, view.person, *template)))

    def with_data(template: str) -> None:
        open_project(projects.start_from_template(view.workspace, view.person, template))
        if template == "documents":
            show_data(DataPlace(section=Section.DOCUMENTS))
        else:
            show_tab(DataTab.ADD)

    with st.container(border=True):
        st.subheader("Start a project")
        st.caption("Your own figures get four ready tools, and your documents two.")
        with st.container(horizontal=True, gap="xsmall"):
            with_figures = attempt(with_data, "statistics")
            controls.button("Start with our data", type="primary", on_click=with_figures)
            with_documents = attempt(with_data, "documents")
            controls.button("Start with our documents", on_click=with_documents)
            controls.button("Start empty", on_click=start(projects.start_empty))
        st.caption("The examples are of a fictional office, with invented figures and documents.")
        with st.container(horizontal=True, gap="xsmall"):
            controls.button("Start from the example", on_click=start(projects.start_from_example))
            example = start(projects.start_from_example, "documents")
            controls.button("Documents example", on_click=example)


def _open_file(view: View) -> None:
    with st.container(border=True):
        st.subheader("Open a manifest")
        file = st.file_uploader("A manifest file, JSON or YAML", max_upload_size=MAX_BYTES // 10**6)
        if file is None:
            return
        if warning := comments_warning(file.getvalue(), file.name):
            st.html(note("warning", warning))

        def as_new() -> None:
            data = file.getvalue()
            open_project(projects.start_from_file(view.workspace, view.person, data, file.name))

        def in_place() -> None:
            projects.replace_manifest(view.editing, file.getvalue(), file.name)
            open_project(view.project.id)

        with st.container(horizontal=True):
            controls.button("Open as a new project", type="primary", on_click=attempt(as_new))
            controls.button("Open in this project", on_click=attempt(in_place))
        st.caption(
            "Opened in this project, it replaces the design and keeps the data. Undo goes back."
        )

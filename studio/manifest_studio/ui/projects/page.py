"""Lists the projects, and offers the ways to start one."""

import streamlit as st

from manifest_server.common.messages import join_texts
from manifest_server.manifest import MAX_BYTES
from manifest_studio import projects
from manifest_studio.common.markup import literal, tag
from manifest_studio.export.comments import comments_warning
from manifest_studio.i18n import tr, trc
from manifest_studio.review.agenda import format_time
from manifest_studio.ui.projects import importing, starting
from manifest_studio.ui.publish import repository
from manifest_studio.ui.session.actions import attempt
from manifest_studio.ui.session.navigation import location, open_project
from manifest_studio.ui.session.pages import ProjectsTab, Tab
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls, tabs
from manifest_studio.ui.widgets.tabs import TabContent
from manifest_studio.ui.widgets.text import note
from manifest_studio.workspace import ProjectEntry


def draw(view: View) -> None:
    if view.is_read_only:
        _draw_projects(view)
    else:
        contents: dict[Tab, TabContent] = {
            ProjectsTab.LIST: TabContent(tr("Projects"), _draw_projects),
            ProjectsTab.IMPORT: TabContent(trc("a tab", "Import"), importing.draw),
        }
        tabs.draw(view, contents)


def _draw_projects(view: View) -> None:
    existing, new = st.columns([3, 2], gap="medium")
    entries = sorted(view.workspace.projects(), key=lambda entry: entry.name.casefold())
    kept = [entry for entry in entries if not entry.removed]
    with existing:
        for entry in kept:
            _draw_project(view, entry, can_remove=len(kept) > 1)
        if removed := [entry for entry in entries if entry.removed]:
            with st.expander(tr("Removed projects")):
                for entry in removed:
                    restore = attempt(view.workspace.set_removed, view.person, entry.id, False)
                    controls.button(
                        tr("Bring back {project}", project=literal(entry.name)),
                        key=f"restore-{entry.id}",
                        on_click=restore,
                        disabled=view.is_read_only,
                    )
    if not view.is_read_only:
        with new:
            starting.draw(view)
            _draw_manifest_upload(view)
            repository.open_from(view)


def _draw_project(view: View, entry: ProjectEntry, can_remove: bool) -> None:
    def rename(name: str) -> None:
        if name.strip():
            view.workspace.rename_project(view.person, entry.id, name.strip())

    def remove() -> None:
        view.workspace.set_removed(view.person, entry.id, True)
        if entry.id == view.project.id:
            location().project = None

    changed = tr("Changed {time}", time=format_time(entry.changed_at))
    state = join_texts(" · ", [tr("Open now"), changed]) if entry.id == view.project.id else changed
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.html(tag("div", tag("strong", entry.name, dir="auto"), tag("p", state, css="ms-quiet")))
        controls.button(
            trc("a button", "Open"), key=f"open-{entry.id}", on_click=open_project, args=(entry.id,)
        )
        if view.is_read_only:
            return
        with st.popover(tr("Rename"), key=f"rename-{entry.id}"):
            controls.line(tr("Project name"), entry.name, rename, key=f"name-{entry.id}")
        controls.button(
            tr("Remove"), key=f"remove-{entry.id}", on_click=remove, disabled=not can_remove
        )


def _draw_manifest_upload(view: View) -> None:
    with st.container(border=True):
        st.subheader(tr("Open a manifest"))
        file = st.file_uploader(
            tr("A manifest file, JSON or YAML"),
            key="manifest-file",
            max_upload_size=MAX_BYTES // 10**6,
        )
        if file is None:
            return
        if warning := comments_warning(file.getvalue(), file.name):
            st.html(note("warning", warning))

        def open_as_new() -> None:
            data = file.getvalue()
            open_project(projects.start_from_file(view.workspace, view.person, data, file.name))

        def open_in_place() -> None:
            projects.replace_manifest(view.editing, file.getvalue(), file.name)
            open_project(view.project.id)

        with st.container(horizontal=True):
            controls.button(
                tr("Open as a new project"), type="primary", on_click=attempt(open_as_new)
            )
            controls.button(tr("Open in this project"), on_click=attempt(open_in_place))
        st.caption(
            tr("Opened in this project, it replaces the design and keeps the data. Undo goes back.")
        )

"""Lets an officer choose the office's repository, take in its edits, and open a project from it."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from manifest_studio.common.markup import literal, tag
from manifest_studio.export.naming import package_name
from manifest_studio.i18n import tr, translated
from manifest_studio.publishing import destination as destinations
from manifest_studio.publishing import incoming
from manifest_studio.ui.session.actions import attempt, run_slowly
from manifest_studio.ui.session.navigation import open_project
from manifest_studio.ui.session.state import replace_state, state_of, widget_value
from manifest_studio.ui.session.view import View
from manifest_studio.ui.widgets import controls
from manifest_studio.workspace.destinations import Destination

_ADDRESS_HINT = tr("https://git.example.org/office/tools.git, or a full path")


@dataclass(frozen=True)
class _Search:
    """Holds the project folders that were found in a repository, or None before a search."""

    address: str = ""
    folders: Sequence[str] | None = None


def _can_choose(view: View) -> bool:
    return view.settings.is_alone and not view.settings.repository


def draw(view: View, destination: Destination | None) -> None:
    st.subheader(tr("Repository"))
    if destination:
        place = destination.address
        if destination.folder:
            place = tr(
                "{address}, in the folder {folder}", address=place, folder=destination.folder
            )
        st.html(tag("p", place, css="ms-prose"))
        if not view.is_read_only:
            controls.button(
                tr("Bring in the repository's edits"),
                on_click=run_slowly,
                args=(tr("Reading the repository"), lambda: _bring_in(view)),
            )
    else:
        st.caption(
            tr("None is set. With one, publishing puts the project where IT keeps its code.")
        )
    if _can_choose(view):
        with st.expander(
            tr("Change the repository") if destination else tr("Choose a repository"),
            type="compact",
        ):
            _draw_choice(view, destination)


def _bring_in(view: View) -> None:
    has_news = incoming.bring_in(view.editing, view.settings)
    st.toast(
        tr("The edits are in. History shows them.")
        if has_news
        else tr("The repository has no new edits.")
    )


def _draw_choice(view: View, present: Destination | None) -> None:
    keys = [f"repository-{part}-{view.project.id}" for part in ("address", "folder")]

    def save() -> None:
        destinations.choose(view.editing, view.settings, *(widget_value(key, "") for key in keys))

    # Streamlit's own fields, which keep nothing: an address may be pasted with a password in it.
    with st.container():
        st.text_input(
            tr("Repository address"),
            present.address if present else "",
            key=keys[0],
            placeholder=translated(_ADDRESS_HINT),
        )
        folder = present.folder if present else package_name(view.draft.manifest)
        st.text_input(tr("Folder in the repository"), folder, key=keys[1])
        st.caption(tr("IT can tell you both. Nothing outside that folder is ever touched."))
        controls.button(tr("Use this repository"), on_click=attempt(save))


def open_from(view: View) -> None:
    """Draws the box in which a project of the repository is found and opened."""
    if not (_can_choose(view) or view.settings.repository):
        return
    context = view.workspace, view.person, view.settings

    def look() -> None:
        address = widget_value("look_in", "")
        replace_state(_Search(address, incoming.project_folders(*context, address)))

    def open_folder(address: str, folder: str) -> None:
        run_slowly(
            tr("Opening"), lambda: open_project(incoming.open_project(*context, address, folder))
        )

    with st.container(border=True):
        st.subheader(tr("Open from the repository"))
        if _can_choose(view):
            st.text_input(
                tr("Repository address"), key="look_in", placeholder=translated(_ADDRESS_HINT)
            )
        controls.button(
            tr("Look for projects"), on_click=run_slowly, args=(tr("Reading the repository"), look)
        )
        search = state_of(_Search)
        if (folders := search.folders) is not None:
            for folder in folders:
                label = (
                    tr("Open {folder}", folder=literal(folder))
                    if folder
                    else tr("Open the project at its top")
                )
                controls.button(
                    label,
                    key=f"folder-{folder}",
                    on_click=open_folder,
                    args=(search.address, folder),
                )
            if not folders:
                st.caption(tr("It has no project yet. Publish one to it first."))

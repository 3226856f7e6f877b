"""What leaves the studio.

Nothing can be typed here, so by the time this page is drawn the last key press has been saved.
"""

import streamlit as st

from manifest_studio.export.manifest import manifest_download
from manifest_studio.export.obstacles import Obstacle, failing_examples, obstacles_to_export
from manifest_studio.export.server import as_zip, package_name, server_files
from manifest_studio.ui.text import note, tag
from manifest_studio.ui.view import View, go_to, show_page

_SHOWN_AT_MOST = 12


def draw(view: View) -> None:
    st.title("Publish")
    server, manifest = st.columns([3, 2], gap="medium")
    with manifest, st.container(border=True):
        _manifest(view)
    with server, st.container(border=True):
        _server(view)


def _manifest(view: View) -> None:
    st.subheader("The manifest")
    st.write("The design alone, to share or to open in another studio.")
    for syntax in ("json", "yaml"):
        download = manifest_download(view.draft.manifest.raw, syntax)
        st.download_button(
            f"Download {'the draft ' if download.is_draft else ''}as {syntax.upper()}",
            download.text,
            download.file_name,
            f"application/{syntax}",
            icon=":material/download:",
            on_click="ignore",
        )
    if download.is_draft:
        st.caption("It has errors, so the file is marked as a draft.")


def _server(view: View) -> None:
    st.subheader("The server")
    st.write("The design with its data and a server that runs, for your IT colleagues to install.")
    with st.spinner("Trying the server"):
        project = view.workspace.laid_out(view.draft)
        obstacles = obstacles_to_export(project)
        failures = [] if obstacles else failing_examples(project)
    if obstacles:
        st.write("**It cannot be exported until these are mended:**")
    elif not failures:
        st.html(
            note("good", "Ready. The design has no errors, and every example call is answered.")
        )
    for at, obstacle in enumerate([*obstacles, *failures][:_SHOWN_AT_MOST]):
        obstacle_note(view, obstacle, "error" if obstacles else "warning", f"obstacle-{at}")
    if len(obstacles) > _SHOWN_AT_MOST:
        st.caption(f"And {len(obstacles) - _SHOWN_AT_MOST} more.")
    st.download_button(
        "Download the server",
        lambda: as_zip(server_files(project)),
        f"{package_name(view.draft.manifest)}-server.zip",
        "application/zip",
        type="primary",
        icon=":material/download:",
        on_click="ignore",
        disabled=bool(obstacles),
    )


def obstacle_note(view: View, obstacle: Obstacle, kind: str, key: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        tool = tag("span", f"{obstacle.tool} ", css="ms-name") if obstacle.tool else ""
        st.html(note(kind, tool, obstacle.message))
        if obstacle.place is None:
            st.button("Go to Data", key=key, size="small", on_click=show_page, args=("data",))
        else:
            address = view.draft.address_of(obstacle.place)
            st.button("Go to the field", key=key, size="small", on_click=go_to, args=(address,))

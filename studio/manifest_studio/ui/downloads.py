"""The server and the manifest as files.

No field of the draft is on their page, so the last key press is saved before they are drawn.
"""

import streamlit as st

from manifest_studio.export.manifest import manifest_download
from manifest_studio.export.server import as_zip, package_name, server_files
from manifest_studio.ui.view import View


def draw(view: View, can_export: bool) -> None:
    st.subheader("Download")
    st.download_button(
        "Download the server",
        lambda: as_zip(server_files(view.workspace.laid_out(view.draft))),
        f"{package_name(view.draft.manifest)}-server.zip",
        "application/zip",
        icon=":material/download:",
        on_click="ignore",
        disabled=not can_export,
    )
    st.caption(
        "The design with its data and a server that runs, for your IT colleagues to install."
        if can_export
        else "The server cannot be exported until the errors under Readiness are mended."
    )
    downloads = [manifest_download(view.draft.manifest.raw, syntax) for syntax in ("json", "yaml")]
    with st.container(horizontal=True, gap="xsmall"):
        for download in downloads:
            syntax = download.file_name.rpartition(".")[2]
            st.download_button(
                f"{'Draft' if download.is_draft else 'Manifest'} as {syntax.upper()}",
                download.text,
                download.file_name,
                f"application/{syntax}",
                icon=":material/download:",
                on_click="ignore",
            )
    marked = " It has errors, so it is marked as a draft." if downloads[0].is_draft else ""
    st.caption(f"The design alone, to share or to open in another studio.{marked}")

"""The server and the manifest as files.

No field of the draft is on their page, so the last key press is saved before they are drawn.
"""

from collections.abc import Callable

import streamlit as st

from manifest_server.manifest.project import Project
from manifest_studio.export.manifest import manifest_download
from manifest_studio.export.naming import package_name
from manifest_studio.export.reference import reference_page
from manifest_studio.export.server import as_zip, bundle_files, server_files
from manifest_studio.ui.view import View


def draw(view: View, can_export: bool) -> None:
    def project() -> Project:
        return view.workspace.laid_out(view.draft)

    def offer(label: str, ending: str, mime_type: str, make: Callable[[], str | bytes]) -> None:
        st.download_button(
            label,
            make,
            package_name(view.draft.manifest) + ending,
            mime_type,
            icon=":material/download:",
            on_click="ignore",
            disabled=not can_export,
        )

    st.subheader("Download")
    with st.container(horizontal=True, gap="xsmall"):
        zipped = "application/zip"
        offer("Download the server", "-server.zip", zipped, lambda: as_zip(server_files(project())))
        offer("Desktop bundle", ".mcpb", zipped, lambda: as_zip(bundle_files(project())))
        offer("Page about the tools", ".html", "text/html", lambda: reference_page(project()))
    st.caption(
        "The server is for your IT colleagues. The bundle installs it in a desktop assistant, such "
        "as Claude Desktop, when you open it. The page is for your website."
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

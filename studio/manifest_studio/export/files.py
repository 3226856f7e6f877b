"""Writes a set of files to a folder or a zip."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

from manifest_server.common.folder_update import update_folder

Files = Mapping[str, bytes | Path]
"""Maps each path in the export to its content, or to the file to copy."""


def as_zip(files: Files) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for name, content in files.items():
            if isinstance(content, Path):
                archive.write(content, name)
            else:
                archive.writestr(name, content)
    return buffer.getvalue()


def write_files(files: Files, target: Path) -> None:
    """Writes all of them or none, because a running server may be reading the folder."""
    if files:
        update_folder(target, files)

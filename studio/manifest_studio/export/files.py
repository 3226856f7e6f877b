"""A set of files, written to a folder or a zip."""

import io
import shutil
import zipfile
from collections.abc import Mapping
from pathlib import Path

Files = Mapping[str, bytes | Path]
"""By path in the export: its content, or the file to copy."""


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
    for name, content in files.items():
        file = target / name
        file.parent.mkdir(parents=True, exist_ok=True)
        # Replaced whole, because a running server may be reading the folder.
        partial = file.with_name(f".{file.name}.partial")
        if isinstance(content, Path):
            shutil.copyfile(content, partial)
        else:
            partial.write_bytes(content)
        partial.replace(file)

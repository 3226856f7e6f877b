"""Finds and reads the files of docs/ that are documents."""

import os
from pathlib import Path

from manifest_server.common.decoding import NOT_TEXT, decode_text
from manifest_server.common.errors import InputError, TemporaryError, reason_of
from manifest_server.common.messages import tr

MOST_BYTES = 200_000_000
"""Limits all documents together. Each process that reads them holds their text in memory."""

SEARCHED = (".md", ".markdown", ".mdx", ".txt")
_READABLE = (*SEARCHED, ".json", ".yaml", ".yml", ".csv")


def document_files(folder: Path) -> dict[str, Path]:
    """Returns the files by the path that a model gives, without links that lead outside."""
    root, files = folder.resolve(), {}
    for parent, folders, names in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".")]
        for file in (Path(parent, name) for name in names):
            is_wanted = file.name.lower().endswith(_READABLE) and not file.name.startswith(".")
            leads_out = file.is_symlink() and not file.resolve().is_relative_to(root)
            if is_wanted and not leads_out and file.is_file():
                files[f"/{file.relative_to(root).as_posix()}"] = file
    return dict(sorted(files.items()))


def texts_of(files: dict[str, Path]) -> dict[str, str]:
    try:
        return _texts_of(files)
    except OSError as error:
        raise TemporaryError(
            tr("{name} cannot be read: {cause}.", name=str(error.filename), cause=reason_of(error))
        ) from None


def _texts_of(files: dict[str, Path]) -> dict[str, str]:
    if sum(file.stat().st_size for file in files.values()) > MOST_BYTES:
        raise InputError(
            tr("The documents are larger than {size} MB together.", size=MOST_BYTES // 10**6)
        )
    texts = {}
    for path, file in files.items():
        if (text := decode_text(file.read_bytes())) is None:
            name = f"docs{path}"
            raise InputError(tr("{name} cannot be read: {cause}.", name=name, cause=NOT_TEXT))
        texts[path] = text
    return texts

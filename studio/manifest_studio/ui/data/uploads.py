"""Uploaded files, as the files on disk that the loaders read."""

import shutil
from pathlib import Path
from typing import Any


def saved_in(folder: Path, uploads: list[Any]) -> dict[str, Path]:
    """By their names, which never become part of a path. A repeated name gets a number."""
    paths: dict[str, Path] = {}
    for number, upload in enumerate(uploads, start=1):
        path = folder / str(number)
        paths[f"{number}-{upload.name}" if upload.name in paths else upload.name] = path
        upload.seek(0)
        with path.open("wb") as copy:
            shutil.copyfileobj(upload, copy)
    return paths

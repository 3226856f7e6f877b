"""Two things that the standard library does in a way that fails on Windows."""

import re
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """For files to be renamed into place. Those from tempfile would stay their maker's alone."""
    scratch = folder / f".partial-{secrets.token_hex(6)}"
    scratch.mkdir()
    try:
        yield scratch
    finally:
        # A failure's traceback may still hold a file open, and its message matters more.
        shutil.rmtree(scratch, ignore_errors=True)


def unchanging_database(file: Path) -> str:
    """Its address for SQLite, which takes a network share only as a path and not as a host."""
    return re.sub("^file://(?!/)", "file:////", file.resolve().as_uri()) + "?immutable=1"

"""Makes scratch folders that a killed process does not leave for good, and SQLite's addresses."""

import os
import re
import secrets
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_SCRATCH = re.compile(r"\.partial-[0-9a-f]{12}")
_LOCKED_WITHIN_SECONDS = 60
_LONGEST_USE_SECONDS = 24 * 3600


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """Makes a folder for files to be renamed into place.

    Those from tempfile would stay their maker's alone.
    """
    remove_abandoned_scratch(folder)
    scratch = folder / f".partial-{secrets.token_hex(6)}"
    scratch.mkdir()
    with ExitStack() as held:
        with suppress(OSError):
            _lock(scratch, held, wait=True)
        try:
            yield scratch
        finally:
            # A failure's traceback may still hold a file open, and its message matters more.
            shutil.rmtree(scratch, ignore_errors=True)


def remove_abandoned_scratch(folder: Path) -> None:
    """Removes the scratch folders of processes that were killed."""
    for scratch in folder.glob(".partial-*"):
        with suppress(OSError):
            if _SCRATCH.fullmatch(scratch.name) and _is_abandoned(scratch):
                shutil.rmtree(scratch)


def _is_abandoned(scratch: Path) -> bool:
    age = time.time() - scratch.stat().st_mtime
    if age < _LOCKED_WITHIN_SECONDS and not any(scratch.iterdir()):
        return False  # its maker may be just about to lock it
    try:
        with ExitStack() as held:
            _lock(scratch, held, wait=False)
    except BlockingIOError:
        return False
    except OSError:  # Windows and some network drives lock no folders
        return age > _LONGEST_USE_SECONDS
    return True


def _lock(folder: Path, held: ExitStack, *, wait: bool) -> None:
    """Takes a lock that the system releases when the process ends, however it ends."""
    descriptor = os.open(folder, os.O_RDONLY)  # which Windows refuses
    held.callback(os.close, descriptor)
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))


def immutable_database_uri(file: Path) -> str:
    """Returns a file's address for SQLite, which takes a network share as a path, not a host."""
    return re.sub("^file://(?!/)", "file:////", file.resolve().as_uri()) + "?immutable=1"

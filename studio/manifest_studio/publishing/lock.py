"""Allows one publication at a time, among all the processes that share a workspace."""

from collections.abc import Iterator
from contextlib import contextmanager

from filelock import FileLock, Timeout

from manifest_server.common.messages import tr
from manifest_studio.workspace import NotSaved, Workspace

_WAIT_SECONDS = 600


@contextmanager
def publishing_lock(workspace: Workspace) -> Iterator[None]:
    """Waits for its turn. The system releases the lock of a process that dies.

    The database's own lock will not do, because nobody could save while git is waiting.
    """
    lock = FileLock(workspace.folder / "publishing.lock", timeout=_WAIT_SECONDS)
    try:
        lock.acquire()
    except Timeout:
        raise NotSaved(tr("Someone else is still publishing. Try again in a while.")) from None
    except OSError as error:
        raise NotSaved.because_of(error) from None
    try:
        yield
    finally:
        lock.release()

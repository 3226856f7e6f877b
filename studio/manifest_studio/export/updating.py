"""Writes over an earlier export, in a folder or a repository, without losing what IT wrote."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import IO, NamedTuple

from manifest_server.common.errors import InputError
from manifest_server.common.messages import sentences, tr
from manifest_server.common.words import listed
from manifest_server.manifest import (
    BINDING_FILE,
    MANIFEST_FILE,
    is_content_path,
    parse_binding,
    write_binding,
)
from manifest_studio.export import release_0_1
from manifest_studio.export.comments import with_comments_of
from manifest_studio.export.files import Files
from manifest_studio.export.ledger import (
    LEDGER_FILE,
    Ledger,
    content_digest,
    ledger_of,
    read_ledger,
    stream_digest,
    write_ledger,
)
from manifest_studio.export.server import CHECKSUMS, RUNTIME_FOLDER


def is_project_file(name: str) -> bool:
    return name in (MANIFEST_FILE, BINDING_FILE, CHECKSUMS) or is_content_path(name)


@dataclass(frozen=True)
class Existing:
    """Holds the files that the folder or the repository has now."""

    names: Collection[str]
    open: Callable[[str], IO[bytes]]

    @property
    def has_server(self) -> bool:
        return LEDGER_FILE in self.names or f"{RUNTIME_FOLDER}/cli.py" in self.names

    @cached_property
    def ledger(self) -> Ledger:
        if LEDGER_FILE in self.names:
            return read_ledger(self.read(LEDGER_FILE))
        return release_0_1.digests()

    def read(self, name: str) -> bytes:
        with self.open(name) as stream:
            return stream.read()

    def digest(self, name: str) -> str:
        """A binding's comments do not count, because they are carried over."""
        if name == BINDING_FILE:
            with suppress(InputError):
                return content_digest(write_binding(parse_binding(self.read(name), name)).encode())
        with self.open(name) as stream:
            return stream_digest(stream)

    def would_lose(self, name: str, new_digest: str | None) -> bool:
        """Tells whether replacing or removing the file would lose something that a person wrote."""
        if name not in self.names or self.digest(name) in (new_digest, self.ledger.get(name)):
            return False
        return (
            LEDGER_FILE in self.names
            or is_project_file(name)
            or not release_0_1.wrote(name, self.read(name))
        )


class Update(NamedTuple):
    """Holds what must be written and removed to bring an earlier export up to date."""

    write: Files
    remove: set[str]
    kept: list[str]
    """These files of the server were changed by someone, and stay as they are."""
    outdated: list[str]
    """These are the kept files that the studio would now write differently, or not at all."""

    @property
    def notice(self) -> str:
        if not self.kept:
            return ""
        kept = tr("Kept as changed outside the studio: {files}.", files=listed(self.kept))
        if not self.outdated:
            return kept
        outdated = (
            tr("Not brought up to date for that reason.")
            if self.outdated == self.kept
            else tr("Not brought up to date for that reason: {files}.", files=listed(self.outdated))
        )
        remedy = tr("If IT deletes such a file, the studio writes its own the next time.")
        return sentences(kept, outdated, remedy)


def update_of(existing: Existing, files: Files, with_server: bool) -> Update:
    """The project's own files are always replaced, or the server would give old answers."""
    write = {**files, BINDING_FILE: _binding_with_comments(existing, files)}
    remove = {name for name in existing.names if is_project_file(name) and name not in files}
    if not with_server:
        return Update(write, remove, [], [])
    ledger, kept, outdated = ledger_of(files), [], []
    earlier = (name for name in existing.ledger if name in existing.names)
    for name in sorted(name for name in {*files, *earlier} if not is_project_file(name)):
        if existing.would_lose(name, ledger.get(name)):
            kept.append(name)
            write.pop(name, None)
            if ledger.pop(name, None) != existing.ledger.get(name):
                outdated.append(name)
            if name in existing.ledger:
                ledger[name] = existing.ledger[name]
        elif name not in files:
            remove.add(name)
    return Update({**write, LEDGER_FILE: write_ledger(ledger)}, remove, kept, outdated)


def _binding_with_comments(existing: Existing, files: Files) -> bytes:
    binding = files[BINDING_FILE]
    assert isinstance(binding, bytes)
    if BINDING_FILE not in existing.names:
        return binding
    if existing.digest(BINDING_FILE) == content_digest(binding):
        return existing.read(BINDING_FILE)
    try:
        return with_comments_of(existing.read(BINDING_FILE), binding.decode()).encode()
    except InputError:  # a folder's is set aside, and a repository's has stopped the publication
        return binding

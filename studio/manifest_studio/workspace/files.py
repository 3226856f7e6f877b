"""Keeps data files by the digest of their content, so that a revision only has to name them."""

import hashlib
import os
import shutil
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO

from manifest_server.common.disk import scratch_in
from manifest_server.common.errors import reason_of
from manifest_server.common.messages import tr
from manifest_server.sources.tables import cache
from manifest_studio.design.draft import digest_of
from manifest_studio.workspace.database import NotSaved

_FOLDERS_KEPT_SECONDS = 3600


class FileStore:
    def __init__(self, workspace: Path) -> None:
        self._files = workspace / "files"
        self._folders = workspace / "cache"
        self._indexes = workspace / "indexes"

    def add(self, stream: IO[bytes]) -> str:
        """Stores the stream's content, and returns its digest."""
        try:
            self._files.mkdir(exist_ok=True)
            with scratch_in(self._files) as scratch:
                partial, content = scratch / "file", hashlib.sha256()
                with partial.open("wb") as copy:
                    while block := stream.read(1 << 20):
                        content.update(block)
                        copy.write(block)
                    copy.flush()
                    os.fsync(copy.fileno())
                if not self.path(content.hexdigest()).exists():
                    partial.replace(self.path(content.hexdigest()))
        except OSError as error:
            raise NotSaved.because_of(error) from None
        return content.hexdigest()

    def add_all(self, files: Mapping[str, Path]) -> dict[str, str]:
        digests = {}
        for name, file in files.items():
            with file.open("rb") as stream:
                digests[name] = self.add(stream)
        return digests

    def path(self, digest: str) -> Path:
        return self._files / digest

    def folder(self, files: Mapping[str, str]) -> Path:
        """Returns a project folder that holds these files, for the runtime to read only."""
        folder = self._folders / digest_of(sorted(files.items()))[:20]
        if folder.exists():
            with suppress(OSError):
                os.utime(folder)
            return folder
        try:
            self._lay_out(files, folder)
        except OSError as error:
            raise NotSaved(
                tr(
                    "Not saved: the data cannot be copied within the workspace ({cause}).",
                    cause=reason_of(error),
                )
            ) from None
        return folder

    def keep_indexes_of(self, in_use: Iterable[Mapping[str, str]]) -> None:
        """Removes the indexes of all other figures, which are built again if they are needed."""
        cache.keep_only(self._indexes, map(_tables_in, in_use))

    def _lay_out(self, files: Mapping[str, str], folder: Path) -> None:
        self._folders.mkdir(exist_ok=True)
        self._remove_unused_folders()
        with scratch_in(self._folders) as scratch:
            partial = scratch / "project"
            partial.mkdir()
            for name, digest in files.items():
                (partial / name).parent.mkdir(parents=True, exist_ok=True)
                try:
                    (partial / name).hardlink_to(self.path(digest))
                except OSError:  # some file systems have no links, and all limit their number
                    shutil.copyfile(self.path(digest), partial / name)
            if tables := _tables_in(files):
                cache.vouch_for(partial / "data", tables, self._indexes)
            try:
                partial.rename(folder)
            except OSError:
                if not folder.exists():  # else another request laid out the same files first
                    raise

    def _remove_unused_folders(self) -> None:
        for folder in self._folders.iterdir():
            with suppress(OSError):
                if time.time() - folder.stat().st_mtime > _FOLDERS_KEPT_SECONDS:
                    shutil.rmtree(folder)


def _tables_in(files: Mapping[str, str]) -> dict[str, str]:
    return {
        name.removeprefix("data/"): digest
        for name, digest in files.items()
        if name.startswith("data/")
    }

"""Shows the documents as folders and files."""

import posixpath
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple

from manifest_server.common.errors import CallError
from manifest_server.common.words import listed, nearest_spellings, quoted


class Folders:
    """Holds the documents' texts by path, and the folder that commands are run in."""

    def __init__(self, texts: dict[str, str]) -> None:
        self.texts = texts
        self.current = "/"

    @cached_property
    def _entries(self) -> dict[str, list[str]]:
        entries: dict[str, set[str]] = {"/": set()}
        for path in self.texts:
            while path != "/":
                path, name = posixpath.split(path)
                entries.setdefault(path, set()).add(name)
        return {folder: sorted(names) for folder, names in entries.items()}

    def absolute(self, path: str) -> str:
        return posixpath.normpath("/" + posixpath.join(self.current, path).lstrip("/"))

    def is_folder(self, path: str) -> bool:
        return self.absolute(path) not in self.texts and self.absolute(path) in self._entries

    def names_in(self, folder: str) -> list[str]:
        return self._entries.get(self.absolute(folder), [])

    def text(self, path: str) -> str:
        if self.is_folder(path):
            raise CallError(f"{quoted(path)} is a folder. List it with ls, or search it with rg.")
        self.require_existing(path)
        return self.texts[self.absolute(path)]

    def require_existing(self, path: str) -> None:
        """Raises CallError, with the nearest names, unless the path is a document or a folder."""
        if (whole := self.absolute(path)) not in self.texts and not self.is_folder(path):
            nearest = listed(nearest_spellings(whole[:200], self.texts), "or")
            advice = f"Did you mean {nearest}?" if nearest else "Call tree to see the documents."
            raise CallError(f"There is no document or folder {quoted(path)}. {advice}")

    def files_under(self, path: str) -> Iterator[str]:
        """Yields the path of each file, written as it is reached from `path`."""
        if self.is_folder(path):
            for name in self.names_in(path):
                yield from self.files_under(posixpath.join(path, name))
        else:
            yield path

    def matching(self, pattern: str) -> list[str]:
        """Returns the paths that a glob matches."""
        paths = ["/" if pattern.startswith("/") else ""]
        for part in filter(None, pattern.split("/")):
            folders = [path for path in paths if self.is_folder(path)]
            paths = [path for folder in folders for path in self._step(folder, part)]
        if pattern.endswith("/"):
            return [posixpath.join(path, "") for path in paths if self.is_folder(path)]
        return sorted(filter(None, paths))

    def _step(self, folder: str, part: str) -> Iterator[str]:
        if part in (".", "..", "**"):
            yield folder if part == "**" else posixpath.join(folder, part)
        for name in self.names_in(folder):
            if part == "**":
                yield from self._step(posixpath.join(folder, name), part)
            elif fnmatchcase(name, part):
                yield posixpath.join(folder, name)


class Invocation(NamedTuple):
    """Holds what one command of a line is given."""

    name: str
    words: list[str]
    piped: str | None
    folders: Folders

    def inputs(self, paths: list[str]) -> list[tuple[str, str]]:
        """Returns each file's name and text, or else what the pipe brings."""
        paths = paths or ["-"]
        if "-" in paths and self.piped is None:
            raise CallError(f"{self.name} needs a file. Call tree to see the documents.")
        return [
            (path, str(self.piped) if path == "-" else self.folders.text(path)) for path in paths
        ]


class Output(NamedTuple):
    """Holds what a command printed, whether it succeeded, and any notice for the model."""

    text: str
    succeeded: bool = True
    notice: str = ""

"""Implements cd, pwd, ls and tree."""

import posixpath
from collections.abc import Iterator

from manifest_server.common.errors import CallError
from manifest_server.common.words import quoted
from manifest_server.sources.documents.shell.folders import Folders, Invocation, Output
from manifest_server.sources.documents.shell.options import Options, refuse_flags

# Each entry holds one flag's names without their dashes, and ends in = if the flag takes a value.
_LS_FLAGS = [
    "l",  # show kinds and sizes
    "a A all",  # accepted, and changes nothing
    "h",  # accepted, and changes nothing
    "1",  # accepted, and changes nothing
    "F p",  # end a folder's name in a slash
    "R recursive",  # list the folders inside too
    "d directory",  # list a folder itself, and not what it holds
]
_TREE_FLAGS = [
    "L=",  # go only this deep
    "d",  # list only folders
    "f",  # show whole paths
    "a",  # accepted, and changes nothing
    "noreport",  # leave out the counts at the end
]


def cd(command: Invocation) -> Output:
    operands, folders = refuse_flags(command), command.folders
    path = operands[0] if operands else "/"
    folders.require_existing(path)
    if not folders.is_folder(path):
        raise CallError(f"cd: {quoted(path)} is a document, not a folder.")
    folders.current = folders.absolute(path)
    return Output("")


def pwd(command: Invocation) -> Output:
    refuse_flags(command)
    return Output(f"{command.folders.current}\n")


def ls(command: Invocation) -> Output:
    options = Options(command, _LS_FLAGS)
    folders, paths = command.folders, sorted(options.operands or ["."])

    def row(path: str, name: str) -> str:
        if folders.is_folder(path):
            name, kind, size = posixpath.join(name, "") if "F" in options else name, "d", 0
        else:
            kind, size = "-", len(folders.text(path).encode())
        return f"{kind}r--r--r-- {size:>8} {name}\n" if "l" in options else f"{name}\n"

    opened = [path for path in paths if folders.is_folder(path) and "d" not in options]
    parts = ["".join(row(path, path) for path in paths if path not in opened)]
    if "R" in options:
        opened = [inner for outer in opened for inner in _folders_from(folders, outer)]
    for folder in opened:
        title = f"{folder}:\n" if len(paths) > 1 or "R" in options else ""
        names = folders.names_in(folder)
        parts.append(title + "".join(row(posixpath.join(folder, name), name) for name in names))
    return Output("\n".join(filter(None, parts)))


def _folders_from(folders: Folders, path: str) -> Iterator[str]:
    if folders.is_folder(path):
        yield path
        for name in folders.names_in(path):
            yield from _folders_from(folders, posixpath.join(path, name))


def tree(command: Invocation) -> Output:
    options = Options(command, _TREE_FLAGS)
    folders, depth = command.folders, options.count("L")
    lines, are_folders = [], []

    def branch(folder: str, indent: str, level: int) -> None:
        paths = [posixpath.join(folder, name) for name in folders.names_in(folder)]
        paths = [path for path in paths if "d" not in options or folders.is_folder(path)]
        for path in paths if level != depth else ():
            mark, below = ("└── ", "    ") if path == paths[-1] else ("├── ", "│   ")
            lines.append(indent + mark + (path if "f" in options else posixpath.basename(path)))
            are_folders.append(folders.is_folder(path))
            branch(path, indent + below, level + 1)

    for root in options.operands or ["."]:
        folders.require_existing(root)
        lines.append(root)
        branch(root, "", 0)
    if "noreport" not in options:
        folder_count, file_count = are_folders.count(True), are_folders.count(False)
        directories = "1 directory" if folder_count == 1 else f"{folder_count:,} directories"
        files = "1 file" if file_count == 1 else f"{file_count:,} files"
        lines += ["", f"{directories}, {files}"]
    return Output("".join(f"{line}\n" for line in lines))

"""Reads a project folder from disk."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from manifest_server.common.errors import InputError
from manifest_server.common.folder_update import finish_update
from manifest_server.common.messages import tr
from manifest_server.manifest.binding import Binding, parse_binding
from manifest_server.manifest.reading import ParsedDocument, parse_manifest, read_bytes

MANIFEST_FILE = "tool_manifest.json"
BINDING_FILE = "binding.yaml"
_MANIFEST_FILES = (MANIFEST_FILE, "tool_manifest.yaml", "tool_manifest.yml")


@dataclass(frozen=True)
class Project:
    manifest: Any
    """The manifest as plain JSON, right or wrong."""
    binding: Binding
    folder: Path | None = None
    """Where data/ is. A design that is only checked or listed needs none."""
    other_files: Mapping[str, str] = field(default_factory=dict)
    """The texts of those that belong to the project and are not in `folder`."""


def read_project(path: str | PathLike[str]) -> Project:
    """Reads a project folder, or a manifest file with whatever lies beside it."""
    finish_update(Path(path) if Path(path).is_dir() else Path(path).parent)
    file = manifest_file(Path(path))
    beside = file.parent / BINDING_FILE
    manifest = read_manifest(file).value
    binding = parse_binding(read_bytes(beside), str(beside)) if beside.exists() else Binding({})
    return Project(manifest, binding, file.parent)


def read_manifest(file: Path) -> ParsedDocument:
    return parse_manifest(read_bytes(file), str(file))


def manifest_file(path: Path) -> Path:
    if not path.is_dir():
        return path
    for name in _MANIFEST_FILES:
        if (path / name).exists():
            return path / name
    raise InputError(
        tr("{path} is not a project folder: it has no {file}.", path=path, file=MANIFEST_FILE)
    )


def content_files(folder: Path) -> dict[str, Path]:
    """Returns what a project holds beside its manifest and binding, by its path in the project."""
    files = [folder / "questions.csv", *(folder / "data").rglob("*"), *(folder / "docs").rglob("*")]
    named = {file.relative_to(folder).as_posix(): file for file in sorted(files) if file.is_file()}
    docs = (folder / "docs").resolve()
    return {
        name: file
        for name, file in named.items()
        # A copy of a link that leads out of docs/ would publish whatever it leads to.
        if is_content_path(name)
        and (not name.startswith("docs/") or file.resolve().is_relative_to(docs))
    }


def is_content_path(path: str) -> bool:
    is_hidden_or_odd = "/." in path or "\\" in path or ":" in path
    return (path == "questions.csv" or path.startswith(("data/", "docs/"))) and not is_hidden_or_odd

"""Two projects on disk compared, for a pipeline."""

import hashlib
from pathlib import Path

from manifest_server.errors import InputError
from manifest_server.manifest.binding import Binding
from manifest_server.manifest.project import (
    content_files,
    manifest_file,
    read_manifest,
    read_project,
)
from manifest_server.manifest.writing import write_json
from manifest_server.runtime.gaps import ANSWERED_BY
from manifest_server.values import ABSENT, JsonObject
from manifest_studio.diff.changes import Change, changes_between
from manifest_studio.diff.versions import overall_bump
from manifest_studio.diff.wording import release_note
from manifest_studio.draft import Draft


def changes_on_disk(old: Path, new: Path) -> list[Change]:
    """Bindings and data are compared only between two folders: a file is the design alone."""
    if old.is_dir() and new.is_dir():
        return changes_between(_whole(old), _whole(new))
    designs = (Draft.of(_design(path), Binding({}), {}) for path in (old, new))
    return [
        one
        for one in changes_between(next(designs), next(designs))
        if one.address[-1] != ANSWERED_BY
    ]


def _design(path: Path) -> JsonObject:
    document = read_manifest(manifest_file(path)).value
    if not isinstance(document, dict):
        raise InputError(f'{path} is not a manifest: it has no "server" and "tools" at its top.')
    return document


def _whole(folder: Path) -> Draft:
    digests = {}
    for name, file in content_files(folder).items():
        with file.open("rb") as stream:
            digests[name] = hashlib.file_digest(stream, "sha256").hexdigest()
    return Draft.of(_design(folder), read_project(folder).binding, digests)


def as_text(changes: list[Change]) -> str:
    bump = overall_bump(change.bump for change in changes)
    return f"{release_note(changes)}\n\nVersion bump: {bump.word}\n".lstrip()


def as_json(changes: list[Change]) -> str:
    entries = [
        {
            "bump": change.bump.word,
            "kind": change.kind,
            "tool": change.item if change.address[0] == "tools" and change.address[1:] else None,
            "message": change.summary,
            **{
                key: value
                for key, value in (("old", change.old), ("new", change.new))
                if value is not ABSENT
            },
        }
        for change in changes
    ]
    return write_json(
        {"bump": overall_bump(change.bump for change in changes).word, "changes": entries}
    )

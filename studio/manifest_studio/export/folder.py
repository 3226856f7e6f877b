"""Exports the server to a folder on this machine."""

import os
from itertools import count
from pathlib import Path

from manifest_server.common.disk import remove_abandoned_scratch
from manifest_server.common.errors import InputError
from manifest_server.common.folder_update import finish_update, update_folder
from manifest_server.common.words import listed
from manifest_server.manifest import MANIFEST_FILE, Project
from manifest_studio.export.files import Files, write_files
from manifest_studio.export.ledger import content_digest
from manifest_studio.export.server import CHECKSUMS, RUNTIME_FOLDER, server_files
from manifest_studio.export.updating import Existing, Update, is_project_file, update_of

_NOT_SEARCHED = (".git", ".venv", "__pycache__")


def export_to_folder(project: Project, target: Path) -> list[str]:
    """Writes into a new or empty folder, or over an earlier export.

    Returns sentences on what it did about files that others had changed.
    """
    if project.folder and target.resolve() == project.folder.resolve():
        raise InputError(f"{target} is the project itself. Export to another folder.")
    finish_update(target)
    remove_abandoned_scratch(target)
    is_an_export = (target / MANIFEST_FILE).exists() and (target / RUNTIME_FOLDER).is_dir()
    if target.exists() and not is_an_export and any(map(_is_in_the_way, target.iterdir())):
        raise InputError(f"{target} holds other files. Choose a new or empty folder.")
    files = server_files(project)
    existing = Existing(_names_in(target), lambda name: (target / name).open("rb"))
    update = update_of(existing, files, with_server=True)
    set_aside = _set_aside(existing, files, target)
    update_folder(target, update.write, _to_remove(update, target))
    return [notice for notice in (update.notice, set_aside) if notice]


def _is_in_the_way(entry: Path) -> bool:
    """Empty folders do not count, because a first export that was killed may have left them."""
    return entry.name != ".git" and (
        not entry.is_dir() or any(not inner.is_dir() for inner in entry.rglob("*"))
    )


def _to_remove(update: Update, target: Path) -> list[str]:
    """Leaves out a name that, on Windows, is the very file that is written in another case."""
    written = {name.casefold(): target / name for name in update.write}
    return [
        name
        for name in update.remove
        if not (namesake := written.get(name.casefold()))
        or not (namesake.exists() and namesake.samefile(target / name))
    ]


def _names_in(target: Path) -> set[str]:
    names: set[str] = set()
    for folder, subfolders, files in os.walk(target):
        subfolders[:] = (name for name in subfolders if name not in _NOT_SEARCHED)
        paths = (Path(folder, name) for name in files)
        names.update(path.relative_to(target).as_posix() for path in paths if path.is_file())
    return names


def _set_aside(existing: Existing, files: Files, target: Path) -> str:
    """Copies the project's files that were changed in the export, before they are replaced."""
    changed = [
        name
        for name in sorted(filter(is_project_file, set(existing.names) - {CHECKSUMS}))
        if existing.would_lose(name, content_digest(files[name]) if name in files else None)
    ]
    if not changed:
        return ""
    folders = (target / f"replaced-{number}" for number in count(1))
    aside = next(folder for folder in folders if not folder.exists())
    write_files({name: target / name for name in changed}, aside)
    return (
        f"The export's {listed(changed)} may have been changed there, and had to give way to the "
        f"project's. Copies are in {aside}."
    )

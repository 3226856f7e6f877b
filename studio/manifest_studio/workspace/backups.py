"""Backs up a workspace into one zip file while people go on working, and restores it."""

import hashlib
import re
import sqlite3
import zipfile
import zlib
from contextlib import closing
from pathlib import Path

from manifest_server.common.disk import scratch_in
from manifest_server.common.errors import InputError
from manifest_studio.settings import FILE_NAME as SETTINGS_FILE
from manifest_studio.workspace.database import connect
from manifest_studio.workspace.store import DATABASE_FILE, TRANSLATIONS_FOLDER, Workspace

_STORED_FILE = re.compile(r"files/[0-9a-f]{64}")
_TRANSLATION = re.compile(rf"{TRANSLATIONS_FOLDER}/[\w@.-]+\.po")


def back_up(folder: Path, target: Path) -> None:
    if not (folder / DATABASE_FILE).is_file():
        raise InputError(f"{folder} is not a workspace: it has no {DATABASE_FILE}.")
    if target.exists() and not _is_a_backup(target):
        raise InputError(f"{target} exists, and is not an earlier backup. Choose another name.")
    if not target.parent.is_dir():
        raise InputError(f"The folder {target.parent} does not exist.")
    with scratch_in(target.parent) as scratch:
        snapshot, partial = scratch / DATABASE_FILE, scratch / "backup.zip"
        try:
            with (
                closing(connect(folder / DATABASE_FILE)) as database,
                closing(sqlite3.connect(snapshot)) as copy,
            ):
                database.backup(copy)
        except sqlite3.Error as error:
            raise InputError(f"The workspace {folder} cannot be copied: {error}.") from None
        with zipfile.ZipFile(
            partial, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
        ) as archive:
            archive.write(snapshot, DATABASE_FILE)
            # Listed after the snapshot: a file is stored before a revision names it, and stays.
            patterns = ("files/*", SETTINGS_FILE, f"{TRANSLATIONS_FOLDER}/*")
            for file in sorted(file for pattern in patterns for file in folder.glob(pattern)):
                if _belongs_in_a_backup(name := file.relative_to(folder).as_posix()):
                    archive.write(file, name)
        partial.replace(target)


def restore(backup: Path, folder: Path) -> None:
    """Restores into a folder with no workspace, and only if all of the backup is sound."""
    if not _is_a_backup(backup):
        raise InputError(f"{backup} is missing, cut short, or not a backup of a workspace.")
    if any(folder.glob(f"{DATABASE_FILE}*")) or (folder / "files").exists():
        raise InputError(f"{folder} holds a workspace. Restore into another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    with scratch_in(folder) as scratch:
        _unpack(backup, scratch)
        Workspace(scratch).close()  # refuses a newer format
        _move_what_is_missing(scratch, folder)


def _move_what_is_missing(source: Path, target: Path) -> None:
    """Leaves the new machine's own settings and translations as they are."""
    # The database goes last, so that a workspace never lacks its files.
    for part in sorted(source.iterdir(), key=lambda part: part.name == DATABASE_FILE):
        if not (target / part.name).exists():
            part.rename(target / part.name)
        elif part.is_dir():
            _move_what_is_missing(part, target / part.name)


def _unpack(backup: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(backup) as archive:
            names = [name for name in archive.namelist() if _belongs_in_a_backup(name)]
            archive.extractall(folder, names)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"{backup} is damaged: {error}.") from None
    for file in folder.glob("files/*"):
        with file.open("rb") as stream:
            if hashlib.file_digest(stream, "sha256").hexdigest() != file.name:
                raise InputError(f"{backup} is damaged: files/{file.name} has been changed.")


def _belongs_in_a_backup(name: str) -> bool:
    is_in_a_folder = _STORED_FILE.fullmatch(name) or _TRANSLATION.fullmatch(name)
    return name in (DATABASE_FILE, SETTINGS_FILE) or bool(is_in_a_folder)


def _is_a_backup(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return DATABASE_FILE in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False

"""A workspace as one zip file, made while people go on working."""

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
from manifest_studio.workspace.store import DATABASE_FILE, Workspace

_STORED_FILE = re.compile(r"files/[0-9a-f]{64}")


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
            for file in sorted([*folder.glob("files/*"), *folder.glob(SETTINGS_FILE)]):
                if _belongs(name := file.relative_to(folder).as_posix()):
                    archive.write(file, name)
        partial.replace(target)


def restore(backup: Path, folder: Path) -> None:
    """Into a folder with no workspace, and only if all of the backup is sound."""
    if not _is_a_backup(backup):
        raise InputError(f"{backup} is missing, cut short, or not a backup of a workspace.")
    if any(folder.glob(f"{DATABASE_FILE}*")) or (folder / "files").exists():
        raise InputError(f"{folder} holds a workspace. Restore into another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    with scratch_in(folder) as scratch:
        _unpack(backup, scratch)
        Workspace(scratch).close()  # refuses a newer format
        # The database goes last, so that a workspace never lacks its files.
        for part in sorted(scratch.iterdir(), key=lambda one: one.name == DATABASE_FILE):
            if not (folder / part.name).exists():  # the new machine's own settings stay
                part.rename(folder / part.name)


def _unpack(backup: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(backup) as archive:
            archive.extractall(folder, [name for name in archive.namelist() if _belongs(name)])
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"{backup} is damaged: {error}.") from None
    for file in folder.glob("files/*"):
        with file.open("rb") as stream:
            if hashlib.file_digest(stream, "sha256").hexdigest() != file.name:
                raise InputError(f"{backup} is damaged: files/{file.name} has been changed.")


def _belongs(name: str) -> bool:
    return name in (DATABASE_FILE, SETTINGS_FILE) or bool(_STORED_FILE.fullmatch(name))


def _is_a_backup(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return DATABASE_FILE in archive.namelist()
    except (OSError, zipfile.BadZipFile):
        return False

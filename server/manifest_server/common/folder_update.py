"""Changes several files of a folder, all of them or none.

The new files are first written in full, in a scratch folder. One rename of that folder to `.update`
decides the change. Only renames remain after that, and if the writer is killed among them, whoever
opens the project next does the rest.
"""

import errno
import json
import os
import shutil
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from manifest_server.common.disk import scratch_in
from manifest_server.common.errors import InputError, TemporaryError, reason_of
from manifest_server.common.messages import tr

_DECIDED = ".update"
_PLAN = "plan.json"


class MovedFile(NamedTuple):
    """Names a file on the same volume to move in, which saves the time and space of a copy."""

    file: Path


def update_folder(
    folder: Path, write: Mapping[str, bytes | Path | MovedFile], remove: Collection[str] = ()
) -> None:
    """Writes each file from its content or as a copy, and removes the others that are named."""
    folder.mkdir(parents=True, exist_ok=True)
    finish_update(folder)
    with scratch_in(folder) as scratch:
        (staged := scratch / _DECIDED).mkdir()
        moves = {f"{scratch.name}-{number}": name for number, name in enumerate(write)}
        for staged_name, name in moves.items():
            try:
                _write(staged / staged_name, write[name])
            except OSError as error:
                raise TemporaryError(
                    tr(
                        "{file} could not be written: {reason}. No file was replaced.",
                        file=folder / name,
                        reason=reason_of(error),
                    )
                ) from None
        plan = {"folder": staged.stat().st_ino, "moves": moves, "remove": sorted(remove)}
        _write(staged / _PLAN, json.dumps(plan).encode())
        for name in (*write, *remove):
            _make_way(folder / name)
        staged.rename(folder / _DECIDED)
    finish_update(folder)


def finish_update(folder: Path) -> None:
    """Completes a change that has been decided. Several processes may do so at once."""
    decided = folder / _DECIDED
    try:
        identity, text = decided.stat().st_ino, (decided / _PLAN).read_bytes()
    except OSError:
        with suppress(OSError):
            decided.rmdir()  # the last step of a change, if it is there and empty
        return
    moves, remove = _read_plan(text, identity, decided)
    try:
        for staged_name, name in moves.items():
            _move(decided / staged_name, folder / name)
        for name in remove:
            (folder / name).unlink(missing_ok=True)
        (decided / _PLAN).unlink(missing_ok=True)
    except OSError as error:
        raise TemporaryError(
            tr(
                "An update of {folder} was interrupted, and cannot be finished: {reason} ({file}). "
                "It is finished when someone who can write there opens the folder.",
                folder=folder,
                reason=reason_of(error),
                file=error.filename,
            )
        ) from None
    with suppress(OSError):
        decided.rmdir()


def _read_plan(text: bytes, identity: int, decided: Path) -> tuple[dict[str, str], list[str]]:
    """Refuses a plan that was made elsewhere, so that no folder from outside can move files."""
    with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
        plan = json.loads(text)
        paths = map(Path, (*plan["moves"], *plan["moves"].values(), *plan["remove"]))
        stays_inside = not any(path.anchor or ".." in path.parts for path in paths)
        if plan["folder"] == identity and stays_inside and not decided.is_symlink():
            return plan["moves"], plan["remove"]
    raise InputError(
        tr(
            "{folder} was copied while it was being updated, so its files may not belong together. "
            "Copy it again, or export again after deleting {update}.",
            folder=decided.parent,
            update=decided,
        )
    )


def _write(file: Path, content: bytes | Path | MovedFile) -> None:
    if isinstance(content, MovedFile):
        content.file.rename(file)
    elif isinstance(content, Path):
        shutil.copyfile(content, file)
    else:
        file.write_bytes(content)
    with file.open("r+b") as stream:
        os.fsync(stream.fileno())  # a network drive may only now say that it is full


def _make_way(file: Path) -> None:
    """Refuses beforehand whatever would stop the renames halfway."""
    file.parent.mkdir(parents=True, exist_ok=True)
    if file.is_dir():
        raise InputError(
            tr("{file} is a folder, where a file belongs. No file was replaced.", file=file)
        )
    is_free = os.access(file.parent, os.W_OK)
    if file.exists():  # Windows does not replace a file that Excel holds
        try:
            file.open("r+b").close()
        except PermissionError:
            is_free = False
    if not is_free:
        raise InputError(
            tr("{file} is read-only, or open in another program. No file was replaced.", file=file)
        )


def _move(staged: Path, file: Path) -> None:
    try:
        staged.replace(file)
    except OSError as error:
        if not staged.exists():  # it has been moved already
            return
        if error.errno != errno.EXDEV:
            raise
        with scratch_in(file.parent) as scratch:  # data/ may be a volume of its own
            _write(scratch / file.name, staged)
            (scratch / file.name).replace(file)
        staged.unlink(missing_ok=True)

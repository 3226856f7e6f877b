"""Stores where each project is published."""

import json
from typing import NamedTuple

from manifest_server.common.values import compact
from manifest_studio.workspace.editing import Editing


class Destination(NamedTuple):
    address: str
    folder: str
    """The path starts at the repository's root, which is ""."""
    branch: str
    """Pull requests go to this branch. It is empty for the repository's own default."""
    seen: dict[str, str]
    """Maps each branch to the last commit whose content the draft has taken in."""
    has_server: bool = False
    """The runnable server was in the folder when the studio last looked."""

    def path(self, name: str) -> str:
        return f"{self.folder}/{name}" if self.folder else name


def read(editing: Editing) -> Destination | None:
    query = "SELECT destination FROM projects WHERE id = ?"
    (text,) = editing.workspace.database.row(query, editing.project)
    return Destination(**json.loads(text)) if text else None


def save(editing: Editing, destination: Destination | None) -> None:
    text = destination and compact(destination._asdict())
    with editing.acting():
        update = "UPDATE projects SET destination = ? WHERE id = ?"
        editing.workspace.database.rows(update, text, editing.project)


def of_other_projects(editing: Editing) -> list[tuple[str, Destination]]:
    """Returns the name and destination of each other project that has one and is not removed."""
    rows = editing.workspace.database.rows(
        "SELECT name, destination FROM projects "
        "WHERE id != ? AND NOT removed AND destination IS NOT NULL ORDER BY name",
        editing.project,
    )
    return [(name, Destination(**json.loads(text))) for name, text in rows]

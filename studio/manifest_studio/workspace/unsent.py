"""Stores comments and notes that are typed and not yet sent, so that a reload keeps them."""

from manifest_studio.people import Role
from manifest_studio.workspace.editing import Editing

_THIS_BOX = "project = ? AND browser = ? AND box = ?"


def read(editing: Editing, box: str) -> str | None:
    query = f"SELECT text FROM unsent WHERE {_THIS_BOX}"
    row = editing.workspace.database.row(query, editing.project, editing.person.id, box)
    return str(row[0]) if row else None


def keep(editing: Editing, box: str, text: str | None) -> None:
    editing.person.require(Role.EDITOR)
    database, place = editing.workspace.database, (editing.project, editing.person.id, box)
    with database.transaction():
        database.rows(f"DELETE FROM unsent WHERE {_THIS_BOX}", *place)
        if text is not None:
            database.rows("INSERT INTO unsent VALUES (?, ?, ?, ?)", *place, text)

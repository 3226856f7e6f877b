"""Stores the notices that tell a writer that a colleague chose another value over theirs."""

import json
from typing import Any, NamedTuple

from manifest_server.common.values import ABSENT, compact, same_json
from manifest_studio.design.draft import Address
from manifest_studio.design.edits import fields
from manifest_studio.people import Person
from manifest_studio.workspace.store import Workspace

_CHANGES_SEARCHED = 200


class Replacement(NamedTuple):
    address: Address
    value: Any
    author: str
    """This is who replaced the value, if they have given a name."""


def record(workspace: Workspace, project: str, author: Person, address: Address) -> None:
    """Notes that the field's present value is about to go. Call it inside a transaction."""
    value = fields.read(workspace.draft(workspace.head(project)), address)
    writer = _writer_of(workspace, project, address, value)
    if value is not ABSENT and writer not in (None, author.id):
        insert = "INSERT OR REPLACE INTO replacements VALUES (?, ?, ?, ?, ?)"
        workspace.database.rows(
            insert, project, writer, compact(address), compact(value), author.name
        )


def _writer_of(workspace: Workspace, project: str, address: Address, value: Any) -> str | None:
    """Returns the id of the person whose change gave the field this value."""
    changes = workspace.database.rows(
        "SELECT before, browser FROM changes WHERE project = ? AND before ORDER BY id DESC LIMIT ?",
        project,
        _CHANGES_SEARCHED,
    )
    for before, writer_id in changes:
        if not same_json(fields.read(workspace.draft(before), address), value):
            return str(writer_id)
    return None


def pending_notices(workspace: Workspace, project: str, writer: Person) -> list[Replacement]:
    rows = workspace.database.rows(
        "SELECT field, value, author FROM replacements WHERE project = ? AND browser = ?",
        project,
        writer.id,
    )
    return [
        Replacement(tuple(json.loads(field)), json.loads(value), author)
        for field, value, author in rows
    ]


def dismiss(workspace: Workspace, project: str, writer: Person, address: Address) -> None:
    with workspace.transaction():
        workspace.database.rows(
            "DELETE FROM replacements WHERE project = ? AND browser = ? AND field = ?",
            *(project, writer.id, compact(address)),
        )

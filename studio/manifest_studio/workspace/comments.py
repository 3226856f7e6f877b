"""Stores comments, in threads that each belong to a field."""

import json
import time
from typing import Any, NamedTuple

from manifest_server.common.values import compact
from manifest_studio.design.draft import Address
from manifest_studio.i18n import load_message
from manifest_studio.workspace.editing import Editing
from manifest_studio.workspace.stored_texts import text_columns


class Comment(NamedTuple):
    id: int
    author: str
    text: str
    suggestion: str | None
    accepted: bool
    created_at: float


class StoredThread(NamedTuple):
    id: int
    address: Address
    first_label: str
    """This is what the field was called when the thread began."""
    resolved_at: float | None
    comments: list[Comment]


def threads(editing: Editing, until: float) -> list[StoredThread]:
    """Returns the project's threads as they stood at the moment `until`."""
    by_id: dict[int, StoredThread] = {}
    for thread, field, label, message, resolved_at, *comment in editing.workspace.database.rows(
        """SELECT thread, field, label, label_message, IIF(resolved_at <= ?2, resolved_at, NULL),
            comments.id, author, author_message, text, text_message, suggestion, accepted, at
        FROM threads JOIN comments ON thread = threads.id
        WHERE project = ?1 AND at <= ?2 ORDER BY comments.id""",
        editing.project,
        until,
    ):
        if thread not in by_id:
            address, first_label = tuple(json.loads(field)), load_message(label, message)
            by_id[thread] = StoredThread(thread, address, first_label, resolved_at, [])
        by_id[thread].comments.append(_parse_comment(comment))
    return list(by_id.values())


def _parse_comment(row: list[Any]) -> Comment:
    number, author, author_message, text, text_message, *rest = row
    return Comment(
        number, load_message(author, author_message), load_message(text, text_message), *rest
    )


def unresolved_thread(editing: Editing, address: Address) -> int | None:
    query = "SELECT id FROM threads WHERE project = ? AND field = ? AND resolved_at IS NULL"
    row = editing.workspace.database.row(query, editing.project, compact(address))
    return int(row[0]) if row else None


def add_thread(editing: Editing, address: Address, label: str) -> int:
    insert = "INSERT INTO threads (project, field, label, label_message) VALUES (?, ?, ?, ?)"
    with editing.acting():
        return editing.workspace.database.insert(
            insert, editing.project, compact(address), *text_columns(label)
        )


def add_comment(editing: Editing, thread: int, text: str, suggestion: str | None) -> None:
    """Adds a comment. Its author and text are messages only where the studio writes for a model."""
    with editing.acting():
        editing.workspace.database.rows(
            "INSERT INTO comments (thread, author, author_message, text, text_message, "
            "suggestion, at) VALUES (?, ?, ?, ?, ?, ?, ?)",
            *(thread, *text_columns(editing.person.name), *text_columns(text)),
            *(suggestion, time.time()),
        )


def set_resolved(editing: Editing, thread: StoredThread, resolved: bool) -> None:
    with editing.acting():
        editing.workspace.database.rows(
            "UPDATE threads SET resolved_at = ? WHERE id = ? AND project = ?",
            *(time.time() if resolved else None, thread.id, editing.project),
        )


def mark_accepted(editing: Editing, comment: Comment) -> None:
    with editing.acting():
        editing.workspace.database.rows("UPDATE comments SET accepted = 1 WHERE id = ?", comment.id)

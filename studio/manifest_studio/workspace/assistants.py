"""Stores the assistants that someone who works alone has added, without their keys."""

from manifest_studio.settings import Assistant
from manifest_studio.workspace.store import Workspace


def read(workspace: Workspace) -> list[Assistant]:
    rows = workspace.database.rows("SELECT name, api, endpoint, model FROM assistants")
    return [Assistant(*row) for row in rows]


def save(workspace: Workspace, assistant: Assistant) -> None:
    with workspace.transaction():
        workspace.database.rows(
            "INSERT OR REPLACE INTO assistants VALUES (?, ?, ?, ?)",
            *(assistant.name, assistant.api, assistant.endpoint, assistant.model),
        )


def remove(workspace: Workspace, assistant: Assistant) -> None:
    with workspace.transaction():
        workspace.database.rows("DELETE FROM assistants WHERE name = ?", assistant.name)

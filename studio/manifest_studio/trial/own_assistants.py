"""The assistants that can be asked: the operator's, and those of someone who works alone."""

from dataclasses import replace

from manifest_studio.people import NotAllowed
from manifest_studio.settings import Assistant, Settings
from manifest_studio.workspace import Workspace

# A key that was typed lasts as long as the process, and is written nowhere.
_keys: dict[tuple[Workspace, Assistant], str] = {}


def assistants(workspace: Workspace, settings: Settings) -> dict[str, Assistant]:
    rows = workspace.database.rows("SELECT name, api, endpoint, model FROM assistants")
    own = [Assistant(*row) for row in rows] if settings.is_alone else []
    return {
        one.name: replace(one, key=_keys.get((workspace, one), "")) for one in own
    } | settings.assistants


def keep(workspace: Workspace, settings: Settings, assistant: Assistant) -> None:
    _require_alone(settings)
    with workspace.database.transaction():
        insert = "INSERT OR REPLACE INTO assistants VALUES (?, ?, ?, ?)"
        workspace.database.rows(
            insert, assistant.name, assistant.api, assistant.endpoint, assistant.model
        )
    _keys[workspace, replace(assistant, key="")] = assistant.key


def forget(workspace: Workspace, settings: Settings, assistant: Assistant) -> None:
    _require_alone(settings)
    with workspace.database.transaction():
        workspace.database.rows("DELETE FROM assistants WHERE name = ?", assistant.name)
    _keys.pop((workspace, replace(assistant, key="")), None)


def _require_alone(settings: Settings) -> None:
    if not settings.is_alone:
        raise NotAllowed("In a shared studio, the operator sets the assistants.")

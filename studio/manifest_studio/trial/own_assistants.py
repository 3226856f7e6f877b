"""Lists the assistants that the operator has set, and keeps those of someone who works alone."""

from dataclasses import replace

from manifest_server.common.messages import tr
from manifest_studio.people import NotAllowed
from manifest_studio.settings import Assistant, Settings
from manifest_studio.workspace import Workspace
from manifest_studio.workspace import assistants as stored_assistants

# A key that was typed lasts as long as the process, and is written nowhere.
_keys: dict[tuple[Workspace, Assistant], str] = {}


def assistants(workspace: Workspace, settings: Settings) -> dict[str, Assistant]:
    """Returns the assistants that can be asked, by name."""
    stored = stored_assistants.read(workspace) if settings.is_alone else []
    with_keys = {
        assistant.name: replace(assistant, key=_keys.get((workspace, assistant), ""))
        for assistant in stored
    }
    return with_keys | settings.assistants


def keep(workspace: Workspace, settings: Settings, assistant: Assistant) -> None:
    _require_alone(settings)
    stored_assistants.save(workspace, assistant)
    _keys[workspace, replace(assistant, key="")] = assistant.key


def forget(workspace: Workspace, settings: Settings, assistant: Assistant) -> None:
    _require_alone(settings)
    stored_assistants.remove(workspace, assistant)
    _keys.pop((workspace, replace(assistant, key="")), None)


def _require_alone(settings: Settings) -> None:
    if not settings.is_alone:
        raise NotAllowed(tr("In a shared studio, the operator sets the assistants."))

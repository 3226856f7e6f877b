"""Keeps all that the studio stores. No other folder speaks SQL to its database."""

from manifest_studio.workspace.database import NotSaved
from manifest_studio.workspace.store import (
    TRANSLATIONS_FOLDER,
    ChangeState,
    HistoryEntry,
    ProjectEntry,
    ProjectRemoved,
    Workspace,
    usual_folder,
)

__all__ = [
    "TRANSLATIONS_FOLDER",
    "ChangeState",
    "HistoryEntry",
    "NotSaved",
    "ProjectEntry",
    "ProjectRemoved",
    "Workspace",
    "assistants",
    "backups",
    "comments",
    "comparisons",
    "destinations",
    "editing",
    "entries",
    "files",
    "operator_log",
    "replacements",
    "reviews",
    "second_readings",
    "trial_prompts",
    "trials",
    "unsent",
    "usual_folder",
]

"""Stores the prompts handed out for a chat assistant, each with the revision that it shows."""

from typing import NamedTuple

from manifest_studio.workspace.editing import Editing


class TrialPrompt(NamedTuple):
    id: int
    revision: int
    person_id: str


def add(editing: Editing, revision: int) -> TrialPrompt:
    with editing.acting():
        number = editing.workspace.database.insert(
            "INSERT INTO trial_prompts (project, revision, browser) VALUES (?, ?, ?)",
            *(editing.project, revision, editing.person.id),
        )
    return TrialPrompt(number, revision, editing.person.id)


def prompts(editing: Editing) -> list[TrialPrompt]:
    """Returns the project's prompts, with the latest first."""
    query = "SELECT id, revision, browser FROM trial_prompts WHERE project = ? ORDER BY id DESC"
    return list(map(TrialPrompt._make, editing.workspace.database.rows(query, editing.project)))

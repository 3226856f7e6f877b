"""Stores trials and their results, each trial with the revision that it tried."""

import time
from enum import StrEnum
from typing import NamedTuple

from manifest_server.common.values import JsonObject
from manifest_studio.i18n import load_message
from manifest_studio.workspace.editing import Editing
from manifest_studio.workspace.stored_texts import json_columns, load_json, text_columns


class TrialKind(StrEnum):
    """Says who picked the tools: a model through its API, a colleague, or a chat assistant."""

    MEASURED = "measured"
    PERSON = "person"
    PASTED = "pasted"


class TrialState(StrEnum):
    RUNNING = "running"
    STOPPING = "stopping"
    ENDED = "ended"


class TrialSetup(NamedTuple):
    """Holds what is settled when a trial begins."""

    kind: TrialKind
    who: str
    assistant: str
    is_whole: bool
    revision: int
    design: str
    questions: int


class TrialProgress(NamedTuple):
    """Says when a trial began, whether it still runs, and when it last gave a sign of life."""

    created_at: float
    state: TrialState
    alive_at: float
    note: str


def add(editing: Editing, setup: TrialSetup, state: TrialState) -> int:
    """Returns the new trial's number."""
    now = time.time()
    with editing.acting():
        return editing.workspace.database.insert(
            "INSERT INTO trials VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '', NULL)",
            *(editing.project, *setup, now, state, now),
        )


def latest_numbers(editing: Editing, most: int) -> list[int]:
    query = "SELECT id FROM trials WHERE project = ? ORDER BY id DESC LIMIT ?"
    return [trial for (trial,) in editing.workspace.database.rows(query, editing.project, most)]


def setup(editing: Editing, trial: int) -> TrialSetup:
    kind, *rest = editing.workspace.database.row(
        "SELECT kind, who, assistant, is_whole, revision, design, questions FROM trials "
        "WHERE id = ? AND project = ?",
        *(trial, editing.project),
    )
    return TrialSetup(TrialKind(kind), *rest)


def progress(editing: Editing, trial: int) -> TrialProgress:
    created_at, state, alive_at, note, message = editing.workspace.database.row(
        "SELECT at, state, alive_at, note, note_message FROM trials WHERE id = ? AND project = ?",
        *(trial, editing.project),
    )
    return TrialProgress(created_at, TrialState(state), alive_at, load_message(note, message))


def set_state(editing: Editing, trial: int, state: TrialState, note: str = "") -> None:
    """Sets the state, even in a project that was removed while the trial ran."""
    with editing.workspace.transaction():
        editing.workspace.database.rows(
            "UPDATE trials SET state = ?, note = ?, note_message = ?, alive_at = ? "
            "WHERE id = ? AND project = ?",
            *(state, *text_columns(note), time.time(), trial, editing.project),
        )
        editing.workspace.note_activity(editing.project)


def mark_alive(editing: Editing, trial: int) -> None:
    with editing.workspace.transaction():
        update = "UPDATE trials SET alive_at = ? WHERE id = ?"
        editing.workspace.database.rows(update, time.time(), trial)


def results(editing: Editing, trial: int) -> list[JsonObject]:
    query = "SELECT result, result_messages FROM trial_results WHERE trial = ? ORDER BY rowid"
    return [load_json(*result) for result in editing.workspace.database.rows(query, trial)]


def save_result(editing: Editing, trial: int, question: str, result: JsonObject) -> None:
    """Saves a result without redrawing open pages, because someone may be typing."""
    with editing.workspace.transaction():
        editing.workspace.database.rows(
            "INSERT INTO trial_results VALUES (?, ?, ?3, ?4) "
            "ON CONFLICT (trial, question) DO UPDATE SET result = ?3, result_messages = ?4",
            *(trial, question, *json_columns(result)),
        )

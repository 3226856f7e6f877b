"""Trials in the workspace, each with the revision that it tried."""

import json
import time
from dataclasses import asdict
from functools import lru_cache
from typing import Literal, NamedTuple

from manifest_server.common.values import compact
from manifest_studio.design.draft import Draft, digest_of
from manifest_studio.trial.grading import TrialResult
from manifest_studio.trial.question_sets import usable_questions
from manifest_studio.trial.runs import Briefing
from manifest_studio.trial.tallies import graded_results
from manifest_studio.workspace import Workspace
from manifest_studio.workspace.editing import Editing

TrialKind = Literal["measured", "person", "pasted"]

ASSISTANTS_NEEDED = 2
QUESTIONS_NEEDED = 10
ALIVE_FOR_SECONDS = 20
"""A run that has given no sign for this long ended with its process."""


class Trial(NamedTuple):
    id: int
    kind: TrialKind
    who: str
    """The model, the person, or the chat assistant that was named."""
    assistant: str
    """The name of the assistant's settings, for a measured run."""
    is_whole: bool
    revision: int
    design: str
    questions: int
    created_at: float
    state: str
    """running, stopping or ended."""
    alive_at: float
    note: str
    results: list[TrialResult]

    @property
    def is_running(self) -> bool:
        return self.state != "ended" and time.time() - self.alive_at < ALIVE_FOR_SECONDS

    @property
    def is_complete(self) -> bool:
        return len(graded_results(self.results)) == self.questions

    @property
    def title(self) -> str:
        kinds = {"measured": "", "person": ", a person", "pasted": ", pasted and not measured"}
        return self.who + kinds[self.kind]


def design_of(draft: Draft) -> str:
    """All that a result depends on. The version number is no part of it."""
    briefing = Briefing.of(draft.project(), "mcp")
    return digest_of(
        [briefing.guidance, briefing.tools, draft.questions, sorted(draft.files.items())]
    )


@lru_cache(maxsize=256)
def _design_at(workspace: Workspace, revision: int) -> str:
    return design_of(workspace.draft(revision))


def begin(
    editing: Editing,
    kind: TrialKind,
    who: str,
    assistant: str = "",
    is_whole: bool = False,
    revision: int | None = None,
) -> int:
    """Starts the record of a trial of `revision`, or else of the draft as it is now."""
    with editing.acting() as database:
        revision = revision or editing.workspace.head(editing.project)
        draft, now = editing.workspace.draft(revision), time.time()
        count = len(usable_questions(draft.questions, draft.manifest)[0])
        return database.insert(
            "INSERT INTO trials VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '')",
            *(editing.project, kind, who, assistant, is_whole, revision, design_of(draft), count),
            *(now, "running" if kind == "measured" else "ended", now),
        )


def add_result(editing: Editing, trial: int, result: TrialResult) -> None:
    """Open pages are not redrawn for it: someone may be typing."""
    database = editing.workspace.database
    with database.transaction():
        insert = (
            "INSERT INTO trial_results VALUES (?, ?, ?3) "
            "ON CONFLICT (trial, question) DO UPDATE SET result = ?3"
        )
        # Through ASCII, because a model may write half a character, which SQLite refuses.
        written = compact(asdict(result)).encode(errors="replace").decode()
        database.rows(insert, trial, result.question, written)


def set_state(editing: Editing, trial: int, state: str, note: str = "") -> None:
    """Also in a project that was removed while the trial ran."""
    database = editing.workspace.database
    with database.transaction():
        update = "UPDATE trials SET state = ?, note = ?, alive_at = ? WHERE id = ? AND project = ?"
        database.rows(update, state, note, time.time(), trial, editing.project)
        editing.workspace.note_activity(editing.project)


def trials(editing: Editing, most: int = 50) -> list[Trial]:
    """The newest first."""
    query = "SELECT id FROM trials WHERE project = ? ORDER BY id DESC LIMIT ?"
    return [
        trial(editing, one)
        for (one,) in editing.workspace.database.rows(query, editing.project, most)
    ]


def trial(editing: Editing, number: int) -> Trial:
    database = editing.workspace.database
    _, _, *fields = database.row(
        "SELECT * FROM trials WHERE id = ? AND project = ?", number, editing.project
    )
    rows = database.rows("SELECT result FROM trial_results WHERE trial = ? ORDER BY rowid", number)
    stored = Trial._make([number, *fields, [TrialResult(**json.loads(one)) for (one,) in rows]])
    # The stored digest is of the listing as that release derived it, and a later one adds to it.
    return stored._replace(design=_design_at(editing.workspace, stored.revision))


def models_tried(editing: Editing, draft: Draft) -> list[str]:
    """Those that count towards readiness: measured, on this very design, on enough questions."""
    design = design_of(draft)
    counting = (one for one in trials(editing) if one.kind == "measured" and one.design == design)
    return list(
        dict.fromkeys(
            one.who for one in counting if len(graded_results(one.results)) >= QUESTIONS_NEEDED
        )
    )

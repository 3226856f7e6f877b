"""Trials in the workspace, each with the revision that it tried."""

import time
from dataclasses import asdict, replace
from functools import lru_cache
from typing import NamedTuple

from manifest_server.common.values import JsonObject
from manifest_studio.design.draft import Draft, digest_of
from manifest_studio.trial.grading import TrialResult, Verdict
from manifest_studio.trial.question_sets import usable_questions
from manifest_studio.trial.runs import Briefing
from manifest_studio.trial.tallies import graded_results
from manifest_studio.workspace import Workspace
from manifest_studio.workspace import trials as trial_store
from manifest_studio.workspace.editing import Editing
from manifest_studio.workspace.trials import TrialKind, TrialState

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
    state: TrialState
    alive_at: float
    note: str
    results: list[TrialResult]

    @property
    def is_running(self) -> bool:
        return self.state != TrialState.ENDED and time.time() - self.alive_at < ALIVE_FOR_SECONDS

    @property
    def is_complete(self) -> bool:
        return len(graded_results(self.results)) == self.questions

    @property
    def title(self) -> str:
        kinds = {
            TrialKind.MEASURED: "",
            TrialKind.PERSON: ", a person",
            TrialKind.PASTED: ", pasted and not measured",
        }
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
    with editing.acting():
        revision = revision or editing.workspace.head(editing.project)
        draft = editing.workspace.draft(revision)
        count = len(usable_questions(draft.questions, draft.manifest)[0])
        setup = trial_store.TrialSetup(
            kind, who, assistant, is_whole, revision, design_of(draft), count
        )
        state = TrialState.RUNNING if kind == TrialKind.MEASURED else TrialState.ENDED
        return trial_store.add(editing, setup, state)


def add_result(editing: Editing, trial: int, result: TrialResult) -> None:
    trial_store.save_result(editing, trial, result.question, asdict(result))


def trials(editing: Editing, most: int = 50) -> list[Trial]:
    """Returns the project's trials, with the newest first."""
    return [trial(editing, number) for number in trial_store.latest_numbers(editing, most)]


def trial(editing: Editing, number: int) -> Trial:
    setup = trial_store.setup(editing, number)
    # The stored digest is of the listing as that release derived it, and a later one adds to it.
    setup = setup._replace(design=_design_at(editing.workspace, setup.revision))
    # The state is read first, so that a trial that has ended has all its results.
    progress = trial_store.progress(editing, number)
    results = list(map(_parse_result, trial_store.results(editing, number)))
    return Trial(number, *setup, *progress, results)


def _parse_result(stored: JsonObject) -> TrialResult:
    return replace(TrialResult(**stored), verdict=Verdict(stored["verdict"]))


def models_tried(editing: Editing, draft: Draft) -> list[str]:
    """Those that count towards readiness: measured, on this very design, on enough questions."""
    design = design_of(draft)
    counting = (
        one for one in trials(editing) if one.kind == TrialKind.MEASURED and one.design == design
    )
    return list(
        dict.fromkeys(
            one.who for one in counting if len(graded_results(one.results)) >= QUESTIONS_NEEDED
        )
    )

"""Keeps trials in the workspace, each with the revision that it tried."""

import time
from dataclasses import asdict
from functools import lru_cache
from typing import NamedTuple

from manifest_server.common.messages import tr
from manifest_studio.design.draft import Draft, digest_of
from manifest_studio.trial.question_sets import usable_questions
from manifest_studio.trial.results import TrialResult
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
    """Holds a trial's setup, its progress and its results so far."""

    id: int
    kind: TrialKind
    who: str
    """This names the model, the person or the chat assistant. The last two may go unnamed."""
    assistant: str
    """A measured trial is resumed with the assistant that has this name in the settings."""
    is_whole: bool
    """Each conversation was followed to its end, and not only to its first call."""
    revision: int
    design: str
    """This is the digest that `design_of` gives for the revision."""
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
    def graded(self) -> int:
        return len(graded_results(self.results))

    @property
    def is_complete(self) -> bool:
        return self.graded == self.questions

    def has_same_picker(self, other: "Trial") -> bool:
        """Tells whether the same model, person or chat assistant picked the tools in both."""
        return (self.kind, self.who) == (other.kind, other.who)

    @property
    def title(self) -> str:
        if self.kind == TrialKind.PERSON:
            return tr("{name}, a person", name=self.who or tr("A colleague"))
        if self.kind == TrialKind.PASTED:
            return tr("{name}, pasted and not measured", name=self.who or tr("A chat assistant"))
        return self.who


def design_of(draft: Draft) -> str:
    """Returns a digest of all that a result depends on, which the version number is no part of."""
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
        count = len(usable_questions(draft.questions, draft.manifest).questions)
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
    results = list(map(TrialResult.from_stored, trial_store.results(editing, number)))
    return Trial(number, *setup, *progress, results)


def models_tried(editing: Editing, draft: Draft) -> list[str]:
    """Returns the models that were measured on this very design, on enough questions."""
    design = design_of(draft)
    models = (
        past.who
        for past in trials(editing)
        if past.kind == TrialKind.MEASURED
        and past.design == design
        and past.graded >= QUESTIONS_NEEDED
    )
    return list(dict.fromkeys(models))

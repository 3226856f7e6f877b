"""Runs a trial in a thread of the studio, so that it goes on whatever the browser does."""

import asyncio
import threading
import time
from functools import partial

from manifest_server.common.errors import ExplainedError, InputError
from manifest_server.common.messages import tr
from manifest_server.outbound.hosts import Hosts
from manifest_server.runtime import open_for_serving
from manifest_studio.people import Role
from manifest_studio.settings import Assistant
from manifest_studio.trial import records
from manifest_studio.trial.question_sets import usable_questions
from manifest_studio.trial.runs import run_questions
from manifest_studio.trial.tallies import graded_results
from manifest_studio.workspace import trials
from manifest_studio.workspace.editing import Editing
from manifest_studio.workspace.operator_log import failures_explained
from manifest_studio.workspace.trials import TrialKind, TrialState

_POLL_SECONDS = 0.2
_HEARTBEAT_SECONDS = 3


def start(editing: Editing, assistant: Assistant, is_whole: bool, hosts: Hosts) -> threading.Thread:
    """Begins a trial of the draft. `is_whole` follows each conversation to its end."""
    editing.person.require(Role.EDITOR)
    draft = editing.draft()
    if not usable_questions(draft.questions, draft.manifest).questions:
        raise InputError(tr("There is no question to ask. Add some under Questions."))
    if is_whole:
        with open_for_serving(editing.workspace.laid_out(draft), hosts):
            pass  # so that the officer hears of it now, and no empty run is recorded
    number = records.begin(editing, TrialKind.MEASURED, assistant.model, assistant.name, is_whole)
    return _start_thread(editing, number, assistant, hosts)


def resume(editing: Editing, number: int, assistant: Assistant, hosts: Hosts) -> threading.Thread:
    """Asks the questions that have no grade yet, on the design that the trial began with."""
    with editing.acting():
        trial = records.trial(editing, number)
        if trial.is_running:
            raise InputError(tr("This trial is running already."))
        if trial.who != assistant.model:
            raise InputError(
                tr(
                    "This trial was of {model}, and {assistant} is now another model.",
                    model=trial.who,
                    assistant=assistant.name,
                )
            )
        trials.set_state(editing, number, TrialState.RUNNING)
    return _start_thread(editing, number, assistant, hosts)


def stop(editing: Editing, number: int) -> None:
    with editing.acting():
        if records.trial(editing, number).is_running:
            trials.set_state(editing, number, TrialState.STOPPING)


def _start_thread(
    editing: Editing, number: int, assistant: Assistant, hosts: Hosts
) -> threading.Thread:
    def work() -> None:
        # Translators: said of a trial.
        note: str = tr("It broke off.")
        try:
            with failures_explained("trial", project=editing.project, trial=number):
                note = asyncio.run(_run_until_stopped(editing, number, assistant, hosts))
            trial = records.trial(editing, number)
            editing.log("trial ended", trial=number, questions=trial.questions, graded=trial.graded)
        except ExplainedError as error:
            editing.log("trial broke off", trial=number, cause=type(error).__name__)
            note = str(error)
        finally:
            trials.set_state(editing, number, TrialState.ENDED, note)

    editing.log("trial started", trial=number, api=assistant.api)
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


async def _run_until_stopped(
    editing: Editing, number: int, assistant: Assistant, hosts: Hosts
) -> str:
    """Returns the note on how the run ended, which is empty if it asked every question."""
    trial = records.trial(editing, number)
    draft = editing.workspace.draft(trial.revision)
    graded = {result.question for result in graded_results(trial.results)}
    questions = usable_questions(draft.questions, draft.manifest).questions
    remaining = [question for question in questions if question.text not in graded]
    project = editing.workspace.laid_out(draft)
    record = partial(records.add_result, editing, number)
    run = asyncio.create_task(
        run_questions(project, assistant, remaining, record, hosts, trial.is_whole)
    )
    # A stop comes through the workspace, because another process may have been asked for it.
    while not (await asyncio.wait([run], timeout=_POLL_SECONDS))[0]:
        progress = trials.progress(editing, number)
        if progress.state != TrialState.RUNNING:
            run.cancel()
            await asyncio.wait([run])
            return tr("It was stopped.")
        if time.time() - progress.alive_at > _HEARTBEAT_SECONDS:
            trials.mark_alive(editing, number)
    run.result()
    return ""

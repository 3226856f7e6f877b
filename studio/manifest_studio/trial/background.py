"""A run in a thread of the studio, so that it goes on whatever the browser does."""

import asyncio
import threading
import time
from functools import partial

from manifest_server.common.errors import ExplainedError, InputError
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

_LOOKS_EVERY_SECONDS = 0.2
_SIGN_EVERY_SECONDS = 3


def start(editing: Editing, assistant: Assistant, is_whole: bool, hosts: Hosts) -> threading.Thread:
    editing.person.require(Role.EDITOR)
    draft = editing.draft()
    if not usable_questions(draft.questions, draft.manifest)[0]:
        raise InputError("There is no question to ask. Add some under Questions.")
    if is_whole:
        with open_for_serving(editing.workspace.laid_out(draft), hosts):
            pass  # so that the officer hears of it now, and no empty run is recorded
    number = records.begin(editing, TrialKind.MEASURED, assistant.model, assistant.name, is_whole)
    return _in_a_thread(editing, number, assistant, hosts)


def resume(editing: Editing, number: int, assistant: Assistant, hosts: Hosts) -> threading.Thread:
    """Asks what is left or was not run, of the design as it was then."""
    with editing.acting():
        trial = records.trial(editing, number)
        if trial.is_running:
            raise InputError("This trial is running already.")
        if trial.who != assistant.model:
            raise InputError(
                f"This trial was of {trial.who}, and {assistant.name} is now another model."
            )
        trials.set_state(editing, number, TrialState.RUNNING)
    return _in_a_thread(editing, number, assistant, hosts)


def stop(editing: Editing, number: int) -> None:
    with editing.acting():
        if records.trial(editing, number).is_running:
            trials.set_state(editing, number, TrialState.STOPPING)


def _in_a_thread(
    editing: Editing, number: int, assistant: Assistant, hosts: Hosts
) -> threading.Thread:
    def work() -> None:
        note = "It broke off."
        try:
            with failures_explained("trial", project=editing.project, trial=number):
                note = asyncio.run(_watched(editing, number, assistant, hosts))
            trial = records.trial(editing, number)
            done = len(graded_results(trial.results))
            editing.log("trial ended", trial=number, questions=trial.questions, graded=done)
        except ExplainedError as error:
            editing.log("trial broke off", trial=number, cause=type(error).__name__)
            note = str(error)
        finally:
            trials.set_state(editing, number, TrialState.ENDED, note)

    editing.log("trial started", trial=number, api=assistant.api)
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


async def _watched(editing: Editing, number: int, assistant: Assistant, hosts: Hosts) -> str:
    """The stop comes through the workspace, because another process may have been asked for it."""
    trial, workspace = records.trial(editing, number), editing.workspace
    draft, done = (
        workspace.draft(trial.revision),
        {one.question for one in graded_results(trial.results)},
    )
    left = [
        one for one in usable_questions(draft.questions, draft.manifest)[0] if one.text not in done
    ]
    record = partial(records.add_result, editing, number)
    run = asyncio.create_task(
        run_questions(workspace.laid_out(draft), assistant, left, record, hosts, trial.is_whole)
    )
    while not (await asyncio.wait([run], timeout=_LOOKS_EVERY_SECONDS))[0]:
        progress = trials.progress(editing, number)
        if progress.state != TrialState.RUNNING:
            run.cancel()
            await asyncio.wait([run])
            return "It was stopped."
        if time.time() - progress.alive_at > _SIGN_EVERY_SECONDS:
            trials.mark_alive(editing, number)
    run.result()
    return ""

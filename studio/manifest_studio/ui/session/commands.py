"""Carries out what a person did in the browser: each command once, whole and in order.

A browser repeats a command until it has the reply. An entry in a field names its own target, so it
holds across a restart. Any other command names a control and the drawing of the page that the
person saw, and runs the handler of that drawing.
"""

import secrets
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypedDict

import streamlit as st
from streamlit.runtime.scriptrunner import add_script_run_ctx

from manifest_server.common.errors import ExplainedError
from manifest_studio.design.edits import EditRefused
from manifest_studio.design.edits.notation import Notation
from manifest_studio.i18n import in_reader_language, tr, translated
from manifest_studio.people import Person
from manifest_studio.ui.session.actions import Backlog, Failure, attempt
from manifest_studio.ui.session.state import state_of
from manifest_studio.workspace import Workspace
from manifest_studio.workspace.editing import Editing
from manifest_studio.workspace.entries import FieldEntry, enter_in_box, enter_in_field
from manifest_studio.workspace.operator_log import failures_explained

_DRAWINGS_KEPT = 16


class Command(TypedDict):
    """Describes one thing that a person did, as assets/outbox.js sends it."""

    id: str
    target: dict[str, Any]
    value: Any
    drawing: str
    # Only an entry in a field has these. See `FieldEntry`.
    run: str
    number: int
    base: str


Handler = Callable[[Command], object]


class Batch(TypedDict):
    """Holds all the commands to which a browser has no reply yet."""

    number: int
    commands: list[Command]


@dataclass
class _Session:
    """Holds the handlers of a session's recent drawings, and its replies to commands."""

    drawings: dict[str, dict[str, Handler]] = field(default_factory=dict)
    """The oldest drawing comes first."""
    replies: dict[str, dict[str, str]] = field(default_factory=dict)

    def handler(self, control: str, drawing: str) -> Handler:
        """A page is drawn piece by piece, so a control may be newer than the last whole drawing."""
        is_seen = False
        for name, handlers in self.drawings.items():
            is_seen = is_seen or name == drawing
            if is_seen and control in handlers:
                return handlers[control]
        raise EditRefused(
            tr("The page was out of date. See whether this was done, or do it again.")
        )


def _session() -> _Session:
    return state_of(_Session)


def begin_drawing() -> str:
    """Starts a drawing, to which controls then add their handlers, and returns its id."""
    drawings, name = _session().drawings, secrets.token_hex(8)
    drawings[name] = {}
    for old in list(drawings)[:-_DRAWINGS_KEPT]:
        del drawings[old]
    return name


def offer(control: str, handler: Handler) -> None:
    """Says what a control of the drawing in progress does with its commands."""
    next(reversed(_session().drawings.values()))[control] = handler


def replies() -> dict[str, dict[str, str]]:
    return _session().replies


def carry_out(batch: Batch, workspace: Workspace, person: Person, progress: Any) -> None:
    """Runs the batch's new commands. Slow work shows a spinner in the container `progress`."""
    session = _session()
    # A browser never sends a command again once it has left it out.
    sent = {command["id"]: command for command in batch["commands"]}
    session.replies = {key: reply for key, reply in session.replies.items() if key in sent}
    unanswered = [command for key, command in sent.items() if key not in session.replies]

    def run_commands() -> None:
        _do_slow_work(progress)
        for command in unanswered:
            session.replies[command["id"]] = {"problem": tr("The studio could not do this.")}
            try:
                with failures_explained("entry"):
                    reply = {"text": _apply(command, session, workspace, person)}
            except ExplainedError as error:
                reply = {"problem": str(error)}
            session.replies[command["id"]] = reply
            _do_slow_work(progress)

    if unanswered or state_of(Backlog).work:
        _uninterrupted(in_reader_language(run_commands))


def _apply(command: Command, session: _Session, workspace: Workspace, person: Person) -> str:
    """Carries out a command. For an entry in a field, returns its text as it was saved."""
    target, value = command["target"], command["value"]
    if "control" in target:
        state_of(Failure).message = ""
        handler = session.handler(target["control"], command["drawing"])
        handle = partial(failures_explained("action")(handler), command)
        # A refused entry goes back to its field, where its text is kept.
        (handle if "run" in command else attempt(handle))()
        return ""
    editing = Editing(workspace, target["project"], person)
    entry = FieldEntry(command["run"], command["number"], value, command["base"])
    if "box" in target:
        return enter_in_box(editing, entry, target["box"], target["start"])
    return enter_in_field(editing, entry, tuple(target["address"]), Notation(*target["notation"]))


def _do_slow_work(progress: Any) -> None:
    backlog = state_of(Backlog)
    if backlog.work:
        (caption, work), backlog.work = backlog.work, None
        with progress, (place := st.empty()).container(), st.spinner(translated(caption)):
            attempt(failures_explained("action")(work))()
        place.empty()


def _uninterrupted(work: Callable[[], None]) -> None:
    """Runs the work on another thread, since Streamlit abandons its own on any new message."""
    outcome: Future[None] = Future()

    def run() -> None:
        try:
            work()
            outcome.set_result(None)
        except BaseException as error:
            outcome.set_exception(error)

    add_script_run_ctx(threading.Thread(target=run, daemon=True)).start()
    outcome.result()

"""Saves one person's edits to a project, undoes them, and keeps those that meet a colleague's."""

import json
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from manifest_server.common.messages import tr
from manifest_server.common.values import ABSENT, compact, same_json
from manifest_studio.design.draft import Address, Draft
from manifest_studio.design.edits import EditRefused, fields
from manifest_studio.design.edits.items import require_item
from manifest_studio.design.labels import label
from manifest_studio.design.merge import both_texts, merge, shared_ends
from manifest_studio.i18n import load_message
from manifest_studio.people import Person, Role
from manifest_studio.workspace import operator_log, replacements
from manifest_studio.workspace.store import ChangeState, Workspace
from manifest_studio.workspace.stored_texts import text_columns

LONGEST_TEXT = 1_000_000
_RUN_PAUSE_SECONDS = 60
_NOTABLE_DELETION = 15  # characters; deleting more starts a new change, so that Undo brings it back


class Conflict(NamedTuple):
    """Holds a value that met another in its field, until its writer chooses between them."""

    address: Address
    label: str
    value: Any


class _Step(NamedTuple):
    """Describes the change that Undo or Redo would take next."""

    id: int
    before: int
    after: int
    label: str


@dataclass(frozen=True)
class Editing:
    """Stands for one person at work on one project. Every write goes through it."""

    workspace: Workspace
    project: str
    person: Person

    @contextmanager
    def _writing(self, role: Role = Role.EDITOR) -> Iterator[None]:
        self.person.require(role)
        with self.workspace.transaction():
            self.workspace.require_present(self.project)
            yield

    @contextmanager
    def acting(self, role: Role = Role.EDITOR) -> Iterator[None]:
        """Opens a transaction for something other than an edit, which open pages will then show."""
        with self._writing(role):
            yield
            self.workspace.note_activity(self.project)

    def log(self, event: str, **facts: str | int) -> None:
        """Tells the operator what this person did here. The facts must hold no typed text."""
        operator_log.record(
            event, logging.INFO, None, project=self.project, account=self.person.account, **facts
        )

    def draft(self) -> Draft:
        return self.workspace.draft(self.workspace.head(self.project))

    def apply(self, summary: str, edit: Callable[[Draft], Draft], field: Address = ()) -> None:
        """Edits the draft as it is at this moment, whatever the page last showed.

        `summary` is the history's entry. Give a message, so that each reader gets their language.
        """
        with self._writing():
            before = self.draft()
            if not same_json((after := edit(before)).content, before.content):
                self._rows("UPDATE changes SET state = 'final' WHERE {mine} AND state = 'undone'")
                typed_in = compact(field) if field else None
                self.workspace.record(self.project, self.person, after, summary, typed_in)

    def write(self, address: Address, seen: Any, value: Any) -> None:
        """Sets a field that held `seen` when its writer began, or else keeps both values."""
        if isinstance(value, str) and len(value) > LONGEST_TEXT:
            raise EditRefused(
                tr("Not saved: a text may have {most:,} characters at most.", most=LONGEST_TEXT)
            )
        with self._writing():
            draft = self.draft()
            present = fields.read(draft, address)
            is_gone = draft.get(fields.holder_of(address)) is ABSENT
            is_waiting = self.conflict_at(address) is not None
            if same_json(present, value) and not is_gone:
                self.forget_conflict(address)
            elif is_gone or is_waiting or not same_json(present, seen):
                self.keep_conflict(address, value)
            elif not self._continue_run(address, present, value):
                summary = tr("Changed {field}", field=label(address, draft))
                self.apply(summary, lambda latest: fields.write(latest, address, value), address)

    def _continue_run(self, address: Address, present: Any, value: Any) -> bool:
        """Adds further typing in a field to its last change, and tells whether it could.

        The text is applied to the draft as it was before the run, so that the half-typed names
        along the way leave no trace in the texts that follow a rename.
        """
        database = self.workspace.database
        change, before, writer_id, field, changed_at, state = database.row(
            "SELECT id, before, browser, field, at, state FROM changes WHERE project = ? "
            "ORDER BY id DESC LIMIT 1",
            self.project,
        )
        is_same_run = (writer_id, field, state) == (
            self.person.id,
            compact(address),
            ChangeState.DONE,
        )
        is_typing = isinstance(value, str) and isinstance(present, str)
        if not (is_same_run and is_typing and time.time() - changed_at < _RUN_PAUSE_SECONDS):
            return False
        deleted = len(present) - sum(shared_ends(present, value))
        if not fields.is_name(address) and deleted > _NOTABLE_DELETION:
            return False
        draft = fields.write(self.workspace.draft(before), address, value)
        after = self.workspace.advance(self.project, draft)
        database.rows(
            "UPDATE changes SET after = ?, at = ? WHERE id = ?", after, time.time(), change
        )
        return True

    def next_undo(self) -> str | None:
        return step.label if (step := self._step(ChangeState.DONE)) else None

    def next_redo(self) -> str | None:
        return step.label if (step := self._step(ChangeState.UNDONE)) else None

    def undo(self) -> None:
        self._take_step(ChangeState.DONE, ChangeState.UNDONE)

    def redo(self) -> None:
        self._take_step(ChangeState.UNDONE, ChangeState.DONE)

    def _step(self, state: ChangeState) -> _Step | None:
        order = "DESC" if state == ChangeState.DONE else "ASC"
        query = "SELECT id, before, after, label, label_message FROM changes WHERE {mine}"
        rows = self._rows(f"{query} AND state = ?3 ORDER BY id {order} LIMIT 1", state)
        if not rows:
            return None
        change, before, after, english, message = rows[0]
        return _Step(change, before, after, load_message(english, message))

    def _take_step(self, state: ChangeState, next_state: ChangeState) -> None:
        """Merges the step in or out, so that what colleagues have done since then stays."""
        workspace = self.workspace
        with self._writing():
            if (step := self._step(state)) is None:
                return
            if state == ChangeState.DONE:
                start, end = step.after, step.before
                summary = tr("Undid: {change}", change=step.label)
            else:
                start, end = step.before, step.after
                summary = tr("Redid: {change}", change=step.label)
            merged, clashes = merge(workspace.draft(start), self.draft(), workspace.draft(end))
            update = "UPDATE changes SET state = ? WHERE id = ?"
            workspace.database.rows(update, ChangeState.FINAL if clashes else next_state, step.id)
            if not clashes:
                workspace.record(
                    self.project, self.person, merged, summary, state=ChangeState.FINAL
                )
        if clashes:
            changed = label(clashes[0].address, merged)
            raise EditRefused(
                tr("That step was skipped, because {field} has been changed since.", field=changed)
            )

    def conflicts(self) -> list[Conflict]:
        rows = self._rows("SELECT field, label, label_message, value FROM conflicts WHERE {mine}")
        return [
            Conflict(
                tuple(json.loads(field)),
                load_message(english, message),
                ABSENT if value is None else json.loads(value),
            )
            for field, english, message, value in rows
        ]

    def conflict_at(self, address: Address) -> Conflict | None:
        return next(
            (conflict for conflict in self.conflicts() if conflict.address == address), None
        )

    def keep_conflict(self, address: Address, value: Any) -> None:
        """Keeps a value aside until its writer chooses. Call it inside a transaction."""
        self._rows(
            "INSERT INTO conflicts (project, browser, field, label, label_message, value) "
            "VALUES (?, ?, ?, ?, ?, ?6) "
            "ON CONFLICT (project, browser, field) DO UPDATE SET value = ?6",
            compact(address),
            *text_columns(label(address, self.draft())),
            None if value is ABSENT else compact(value),
        )

    def _require_unchanged(self, address: Address, seen: Any) -> None:
        draft = self.draft()
        if not same_json(fields.read(draft, address), seen):
            raise EditRefused(
                tr("Meanwhile {field} has changed again. Look at it.", field=label(address, draft))
            )

    def keep_both(self, address: Address, theirs: str, mine: str) -> None:
        """Joins the writer's own text to the one that the field holds."""
        with self._writing():
            self._require_unchanged(address, theirs)
            self.forget_conflict(address)
            replacements.dismiss(self.workspace, self.project, self.person, address)
            self.apply(
                tr("Kept both versions of {field}", field=label(address, self.draft())),
                lambda draft: fields.write(draft, address, both_texts(theirs, mine)),
            )

    def keep_mine(self, address: Address, theirs: Any) -> None:
        """Replaces the field's value, unless it is no longer the one that the writer was shown."""
        with self._writing():
            self._require_unchanged(address, theirs)
            self.settle(address, keep_mine=True)

    def settle(self, address: Address, keep_mine: bool) -> None:
        """Ends a conflict. Both values pass through the draft, so Undo brings back the other."""
        with self._writing():
            conflict = self.conflict_at(address)
            self.forget_conflict(address)
            theirs = self.draft()
            try:
                require_item(theirs, fields.holder_of(address))
                mine = fields.write(theirs, address, conflict.value) if conflict else theirs
            except EditRefused:
                if keep_mine:
                    raise
                return
            field = label(address, theirs)
            if keep_mine and conflict:
                replacements.record(self.workspace, self.project, self.person, address)
            self.apply(tr("Took the other version of {field}", field=field), lambda _: mine)
            if not keep_mine:
                self.apply(tr("Kept the earlier version of {field}", field=field), lambda _: theirs)

    def forget_conflict(self, address: Address) -> None:
        self._rows("DELETE FROM conflicts WHERE {mine} AND field = ?3", compact(address))

    def _rows(self, query: str, *values: Any) -> list[Any]:
        """Runs a query in which `{mine}` picks this person's rows of this project."""
        query = query.format(mine="project = ?1 AND browser = ?2")
        return self.workspace.database.rows(query, self.project, self.person.id, *values)

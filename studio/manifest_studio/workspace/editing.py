"""One person's edits to one project: saving, undo and redo, and meeting a colleague's edit."""

import json
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from manifest_server.common.values import ABSENT, compact, same_json
from manifest_studio.design.draft import Address, Draft
from manifest_studio.design.edits import EditRefused, fields
from manifest_studio.design.edits.items import require_item
from manifest_studio.design.labels import label
from manifest_studio.design.merge import both_texts, merge, shared_ends
from manifest_studio.people import Person, Role
from manifest_studio.workspace import operator_log, replacements
from manifest_studio.workspace.store import ChangeState, Workspace

LONGEST_TEXT = 1_000_000
_RUN_PAUSE_SECONDS = 60
_NOTABLE_DELETION = 15  # characters; deleting more starts a new change, so that Undo brings it back


class Conflict(NamedTuple):
    address: Address
    label: str
    value: Any


class _Step(NamedTuple):
    id: int
    before: int
    after: int
    label: str


@dataclass(frozen=True)
class Editing:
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
        """A transaction for something other than an edit, which open pages will then show."""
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

    def apply(self, what: str, edit: Callable[[Draft], Draft], field: Address = ()) -> None:
        """Edits the draft as it is at this moment, whatever the page last showed."""
        with self._writing():
            before = self.draft()
            if not same_json((after := edit(before)).content, before.content):
                self._rows("UPDATE changes SET state = 'final' WHERE {mine} AND state = 'undone'")
                run = compact(field) if field else None
                self.workspace.record(self.project, self.person, after, what, run)

    def write(self, address: Address, seen: Any, value: Any) -> None:
        """Sets a field that held `seen` when its writer began, or else keeps both values."""
        if isinstance(value, str) and len(value) > LONGEST_TEXT:
            raise EditRefused(f"Not saved: a text may have {LONGEST_TEXT:,} characters at most.")
        with self._writing():
            draft = self.draft()
            present = fields.read(draft, address)
            is_gone = draft.get(fields.holder_of(address)) is ABSENT
            is_waiting = any(one.address == address for one in self.conflicts())
            if same_json(present, value) and not is_gone:
                self.forget_conflict(address)
            elif is_gone or is_waiting or not same_json(present, seen):
                self.keep_conflict(address, value)
            elif not self._continue_run(address, present, value):
                what = f"Changed {label(address, draft)}"
                self.apply(what, lambda now: fields.write(now, address, value), address)

    def _continue_run(self, address: Address, present: Any, value: Any) -> bool:
        """Typing on in one field stays one change.

        It is applied to the draft as it was before the run, so that the half-typed names along
        the way leave no trace in the texts that follow a rename.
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
        self._take_step(ChangeState.DONE, ChangeState.UNDONE, "Undid")

    def redo(self) -> None:
        self._take_step(ChangeState.UNDONE, ChangeState.DONE, "Redid")

    def _step(self, state: ChangeState) -> _Step | None:
        order = "DESC" if state == ChangeState.DONE else "ASC"
        query = "SELECT id, before, after, label FROM changes WHERE {mine} AND state = ?3"
        rows = self._rows(f"{query} ORDER BY id {order} LIMIT 1", state)
        return _Step(*rows[0]) if rows else None

    def _take_step(self, state: ChangeState, next_state: ChangeState, verb: str) -> None:
        """Merges the step in or out, so that what colleagues have done since then stays."""
        workspace = self.workspace
        with self._writing():
            if (step := self._step(state)) is None:
                return
            start, end = (
                (step.after, step.before)
                if state == ChangeState.DONE
                else (step.before, step.after)
            )
            merged, clashes = merge(workspace.draft(start), self.draft(), workspace.draft(end))
            update = "UPDATE changes SET state = ? WHERE id = ?"
            workspace.database.rows(update, ChangeState.FINAL if clashes else next_state, step.id)
            if not clashes:
                what = f"{verb}: {step.label}"
                workspace.record(self.project, self.person, merged, what, state=ChangeState.FINAL)
        if clashes:
            changed = label(clashes[0].address, merged)
            raise EditRefused(f"That step was skipped, because {changed} has been changed since.")

    def conflicts(self) -> list[Conflict]:
        return [
            Conflict(tuple(json.loads(field)), what, ABSENT if value is None else json.loads(value))
            for field, what, value in self._rows(
                "SELECT field, label, value FROM conflicts WHERE {mine}"
            )
        ]

    def keep_conflict(self, address: Address, value: Any) -> None:
        """Call it inside a transaction."""
        self._rows(
            "INSERT INTO conflicts VALUES (?, ?, ?, ?, ?5) "
            "ON CONFLICT (project, browser, field) DO UPDATE SET value = ?5",
            compact(address),
            label(address, self.draft()),
            None if value is ABSENT else compact(value),
        )

    def _require_unchanged(self, address: Address, seen: Any) -> None:
        draft = self.draft()
        if not same_json(fields.read(draft, address), seen):
            raise EditRefused(f"Meanwhile {label(address, draft)} has changed again. Look at it.")

    def keep_both(self, address: Address, theirs: str, mine: str) -> None:
        """Joins the writer's own text to the one that the field holds."""
        with self._writing():
            self._require_unchanged(address, theirs)
            self.forget_conflict(address)
            replacements.dismiss(self.workspace, self.project, self.person, address)
            self.apply(
                f"Kept both versions of {label(address, self.draft())}",
                lambda draft: fields.write(draft, address, both_texts(theirs, mine)),
            )

    def keep_mine(self, address: Address, theirs: Any) -> None:
        """Refused unless the value that goes is the one that the writer was shown."""
        with self._writing():
            self._require_unchanged(address, theirs)
            self.settle(address, keep_mine=True)

    def settle(self, address: Address, keep_mine: bool) -> None:
        """Either way both values pass through the draft, so Undo brings back the other."""
        with self._writing():
            conflict = next((one for one in self.conflicts() if one.address == address), None)
            self.forget_conflict(address)
            theirs = self.draft()
            try:
                require_item(theirs, fields.holder_of(address))
                mine = fields.write(theirs, address, conflict.value) if conflict else theirs
            except EditRefused:
                if keep_mine:
                    raise
                return
            what = label(address, theirs)
            if keep_mine and conflict:
                replacements.record(self.workspace, self.project, self.person, address)
            self.apply(f"Took the other version of {what}", lambda _: mine)
            if not keep_mine:
                self.apply(f"Kept the earlier version of {what}", lambda _: theirs)

    def forget_conflict(self, address: Address) -> None:
        self._rows("DELETE FROM conflicts WHERE {mine} AND field = ?3", compact(address))

    def _rows(self, query: str, *values: Any) -> list[Any]:
        query = query.format(mine="project = ?1 AND browser = ?2")
        return self.workspace.database.rows(query, self.project, self.person.id, *values)

"""Stores what a model remarked on reading the design, and when it last read it."""

import json
import time
from typing import NamedTuple

from manifest_server.common.values import compact
from manifest_studio.design.draft import Address, Draft
from manifest_studio.workspace.editing import Editing


class Passage(NamedTuple):
    """Holds words in a field, with the whole text that the field had when they were read."""

    address: Address
    text: str
    quote: str


class Remark(NamedTuple):
    passages: tuple[Passage, ...]
    """The first is the one that it is about. Any others conflict with that one."""
    comment: str
    suggestion: str | None
    """This is the whole field as the model would word it."""
    model: str
    id: int = 0
    is_dismissed: bool = False

    @property
    def address(self) -> Address:
        return self.passages[0].address

    def holds_for(self, draft: Draft) -> bool:
        """Tells whether it is still to be shown: not dismissed, and about the present texts."""
        is_unchanged = all(draft.get(passage.address) == passage.text for passage in self.passages)
        return is_unchanged and not self.is_dismissed


class SecondReading(NamedTuple):
    model: str
    created_at: float
    kept: int
    dropped: int
    """This counts the remarks whose words were not in the field that they named."""


def stored_remarks(editing: Editing, address: Address | None = None) -> list[Remark]:
    """Returns the remarks on one field or on all, lapsed and dismissed ones included."""
    rows = editing.workspace.database.rows(
        """SELECT passages, comment, suggestion, model, id, is_dismissed FROM remarks
        WHERE project = ?1 AND (?2 IS NULL OR field = ?2) ORDER BY id""",
        editing.project,
        address and compact(address),
    )
    return [Remark(_parse_passages(passages), *rest) for passages, *rest in rows]


def _parse_passages(stored: str) -> tuple[Passage, ...]:
    return tuple(Passage(tuple(address), *texts) for address, *texts in json.loads(stored))


def last_reading(editing: Editing) -> SecondReading | None:
    row = editing.workspace.database.row(
        "SELECT model, at, kept, dropped FROM second_readings WHERE project = ?", editing.project
    )
    return SecondReading(*row) if row else None


def record(editing: Editing, model: str, remarks: list[Remark], dropped: int) -> None:
    """Replaces the earlier remarks. What was dismissed stays so while its text is the same."""
    database = editing.workspace.database
    with editing.acting():
        database.rows("DELETE FROM remarks WHERE project = ? AND NOT is_dismissed", editing.project)
        dismissed = {remark.passages for remark in stored_remarks(editing)}
        new = [remark for remark in remarks if remark.passages not in dismissed]
        for remark in new:
            database.rows(
                """INSERT INTO remarks (project, field, passages, comment, suggestion, model)
                VALUES (?, ?, ?, ?, ?, ?)""",
                *(editing.project, compact(remark.address), compact(remark.passages)),
                *(remark.comment, remark.suggestion, remark.model),
            )
        database.rows(
            "INSERT OR REPLACE INTO second_readings VALUES (?, ?, ?, ?, ?)",
            *(editing.project, model, time.time(), len(new), dropped),
        )


def set_dismissed(editing: Editing, remark: Remark, is_dismissed: bool) -> None:
    database = editing.workspace.database
    with editing.acting():
        update = "UPDATE remarks SET is_dismissed = ? WHERE id = ? AND project = ?"
        database.rows(update, is_dismissed, remark.id, editing.project)

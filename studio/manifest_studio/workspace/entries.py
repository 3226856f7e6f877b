"""Applies what a person has entered in a field once, however often it arrives."""

from collections.abc import Callable
from typing import NamedTuple

from manifest_studio.design.draft import Address
from manifest_studio.design.edits import fields
from manifest_studio.design.edits.notation import Notation
from manifest_studio.workspace import unsent
from manifest_studio.workspace.editing import Editing


class FieldEntry(NamedTuple):
    """Holds a field's text as the browser sent it."""

    run: str
    """This is shared by all that is typed until the field shows a value from elsewhere."""
    number: int
    """It rises within a run."""
    text: str
    base: str
    """This is what the field showed when the run began."""


def enter_in_field(
    editing: Editing, entry: FieldEntry, address: Address, notation: Notation
) -> str:
    """Returns the text of the field as its writer will now be shown it."""
    fields.require_in_a_form(address)

    def write(base: str) -> str:
        present, value = fields.read(editing.draft(), address), notation.value_of(entry.text)
        seen = present if notation.text_of(present) == base else notation.value_of(base)
        editing.write(address, seen, value)
        is_waiting = editing.conflict_at(address) is not None
        return notation.text_of(value if is_waiting else fields.read(editing.draft(), address))

    return _apply_once(editing, entry, write)


def enter_in_box(editing: Editing, entry: FieldEntry, box: str, start: str) -> str:
    """Keeps the text of a box, which is not yet sent and in which nobody else writes."""

    def keep(_: str) -> str:
        editing.workspace.require_present(editing.project)
        unsent.keep(editing, box, None if entry.text == start else entry.text)
        return entry.text

    return _apply_once(editing, entry, keep)


def _apply_once(editing: Editing, entry: FieldEntry, write: Callable[[str], str]) -> str:
    """The write and the record of it are one transaction, so a crash cannot part them."""
    database = editing.workspace.database
    with database.transaction():
        last = database.row("SELECT number, text FROM entries WHERE run = ?", entry.run)
        number, text = last or (-1, entry.base)
        if entry.number > number:
            text = write(text)
            insert = "INSERT OR REPLACE INTO entries VALUES (?, ?, ?)"
            database.rows(insert, entry.run, entry.number, text)
    return str(text)

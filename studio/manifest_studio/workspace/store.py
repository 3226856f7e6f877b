"""The workspace holds the projects, and every revision of their drafts."""

import json
import time
import uuid
import zlib
from contextlib import AbstractContextManager
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

from manifest_server.common.errors import ExplainedError, InputError
from manifest_server.common.messages import tr
from manifest_server.common.values import compact
from manifest_server.manifest import Project
from manifest_studio.design.draft import Draft
from manifest_studio.i18n import load_message
from manifest_studio.people import REPOSITORY, NotAllowed, Person, Role
from manifest_studio.workspace.database import Database
from manifest_studio.workspace.files import FileStore
from manifest_studio.workspace.stored_texts import text_columns

DATABASE_FILE = "workspace.db"
TRANSLATIONS_FOLDER = "translations"

_LONGEST_NAME = 100


def usual_folder() -> Path:
    """Returns the place of the workspace when no other is named."""
    return user_data_path("manifest-studio", appauthor=False)


class ProjectRemoved(ExplainedError):
    """A removed project takes no edit and no decision."""


class ProjectEntry(NamedTuple):
    """Describes a project in the list of projects."""

    id: str
    name: str
    removed: bool
    changed_at: float


class ChangeState(StrEnum):
    """Says what Undo and Redo can do with a change."""

    DONE = "done"
    UNDONE = "undone"
    FINAL = "final"
    """It can be neither undone nor redone."""


class HistoryEntry(NamedTuple):
    """Describes a change, which led from the revision `before` to the revision `after`."""

    number: int
    """Changes are counted within the project."""
    before: int | None
    after: int
    author: str
    label: str
    created_at: float


class Workspace:
    def __init__(self, folder: Path) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"The workspace {folder} cannot be made: {error.strerror}.") from None
        self.folder = folder
        self.database = Database(folder / DATABASE_FILE)
        self.files = FileStore(folder)
        self._parse_revision = lru_cache(maxsize=16)(_parse_revision)

    def close(self) -> None:
        self.database.close()

    def transaction(self) -> AbstractContextManager[None]:
        """Makes what is done inside it one step, which is saved whole or not at all."""
        return self.database.transaction()

    def projects(self) -> list[ProjectEntry]:
        """Returns all projects, with the one that was changed last first."""
        rows = self.database.rows(
            """SELECT id, name, removed,
                (SELECT at FROM changes WHERE project = projects.id ORDER BY id DESC LIMIT 1)
            FROM projects ORDER BY head DESC"""
        )
        return [
            ProjectEntry(id, name, bool(removed), changed_at)
            for id, name, removed, changed_at in rows
        ]

    def create_project(self, person: Person, name: str, draft: Draft) -> str:
        person.require(Role.EDITOR)
        project = uuid.uuid4().hex[:12]
        with self.transaction():
            self.database.rows("INSERT INTO projects (id, name) VALUES (?, ?)", project, name)
            self.record(project, person, draft, tr("Started the project"), state=ChangeState.FINAL)
        return project

    def rename_project(self, person: Person, project: str, name: str) -> None:
        person.require(Role.EDITOR)
        with self.transaction():
            self.database.rows("UPDATE projects SET name = ? WHERE id = ?", name, project)

    def set_removed(self, person: Person, project: str, removed: bool) -> None:
        """A removed project is only hidden, and can be brought back."""
        person.require(Role.EDITOR)
        with self.transaction():
            self.database.rows("UPDATE projects SET removed = ? WHERE id = ?", removed, project)
            self.note_activity(project)

    def require_present(self, project: str) -> None:
        row = self.database.row("SELECT removed FROM projects WHERE id = ?", project)
        if row is None or row[0]:
            raise ProjectRemoved(tr("This project has been removed. Bring it back to change it."))

    def head(self, project: str) -> int:
        """Returns the number of the draft's present revision."""
        return int(self.database.row("SELECT head FROM projects WHERE id = ?", project)[0])

    def activity(self, project: str) -> tuple[int, int]:
        """Returns a value that differs after every edit, comment and decision."""
        head, other_actions = self.database.row(
            "SELECT head, activity FROM projects WHERE id = ?", project
        )
        return head, other_actions

    def history(self, project: str, most: int) -> list[HistoryEntry]:
        """Returns the project's changes, with the latest first."""
        rows = self.database.rows(
            """SELECT (SELECT COUNT(*) FROM changes WHERE project = ?1),
                before, after, browser, author, label, label_message, at
            FROM changes WHERE project = ?1 ORDER BY id DESC LIMIT ?2""",
            project,
            most,
        )
        entries: list[HistoryEntry] = []
        for count, before, after, author_id, author, label, message, created_at in rows:
            entries.append(
                HistoryEntry(
                    count - len(entries),
                    before,
                    after,
                    REPOSITORY.name if author_id == REPOSITORY.id else author,
                    load_message(label, message),
                    created_at,
                )
            )
        return entries

    def note_activity(self, project: str) -> None:
        """Makes the project's open pages redraw."""
        self.database.rows("UPDATE projects SET activity = activity + 1 WHERE id = ?", project)

    def person(self, person_id: str) -> Person:
        """Returns whoever uses this browser, in a studio without sign-in."""
        row = self.database.row("SELECT name FROM people WHERE browser = ?", person_id)
        return Person(person_id, row[0] if row else "", role=Role.PUBLISHER)

    def named(self, person: Person, name: str) -> Person:
        """Remembers the name, and puts it on the changes that were made before it was asked for."""
        name = " ".join(name.split())
        if not any(map(str.isalnum, name)) or len(name) > _LONGEST_NAME:
            raise NotAllowed(
                tr("Give your name first, in at most {most} characters.", most=_LONGEST_NAME)
            )
        with self.transaction():
            self.database.rows("INSERT OR REPLACE INTO people VALUES (?, ?)", person.id, name)
            self.database.rows(
                "UPDATE changes SET author = ? WHERE browser = ? AND author = ''",
                name,
                person.id,
            )
        return person._replace(name=name)

    def draft(self, revision: int) -> Draft:
        (content,) = self.database.row("SELECT content FROM revisions WHERE id = ?", revision)
        return self._parse_revision(content)

    def laid_out(self, draft: Draft) -> Project:
        """Returns the draft with its data, ready to be served or exported."""
        return draft.project(self.files.folder(draft.files))

    def add_revision(self, draft: Draft) -> int:
        content = zlib.compress(compact(draft.content).encode(), level=1)
        return self.database.insert("INSERT INTO revisions (content) VALUES (?)", content)

    def advance(self, project: str, draft: Draft) -> int:
        """Makes `draft` the present one without a history entry, and returns its revision."""
        revision = self.add_revision(draft)
        self.database.rows("UPDATE projects SET head = ? WHERE id = ?", revision, project)
        return revision

    def record(
        self,
        project: str,
        person: Person,
        draft: Draft,
        label: str,
        field: str | None = None,
        state: ChangeState = ChangeState.DONE,
        given_version: str | None = None,
    ) -> None:
        """Makes `draft` the present one, as a new change. Call it inside a transaction.

        `given_version` marks a change by which the studio gave the draft that version number.
        """
        (before,) = self.database.row("SELECT head FROM projects WHERE id = ?", project)
        after = self.advance(project, draft)
        self.database.rows(
            "INSERT INTO changes (project, before, after, browser, author, label, label_message, "
            "field, at, state, given_version) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(project, before, after, person.id, person.name, *text_columns(label)),
            *(field, time.time(), state, given_version),
        )


def _parse_revision(content: bytes) -> Draft:
    """Parses a revision. It is cached by content, because a rollback frees a revision's number."""
    return Draft(json.loads(zlib.decompress(content)))

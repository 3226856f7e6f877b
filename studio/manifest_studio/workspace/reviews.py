"""Stores the record of reviews: decisions, publications and their minutes."""

import time
from enum import StrEnum
from typing import Any, NamedTuple

from manifest_studio.i18n import load_message
from manifest_studio.people import REPOSITORY, STUDIO
from manifest_studio.workspace.editing import Editing
from manifest_studio.workspace.stored_texts import json_columns, load_json, text_columns


class Publication(NamedTuple):
    """Describes a published version: the draft at `revision`, under the number `version`."""

    revision: int
    version: str
    note: str
    author: str
    published_at: float
    commit: str = ""
    branch: str = ""
    link: str = ""
    notice: str = ""
    """Says which of the repository's files were left as someone had changed them."""
    is_from_repository: bool = False
    """It was found in a repository when the project was opened, and not published from here."""
    id: int = 0
    """It is zero until the publication is stored."""


class DecisionKind(StrEnum):
    """The first four are about the whole draft. A meeting takes the others about one item."""

    REQUESTED = "requested"
    APPROVED = "approved"
    REFUSED = "refused"
    WITHDRAWN = "withdrawn"
    AGREED = "agreed"
    REWORK = "rework"
    DEFERRED = "deferred"


class Decision(NamedTuple):
    """Holds what a person decided about the draft at `revision`, or about one of its items."""

    id: int
    publication: int | None
    """This is the publication that closed its review, if one has."""
    kind: DecisionKind
    item: str | None
    """This is the address of the agenda's item, joined with slashes, or None for the draft."""
    revision: int
    fingerprint: str
    author_id: str
    author: str
    email: str
    note: str
    created_at: float


class Writer(NamedTuple):
    id: str
    name: str


class Minutes(NamedTuple):
    html: str
    markdown: str


def publications(editing: Editing) -> list[Publication]:
    """Returns the project's published versions, with the latest first."""
    rows = editing.workspace.database.rows(
        "SELECT revision, version, note, author, at, git_commit, branch, link, notice, "
        "is_from_repository, id, note_message, notice_message "
        "FROM publications WHERE project = ? ORDER BY id DESC",
        editing.project,
    )
    return list(map(_parse_publication, rows))


def _parse_publication(row: tuple[Any, ...]) -> Publication:
    *columns, note_message, notice_message = row
    stored = Publication(*columns)
    return stored._replace(
        note=load_message(stored.note, note_message),
        author=REPOSITORY.name if stored.is_from_repository else stored.author,
        notice=load_message(stored.notice, notice_message),
        is_from_repository=bool(stored.is_from_repository),
    )


def add_publication(editing: Editing, publication: Publication, last_decision: int) -> Publication:
    """Closes the open decisions up to `last_decision`. Call it inside a transaction."""
    database = editing.workspace.database
    number = database.insert(
        "INSERT INTO publications (project, revision, version, note, note_message, author, at, "
        "git_commit, branch, link, notice, notice_message, is_from_repository) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        *(editing.project, publication.revision, publication.version),
        *(*text_columns(publication.note), publication.author, publication.published_at),
        *(publication.commit, publication.branch, publication.link),
        *(*text_columns(publication.notice), publication.is_from_repository),
    )
    database.rows(
        "UPDATE decisions SET publication = ? WHERE project = ? AND publication IS NULL "
        "AND id <= ?",
        *(number, editing.project, last_decision),
    )
    return publication._replace(id=number)


def set_commit(editing: Editing, publication: Publication) -> None:
    """Records where a version went that was sent to a repository after it was published."""
    editing.workspace.database.rows(
        "UPDATE publications SET git_commit = ?, branch = ?, link = ?, notice = ?, "
        "notice_message = ? WHERE id = ?",
        *(publication.commit, publication.branch, publication.link),
        *(*text_columns(publication.notice), publication.id),
    )


def decisions(editing: Editing) -> list[Decision]:
    """Returns the decisions of all the project's reviews, in the order in which they were taken."""
    rows = editing.workspace.database.rows(
        "SELECT id, publication, kind, tool, revision, fingerprint, browser, author, email, note, "
        "at FROM decisions WHERE project = ? ORDER BY id",
        editing.project,
    )
    return [
        Decision(number, publication, DecisionKind(kind), *rest)
        for number, publication, kind, *rest in rows
    ]


def add_decision(editing: Editing, kind: DecisionKind, item: str | None, note: str) -> None:
    """Records a decision about the draft as it is now. Call it inside a transaction."""
    person, revision = editing.person, editing.workspace.head(editing.project)
    editing.workspace.database.rows(
        "INSERT INTO decisions (project, kind, tool, revision, fingerprint, browser, author, "
        "email, note, at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        *(editing.project, kind, item, revision, editing.draft().fingerprint),
        *(person.id, person.name, person.email, note, time.time()),
    )


def minutes(editing: Editing, publication: Publication) -> Minutes | None:
    """Returns the minutes in English as they were written, if any were kept with the version."""
    query = "SELECT html, markdown FROM minutes WHERE publication = ?"
    row = editing.workspace.database.row(query, publication.id)
    return Minutes(*row) if row else None


def minutes_outline(editing: Editing, publication: Publication) -> list[Any] | None:
    """Returns the blocks that the kept minutes were written from, if those were kept too."""
    query = (
        "SELECT outline, outline_messages FROM minutes WHERE publication = ? AND outline NOTNULL"
    )
    row = editing.workspace.database.row(query, publication.id)
    return list(load_json(*row)) if row else None


def add_minutes(
    editing: Editing, publication: Publication, english: Minutes, outline: list[Any]
) -> None:
    insert = "INSERT INTO minutes VALUES (?, ?, ?, ?, ?)"
    editing.workspace.database.rows(insert, publication.id, *english, *json_columns(outline))


def writers(editing: Editing, after: int, up_to: int) -> list[Writer]:
    """Returns each person who changed the draft between two revisions."""
    rows = editing.workspace.database.rows(
        "SELECT DISTINCT browser, author FROM changes "
        "WHERE project = ? AND after > ? AND after <= ? AND browser NOT IN (?, ?)",
        *(editing.project, after, up_to, STUDIO.id, REPOSITORY.id),
    )
    return list(map(Writer._make, rows))


def was_given_by_studio(editing: Editing, version: str) -> bool:
    """Tells whether the studio itself has ever given the draft this version number."""
    query = "SELECT 1 FROM changes WHERE project = ? AND given_version = ?"
    return bool(editing.workspace.database.row(query, editing.project, version))

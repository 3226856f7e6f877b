"""The stored record of reviews: decisions, publications and their minutes."""

import time
from enum import StrEnum
from typing import NamedTuple

from manifest_studio.people import REPOSITORY, STUDIO
from manifest_studio.workspace.editing import Editing


class Publication(NamedTuple):
    """A published version. It is the draft at `revision`, under the number `version`."""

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
    id: int = 0
    """Zero until it is stored."""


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
    """What a person decided about the draft at `revision`, or about one of its tools."""

    id: int
    publication: int | None
    """The publication that closed its review, if one has."""
    kind: DecisionKind
    tool: str | None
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
    """The latest comes first."""
    rows = editing.workspace.database.rows(
        "SELECT revision, version, note, author, at, git_commit, branch, link, notice, id "
        "FROM publications WHERE project = ? ORDER BY id DESC",
        editing.project,
    )
    return list(map(Publication._make, rows))


def add_publication(editing: Editing, publication: Publication, last_decision: int) -> Publication:
    """Closes the open decisions up to `last_decision`. Call it inside a transaction."""
    database = editing.workspace.database
    number = database.insert(
        "INSERT INTO publications (project, revision, version, note, author, at, git_commit, "
        "branch, link, notice) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        editing.project,
        *publication[:-1],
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
        "UPDATE publications SET git_commit = ?, branch = ?, link = ?, notice = ? WHERE id = ?",
        *(publication.commit, publication.branch, publication.link, publication.notice),
        publication.id,
    )


def decisions(editing: Editing) -> list[Decision]:
    """Those of all the project's reviews, in the order in which they were taken."""
    rows = editing.workspace.database.rows(
        "SELECT id, publication, kind, tool, revision, fingerprint, browser, author, email, note, "
        "at FROM decisions WHERE project = ? ORDER BY id",
        editing.project,
    )
    return [
        Decision(number, publication, DecisionKind(kind), *rest)
        for number, publication, kind, *rest in rows
    ]


def add_decision(editing: Editing, kind: DecisionKind, tool: str | None, note: str) -> None:
    """Records it about the draft as it is now. Call it inside a transaction."""
    person, revision = editing.person, editing.workspace.head(editing.project)
    editing.workspace.database.rows(
        "INSERT INTO decisions (project, kind, tool, revision, fingerprint, browser, author, "
        "email, note, at) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        *(editing.project, kind, tool, revision, editing.draft().fingerprint),
        *(person.id, person.name, person.email, note, time.time()),
    )


def minutes(editing: Editing, publication: Publication) -> Minutes | None:
    query = "SELECT html, markdown FROM minutes WHERE publication = ?"
    row = editing.workspace.database.row(query, publication.id)
    return Minutes(*row) if row else None


def add_minutes(editing: Editing, publication: Publication, written: Minutes) -> None:
    insert = "INSERT INTO minutes VALUES (?, ?, ?)"
    editing.workspace.database.rows(insert, publication.id, *written)


def writers(editing: Editing, after: int, up_to: int) -> list[Writer]:
    """Returns each person who changed the draft between two revisions."""
    rows = editing.workspace.database.rows(
        "SELECT DISTINCT browser, author FROM changes "
        "WHERE project = ? AND after > ? AND after <= ? AND browser NOT IN (?, ?)",
        *(editing.project, after, up_to, STUDIO.id, REPOSITORY.id),
    )
    return list(map(Writer._make, rows))


def has_studio_change(editing: Editing, label: str) -> bool:
    """Whether the history has a change of the studio's own with this label."""
    query = "SELECT 1 FROM changes WHERE project = ? AND browser = ? AND label = ?"
    return bool(editing.workspace.database.row(query, editing.project, STUDIO.id, label))

"""A review: the draft against what was last published, and what people have decided about it."""

import time
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from manifest_server.manifest.binding import Binding
from manifest_server.words import listed
from manifest_studio.diff import Bump, Change, changes_between, next_version, overall_bump
from manifest_studio.diff.versions import numbers_of
from manifest_studio.draft import SERVER, Draft
from manifest_studio.edits import EditRefused
from manifest_studio.people import REPOSITORY, STUDIO, NotAllowed, Person
from manifest_studio.settings import Settings
from manifest_studio.workspace.editing import Editing

ON_THE_DRAFT = {
    "requested": "asked for a review",
    "approved": "approved",
    "refused": "asked for changes",
}
ON_A_TOOL = {"agreed": "Agreed", "rework": "To be changed", "deferred": "Left for later"}

NOTHING = Draft.of({}, Binding({}), {})


class Publication(NamedTuple):
    revision: int
    version: str
    note: str
    author: str
    at: float
    commit: str
    branch: str
    link: str


class Decision(NamedTuple):
    kind: str
    tool: str | None
    fingerprint: str
    browser: str
    author: str
    email: str
    note: str
    at: float


@dataclass(frozen=True)
class Review:
    editing: Editing
    settings: Settings
    revision: int

    @classmethod
    def now(cls, editing: Editing, settings: Settings) -> "Review":
        return cls(editing, settings, editing.workspace.head(editing.project))

    @cached_property
    def draft(self) -> Draft:
        return self.editing.workspace.draft(self.revision)

    @cached_property
    def publications(self) -> list[Publication]:
        """The latest first."""
        rows = self.editing.workspace.database.rows(
            "SELECT revision, version, note, author, at, git_commit, branch, link "
            "FROM publications WHERE project = ? ORDER BY id DESC",
            self.editing.project,
        )
        return list(map(Publication._make, rows))

    @cached_property
    def published(self) -> Draft:
        last = self.publications[:1]
        return self.editing.workspace.draft(last[0].revision) if last else NOTHING

    @cached_property
    def changes(self) -> list[Change]:
        return changes_between(self.published, self.draft, by_key=True)

    @property
    def has_news(self) -> bool:
        return self.draft.fingerprint != self.published.fingerprint

    @property
    def bump(self) -> Bump:
        return overall_bump(change.bump for change in self.changes)

    @property
    def proposed_version(self) -> str:
        """The draft's own if it is far enough ahead, or else the least that its changes need."""
        own = self.draft.manifest.version
        if not self.publications or not self.has_news:
            return own
        least = next_version(
            max((one.version for one in self.publications), key=numbers_of), self.bump
        )
        return own if numbers_of(own) >= numbers_of(least) else least

    @cached_property
    def decisions(self) -> list[Decision]:
        rows = self.editing.workspace.database.rows(
            "SELECT kind, tool, fingerprint, browser, author, email, note, at FROM decisions "
            "WHERE project = ? AND publication IS NULL ORDER BY id",
            self.editing.project,
        )
        return list(map(Decision._make, rows))

    def holds(self, decision: Decision) -> bool:
        return decision.fingerprint == self.draft.fingerprint

    def standing(self, kind: str) -> list[Decision]:
        """Each person's last word on this exact content, where it is of this kind."""
        verdicts = (one for one in self.decisions if one.kind in ("approved", "refused"))
        last = {one.browser: one for one in verdicts if self.holds(one)}
        return [one for one in last.values() if one.kind == kind]

    @property
    def approvals(self) -> list[Decision]:
        given = self.standing("approved")
        return [
            one for one in given if self.may_approve(Person(one.browser, one.author, one.email))
        ]

    @property
    def is_approved(self) -> bool:
        return bool(self.approvals) and not self.standing("refused")

    def may_approve(self, person: Person) -> bool:
        if not self.settings.independent_approval:
            return True
        # Without accounts, the same name in another browser is the same person.
        by_name = not self.settings.has_sign_in and person.name
        return not any(
            browser == person.browser or (by_name and author.casefold() == person.name.casefold())
            for browser, author in self._writers
        )

    @cached_property
    def _writers(self) -> list[tuple[str, str]]:
        return self.editing.workspace.database.rows(
            "SELECT DISTINCT browser, author FROM changes WHERE project = ? "
            "AND after > ? AND browser NOT IN (?, ?)",
            self.editing.project,
            self.publications[0].revision if self.publications else 0,
            *(STUDIO.browser, REPOSITORY.browser),
        )

    @property
    def status(self) -> str:
        if not self.has_news:
            return (
                f"Nothing has changed since version {self.publications[0].version} was published."
            )
        if refusals := self.standing("refused"):
            return f"{listed(one.author for one in refusals)} asked for changes."
        if self.approvals:
            return f"Approved by {listed(one.author for one in self.approvals)}."
        if any(one.kind == "approved" and not self.holds(one) for one in self.decisions):
            return "The approval has lapsed, because the draft changed after it was given."
        if any(one.kind in ON_THE_DRAFT for one in self.decisions):
            return "Waiting for a review."
        return "Not reviewed yet."


def decide(shown: Review, kind: str, note: str = "", tool: str | None = None) -> None:
    """Records a decision on the content that was `shown`, and on no other."""
    editing, person = shown.editing, shown.editing.person
    person.require_name()
    if kind == "refused" and not note.strip():
        raise EditRefused("Say in the note what should change.")
    with editing.acting() as database:
        review = Review.now(editing, shown.settings)
        if kind == "approved" and review.draft.fingerprint != shown.draft.fingerprint:
            raise EditRefused("The draft changed while you were reading. Look at it again.")
        if kind == "approved" and not review.may_approve(person):
            raise NotAllowed("You wrote part of this change, so someone else has to approve it.")
        if kind in ("requested", "approved"):
            # Now and not at publishing, when the new number would make the approval lapse.
            _take_proposed_version(review)
        database.rows(
            "INSERT INTO decisions (project, kind, tool, fingerprint, browser, author, email, "
            "note, at)"
            " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(editing.project, kind, tool, editing.draft().fingerprint),
            *(person.browser, person.name, person.email, note.strip(), time.time()),
        )


def _take_proposed_version(review: Review) -> None:
    version, editing = review.proposed_version, review.editing
    if version != review.draft.manifest.version:
        numbered = review.draft.set((*SERVER, "version"), version)
        what = f"Numbered the draft {version}"
        editing.workspace.record(editing.project, STUDIO, numbered, what, state="final")


def record_publication(editing: Editing, publication: Publication) -> None:
    """Closes the review. Call it inside a transaction."""
    database = editing.workspace.database
    (number,) = database.row(
        "INSERT INTO publications (project, revision, version, note, author, at, git_commit, "
        "branch, link) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        editing.project,
        *publication,
    )
    close = "UPDATE decisions SET publication = ? WHERE project = ? AND publication IS NULL"
    database.rows(close, number, editing.project)

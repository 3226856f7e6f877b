"""A review compares the draft with the last publication, and holds the decisions about it."""

from dataclasses import dataclass
from functools import cached_property

from manifest_server.common.messages import tr, trn
from manifest_server.common.words import listed
from manifest_server.manifest import Binding
from manifest_studio.design.diff import Bump, Change, next_version, overall_bump
from manifest_studio.design.diff.versions import version_numbers
from manifest_studio.design.draft import Draft
from manifest_studio.design.edits import EditRefused
from manifest_studio.people import STUDIO, NotAllowed, Person
from manifest_studio.review.comparing import ProjectDifferences
from manifest_studio.review.content import real_changes, with_version
from manifest_studio.settings import Settings
from manifest_studio.workspace import ChangeState, reviews
from manifest_studio.workspace.editing import Editing
from manifest_studio.workspace.reviews import Decision, DecisionKind, Publication

ON_THE_DRAFT = {
    DecisionKind.REQUESTED,
    DecisionKind.APPROVED,
    DecisionKind.REFUSED,
    DecisionKind.WITHDRAWN,
}
ON_AN_ITEM = {
    DecisionKind.AGREED: tr("Agreed"),
    DecisionKind.REWORK: tr("To be changed"),
    DecisionKind.DEFERRED: tr("Left for later"),
}
"""Names each decision that a meeting can take about one item of its agenda."""

WRITER_MAY_NOT_APPROVE = tr("You wrote part of this change, so someone else has to approve it.")

EMPTY_DRAFT = Draft.of({}, Binding({}), {})


@dataclass(frozen=True)
class Review:
    """Describes the draft at one revision. It reads each fact once, so make a new one to update."""

    editing: Editing
    settings: Settings
    revision: int
    closed_by: Publication | None = None
    """This is the publication that it led to, for a review of the past."""

    @classmethod
    def now(cls, editing: Editing, settings: Settings) -> "Review":
        return cls(editing, settings, editing.workspace.head(editing.project))

    def of_version(self, publication: Publication) -> "Review":
        """Returns the review that led to a published version."""
        return Review(self.editing, self.settings, publication.revision, publication)

    @cached_property
    def draft(self) -> Draft:
        return self.editing.workspace.draft(self.revision)

    @cached_property
    def numbered_draft(self) -> Draft:
        """Returns the draft as it is published, with its version number."""
        return with_version(self.draft, self.proposed_version)

    @cached_property
    def publications(self) -> list[Publication]:
        """Returns the publications that came before this review, with the latest first."""
        closed_by = self.closed_by
        stored = reviews.publications(self.editing)
        return [earlier for earlier in stored if not closed_by or earlier.id < closed_by.id]

    @property
    def last_publication(self) -> Publication | None:
        return self.publications[0] if self.publications else None

    @cached_property
    def published(self) -> Draft:
        """Returns the content of the last publication, which is empty before the first."""
        if not self.publications:
            return EMPTY_DRAFT
        return self.of_version(self.publications[0]).numbered_draft

    @cached_property
    def differences(self) -> ProjectDifferences:
        """Returns what differs from the last publication, but for the version number."""
        own_version = self.draft.manifest.version
        before = with_version(self.published, own_version) if self.publications else EMPTY_DRAFT
        return ProjectDifferences.between(self.editing.workspace, before, self.draft)

    @property
    def changes(self) -> list[Change]:
        return self.differences.changes

    def changes_since(self, decision: Decision) -> list[Change]:
        """Returns the changes since a decision that a model or a caller would notice."""
        workspace = self.editing.workspace
        return real_changes(workspace, workspace.draft(decision.revision), self.draft)

    @cached_property
    def has_news(self) -> bool:
        """Tells whether the draft has other content or a higher number than was published."""
        if not self.publications:
            return True
        renumbered = with_version(self.draft, self.published.manifest.version)
        is_ahead = version_numbers(self._chosen_version) > version_numbers(self._highest_version)
        return is_ahead or renumbered.fingerprint != self.published.fingerprint

    @property
    def bump(self) -> Bump:
        return overall_bump(change.bump for change in self.changes)

    @cached_property
    def proposed_version(self) -> str:
        """Returns the least version that the changes need, unless a person chose a higher one."""
        if self.closed_by:
            return self.closed_by.version
        if not self.publications:
            return self.draft.manifest.version
        if not self.has_news:
            return self.publications[0].version
        return max(
            self._chosen_version,
            next_version(self._highest_version, self.bump),
            key=version_numbers,
        )

    @property
    def _highest_version(self) -> str:
        return max((publication.version for publication in self.publications), key=version_numbers)

    @cached_property
    def _chosen_version(self) -> str:
        """Returns the draft's own number, or nothing where it was the studio that put it there."""
        version = self.draft.manifest.version
        return "" if reviews.was_given_by_studio(self.editing, version) else version

    @cached_property
    def decisions(self) -> list[Decision]:
        closed_by = self.closed_by.id if self.closed_by else None
        stored = reviews.decisions(self.editing)
        return [decision for decision in stored if decision.publication == closed_by]

    def _later_by_its_author(self, decision: Decision, kind: DecisionKind) -> list[Decision]:
        return [
            later
            for later in self.decisions
            if later.id > decision.id
            and (later.author_id, later.kind) == (decision.author_id, kind)
        ]

    def is_about_this_draft(self, decision: Decision) -> bool:
        """Tells whether a decision still applies.

        An approval is for the exact draft. Only a real change gets past any other decision.
        """
        if decision.fingerprint == self.draft.fingerprint:
            return True
        if decision.kind == DecisionKind.APPROVED:
            return False
        return not self.changes_since(decision)

    @cached_property
    def _unwithdrawn_objections(self) -> list[Decision]:
        return [
            decision
            for decision in self.decisions
            if decision.kind == DecisionKind.REFUSED
            and not self._later_by_its_author(decision, DecisionKind.WITHDRAWN)
        ]

    @cached_property
    def objections(self) -> list[Decision]:
        """Returns the requests for changes that stand, and so prevent publishing."""
        return [
            objection
            for objection in self._unwithdrawn_objections
            if self.is_about_this_draft(objection)
            and not any(
                not self.changes_since(approval)
                for approval in self._later_by_its_author(objection, DecisionKind.APPROVED)
            )
        ]

    @cached_property
    def overtaken_objections(self) -> list[Decision]:
        """Returns objections to earlier content whose authors have not approved since."""
        return [
            objection
            for objection in self._unwithdrawn_objections
            if objection not in self.objections
            and not self._later_by_its_author(objection, DecisionKind.APPROVED)
        ]

    def has_objected(self, person: Person) -> bool:
        unanswered = (*self.objections, *self.overtaken_objections)
        return any(objection.author_id == person.id for objection in unanswered)

    @cached_property
    def approvals(self) -> list[Decision]:
        """Returns each person's approval of this exact draft, unless they have objected since."""
        by_person = {
            decision.author_id: decision
            for decision in self.decisions
            if decision.kind == DecisionKind.APPROVED
            and self.is_about_this_draft(decision)
            and not self._is_writer(decision.author_id, decision.author)
            and not any(
                map(
                    self.is_about_this_draft,
                    self._later_by_its_author(decision, DecisionKind.REFUSED),
                )
            )
        }
        return list(by_person.values())

    @property
    def is_approved(self) -> bool:
        return bool(self.approvals) and not self.objections

    def may_approve(self, person: Person) -> bool:
        return not self._is_writer(person.id, person.name)

    def _is_writer(self, person_id: str, name: str) -> bool:
        """Tells whether they changed the draft, where that keeps them from approving it."""
        if not self.settings.independent_approval:
            return False
        # Without accounts, the same name in another browser is the same person.
        by_name = not self.settings.has_sign_in and name
        return any(
            writer.id == person_id or (by_name and writer.name.casefold() == name.casefold())
            for writer in self._writers
        )

    @cached_property
    def _writers(self) -> list[reviews.Writer]:
        since = self.publications[0].revision if self.publications else 0
        return reviews.writers(self.editing, since, self.revision)

    @property
    def status(self) -> str:
        if not self.has_news:
            version = self.publications[0].version
            return tr("Nothing has changed since version {version} was published.", version=version)
        if self.objections:
            return trn(
                "{authors} asked for changes.",
                "{authors} asked for changes.",
                count_authors(self.objections),
                authors=authors_of(self.objections),
            )
        if self.approvals:
            return tr("Approved by {authors}.", authors=authors_of(self.approvals))
        if any(
            decision.kind == DecisionKind.APPROVED and not self.is_about_this_draft(decision)
            for decision in self.decisions
        ):
            return tr("The approval has lapsed, because the draft changed after it was given.")
        if any(decision.kind in ON_THE_DRAFT for decision in self.decisions):
            return tr("Waiting for a review.")
        return tr("Not reviewed yet.")


def authors_of(decisions: list[Decision]) -> str:
    return listed(dict.fromkeys(decision.author for decision in decisions))


def count_authors(decisions: list[Decision]) -> int:
    return len({decision.author for decision in decisions})


def decide(shown: Review, kind: DecisionKind, note: str = "", item: str | None = None) -> None:
    """Records a decision. An approval is taken for the content that was `shown`, and no other."""
    editing, person = shown.editing, shown.editing.person
    person.require_name()
    if kind == DecisionKind.REFUSED and not note.strip():
        raise EditRefused(tr("Say in the note what should change."))
    with editing.acting():
        review = Review.now(editing, shown.settings)
        if kind == DecisionKind.APPROVED and review.draft.fingerprint != shown.draft.fingerprint:
            raise EditRefused(tr("The draft changed while you were reading. Look at it again."))
        if kind == DecisionKind.APPROVED and not review.may_approve(person):
            raise NotAllowed(WRITER_MAY_NOT_APPROVE)
        if kind == DecisionKind.WITHDRAWN and not review.has_objected(person):
            raise EditRefused(tr("You have no request for changes to withdraw."))
        reviews.add_decision(editing, kind, item, note.strip())


def number_the_draft(review: Review) -> None:
    """Gives the draft the number that `review` was published under. Call it in a transaction."""
    editing, version = review.editing, review.proposed_version
    present = editing.draft()
    # Someone may have typed another number while the version was being sent.
    if present.manifest.version == review.draft.manifest.version != version:
        label, renumbered = (
            tr("Numbered the draft {version}", version=version),
            with_version(present, version),
        )
        editing.workspace.record(
            editing.project,
            STUDIO,
            renumbered,
            label,
            state=ChangeState.FINAL,
            given_version=version,
        )

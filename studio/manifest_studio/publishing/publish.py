"""Publishes a version: it pushes a commit if there is a repository, and keeps a record."""

import time

from manifest_server.common.errors import ExplainedError
from manifest_server.common.messages import tr, trn
from manifest_server.common.words import listed, printable, quoted
from manifest_studio.design.diff.wording import release_note
from manifest_studio.people import Role
from manifest_studio.publishing import outgoing
from manifest_studio.publishing.destination import destination_of, pull_request_link
from manifest_studio.publishing.incoming import Remote
from manifest_studio.publishing.lock import publishing_lock
from manifest_studio.publishing.outgoing import NotPublished
from manifest_studio.publishing.readiness import readiness
from manifest_studio.review.approvals import (
    Review,
    authors_of,
    count_authors,
    decide,
    number_the_draft,
)
from manifest_studio.review.minutes import keep_minutes
from manifest_studio.workspace import destinations, reviews
from manifest_studio.workspace.destinations import Destination
from manifest_studio.workspace.reviews import DecisionKind, Publication


def note_for(review: Review) -> str:
    if not review.publications:
        tools = listed(printable(tool.name) for tool in review.draft.manifest.tools)
        if not tools:
            return review.draft.worded(tr("The first version, with no tools."))
        return review.draft.worded(tr("The first version, with {tools}.", tools=tools))
    if not review.has_news:
        return review.publications[0].note
    note = release_note(review.changes, review.draft.translator)
    return note or review.draft.worded(tr("No change that a caller would notice."))


def has_something_to_publish(review: Review, destination: Destination | None) -> bool:
    """Tells whether there is something new, or a repository that lacks the last version."""
    if review.has_news or destination is None:
        return review.has_news
    return not (review.publications[0].commit and destination.seen)


def publish(
    shown: Review, with_server: bool = False, *, approve: bool = False, share_folder: bool = False
) -> Publication:
    """Publishes the content that was `shown`, and no other.

    With `approve`, the publisher approves it first. With `share_folder`, they have been warned that
    another project uses the same folder of the repository.
    """
    try:
        publication = _publish(shown, with_server, approve, share_folder)
    except ExplainedError as error:
        shown.editing.log("not published", cause=type(error).__name__)
        raise
    shown.editing.log("published", revision=publication.revision, commit=publication.commit)
    return publication


def _publish(shown: Review, with_server: bool, approve: bool, share_folder: bool) -> Publication:
    editing, person = shown.editing, shown.editing.person
    person.require(Role.PUBLISHER)
    person.require_name()
    with publishing_lock(editing.workspace):
        review = _unchanged_since(shown)
        destination = destination_of(editing, review.settings)
        if not has_something_to_publish(review, destination):
            raise NotPublished(review.status)
        if approve and not review.is_approved:
            _require_no_objection(review, except_by=person.id)
            decide(review, DecisionKind.APPROVED)
            review = _unchanged_since(shown)
        _require_ready(review)
        publication = (
            Publication(review.revision, review.proposed_version, note_for(review), person.name, 0)
            if review.has_news
            else review.publications[0]
        )
        if destination is None:
            # In one transaction, so that no objection can come between the check and the record.
            with editing.acting(Role.PUBLISHER):
                return _record(_still_unopposed(review), publication)
        remote = Remote.fetched(editing.workspace, destination)
        prepared = outgoing.prepare(review, remote, publication.note, with_server, share_folder)
        review = _still_unopposed(review)  # reading the repository may have taken minutes
        if not prepared.is_there:
            remote.repository.push(prepared.commit, prepared.branch)
        link = pull_request_link(destination.address, remote.target, prepared.branch)
        publication = publication._replace(
            commit=prepared.commit, branch=prepared.branch, link=link, notice=prepared.notice
        )
        with editing.acting(Role.PUBLISHER):
            destinations.save(editing, prepared.destination)
            return _record(review, publication)


def _unchanged_since(shown: Review) -> Review:
    review = Review.now(shown.editing, shown.settings)
    # Two people may press Publish at once, and the first one's publication numbers the draft.
    if review.has_news and review.draft.fingerprint != shown.draft.fingerprint:
        raise NotPublished(tr("The draft has just been changed. Look at this page again."))
    return review


def _require_no_objection(review: Review, except_by: str = "") -> None:
    objections = [objection for objection in review.objections if objection.author_id != except_by]
    if objections and review.has_news:
        notes = " ".join(objection.note for objection in objections)
        raise NotPublished(
            trn(
                "Not published. {authors} asked for changes: {notes}",
                "Not published. {authors} asked for changes: {notes}",
                count_authors(objections),
                authors=authors_of(objections),
                notes=notes,
            )
        )


def _require_ready(review: Review) -> None:
    _require_no_objection(review)
    if unmet := readiness(review).unmet:
        needed = listed(quoted(requirement.title) for requirement in unmet)
        raise NotPublished(tr("Not published. Still needed: {requirements}.", requirements=needed))


def _still_unopposed(review: Review) -> Review:
    """Returns the same review, with the decisions that have been taken since it was read."""
    review = Review(review.editing, review.settings, review.revision)
    _require_no_objection(review)
    return review


def _record(review: Review, publication: Publication) -> Publication:
    """Closes the review and keeps its minutes. Call it inside a transaction."""
    editing = review.editing
    if publication.id:
        reviews.set_commit(editing, publication)
        return publication
    number_the_draft(review)
    # A decision that was taken during the push stays open, for the next review to see.
    last_decision = max(decision.id for decision in review.decisions)
    stored = reviews.add_publication(
        editing, publication._replace(published_at=time.time()), last_decision
    )
    keep_minutes(review, stored)
    return stored

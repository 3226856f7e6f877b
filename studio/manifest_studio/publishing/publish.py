"""Publishing: a commit on a new branch if there is a repository, and a record of the version."""

import re
import threading
import time
from functools import partial
from itertools import count
from pathlib import Path

from manifest_server.errors import ExplainedError
from manifest_server.manifest.project import BINDING_FILE, MANIFEST_FILE, is_content
from manifest_server.words import listed, printable
from manifest_studio.diff.wording import release_note
from manifest_studio.export.naming import package_name
from manifest_studio.export.server import (
    RUNTIME_FOLDER,
    Files,
    project_files,
    server_files,
    without_the_offices_own,
)
from manifest_studio.people import Role
from manifest_studio.publishing import destination as destinations
from manifest_studio.publishing.incoming import Remote, incoming
from manifest_studio.publishing.readiness import readiness
from manifest_studio.review.approvals import Publication, Review, record_publication

MOST_FILE_BYTES = 50_000_000  # GitHub warns from 50 MiB, and refuses from 100

_one_at_a_time = threading.Lock()


class NotPublished(ExplainedError):
    """Nothing was published, and the draft and the review are as they were."""


def note_for(review: Review) -> str:
    if not review.publications:
        tools = listed(one.name for one in review.draft.manifest.tools)
        return printable(f"The first version, with {tools or 'no tools'}.")
    return release_note(review.changes) or "No change that a caller would notice."


def too_large(review: Review) -> list[str]:
    store, files = review.editing.workspace.files, review.draft.files
    return [name for name in files if store.path(files[name]).stat().st_size > MOST_FILE_BYTES]


def publish(shown: Review, with_server: bool = False) -> Publication:
    """Publishes the content that was `shown`, and no other."""
    editing, person = shown.editing, shown.editing.person
    person.require(Role.PUBLISHER)
    person.require_name()
    with _one_at_a_time:
        review = Review.now(editing, shown.settings)
        destination = destinations.destination_of(editing, review.settings)
        _require_ready(review, shown, destination)
        version, note = review.draft.manifest.version, note_for(review)
        if not review.has_news:
            note = review.publications[0].note
        publication = Publication(
            review.revision, version, note, person.name, time.time(), "", "", ""
        )
        if destination:
            publication, destination = _pushed(
                review, Remote.fetched(editing.workspace, destination), publication, with_server
            )
        with editing.acting(Role.PUBLISHER):
            if destination:
                destinations.remember(editing, destination)
            record_publication(editing, publication)
    return publication


def is_wanted(review: Review, destination: destinations.Destination | None) -> bool:
    """There is something new, or a repository that has not had the last version."""
    if review.has_news or destination is None:
        return review.has_news
    return not (review.publications[0].commit and destination.seen)


def _require_ready(
    review: Review, shown: Review, destination: destinations.Destination | None
) -> None:
    if review.draft.fingerprint != shown.draft.fingerprint:
        raise NotPublished("The draft has just been changed. Look at this page again.")
    if not is_wanted(review, destination):
        raise NotPublished(review.status)
    if unmet := readiness(review).unmet:
        raise NotPublished(
            f"Not published. Still needed: {listed(one.title.lower() for one in unmet)}."
        )


def _pushed(
    review: Review, remote: Remote, publication: Publication, with_server: bool
) -> tuple[Publication, destinations.Destination]:
    repository, destination, target = remote.repository, remote.destination, remote.target
    news = incoming(review, remote)
    merged, clashes = news.merged_into(review.draft)
    if clashes or merged.fingerprint != review.draft.fingerprint:
        raise NotPublished(
            "Someone has changed this project in the repository. Bring their edits in first."
        )
    parent = remote.tips.get(target)
    blobs = repository.store(
        without_the_offices_own(_files(review, with_server), partial(remote.content, parent))
    )
    tree = _tree(remote, parent, blobs)
    commit, branch = _already_there(remote, review, tree, blobs)
    if commit is None:
        parents = [*filter(None, [parent]), *_unmerged(review, remote)]
        commit = repository.commit(
            tree, parents, review.editing.person, _message(review, publication)
        )
        repository.push(commit, branch)
    link = destinations.pull_request_link(destination.address, target, branch)
    seen = {name: tip for name, tip in news.seen.items() if name == target} | {branch: commit}
    return publication._replace(commit=commit, branch=branch, link=link), destination._replace(
        seen=seen
    )


def _files(review: Review, with_server: bool) -> Files:
    project = review.editing.workspace.laid_out(review.draft)
    files = server_files(project) if with_server else project_files(project)
    # All of a folder stays out, because a server with half its tables would say "no data".
    left_out = {Path(name).parts[0] for name in too_large(review)}
    return {name: content for name, content in files.items() if Path(name).parts[0] not in left_out}


def _tree(remote: Remote, parent: str | None, blobs: dict[str, str]) -> str:
    present, path = remote.files(parent), remote.destination.path
    is_project, is_export = MANIFEST_FILE in present, f"{RUNTIME_FOLDER}/cli.py" in present
    of_project = {name for name in present if is_content(name) or name == BINDING_FILE}
    ours = (of_project | {MANIFEST_FILE} if is_project else set()) | (
        blobs.keys() if is_export else set()
    )
    in_the_way = (
        of_project | {name for name in blobs if present.get(name, blobs[name]) != blobs[name]}
    ) - ours
    if in_the_way:
        raise NotPublished(
            "That folder of the repository already has its own "
            f"{listed(sorted(in_the_way), most=5)}. "
            "Publish to another folder."
        )
    has_runtime = any(name.startswith(f"{RUNTIME_FOLDER}/") for name in blobs)
    old_runtime = {
        name for name in present if has_runtime and name.startswith(f"{RUNTIME_FOLDER}/")
    }
    gone = (of_project | old_runtime) - blobs.keys()
    tree = remote.repository.tree(
        parent, {path(name): blob for name, blob in blobs.items()}, map(path, gone)
    )
    changed = remote.repository.changed_paths(parent, tree) if parent else []
    if outside := set(changed) - set(map(path, gone | blobs.keys())):
        raise NotPublished(
            f"The repository has {listed(sorted(outside))} where a folder is needed."
        )
    return tree


def _already_there(
    remote: Remote, review: Review, tree: str, blobs: dict[str, str]
) -> tuple[str | None, str]:
    """The branch to use, and its commit if a push that seemed to fail did arrive."""
    parent = remote.tips.get(remote.target)
    if parent is None or not remote.repository.changed_paths(parent, tree):
        return parent, remote.target  # an empty repository has no branch to ask a merge into
    manifest = review.draft.manifest
    version = ".".join(re.findall(r"[A-Za-z0-9]+", manifest.version)).removesuffix(".lock")[:40]
    first = f"manifest-{package_name(manifest)}-{version or 'new'}"
    names = (first if number == 1 else f"{first}-{number}" for number in count(1))
    tips = ((remote.tips.get(name), name) for name in names)
    return next(
        (tip, name) for tip, name in tips if not tip or blobs.items() <= remote.files(tip).items()
    )


def _unmerged(review: Review, remote: Remote) -> list[str]:
    """The last publication, if it still waits, so that the two can be merged in either order."""
    last, parent = review.publications[:1], remote.tips.get(remote.target)
    is_untouched = last and parent and remote.tips.get(last[0].branch) == last[0].commit
    return (
        [last[0].commit]
        if is_untouched and parent and not remote.repository.contains(parent, last[0].commit)
        else []
    )


def _message(review: Review, publication: Publication) -> str:
    subject = printable(f"Publish {review.draft.manifest.server} {publication.version}")
    approvers = (
        printable(f"{one.author} <{one.email}>" if one.email else one.author)
        for one in review.approvals
    )
    trailers = "".join(f"Approved-by: {approver}\n" for approver in approvers)
    return f"{subject}\n\n{publication.note}\n\n{trailers}"

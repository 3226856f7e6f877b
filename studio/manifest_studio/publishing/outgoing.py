"""Prepares the commit that holds a version, and chooses its branch."""

import re
from itertools import count
from pathlib import Path
from typing import NamedTuple

from manifest_server.common.errors import ExplainedError
from manifest_server.common.messages import sentences, tr
from manifest_server.common.words import listed, printable
from manifest_server.manifest import BINDING_FILE, MANIFEST_FILE
from manifest_studio.export.files import Files
from manifest_studio.export.naming import package_name
from manifest_studio.export.server import project_files, server_files
from manifest_studio.export.updating import is_project_file, update_of
from manifest_studio.publishing.destination import projects_sharing
from manifest_studio.publishing.incoming import Remote, incoming_edits
from manifest_studio.review.approvals import Review
from manifest_studio.workspace.destinations import Destination

MOST_FILE_BYTES = 50_000_000  # GitHub warns from 50 MiB, and refuses from 100

_BRANCH_PREFIX = "manifest-"
_YAML_MANIFESTS = {"tool_manifest.yaml", "tool_manifest.yml"}

Blobs = dict[str, str]
"""Holds git's name for the content of each file, by its path in the project's folder."""


class NotPublished(ExplainedError):
    """Nothing was published, and the draft and the review are as they were."""


class FolderShared(NotPublished):
    """Another project publishes into the same folder, and the officer has not yet accepted that."""

    def __init__(self, warning: str) -> None:
        super().__init__(sentences(tr("Not published."), warning))
        self.warning = warning


class PreparedCommit(NamedTuple):
    """Describes a commit that is ready in our copy of the repository."""

    commit: str
    branch: str
    is_there: bool
    """The repository has it already, from a push that seemed to fail."""
    notice: str
    destination: Destination
    """This is as it will be once the commit is pushed."""


def oversized_files(review: Review) -> list[str]:
    store, files = review.editing.workspace.files, review.draft.files
    return [name for name in files if store.path(files[name]).stat().st_size > MOST_FILE_BYTES]


def sharing_warning(review: Review, destination: Destination) -> str:
    """Names the workspace's other projects in the same folder, or is empty if there are none."""
    if not (names := projects_sharing(review.editing, destination)):
        return ""
    return tr(
        "This folder of the repository is also used by the project {names}. "
        "Each would replace what the other has published.",
        names=listed(names),
    )


def prepare(
    review: Review, remote: Remote, note: str, add_server: bool, share_folder: bool
) -> PreparedCommit:
    """Makes the commit. A server already in the folder is updated, whatever `add_server` says."""
    repository, parent = remote.repository, remote.tips.get(remote.target)
    if not share_folder and (warning := sharing_warning(review, remote.destination)):
        raise FolderShared(warning)
    seen = _require_edits_brought_in(review, remote)
    present = _present_files(review, remote)
    existing = remote.existing(present)
    with_server = add_server or existing.has_server
    files = _files_to_publish(review, with_server)
    if not existing.has_server:
        _require_room(present, repository.store(files))
    update = update_of(existing, files, with_server)
    written = repository.store(update.write)
    blobs = {name: blob for name, blob in present.items() if name not in update.remove} | written
    tree = _write_tree(remote, blobs)
    commit, branch = _commit_and_branch(remote, review, tree, written)
    is_there = commit is not None
    if commit is None:
        if not share_folder:
            _require_no_rival(review, remote)
        parents = [*filter(None, [parent]), *_unmerged_publication(review, remote)]
        message = _commit_message(review, note, update.notice)
        commit = repository.commit(tree, parents, review.editing.person, message)
    destination = remote.destination._replace(seen=seen | {branch: commit}, has_server=with_server)
    return PreparedCommit(commit, branch, is_there, update.notice, destination)


def _require_edits_brought_in(review: Review, remote: Remote) -> dict[str, str]:
    """Returns the tip of the target branch by its name, if the repository has any branch."""
    edits, draft = incoming_edits(review, remote), review.numbered_draft
    merged, clashes = edits.merged_into(review.draft)
    if clashes or merged.fingerprint not in (review.draft.fingerprint, draft.fingerprint):
        if remote.destination.seen:
            raise NotPublished(
                tr(
                    "Someone has changed this project in the repository. "
                    "Bring their edits in first."
                )
            )
        raise NotPublished(
            tr(
                "That folder of the repository already holds a project. If it is this one, bring "
                "in the repository's edits first. Otherwise publish to another folder."
            )
        )
    return {branch: tip for branch, tip in edits.seen.items() if branch == remote.target}


def _require_no_rival(review: Review, remote: Remote) -> None:
    """Looks for another studio's first publication, which is on no branch that we follow."""
    if MANIFEST_FILE in remote.files(remote.tips.get(remote.target)):
        return
    ours = {publication.branch for publication in review.publications}
    for branch, tip in remote.tips.items():
        is_foreign = branch.startswith(_BRANCH_PREFIX) and branch not in ours
        if is_foreign and MANIFEST_FILE in remote.files(tip):
            raise FolderShared(
                tr(
                    "The branch {branch} already puts a project into this folder of the "
                    "repository, and is waiting to be merged.",
                    branch=branch,
                )
            )


def _present_files(review: Review, remote: Remote) -> Blobs:
    """Returns the folder on the target branch, as it will be once the last publication is merged.

    IT may have written on that publication's branch, and it may be the one that adds the server.
    """
    parent = remote.tips.get(remote.target)
    on_target, last = remote.files(parent), review.last_publication
    tip = remote.tips.get(last.branch) if last else None
    if not (last and parent and tip and last.branch in remote.destination.seen):
        return on_target
    if remote.version_at(parent) == last.version:  # merged, perhaps by a squash
        return on_target
    on_branch, base = remote.files(tip), remote.files(remote.repository.merge_base(parent, tip))
    merged = {
        name: on_branch.get(name) if on_target.get(name) == base.get(name) else on_target.get(name)
        for name in on_target | on_branch
    }
    return {name: blob for name, blob in merged.items() if blob}


def _files_to_publish(review: Review, with_server: bool) -> Files:
    project = review.editing.workspace.laid_out(review.numbered_draft)
    files = server_files(project) if with_server else project_files(project)
    # All of a folder stays out, because a server with half its tables would say "no data".
    left_out = {Path(name).parts[0] for name in oversized_files(review)}
    return {name: content for name, content in files.items() if Path(name).parts[0] not in left_out}


def _require_room(present: Blobs, blobs: Blobs) -> None:
    """Refuses a folder where files that are not the studio's would be replaced or set aside."""
    in_the_way = {name for name in blobs if present.get(name, blobs[name]) != blobs[name]}
    project = set(filter(is_project_file, present))
    if MANIFEST_FILE in present:
        in_the_way -= {*project, BINDING_FILE}
    else:
        in_the_way |= project | (_YAML_MANIFESTS & present.keys())
    if in_the_way:
        raise NotPublished(
            tr(
                "That folder of the repository already has its own {files}. "
                "Publish to another folder.",
                files=listed(sorted(in_the_way), most=5),
            )
        )


def _write_tree(remote: Remote, blobs: Blobs) -> str:
    """Returns the target branch's tree, with `blobs` as the plain files of the project's folder."""
    parent, path = remote.tips.get(remote.target), remote.destination.path
    on_target = remote.files(parent)
    # Only what differs is put, so that a script of IT's stays executable.
    put = {path(name): blob for name, blob in blobs.items() if on_target.get(name) != blob}
    gone = set(map(path, on_target.keys() - blobs.keys()))
    tree = remote.repository.write_tree(parent, put, gone)
    changed = remote.repository.changed_paths(parent, tree) if parent else []
    if outside := set(changed) - gone - put.keys():
        raise NotPublished(
            tr(
                "The repository has {files} where a folder is needed.",
                files=listed(sorted(outside)),
            )
        )
    return tree


def _commit_and_branch(
    remote: Remote, review: Review, tree: str, blobs: Blobs
) -> tuple[str | None, str]:
    """Returns the commit of a push that seemed to fail but arrived, and the branch to use."""
    parent = remote.tips.get(remote.target)
    if parent is None or not remote.repository.changed_paths(parent, tree):
        return parent, remote.target  # an empty repository has no branch to ask a merge into
    manifest = review.numbered_draft.manifest
    version = ".".join(re.findall(r"[A-Za-z0-9]+", manifest.version)).removesuffix(".lock")[:40]
    first = f"{_BRANCH_PREFIX}{package_name(manifest)}-{version or 'new'}"
    names = (first if number == 1 else f"{first}-{number}" for number in count(1))
    tips = ((remote.tips.get(name), name) for name in names)
    return next(
        (tip, name) for tip, name in tips if not tip or blobs.items() <= remote.files(tip).items()
    )


def _unmerged_publication(review: Review, remote: Remote) -> list[str]:
    """Returns the last publication's commit if it still waits, so either can be merged first."""
    last, parent = review.last_publication, remote.tips.get(remote.target)
    if not (last and parent and remote.tips.get(last.branch) == last.commit):
        return []
    return [] if remote.repository.contains(parent, last.commit) else [last.commit]


def _commit_message(review: Review, note: str, notice: str) -> str:
    """Writes English whoever publishes, with the note in the project's language."""
    subject = printable(f"Publish {review.draft.manifest.server} {review.proposed_version}")
    approved = review if review.has_news else review.of_version(review.publications[0])
    approvers = (
        f"{approval.author} <{approval.email}>" if approval.email else approval.author
        for approval in approved.approvals
    )
    trailers = "".join(f"Approved-by: {printable(approver)}\n" for approver in approvers)
    return "\n\n".join(filter(None, (subject, note, printable(notice), trailers)))

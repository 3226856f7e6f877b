"""Opens a project from the repository, and takes a developer's edits into the draft."""

import time
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeVar

from manifest_server.common import git_lfs
from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.values import ABSENT, JsonObject
from manifest_server.manifest import (
    BINDING_FILE,
    MANIFEST_FILE,
    MAX_BYTES,
    Binding,
    is_content_path,
    parse_binding,
)
from manifest_studio import projects
from manifest_studio.design.diff.alignment import align_keys
from manifest_studio.design.draft import NAME_KEYS, Address, Draft
from manifest_studio.design.edits import fields, items
from manifest_studio.design.edits.items import require_item
from manifest_studio.design.labels import label
from manifest_studio.design.merge import MergeConflict, merge
from manifest_studio.export.updating import Existing
from manifest_studio.people import REPOSITORY, NotAllowed, Person, Role
from manifest_studio.publishing.destination import (
    checked_address,
    destination_of,
    is_allowed_folder,
    operators_address,
    require_free_choice,
)
from manifest_studio.publishing.git import Repository
from manifest_studio.publishing.lock import publishing_lock
from manifest_studio.review.approvals import EMPTY_DRAFT, Review
from manifest_studio.settings import Settings
from manifest_studio.workspace import Workspace, destinations, reviews
from manifest_studio.workspace.destinations import Destination
from manifest_studio.workspace.editing import Conflict, Editing
from manifest_studio.workspace.reviews import Publication

_T = TypeVar("_T")


class Remote(NamedTuple):
    """Holds the repository's branches as just fetched, and names the one to merge into."""

    repository: Repository
    destination: Destination
    tips: dict[str, str]
    target: str

    @classmethod
    def fetched(cls, workspace: Workspace, destination: Destination) -> "Remote":
        repository = Repository(workspace.folder, destination.address)
        tips = repository.fetch()
        target = destination.branch or repository.default_branch(tips)
        if tips and target not in tips:
            raise InputError(tr("The repository has no branch named {branch}.", branch=target))
        return cls(repository, destination, tips, target)

    def files(self, commit: str | None) -> dict[str, str]:
        return self.repository.files(commit, self.destination.folder)

    def existing(self, blobs: Mapping[str, str]) -> Existing:
        return Existing(blobs, lambda name: self.repository.blob(blobs[name]))

    def version_at(self, commit: str | None) -> object:
        """Returns the version in the project's manifest at a commit, or None if it has none."""
        files = self.files(commit)
        return (
            _read_design(self.repository, files).get("version") if MANIFEST_FILE in files else None
        )


class IncomingEdits(NamedTuple):
    steps: list[tuple[Draft, Draft]]
    """Each moved branch gives the project as it was last seen there, and as it is now."""
    seen: dict[str, str]

    def merged_into(self, draft: Draft) -> tuple[Draft, list[MergeConflict]]:
        clashes: list[MergeConflict] = []
        for earlier, latest in self.steps:
            base = align_keys(earlier, draft)
            known = {name: draft.content[name] | base.content[name] for name in NAME_KEYS}
            draft, new_clashes = merge(base, draft, align_keys(latest, Draft(base.content | known)))
            clashes += new_clashes
        return draft, clashes


def incoming_edits(review: Review, remote: Remote) -> IncomingEdits:
    """Returns the edits on the target branch, and on the last publication's while it is open."""
    workspace, steps, seen = review.editing.workspace, [], {}
    for branch in dict.fromkeys([remote.target, *remote.destination.seen]):
        if (tip := remote.tips.get(branch)) is None:
            continue
        seen[branch], last = tip, remote.destination.seen.get(branch)
        files = remote.files(tip)
        if tip == last or MANIFEST_FILE not in files:
            continue
        now = _read_draft(workspace, remote.repository, files)
        earlier = remote.files(_common_ground(review, remote, tip, last, now))
        if earlier != files:
            was = (
                _read_draft(workspace, remote.repository, earlier, is_past=True)
                if MANIFEST_FILE in earlier
                else EMPTY_DRAFT
            )
            steps.append((was, now))
    return IncomingEdits(steps, seen)


def _common_ground(
    review: Review, remote: Remote, tip: str, last: str | None, now: Draft
) -> str | None:
    """Returns the latest commit that both the draft and the branch have built on.

    A publication that has been merged since `last` is one. A squash hides that from git, and then
    the version number tells it.
    """
    repository = remote.repository
    last = last if last and repository.has_commit(last) else None
    version = remote.version_at(last)
    for published in review.publications:
        if published.version == version:
            break
        if published.commit and repository.has_commit(published.commit):
            if last and repository.contains(last, published.commit):
                break
            if published.version == now.manifest.version or repository.contains(
                tip, published.commit
            ):
                return published.commit
    return last


def _parse_file(
    repository: Repository, files: Mapping[str, str], name: str, parse: Callable[[bytes, str], _T]
) -> _T:
    with repository.blob(files[name]) as stream:
        content = stream.read(MAX_BYTES + 1)
    try:
        return parse(content, name)
    except InputError as error:
        raise InputError(tr("In the repository: {fault}", fault=str(error))) from None


def _read_design(repository: Repository, files: Mapping[str, str]) -> JsonObject:
    return _parse_file(repository, files, MANIFEST_FILE, projects.open_manifest)


def _read_draft(
    workspace: Workspace, repository: Repository, files: Mapping[str, str], is_past: bool = False
) -> Draft:
    """Reads a project. A past one is only compared with, so its Git LFS pointers stop nothing."""
    binding = Binding({})
    if BINDING_FILE in files:
        binding = _parse_file(repository, files, BINDING_FILE, parse_binding)
    digests = {}
    for name in filter(is_content_path, files):
        with repository.blob(files[name]) as stream:
            if not is_past and git_lfs.is_pointer(stream.read(git_lfs.START_BYTES)):
                raise InputError(
                    tr(
                        "The repository's {file} is a Git LFS pointer, and not the file itself. "
                        "The studio cannot read Git LFS. Ask IT to keep this project's files in "
                        "plain git.",
                        file=name,
                    )
                )
            stream.seek(0)
            digests[name] = workspace.files.add(stream)
    return projects.with_questions_read(
        workspace, Draft.of(_read_design(repository, files), binding, digests)
    )


def bring_in(editing: Editing, settings: Settings) -> bool:
    """Merges the repository's edits into the draft, and says whether there were any."""
    editing.person.require(Role.EDITOR)
    with publishing_lock(editing.workspace):
        return _bring_in(editing, settings)


def _bring_in(editing: Editing, settings: Settings) -> bool:
    destination = destination_of(editing, settings)
    if destination is None:
        raise InputError(tr("This project has no repository."))
    edits = incoming_edits(
        Review.now(editing, settings), Remote.fetched(editing.workspace, destination)
    )
    with editing.acting():
        before, theirs = editing.draft(), _as_repository(editing)
        merged, clashes = edits.merged_into(before)
        if is_changed := merged.fingerprint != before.fingerprint:
            theirs.apply(tr("Brought in the repository's edits"), lambda _: merged)
        for clash in clashes:
            theirs.keep_conflict(*clash)
        destinations.save(editing, destination._replace(seen=edits.seen))
    return is_changed or bool(clashes)


def _as_repository(editing: Editing) -> Editing:
    return Editing(editing.workspace, editing.project, REPOSITORY)


def clashes(editing: Editing) -> list[Conflict]:
    """Returns the repository's values that met others in the draft. Any editor may choose."""
    return _as_repository(editing).conflicts()


def settle(editing: Editing, address: Address, take_repositorys: bool) -> None:
    with editing.acting():
        clash = _as_repository(editing).conflict_at(address)
        _as_repository(editing).forget_conflict(address)
        if clash and take_repositorys:
            summary = tr(
                "Took the repository's version of {field}", field=label(address, editing.draft())
            )
            editing.apply(summary, lambda draft: _with_value(draft, address, clash.value))


def _with_value(draft: Draft, address: Address, value: object) -> Draft:
    if address != (holder := fields.holder_of(address)):
        require_item(draft, holder)
    if fields.is_name(address) and address[0] in NAME_KEYS and isinstance(value, str):
        return fields.write(draft, address, value)
    return items.remove(draft, address) if value is ABSENT else draft.set(address, value)


def _fetch_if_allowed(
    workspace: Workspace, person: Person, settings: Settings, address: str
) -> Remote:
    person.require(Role.EDITOR)
    if settings.repository:
        address = operators_address(settings)
    else:
        require_free_choice(settings)
    branch = settings.repository.branch if settings.repository else ""
    return Remote.fetched(workspace, Destination(checked_address(address), "", branch, {}))


def project_folders(
    workspace: Workspace, person: Person, settings: Settings, address: str
) -> list[str]:
    remote = _fetch_if_allowed(workspace, person, settings, address)
    paths = (path.rpartition("/") for path in remote.files(remote.tips.get(remote.target)))
    folders = (folder for folder, _, name in paths if name == MANIFEST_FILE)
    return [folder for folder in folders if is_allowed_folder(settings, folder)]


def open_project(
    workspace: Workspace, person: Person, settings: Settings, address: str, folder: str
) -> str:
    """Starts a project and returns its id. What the repository holds counts as published."""
    remote = _fetch_if_allowed(workspace, person, settings, address)
    if not is_allowed_folder(settings, folder):
        raise NotAllowed(tr("That folder is not one of those that this studio works in."))
    tip = remote.tips.get(remote.target, "")
    files = remote.repository.files(tip, folder)
    if MANIFEST_FILE not in files:
        raise InputError(tr("That folder of the repository has no {file}.", file=MANIFEST_FILE))
    draft = _read_draft(workspace, remote.repository, files)
    with workspace.transaction():
        project = projects.create(workspace, person, draft.manifest.server or folder, draft)
        editing = Editing(workspace, project, person)
        destination = remote.destination._replace(
            folder=folder, seen={remote.target: tip}, has_server=remote.existing(files).has_server
        )
        destinations.save(editing, destination)
        publication = Publication(
            workspace.head(project),
            draft.manifest.version,
            tr("Opened from the repository."),
            REPOSITORY.name,
            time.time(),
            commit=tip,
            branch=remote.target,
            is_from_repository=True,
        )
        reviews.add_publication(editing, publication, last_decision=0)
    return project

"""Tells a draft's content from its version number, and from edits that change nothing."""

from contextlib import suppress

from manifest_server.common.errors import InputError
from manifest_studio.catalog.contents import contents_of
from manifest_studio.catalog.figures.changes import REWRITTEN, SHARED, SHARED_TITLE
from manifest_studio.design.diff import Bump, Change
from manifest_studio.design.diff.changes import DATA
from manifest_studio.design.draft import SERVER, Address, Draft, item_of
from manifest_studio.design.labels import item_label
from manifest_studio.review.comparing import ProjectDifferences
from manifest_studio.workspace import Workspace


def with_version(draft: Draft, version: str) -> Draft:
    return draft if draft.manifest.version == version else draft.set((*SERVER, "version"), version)


def subject_of(address: Address) -> Address:
    """Returns the table, tool, resource or prompt that a review discusses a change under."""
    return address[:2] if address[0] == DATA else item_of(address)


def title_of(subject: Address, workspace: Workspace, *drafts: Draft) -> str:
    """Names a subject as the first draft that has it does."""
    if subject[0] != DATA:
        return item_label(subject, *drafts)
    if subject[1] == SHARED:
        return SHARED_TITLE
    for draft in drafts:
        with suppress(InputError):
            if table := contents_of(workspace, draft).table(subject[1]):
                return table.title
    return subject[1]


def real_changes(workspace: Workspace, old: Draft, new: Draft) -> list[Change]:
    """Returns the changes between two states of a draft that a model or a caller would notice.

    The version number, spacing, accepted warnings, the trial's questions and data that was only
    written again are left out.
    """
    return list(filter(_is_real, ProjectDifferences.between(workspace, old, new).changes))


def _is_real(change: Change) -> bool:
    is_spacing = (
        isinstance(change.old, str)
        and isinstance(change.new, str)
        and change.old.split() == change.new.split()
    )
    is_never_served = change.address[0] == "questions" or change.address in (
        (*SERVER, "accepted"),
        REWRITTEN,
    )
    return change.bump > Bump.NONE and not is_spacing and not is_never_served

"""A draft's content, as distinct from its version number and from edits that change nothing."""

from manifest_studio.diff import Bump, Change, changes_between
from manifest_studio.draft import SERVER, Draft


def numbered(draft: Draft, version: str) -> Draft:
    return draft if draft.manifest.version == version else draft.set((*SERVER, "version"), version)


def real_changes(old: Draft, new: Draft) -> list[Change]:
    """The changes that a model or a caller would notice, between two states of one draft.

    The version number, spacing, accepted warnings and the trial's questions are left out.
    """
    return [change for change in changes_between(old, new, by_key=True) if _is_real(change)]


def _is_real(change: Change) -> bool:
    is_spacing = (
        isinstance(change.old, str)
        and isinstance(change.new, str)
        and change.old.split() == change.new.split()
    )
    is_never_served = change.address[0] == "questions" or change.address == (*SERVER, "accepted")
    return change.bump > Bump.NONE and not is_spacing and not is_never_served

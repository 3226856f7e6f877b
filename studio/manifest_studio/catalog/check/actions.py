"""Acting on a finding of the whole check: where it leads, its fix, and its acceptance."""

from collections.abc import Sequence

from manifest_server.check import Finding
from manifest_studio.catalog.check.binding_rules import EARLIER_WORDING, SOURCE_UNUSABLE
from manifest_studio.catalog.check.engine import check_draft
from manifest_studio.catalog.contents import contents_of
from manifest_studio.design.diff.changes import DATA
from manifest_studio.design.draft import Address, Draft, item_of
from manifest_studio.design.edits import fixes, upgrades
from manifest_studio.design.labels import item_label
from manifest_studio.workspace import Workspace
from manifest_studio.workspace.editing import Editing


def subject_of(draft: Draft, finding: Finding) -> Address:
    """Gives the tool, resource, prompt or table that a finding is about, or else the server."""
    if _is_on_data(finding):
        return DATA, str(finding.place[1])
    return item_of(draft.address_of(finding.place))


def remedy_of(draft: Draft, finding: Finding) -> Address:
    """Gives the place where a finding is mended."""
    place = finding.remedy or finding.place
    if _is_on_data(finding) or finding.rule == SOURCE_UNUSABLE.id:
        return tuple(map(str, place))
    return draft.address_of(place)


def _is_on_data(finding: Finding) -> bool:
    """A manifest may have a key of that name too."""
    return finding.place[:1] == (DATA,) and bool(finding.origin or finding.remedy)


def subject_label(workspace: Workspace, draft: Draft, finding: Finding) -> str:
    subject = subject_of(draft, finding)
    if subject[0] != DATA:
        return item_label(subject, draft)
    table = contents_of(workspace, draft).table(subject[1]) if subject[1] else None
    return table.title if table else "the data"


def apply_fix(editing: Editing, finding: Finding) -> None:
    def mended(draft: Draft) -> Draft:
        # It changes the binding as well, which a fix's own changes cannot say.
        if finding.rule == EARLIER_WORDING.id:
            return upgrades.upgrade_design(draft)
        return fixes.apply_fix(draft, finding)

    if finding.fix:
        where = subject_label(editing.workspace, editing.draft(), finding)
        editing.apply(f"{finding.fix.label}, in {where}", mended)


def accept(editing: Editing, findings: Sequence[Finding], reason: str) -> None:
    """Accepts one warning, or several of one rule, as one step."""
    first, workspace = findings[0], editing.workspace
    what = f"Accepted {len(findings)} warnings: {first.title}"
    if len(findings) == 1:
        where = subject_label(workspace, editing.draft(), first)
        what = f"Accepted a warning on {where}: {first.title}"
    editing.apply(
        what, lambda draft: fixes.accept(draft, findings, reason, check_draft(workspace, draft))
    )


def reopen(editing: Editing, finding: Finding) -> None:
    workspace = editing.workspace
    editing.apply(
        f"Reopened a warning: {finding.title}",
        lambda draft: fixes.withdraw_acceptance(draft, finding, check_draft(workspace, draft)),
    )

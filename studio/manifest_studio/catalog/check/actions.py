"""Tells where a finding leads, applies its fix, and accepts it."""

from collections.abc import Sequence

from manifest_server.check import Finding
from manifest_server.common.messages import tr, trc, trn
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
    """Returns the tool, resource, prompt or table that a finding is about, or the server."""
    if _is_on_data(finding):
        return DATA, str(finding.place[1])
    return item_of(draft.address_of(finding.place))


def remedy_of(draft: Draft, finding: Finding) -> Address:
    """Returns the address at which a finding is mended."""
    place = finding.remedy or finding.place
    if _is_on_data(finding) or finding.rule == SOURCE_UNUSABLE.id:
        return tuple(map(str, place))
    return draft.address_of(place)


def _is_on_data(finding: Finding) -> bool:
    """The place alone does not tell, because a manifest may have a key "data" too."""
    return finding.place[:1] == (DATA,) and bool(finding.origin or finding.remedy)


def subject_label(workspace: Workspace, draft: Draft, finding: Finding) -> str:
    """Returns the name by which an officer knows a finding's subject."""
    subject = subject_of(draft, finding)
    if subject[0] != DATA:
        return item_label(subject, draft)
    table = contents_of(workspace, draft).table(subject[1]) if subject[1] else None
    return table.title if table else trc("the subject of a finding", "the data")


def apply_fix(editing: Editing, finding: Finding) -> None:
    def mend(draft: Draft) -> Draft:
        # It changes the binding as well, which a fix's own changes cannot say.
        if finding.rule == EARLIER_WORDING.id:
            return upgrades.upgrade_design(draft)
        return fixes.apply_fix(draft, finding)

    if finding.fix:
        subject = subject_label(editing.workspace, editing.draft(), finding)
        editing.apply(tr("{fix}, in {subject}", fix=finding.fix.label, subject=subject), mend)


def accept(editing: Editing, findings: Sequence[Finding], reason: str) -> None:
    """Accepts one warning, or several of one rule, as one step."""
    first, workspace = findings[0], editing.workspace
    if len(findings) == 1:
        subject = subject_label(workspace, editing.draft(), first)
        summary = tr("Accepted a warning on {subject}: {title}", subject=subject, title=first.title)
    else:
        summary = trn(
            "Accepted {count} warning: {title}",
            "Accepted {count} warnings: {title}",
            len(findings),
            title=first.title,
        )
    editing.apply(
        summary, lambda draft: fixes.accept(draft, findings, reason, check_draft(workspace, draft))
    )


def reopen(editing: Editing, finding: Finding) -> None:
    workspace = editing.workspace
    editing.apply(
        tr("Reopened a warning: {title}", title=finding.title),
        lambda draft: fixes.withdraw_acceptance(draft, finding, check_draft(workspace, draft)),
    )

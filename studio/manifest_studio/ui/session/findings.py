"""The check's findings are grouped by the item or table that they are about."""

from manifest_server.check import Finding
from manifest_studio.catalog import check
from manifest_studio.design.draft import Address, Draft
from manifest_studio.workspace import Workspace

BySubject = dict[Address, list[Finding]]


def by_subject(workspace: Workspace, draft: Draft) -> BySubject:
    """Returns the findings, accepted ones included, under the item or table that they are about."""
    subjects: BySubject = {}
    for finding in check.check_draft(workspace, draft):
        subjects.setdefault(check.subject_of(draft, finding), []).append(finding)
    return subjects

"""Makes and keeps the last comparison of a draft with a running server."""

import time
from typing import NamedTuple

from manifest_server.check import tally
from manifest_server.common.messages import sentences, tr
from manifest_server.manifest import list_tools
from manifest_server.outbound.hosts import Hosts
from manifest_studio.design.draft import Draft, digest_of
from manifest_studio.people import Role
from manifest_studio.publishing.agreement.comparison import compare
from manifest_studio.workspace import comparisons
from manifest_studio.workspace.editing import Editing


class LastComparison(NamedTuple):
    address: str
    created_at: float
    summary: str
    differences: list[str]
    findings: list[str]
    is_current: bool
    """The design is still what it was then."""


def _design_digest(draft: Draft) -> str:
    """Returns a digest of what is compared. The version is left out, as publishing changes it."""
    others = [item.raw for item in (*draft.manifest.resources, *draft.manifest.prompts)]
    return digest_of([list_tools(draft.project()), others])


def compare_and_record(editing: Editing, address: str, hosts: Hosts) -> None:
    editing.person.require(Role.EDITOR)
    draft = editing.draft()
    agreement = compare(draft.project(), address, hosts)
    findings: list[str] = [
        tr("{name}: {message}", name=finding.tool or tr("The server"), message=finding.message)
        for finding in agreement.findings
    ]
    summary = sentences(
        agreement.summary(),
        tr("The design check on its own listing: {tally}.", tally=tally(agreement.findings)),
    )
    differences, design = list(map(str, agreement.differences)), _design_digest(draft)
    comparisons.save(
        editing,
        comparisons.Comparison(
            address.strip(), time.time(), design, summary, differences, findings
        ),
    )


def last_comparison(editing: Editing, draft: Draft) -> LastComparison | None:
    if (last := comparisons.last_comparison(editing)) is None:
        return None
    is_current = last.design == _design_digest(draft)
    return LastComparison(
        last.address, last.created_at, last.summary, last.differences, last.findings, is_current
    )

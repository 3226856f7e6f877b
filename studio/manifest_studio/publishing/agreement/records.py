"""The last comparison of a draft with a running server."""

import time
from typing import NamedTuple

from manifest_server.check import tally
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


def _what_is_compared(draft: Draft) -> str:
    """Without the version, which approving changes."""
    manifest = draft.manifest
    return digest_of(
        [list_tools(draft.project()), [one.raw for one in (*manifest.resources, *manifest.prompts)]]
    )


def compare_and_record(editing: Editing, address: str, hosts: Hosts) -> None:
    editing.person.require(Role.EDITOR)
    draft = editing.draft()
    agreement = compare(draft.project(), address, hosts)
    findings = [f"{one.tool or 'The server'}: {one.message}" for one in agreement.findings]
    summary = (
        f"{agreement.summary()} The design check on its own listing: {tally(agreement.findings)}."
    )
    differences, design = list(map(str, agreement.differences)), _what_is_compared(draft)
    comparisons.save(
        editing,
        comparisons.Comparison(
            address.strip(), time.time(), design, summary, differences, findings
        ),
    )


def last_comparison(editing: Editing, draft: Draft) -> LastComparison | None:
    if (last := comparisons.last_comparison(editing)) is None:
        return None
    is_current = last.design == _what_is_compared(draft)
    return LastComparison(
        last.address, last.created_at, last.summary, last.differences, last.findings, is_current
    )

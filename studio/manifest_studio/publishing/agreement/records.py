"""The last comparison of a draft with a running server."""

import json
import time
from typing import NamedTuple

from manifest_server.check import tally
from manifest_server.common.values import compact
from manifest_server.manifest import list_tools
from manifest_server.outbound.hosts import Hosts
from manifest_studio.design.draft import Draft, digest_of
from manifest_studio.people import Role
from manifest_studio.publishing.agreement import compare
from manifest_studio.workspace.editing import Editing


class Comparison(NamedTuple):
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
    result = compact([summary, list(map(str, agreement.differences)), findings])
    with editing.acting() as database:
        database.rows(
            "INSERT OR REPLACE INTO comparisons VALUES (?, ?, ?, ?, ?)",
            *(editing.project, address.strip(), time.time(), _what_is_compared(draft), result),
        )


def last_comparison(editing: Editing, draft: Draft) -> Comparison | None:
    query = "SELECT address, at, design, result FROM comparisons WHERE project = ?"
    if (row := editing.workspace.database.row(query, editing.project)) is None:
        return None
    summary, differences, findings = json.loads(row[3])
    return Comparison(
        row[0], row[1], summary, differences, findings, row[2] == _what_is_compared(draft)
    )

"""Writes the check's findings as HTML, for a drawing and for the route that answers typing."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from manifest_server.check import SEVERITIES, Finding, Severity
from manifest_server.common.words import counted
from manifest_server.runtime import ANSWERED_BY
from manifest_studio.catalog import check
from manifest_studio.common.markup import Html, join_html, tag
from manifest_studio.design.draft import SERVER, Address, Draft, digest_of
from manifest_studio.ui.session.findings import BySubject, by_subject
from manifest_studio.ui.widgets.text import action, note
from manifest_studio.workspace import Workspace

_MOST_SHOWN = 12


class FindingAction(StrEnum):
    """Says what a button beside a finding does."""

    GO = "go"
    FIX = "fix"
    ACCEPT = "accept"
    REOPEN = "reopen"


def identity(draft: Draft, finding: Finding) -> str:
    """Returns a finding's id. With a position, a click could land on a finding that moved there."""
    where = check.subject_of(draft, finding), finding.place[2:]
    return digest_of([finding.rule, where, finding.cause or finding.detail])[:16]


def link_label(remedy: Address) -> str:
    if remedy[0] == check.DATA:
        return "Go to Data" if len(remedy) == 2 else "Go there"
    return "Go to Answered by" if remedy[-1] == ANSWERED_BY else "Go to the field"


def totals(findings: list[Finding]) -> Html:
    counts = Counter(finding.severity for finding in findings if not finding.accepted_because)
    chips = [
        tag(
            "span",
            counted(counts[name], name),
            css=f"ms-chip ms-{name if counts[name] else 'plain'}",
        )
        for name in SEVERITIES
        if counts[name] or name is not Severity.SUGGESTION
    ]
    return tag(
        "div", *chips, tag("span", "in the project", css="ms-quiet"), css="ms-chips", role="status"
    )


@dataclass(frozen=True)
class Panel:
    """Writes the findings on one draft, with the buttons that the person may use."""

    workspace: Workspace
    draft: Draft
    can_edit: bool

    @cached_property
    def _findings(self) -> BySubject:
        return by_subject(self.workspace, self.draft)

    def beside(self, item: Address) -> Html:
        """Gives the totals, the findings on an item and on the server, and a way to the next."""
        findings, shown = self._findings, dict.fromkeys((item, SERVER))
        here = _by_severity([finding for key in shown for finding in findings.get(key, [])])
        elsewhere = _by_severity(
            [finding for key in findings if key not in shown for finding in findings[key]]
        )
        parts = [self.notes(here)]
        if all(finding.accepted_because for finding in here):
            parts.insert(0, self._nothing_to_mend())
        if following := next(
            (finding for finding in elsewhere if not finding.accepted_because), None
        ):
            where = check.subject_label(self.workspace, self.draft, following)
            link = self._action(
                f"Next: {following.severity} in {where}", FindingAction.GO, following
            )
            parts.append(tag("div", link, css="ms-actions"))
        heading = tag("h2", "Design check"), totals([*here, *elsewhere])
        return join_html(tag("div", *heading, css="ms-chips ms-panel-head"), *parts)

    def notes(self, findings: list[Finding]) -> Html:
        unsettled = [finding for finding in findings if not finding.accepted_because]
        parts = list(map(self._open, unsettled[:_MOST_SHOWN]))
        if len(unsettled) > _MOST_SHOWN:
            parts.append(tag("p", f"And {len(unsettled) - _MOST_SHOWN} more here.", css="ms-quiet"))
        return join_html(*parts, *(self._accepted(f) for f in findings if f.accepted_because))

    def _nothing_to_mend(self) -> Html:
        if check.is_design_alone(self.draft):
            return note(
                "suggestion",
                "Nothing to mend here. To be served, the tools still need data or a service.",
            )
        return note("good", "Nothing to mend here.")

    def _open(self, finding: Finding) -> Html:
        actions = [
            self._action(
                link_label(check.remedy_of(self.draft, finding)), FindingAction.GO, finding
            )
        ]
        if finding.fix and self.can_edit:
            actions.append(self._action(finding.fix.label, FindingAction.FIX, finding))
        if finding.severity is Severity.WARNING and self.can_edit:
            actions.append(self._action("Accept", FindingAction.ACCEPT, finding))
        return note(
            finding.severity,
            tag("strong", f"{finding.title}:"),
            f" {finding.detail}",
            tag("p", f"{finding.severity.capitalize()}. {finding.why}", css="ms-quiet"),
            tag("div", *actions, css="ms-actions"),
        )

    def _accepted(self, finding: Finding) -> Html:
        text = f"Accepted: {finding.title}. Reason: {finding.accepted_because}"
        reopen = self._action("Reopen", FindingAction.REOPEN, finding) if self.can_edit else ""
        return tag("div", tag("p", text, css="ms-quiet"), reopen, css="ms-actions")

    def _action(self, label: str, verb: FindingAction, finding: Finding) -> Html:
        return action(label, verb, identity(self.draft, finding))


def _by_severity(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))

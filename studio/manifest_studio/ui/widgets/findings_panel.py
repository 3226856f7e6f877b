"""Writes the check's findings as HTML, for a drawing and for the route that answers typing."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from manifest_server.check import SEVERITIES, Finding, Severity, wording_examples
from manifest_server.runtime import ANSWERED_BY
from manifest_studio.catalog import check
from manifest_studio.common.markup import Html, join_html, prose, tag
from manifest_studio.design.draft import SERVER, Address, Draft, digest_of
from manifest_studio.i18n import in_english, tr, trn
from manifest_studio.ui.session.findings import BySubject, by_subject
from manifest_studio.ui.widgets import states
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
    return digest_of([finding.rule, where, in_english(finding.cause or finding.detail)])[:16]


def link_label(remedy: Address) -> str:
    """Returns the label of the button that leads to where a finding is mended."""
    if remedy[0] == check.DATA:
        return tr("Go to Data") if len(remedy) == 2 else tr("Go there")
    return tr("Go to Answered by") if remedy[-1] == ANSWERED_BY else tr("Go to the field")


def _totals(findings: list[Finding]) -> Html:
    chips = [
        tag("span", severity.tally(count), css=f"ms-chip ms-{severity if count else 'plain'}")
        for severity, count in zip(SEVERITIES, states.counts(findings), strict=True)
        if count or severity is not Severity.SUGGESTION
    ]
    return tag(
        "div",
        *chips,
        tag("span", tr("in the project"), css="ms-quiet"),
        css="ms-chips",
        role="status",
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
        """Returns the totals, the findings on an item and on the server, and a way to the next."""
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
            link = self._action(_next_label(following.severity, where), FindingAction.GO, following)
            parts.append(tag("div", link, css="ms-actions"))
        heading = tag("h2", tr("Design check")), _totals([*here, *elsewhere])
        return join_html(tag("div", *heading, css="ms-chips ms-panel-head"), *parts)

    def notes(self, findings: list[Finding]) -> Html:
        unsettled = [finding for finding in findings if not finding.accepted_because]
        parts = list(map(self._open_note, unsettled[:_MOST_SHOWN]))
        if (left_out := len(unsettled) - _MOST_SHOWN) > 0:
            more = trn("And {count:,} more here.", "And {count:,} more here.", left_out)
            parts.append(tag("p", more, css="ms-quiet"))
        parts += [self._accepted_note(finding) for finding in findings if finding.accepted_because]
        return join_html(*parts)

    def _nothing_to_mend(self) -> Html:
        if check.is_design_alone(self.draft):
            return note(
                "suggestion",
                tr("Nothing to mend here. To be served, the tools still need data or a service."),
            )
        return note("good", tr("Nothing to mend here."))

    def _open_note(self, finding: Finding) -> Html:
        actions = [
            self._action(
                link_label(check.remedy_of(self.draft, finding)), FindingAction.GO, finding
            )
        ]
        if finding.fix and self.can_edit:
            actions.append(self._action(finding.fix.label, FindingAction.FIX, finding))
        if finding.severity is Severity.WARNING and self.can_edit:
            actions.append(self._action(tr("Accept"), FindingAction.ACCEPT, finding))
        return note(
            finding.severity,
            tag("strong", tr("{title}:", title=finding.title)),
            " ",
            finding.detail,
            tag("p", finding.severity.label, ". ", finding.why, css="ms-quiet"),
            _examples(finding),
            tag("div", *actions, css="ms-actions"),
        )

    def _accepted_note(self, finding: Finding) -> Html:
        text = tr(
            "Accepted: {title}. Reason: {reason}",
            title=finding.title,
            reason=finding.accepted_because,
        )
        reopen = self._action(tr("Reopen"), FindingAction.REOPEN, finding) if self.can_edit else ""
        return tag("div", tag("p", text, css="ms-quiet"), reopen, css="ms-actions")

    def _action(self, label: str, verb: FindingAction, finding: Finding) -> Html:
        return action(label, verb, identity(self.draft, finding))


def _next_label(severity: Severity, subject: str) -> str:
    if severity is Severity.ERROR:
        return tr("Next: error in {subject}", subject=subject)
    if severity is Severity.WARNING:
        return tr("Next: warning in {subject}", subject=subject)
    return tr("Next: suggestion in {subject}", subject=subject)


def _examples(finding: Finding) -> Html:
    """Returns the rule's faulty wording and the same wording put right, folded away."""
    if (examples := wording_examples(finding.rule)) is None:
        return Html("")
    return tag(
        "details",
        tag("summary", tr("See an example")),
        tag("p", tr("Not this"), css="ms-label"),
        *map(prose, examples.bad),
        tag("p", tr("But this"), css="ms-label"),
        *map(prose, examples.good),
        css="ms-examples",
    )


def _by_severity(findings: list[Finding]) -> list[Finding]:
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))

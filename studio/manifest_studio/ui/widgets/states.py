"""Sums up the findings on one thing as counts and coloured chips."""

from collections import Counter
from collections.abc import Iterable

from manifest_server.check import SEVERITIES, Finding
from manifest_server.common.words import counted
from manifest_studio.common.markup import Html, tag


def counts(findings: Iterable[Finding]) -> list[int]:
    """Gives the numbers of errors, warnings and suggestions, less those that are accepted."""
    by_severity = Counter(finding.severity for finding in findings if not finding.accepted_because)
    return [by_severity[severity] for severity in SEVERITIES]


def chips(findings: Iterable[Finding]) -> Html:
    shown = [
        tag("span", counted(count, severity), css=f"ms-chip ms-{severity}")
        for severity, count in zip(SEVERITIES, counts(findings), strict=True)
        if count
    ]
    return tag("span", *shown or [tag("span", "None", css="ms-chip ms-good")], css="ms-chips")

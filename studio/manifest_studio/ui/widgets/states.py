"""Sums up the findings on one thing as counts and coloured chips."""

from collections import Counter
from collections.abc import Iterable

from manifest_server.check import SEVERITIES, Finding
from manifest_studio.common.markup import Html, tag
from manifest_studio.i18n import trc


def counts(findings: Iterable[Finding]) -> list[int]:
    """Returns the numbers of errors, warnings and suggestions, less those that are accepted."""
    by_severity = Counter(finding.severity for finding in findings if not finding.accepted_because)
    return [by_severity[severity] for severity in SEVERITIES]


def chips(findings: Iterable[Finding]) -> Html:
    shown = [
        tag("span", severity.tally(count), css=f"ms-chip ms-{severity}")
        for severity, count in zip(SEVERITIES, counts(findings), strict=True)
        if count
    ]
    none = tag("span", trc("no findings", "None"), css="ms-chip ms-good")
    return tag("span", *shown or [none], css="ms-chips")

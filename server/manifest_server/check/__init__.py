"""The design check."""

from manifest_server.check.engine import all_findings, check_manifest, fatal_findings
from manifest_server.check.findings import Finding, acceptance_for, tally, with_acceptance
from manifest_server.check.prose import PARTS, parts_of
from manifest_server.check.reports import REPORTS, CheckResult, check_file
from manifest_server.check.rule import SEVERITIES, Fix, Put, Rename, Severity
from manifest_server.check.rules.cookbook import MAX_TOOLS, MIN_WORDS

__all__ = [
    "MAX_TOOLS",
    "MIN_WORDS",
    "PARTS",
    "REPORTS",
    "SEVERITIES",
    "CheckResult",
    "Finding",
    "Fix",
    "Put",
    "Rename",
    "Severity",
    "acceptance_for",
    "all_findings",
    "check_file",
    "check_manifest",
    "fatal_findings",
    "parts_of",
    "tally",
    "with_acceptance",
]

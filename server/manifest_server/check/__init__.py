"""Checks a manifest's design, and reports the findings."""

from manifest_server.check.engine import all_findings, check_manifest, fatal_findings
from manifest_server.check.findings import Finding, acceptance_for, tally, with_acceptance
from manifest_server.check.prose import DESCRIPTION_PARTS, description_parts
from manifest_server.check.reports import REPORTS, CheckResult, check_file
from manifest_server.check.rule import SEVERITIES, Fix, RenameKey, SetValue, Severity
from manifest_server.check.rule_examples import WordingExamples, wording_examples
from manifest_server.check.rules import RULES
from manifest_server.check.rules.cookbook import MAX_TOOLS, MIN_WORDS

__all__ = [
    "DESCRIPTION_PARTS",
    "MAX_TOOLS",
    "MIN_WORDS",
    "REPORTS",
    "RULES",
    "SEVERITIES",
    "CheckResult",
    "Finding",
    "Fix",
    "RenameKey",
    "SetValue",
    "Severity",
    "WordingExamples",
    "acceptance_for",
    "all_findings",
    "check_file",
    "check_manifest",
    "description_parts",
    "fatal_findings",
    "public",
    "tally",
    "with_acceptance",
    "wording_examples",
]

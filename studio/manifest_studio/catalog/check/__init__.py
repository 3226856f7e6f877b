"""Checks a whole project: its design, what answers its tools, and its data."""

from manifest_studio.catalog.check import binding_rules, data_findings
from manifest_studio.catalog.check.actions import (
    accept,
    apply_fix,
    remedy_of,
    reopen,
    subject_label,
    subject_of,
)
from manifest_studio.catalog.check.engine import (
    capabilities_by_source,
    check_draft,
    check_project,
    is_design_alone,
)
from manifest_studio.design.diff.changes import DATA

RULES = (*binding_rules.RULES, *data_findings.RULES)

__all__ = [
    "DATA",
    "RULES",
    "accept",
    "apply_fix",
    "capabilities_by_source",
    "check_draft",
    "check_project",
    "is_design_alone",
    "remedy_of",
    "reopen",
    "subject_label",
    "subject_of",
]

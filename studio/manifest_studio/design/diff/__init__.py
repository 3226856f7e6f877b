"""Finds what changed between two states of a design, and what that does to a caller."""

from manifest_studio.design.diff.changes import Change, changes_between
from manifest_studio.design.diff.summaries import ChangeKind
from manifest_studio.design.diff.versions import Bump, next_version, overall_bump

__all__ = [
    "Bump",
    "Change",
    "ChangeKind",
    "alignment",
    "changes",
    "changes_between",
    "next_version",
    "overall_bump",
    "versions",
    "wording",
]

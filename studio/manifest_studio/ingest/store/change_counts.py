"""Counts what a load does to the figures that a project already has."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from enum import StrEnum

from manifest_studio.ingest.store.far_revisions import FarRevisions

MOST_REVISIONS = 20
MOST_REPEATS = 10_000


class MergeOutcome(StrEnum):
    """Tells what a load did to one figure."""

    ADDED = "added"
    REVISED = "revised"
    UNCHANGED = "unchanged"
    KEPT = "kept"
    REMOVED = "removed"


@dataclass
class ChangeCounts:
    """Counts the changes to the loaded series.

    Other series of the same file count only in `rows`.
    """

    rows: int = 0
    """Counts the rows that were written."""
    counts: dict[str, Counter[MergeOutcome]] = field(default_factory=lambda: defaultdict(Counter))
    """Counts the figures with each outcome, by series."""
    revisions: list[str] = field(default_factory=list)
    """Holds a sentence for each of the first revised figures."""
    far_revisions: dict[str, FarRevisions] = field(default_factory=dict)
    """Holds, for each series that has any, its revisions that are far out of line."""
    repeats: dict[int, list[int]] = field(default_factory=dict)
    """Holds, for each origin, the first lines with a figure that was dropped as an exact repeat."""
    repeat_counts: Counter[int] = field(default_factory=Counter)
    """Counts the figures that were dropped as exact repeats, by origin."""
    new_periods: list[str] = field(default_factory=list)
    """Holds the periods in which an already known series has a value for the first time."""
    codes_added: dict[str, list[str]] = field(default_factory=dict)
    """Holds, for each code list, the codes that only the new figures of the known series have."""
    codes_gone: dict[str, list[str]] = field(default_factory=dict)
    """Holds, for each code list, the codes that only their earlier figures have."""
    unit_changes: set[str] = field(default_factory=set)
    """Holds the series in which a new figure joins earlier ones that have another unit."""

    def total(self, outcome: MergeOutcome) -> int:
        return sum(counts[outcome] for counts in self.counts.values())

"""Says in sentences what a load did or would do."""

from dataclasses import dataclass, field

from manifest_server.common.words import counted, listed
from manifest_studio.ingest.read.reading_report import ReadingReport
from manifest_studio.ingest.store.catalog import NEEDED_FIELDS
from manifest_studio.ingest.store.change_counts import ChangeCounts, MergeOutcome


@dataclass
class LoadReport:
    accounts: list[ReadingReport]
    tally: ChangeCounts
    remarks: list[str] = field(default_factory=list)
    lacking: dict[str, list[str]] = field(default_factory=dict)

    def summary(self) -> str:
        total = self.tally.total
        if not self.tally.counts:
            return "Loaded descriptions, and no figures."
        parts = [
            f"{counted(total(MergeOutcome.ADDED), 'figure')} added",
            f"{total(MergeOutcome.REVISED):,} revised",
        ]
        parts += [
            f"{total(n):,} {n}" for n in (MergeOutcome.UNCHANGED, MergeOutcome.REMOVED) if total(n)
        ]
        series = counted(len(self.tally.counts), "series", "series")
        return f"{listed(parts)}, in {series}: {listed(self.tally.counts, most=5)}."

    def changes(self) -> list[str]:
        """Returns how the figures differ from the last release."""
        tally = self.tally
        lines = [f"New periods: {listed(tally.new_periods, most=12)}."] if tally.new_periods else []
        lines += [
            f"New in {name}: {listed(codes, most=8)}." for name, codes in tally.codes_added.items()
        ]
        lines += [
            f"No longer in {name}: {listed(codes, most=8)}."
            for name, codes in tally.codes_gone.items()
        ]
        lines += [f"Revised {revision}." for revision in tally.revisions]
        if (more := tally.total(MergeOutcome.REVISED) - len(tally.revisions)) > 0:
            lines.append(f"And {counted(more, 'more revision')}.")
        if kept := tally.total(MergeOutcome.KEPT):
            lines.append(f"Kept {counted(kept, 'earlier figure')} that the files do not have.")
        return lines

    def details(self) -> list[str]:
        read = [line for account in self.accounts for line in account.sentences()]
        return [*read, *self.changes(), *self.remarks]


def describe_missing_fields(lacking: dict[str, list[str]]) -> list[str]:
    return [
        f"No {NEEDED_FIELDS[name]} for {listed(idnos, most=3)}." for name, idnos in lacking.items()
    ]

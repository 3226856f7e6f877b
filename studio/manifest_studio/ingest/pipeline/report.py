"""Says in sentences what a load did or would do."""

from dataclasses import dataclass, field

from manifest_server.common.messages import tr, trn
from manifest_server.common.words import listed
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
            return tr("Loaded descriptions, and no figures.")
        parts = [
            trn("{count:,} figure added", "{count:,} figures added", total(MergeOutcome.ADDED)),
            trn("{count:,} revised", "{count:,} revised", total(MergeOutcome.REVISED)),
        ]
        if unchanged := total(MergeOutcome.UNCHANGED):
            parts.append(trn("{count:,} unchanged", "{count:,} unchanged", unchanged))
        if removed := total(MergeOutcome.REMOVED):
            parts.append(trn("{count:,} removed", "{count:,} removed", removed))
        return trn(
            "{changes}, in {count:,} series: {series}.",
            "{changes}, in {count:,} series: {series}.",
            len(self.tally.counts),
            changes=listed(parts),
            series=listed(self.tally.counts, most=5),
        )

    def changes(self) -> list[str]:
        """Returns how the figures differ from the last release."""
        tally, lines = self.tally, list[str]()
        if tally.new_periods:
            lines.append(tr("New periods: {periods}.", periods=listed(tally.new_periods, most=12)))
        lines += [
            tr("New in {codelist}: {codes}.", codelist=name, codes=listed(codes, most=8))
            for name, codes in tally.codes_added.items()
        ]
        lines += [
            tr("No longer in {codelist}: {codes}.", codelist=name, codes=listed(codes, most=8))
            for name, codes in tally.codes_gone.items()
        ]
        lines += [tr("Revised {revision}.", revision=revision) for revision in tally.revisions]
        if (more := tally.total(MergeOutcome.REVISED) - len(tally.revisions)) > 0:
            lines.append(trn("And {count:,} more revision.", "And {count:,} more revisions.", more))
        if kept := tally.total(MergeOutcome.KEPT):
            lines.append(
                trn(
                    "Kept {count:,} earlier figure that the files do not have.",
                    "Kept {count:,} earlier figures that the files do not have.",
                    kept,
                )
            )
        return lines

    def details(self) -> list[str]:
        read = [line for account in self.accounts for line in account.sentences()]
        return [*read, *self.changes(), *self.remarks]


def describe_missing_fields(lacking: dict[str, list[str]]) -> list[str]:
    """Returns the lines that a command prints about the fields that series lack."""
    return [
        f"No {NEEDED_FIELDS[name]} for {listed(idnos, most=3)}." for name, idnos in lacking.items()
    ]

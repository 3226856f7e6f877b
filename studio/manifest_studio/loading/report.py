"""What a load did, in sentences."""

from dataclasses import dataclass, field

from manifest_server.words import counted, listed
from manifest_studio.loading.catalog import NEEDED
from manifest_studio.loading.reading.account import Account
from manifest_studio.loading.staging import Tally


@dataclass
class Report:
    accounts: list[Account]
    tally: Tally
    remarks: list[str] = field(default_factory=list)
    lacking: dict[str, list[str]] = field(default_factory=dict)

    def summary(self) -> str:
        total = self.tally.total
        if not self.tally.counts:
            return "Loaded descriptions, and no figures."
        parts = [f"{counted(total('added'), 'figure')} added", f"{total('revised'):,} revised"]
        parts += [f"{total(one):,} {one}" for one in ("unchanged", "removed") if total(one)]
        series = counted(len(self.tally.counts), "series", "series")
        return f"{listed(parts)}, in {series}: {listed(self.tally.counts, most=5)}."

    def details(self) -> list[str]:
        lines = []
        for account in self.accounts:
            read = f"read {counted(account.rows, 'row')}" if account.rows else "read"
            lines += [f"{account.name}: {read}.", *account.remarks, *account.left_out()]
            if account.withheld:
                withheld = counted(account.withheld, "figure")
                lines.append(f"Did not store {withheld} marked as confidential or suppressed.")
        lines += [f"Revised {one}." for one in self.tally.revisions]
        if (more := self.tally.total("revised") - len(self.tally.revisions)) > 0:
            lines.append(f"And {counted(more, 'more revision')}.")
        if kept := self.tally.total("kept"):
            lines.append(f"Kept {counted(kept, 'earlier figure')} that the files do not have.")
        return lines + self.remarks


def still_lacking(lacking: dict[str, list[str]]) -> list[str]:
    return [f"No {NEEDED[name]} for {listed(idnos, most=3)}." for name, idnos in lacking.items()]

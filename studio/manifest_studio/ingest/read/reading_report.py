"""Records what became of each row and each number of a table."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from manifest_server.common.messages import tr, trn
from manifest_server.common.words import listed
from manifest_studio.ingest.containers.sheet import Sheet

_MOST_REASONS = 50
_MOST_RUNS_SHOWN = 30


@dataclass
class ReadingReport:
    """Counts a table's rows and figures, and gives the reason for each row that was left out."""

    name: str
    rows: int = 0
    figures: int = 0
    """Counts the figures that have a value."""
    withheld: int = 0
    """Counts figures that the file held and marked as confidential or suppressed."""
    remarks: list[str] = field(default_factory=list)
    left_out: dict[tuple[Sheet, str], set[int]] = field(default_factory=lambda: defaultdict(set))
    """Holds the rows that were left out, wholly or in part, by sheet and reason."""
    unexplained: Counter[str] = field(default_factory=Counter)
    """Counts the numbers that the plan has no place for, by the label that they stand beside."""

    def leave_out(self, sheet: Sheet, lines: Iterable[int], reason: str) -> None:
        if (sheet, reason) not in self.left_out and len(self.left_out) >= _MOST_REASONS:
            reason = tr("no period")
        self.left_out[sheet, reason].update(lines)

    def sentences(self) -> list[str]:
        opening = tr("{name}: read.", name=self.name)
        if self.rows:
            opening = trn(
                "{name}: read {count:,} row.",
                "{name}: read {count:,} rows.",
                self.rows,
                name=self.name,
            )
        lines = [opening, *dict.fromkeys(self.remarks)]
        for (sheet, reason), rows in self.left_out.items():
            if rows:
                lines.append(
                    trn(
                        "Left out {count:,} row ({reason}): {place}.",
                        "Left out {count:,} rows ({reason}): {place}.",
                        len(rows),
                        reason=reason,
                        place=self._place_of(sheet, rows),
                    )
                )
        if self.withheld:
            lines.append(
                trn(
                    "Did not store {count:,} figure marked as confidential or suppressed.",
                    "Did not store {count:,} figures marked as confidential or suppressed.",
                    self.withheld,
                )
            )
        return lines

    def _place_of(self, sheet: Sheet, rows: set[int]) -> str:
        count, numbers = len(rows), _runs(rows)
        if not sheet.tab:
            return trn("line {numbers}", "lines {numbers}", count, numbers=numbers)
        if sheet.name == self.name:
            return trn("row {numbers}", "rows {numbers}", count, numbers=numbers)
        return trn(
            "sheet {tab}, row {numbers}",
            "sheet {tab}, rows {numbers}",
            count,
            tab=sheet.tab,
            numbers=numbers,
        )


def _runs(rows: set[int]) -> str:
    firsts = sorted(row for row in rows if row - 1 not in rows)
    lasts = sorted(row for row in rows if row + 1 not in rows)
    runs = [str(a) if a == b else f"{a}-{b}" for a, b in zip(firsts, lasts, strict=True)]
    return listed(runs, most=_MOST_RUNS_SHOWN) if len(runs) > _MOST_RUNS_SHOWN else ", ".join(runs)


def column_letters(column: int) -> str:
    """Returns a spreadsheet's letters for a column that is counted from 0."""
    higher, letter = divmod(column, 26)
    return (column_letters(higher - 1) if higher else "") + chr(ord("A") + letter)

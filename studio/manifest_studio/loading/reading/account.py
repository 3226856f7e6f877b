"""What became of each row of a table."""

from collections import defaultdict
from dataclasses import dataclass, field

from manifest_server.words import counted

_MOST_REASONS = 50


@dataclass
class Account:
    name: str
    rows: int = 0
    withheld: int = 0
    """Figures that the file held and marked as confidential or suppressed."""
    remarks: list[str] = field(default_factory=list)
    _left_out: dict[str, list[list[int]]] = field(default_factory=lambda: defaultdict(list))

    def leave_out(self, line: int, reason: str) -> None:
        if reason not in self._left_out and len(self._left_out) >= _MOST_REASONS:
            reason = "no period"
        runs = self._left_out[reason]
        if runs and runs[-1][1] in (line - 1, line):
            runs[-1][1] = line
        else:
            runs.append([line, line])

    def left_out(self) -> list[str]:
        """A sentence for each reason, with every line that it holds for."""
        sentences = []
        for reason, runs in self._left_out.items():
            merged: list[list[int]] = []
            for first, last in sorted(runs):
                if merged and first <= merged[-1][1] + 1:
                    merged[-1][1] = max(last, merged[-1][1])
                else:
                    merged.append([first, last])
            count = sum(last - first + 1 for first, last in merged)
            lines = ", ".join(str(a) if a == b else f"{a}-{b}" for a, b in merged)
            word = "line" if count == 1 else "lines"
            sentences.append(f"Left out {counted(count, 'row')} ({reason}): {word} {lines}.")
        return sentences

"""What a set of results adds up to, and whether two sets really differ."""

from collections import Counter
from math import comb, sqrt
from typing import NamedTuple

from manifest_server.common.values import JsonObject
from manifest_server.common.words import counted
from manifest_studio.trial.grading import VERDICTS, TrialResult, Verdict

_Z = 1.959964  # for 95%
_UNLIKELY = 0.05


class Rate(NamedTuple):
    count_of: int
    among: int

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's, which stays sensible with ten questions and with no miss."""
        share, spread = self.count_of / self.among, _Z**2 / self.among
        half = sqrt(spread * (share * (1 - share) + spread / 4)) / (1 + spread)
        middle = (share + spread / 2) / (1 + spread)
        return max(middle - half, 0), min(middle + half, 1)

    def __str__(self) -> str:
        if not self.among:
            return "not measured"
        low, high = self.interval
        share = f"{self.count_of / self.among:.0%}"
        return f"{share} ({self.count_of} of {self.among}; 95% interval {low:.0%} to {high:.0%})"


def graded_results(results: list[TrialResult]) -> list[TrialResult]:
    return [one for one in results if one.verdict != Verdict.NOT_RUN]


def wrong_tool_rate(results: list[TrialResult]) -> Rate:
    return Rate(
        sum(one.verdict == Verdict.WRONG_TOOL for one in results), len(graded_results(results))
    )


def totals(results: list[TrialResult]) -> JsonObject:
    counts, rate = Counter(one.verdict for one in results), wrong_tool_rate(results)
    found: JsonObject = {verdict: counts[verdict] for verdict in VERDICTS}
    found["wrong_tool_rate"] = round(rate.count_of / rate.among, 4) if rate.among else None
    found["interval"] = [round(one, 4) for one in rate.interval] if rate.among else None
    return found


def summary(results: list[TrialResult]) -> list[str]:
    counts = Counter(one.verdict for one in results)
    lines = [
        f"Wrong tool: {wrong_tool_rate(results)}.",
        ", ".join(
            f"{counts[name]} {words.lower()}" for name, words in VERDICTS.items() if counts[name]
        )
        + ".",
    ]
    if whole := [one for one in results if one.figure_given is not None]:
        figures, sources = (
            sum(bool(getattr(one, name)) for one in whole)
            for name in ("figure_given", "source_given")
        )
        lines.append(
            f"The figure reached {figures} of {counted(len(whole), 'answer')}, and its source "
            f"{sources}."
        )
    return lines


def confusions(results: list[TrialResult]) -> Counter[tuple[str | None, str | None]]:
    """By the tool that was expected and the one that was picked. None stands for no tool."""
    return Counter(
        (one.picked if one.picked in one.expected else next(iter(one.expected), None), one.picked)
        for one in graded_results(results)
    )


class Contrast(NamedTuple):
    pairs: list[tuple[TrialResult, TrialResult]]
    """Of the questions that both graded, those that changed first."""
    better: int
    worse: int

    @property
    def chance(self) -> float:
        """Of so uneven a split if nothing had changed: McNemar's exact test, two-sided."""
        changed = self.better + self.worse
        tail = sum(comb(changed, count) for count in range(min(self.better, self.worse) + 1))
        return min(2 * tail / (1 << changed), 1.0)

    def __str__(self) -> str:
        if not self.pairs:
            return "The two have no graded question in common."
        found = (
            f"Of {counted(len(self.pairs), 'question')}, {self.better} became right and "
            f"{self.worse} stopped being right."
        )
        if not self.better + self.worse:
            return found
        if self.chance >= _UNLIKELY:
            return f"{found} That is within chance: it does not show that either is better."
        way = "better" if self.better > self.worse else "worse"
        return (
            f"{found} The second is {way} by more than chance would explain (p = "
            f"{self.chance:.2g})."
        )


def contrast(before: list[TrialResult], after: list[TrialResult]) -> Contrast:
    earlier = {one.question: one for one in graded_results(before)}
    pairs = [
        (earlier[one.question], one) for one in graded_results(after) if one.question in earlier
    ]
    steps = [(new.verdict == Verdict.RIGHT) - (old.verdict == Verdict.RIGHT) for old, new in pairs]
    pairs.sort(
        key=lambda pair: (pair[0].verdict == pair[1].verdict, pair[1].verdict == Verdict.RIGHT)
    )
    return Contrast(pairs, steps.count(1), steps.count(-1))

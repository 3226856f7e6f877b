"""Adds up a set of results, and tests whether two sets really differ."""

from collections import Counter
from math import comb, sqrt
from typing import NamedTuple

from manifest_server.common.messages import join_texts, sentences, tr, trn
from manifest_server.common.values import JsonObject
from manifest_studio.trial.results import TrialResult, Verdict

_Z_FOR_95_PERCENT = 1.959964
_SIGNIFICANCE_LEVEL = 0.05


class WrongToolRate(NamedTuple):
    """Says on how many of the graded questions a wrong tool was picked."""

    wrong: int
    graded: int

    @property
    def share(self) -> float:
        return self.wrong / self.graded

    @property
    def interval(self) -> tuple[float, float]:
        """Returns Wilson's 95% interval, which stays sensible with ten questions or no miss."""
        share, spread = self.share, _Z_FOR_95_PERCENT**2 / self.graded
        half_width = sqrt(spread * (share * (1 - share) + spread / 4)) / (1 + spread)
        middle = (share + spread / 2) / (1 + spread)
        return max(middle - half_width, 0), min(middle + half_width, 1)

    @property
    def sentence(self) -> str:
        if not self.graded:
            return tr("Wrong tool: not measured.")
        low, high = self.interval
        return tr(
            "Wrong tool: {share:.0%} ({wrong} of {graded}; 95% interval {low:.0%} to {high:.0%}).",
            share=self.share,
            wrong=self.wrong,
            graded=self.graded,
            low=low,
            high=high,
        )


def graded_results(results: list[TrialResult]) -> list[TrialResult]:
    return [result for result in results if result.verdict != Verdict.NOT_RUN]


def wrong_tool_rate(results: list[TrialResult]) -> WrongToolRate:
    wrong = sum(result.verdict == Verdict.WRONG_TOOL for result in results)
    return WrongToolRate(wrong, len(graded_results(results)))


def totals(results: list[TrialResult]) -> JsonObject:
    """Returns the totals as the `trial` command reports them."""
    counts, rate = Counter(result.verdict for result in results), wrong_tool_rate(results)
    return {
        **{verdict: counts[verdict] for verdict in Verdict},
        "wrong_tool_rate": round(rate.share, 4) if rate.graded else None,
        "interval": [round(bound, 4) for bound in rate.interval] if rate.graded else None,
    }


def summary(results: list[TrialResult]) -> list[str]:
    """Returns the lines that sum up a trial, on the page and in the command."""
    counts = Counter(result.verdict for result in results)
    verdicts = (_count_in_words(verdict, counts[verdict]) for verdict in Verdict if counts[verdict])
    lines = [wrong_tool_rate(results).sentence, join_texts("", (join_texts(", ", verdicts), "."))]
    if answered := [result for result in results if result.figure_given is not None]:
        lines.append(
            trn(
                "The figure reached {figures} of {count:,} answer, and its source {sources}.",
                "The figure reached {figures} of {count:,} answers, and its source {sources}.",
                len(answered),
                figures=sum(bool(result.figure_given) for result in answered),
                sources=sum(bool(result.source_given) for result in answered),
            )
        )
    return lines


def _count_in_words(verdict: Verdict, count: int) -> str:
    # Translators: these count the questions of a trial by their verdict.
    return {
        Verdict.RIGHT: trn("{count} right", "{count} right", count),
        Verdict.WRONG_TOOL: trn("{count} wrong tool", "{count} wrong tool", count),
        Verdict.NO_CALL: trn("{count} no call", "{count} no call", count),
        Verdict.INVALID_ARGUMENTS: trn(
            "{count} invalid arguments", "{count} invalid arguments", count
        ),
        Verdict.INVENTED_CODE: trn("{count} invented code", "{count} invented code", count),
        Verdict.NOT_RUN: trn("{count} not run", "{count} not run", count),
    }[verdict]


def confusions(results: list[TrialResult]) -> Counter[tuple[str | None, str | None]]:
    """Counts each pair of an expected and a picked tool. None stands for no tool."""
    return Counter((_expected_tool(result), result.picked) for result in graded_results(results))


def _expected_tool(result: TrialResult) -> str | None:
    """Returns the picked tool if it was acceptable, and otherwise the first acceptable one."""
    return result.picked if result.picked in result.expected else next(iter(result.expected), None)


class Comparison(NamedTuple):
    """Compares two trials on the questions that both graded."""

    pairs: list[tuple[TrialResult, TrialResult]]
    """Each question has its earlier and its later result. Those that changed come first."""
    better: int
    worse: int

    @property
    def p_value(self) -> float:
        """Returns the chance of so uneven a split, by McNemar's exact two-sided test."""
        changed = self.better + self.worse
        tail = sum(comb(changed, count) for count in range(min(self.better, self.worse) + 1))
        return min(2 * tail / (1 << changed), 1.0)

    @property
    def summary(self) -> str:
        if not self.pairs:
            return tr("The two have no graded question in common.")
        changes = trn(
            "Of {count:,} question, {better} became right and {worse} stopped being right.",
            "Of {count:,} questions, {better} became right and {worse} stopped being right.",
            len(self.pairs),
            better=self.better,
            worse=self.worse,
        )
        return sentences(changes, self._conclusion()) if self.better or self.worse else changes

    def _conclusion(self) -> str:
        p = self.p_value
        if p >= _SIGNIFICANCE_LEVEL:
            return tr("That is within chance: it does not show that either is better.")
        if self.better > self.worse:
            return tr("The second is better by more than chance would explain (p = {p:.2g}).", p=p)
        return tr("The second is worse by more than chance would explain (p = {p:.2g}).", p=p)


def compare(before: list[TrialResult], after: list[TrialResult]) -> Comparison:
    earlier = {result.question: result for result in graded_results(before)}
    pairs = [
        (earlier[result.question], result)
        for result in graded_results(after)
        if result.question in earlier
    ]
    pairs.sort(
        key=lambda pair: (pair[0].verdict == pair[1].verdict, pair[1].verdict == Verdict.RIGHT)
    )
    was_and_is_right = Counter(
        (old.verdict == Verdict.RIGHT, new.verdict == Verdict.RIGHT) for old, new in pairs
    )
    return Comparison(
        pairs, better=was_and_is_right[False, True], worse=was_and_is_right[True, False]
    )

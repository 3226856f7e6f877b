"""Timing things in turn, so that a busy moment slows them all alike."""

import statistics
import time


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(measures, rounds, warm_up=3):
    """The median of what each measure returns, in milliseconds."""
    results = {name: [] for name in measures}
    for _ in range(warm_up + rounds):
        for name, measure in measures.items():
            results[name].append(measure())
    return {name: statistics.median(times[warm_up:]) * 1000 for name, times in results.items()}


def report(times, name, against, at_most):
    ratio = times[name] / times[against]
    verdict = "holds" if ratio <= at_most else "MISSED"
    print(
        f"{name} {times[name]:.2f} ms / {against} {times[against]:.2f} ms = {ratio:.3g} "
        f"(target {at_most:.3g}: {verdict})",
        flush=True,
    )
    return ratio <= at_most

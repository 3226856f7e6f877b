"""Turns observations into a chart's lines, with ticks that are periods of their frequency."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from manifest_server.common.messages import join_texts, trc
from manifest_server.common.values import JsonObject, is_number
from manifest_server.statistics import Period, parse_period

_MOST_TICKS = 8
_FREQUENCIES = {
    1: trc("a frequency", "daily"),
    7: trc("a frequency", "weekly"),
    31: trc("a frequency", "monthly"),
    92: trc("a frequency", "quarterly"),
    123: trc("a frequency", "four-monthly"),
    184: trc("a frequency", "half-yearly"),
    366: trc("a frequency", "annual"),
}
"""These are keyed by the most days that a period has."""
_MULTI_YEAR = trc("a frequency", "multi-year")


class Point(NamedTuple):
    day: int
    """This is the middle of its period, so that a year stands among its months."""
    period: str
    figure: float | None
    frequency: str


def lines_of(rows: Sequence[JsonObject], breakdowns: Iterable[str]) -> dict[str, list[Point]]:
    """Returns the lines, each named by what tells it from the others. An only line has no name."""
    names = dict.fromkeys(["REF_AREA", *breakdowns, "UNIT_MEASURE"])
    varying = [name for name in names if len({str(row.get(name)) for row in rows}) > 1]
    dated = [(row, days) for row in rows if (days := parse_period(str(row["TIME_PERIOD"])))]
    is_mixed = len({_frequency(days) for _, days in dated}) > 1
    lines: dict[tuple[str, ...], list[Point]] = defaultdict(list)
    for row, days in dated:
        figure, frequency = row["OBS_VALUE"], _frequency(days)
        parts = [*(str(row.get(name, "")) for name in varying), frequency if is_mixed else ""]
        point = Point(
            sum(days) // 2, row["TIME_PERIOD"], figure if is_number(figure) else None, frequency
        )
        lines[tuple(filter(None, parts))].append(point)
    return {join_texts(", ", parts): points for parts, points in lines.items()}


def _frequency(days: Period) -> str:
    length = days.last_day - days.first_day + 1
    return next((name for most, name in _FREQUENCIES.items() if length <= most), _MULTI_YEAR)


def ticks_of(lines: Iterable[list[Point]]) -> dict[int, str]:
    """Returns some periods of the commonest frequency by their days, at even and round steps."""
    points = [point for line in lines for point in line]
    ((frequency, _),) = Counter(point.frequency for point in points).most_common(1)
    periods = dict(
        sorted(
            {point.day: point.period for point in points if point.frequency == frequency}.items()
        )
    )
    if len({text[:4] for text in periods.values()}) > 4 and len(periods) > _MOST_TICKS:
        # The same period of each year, so that the ticks are a year apart.
        ending = Counter(text[4:] for text in reversed(periods.values()))
        usual = min(text for text, count in ending.items() if count >= max(ending.values()) - 1)
        yearly = {day: text for day, text in periods.items() if text[4:] == usual}
        for step in (1, 2, 5, 10, 20, 50, 100):
            ticks = {day: text for day, text in yearly.items() if int(text[:4]) % step == 0}
            if 2 < len(ticks) <= _MOST_TICKS:
                return ticks
    least = -(-len(periods) // _MOST_TICKS)
    step = next((step for step in (1, 2, 3, 4, 6, 12) if step >= least), least)
    return dict(list(periods.items())[::step])

"""The period of each figure, wherever in the table it is written."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache

from manifest_server.sources.periods import Period
from manifest_server.words import listed, quoted
from manifest_studio.loading.reading.choices import Choices, Unclear
from manifest_studio.loading.reading.columns import Columns
from manifest_studio.loading.reading.dates import (
    Dates,
    frequency_named,
    is_part_of_a_year,
    looks_like_a_period,
    period_in_title,
    without_mark,
)
from manifest_studio.loading.reading.facts import facts_above
from manifest_studio.loading.reading.frames import SDMX
from manifest_studio.loading.reading.titles import squeezed

_PART_LETTERS = {"quarter": "Q", "qtr": "Q", "trimestre": "Q", "week": "W", "semester": "S"}
_THE_WHOLE_YEAR = ("total", "annual", "annualvalue", "year", "m13")


class Timing:
    def __init__(self, columns: Columns, choices: Choices) -> None:
        self.columns = columns.at("period")
        self._table = columns
        self._values = columns.at("value")
        self._fixed = choices.period
        self._dates = Dates(choices.dates, choices.frequency)
        self._read = lru_cache(50_000)(self._period)
        titles = {at: columns.title(at) for at in self._values}
        self.in_titles = _periods_in(titles, needs_a_year=not self.columns and not self._fixed)
        """For a table that is wide by period: each column's period, with its mark and category."""
        self._frequency = next(
            (at for n, at in columns.breakdowns().items() if n.startswith("FREQ")), -1
        )
        self._stated = {
            at: frequency_named(facts_above(columns.frame, at).get("periodicity", ""))
            for at in titles
        }
        if not (self.in_titles or self.columns or self._fixed):
            raise Unclear(f"{columns.frame.sheet.name} has no column of periods.", "period")
        self._is_a_range = self._has_start_and_end()

    def _has_start_and_end(self) -> bool:
        frame = self._table.frame
        whole = [
            at for at in self.columns if any(map(looks_like_a_period, frame.distinct[at][:20]))
        ]
        titles = [frame.titles[at] for at in whole]
        if len(whole) == 2 and re.search(
            "(?is)(start|from|begin).*\n.*(end|to)", "\n".join(titles)
        ):
            return True
        if len(whole) > 1:
            names = listed(map(quoted, titles), "or")
            raise Unclear(
                f"{frame.sheet.name}: the period may be {names}. Give the others another role.",
                "column",
            )
        return False

    def learn(self, key_of: Callable[[list[str]], object]) -> None:
        frame = self._table.frame
        lines: dict[tuple[object, int], list[str]] = defaultdict(list)
        is_alone = len(self._values) == 1
        for cells in frame.sample if self.columns else frame.sample[:1]:
            for at in (one for one in self._values if self.in_titles or is_alone or cells[one]):
                lines[key_of(cells), -1 if self.in_titles else at].append(self.text(cells, at))
        says_year = any("year" in squeezed(frame.titles[at]) for at in self.columns)
        self._dates.learn(
            lines.values(), frame.layout == SDMX, says_year and len(self.columns) == 1
        )
        # Side by side, one series may be monthly and the next quarterly.
        for at in self._values if not self._dates.frequency and not self.in_titles else ():
            own = [line for (_, column), line in lines.items() if column == at]
            self._stated[at] = self._stated[at] or self._dates.spacing_of(own)

    def of(self, cells: list[str], column: int) -> tuple[str, Period, str]:
        """The period, its days, and any mark on it such as the p of "2024p"."""
        return self._read(self.text(cells, column), self._stated[column], cells[self._frequency])

    def _period(self, text: str, stated: str, frequency: str) -> tuple[str, Period, str]:
        bare, mark = without_mark(text)
        return *self._dates.read(bare, stated or frequency_named(frequency)), mark

    def text(self, cells: list[str], column: int) -> str:
        if len(self.columns) == 1 and not self.in_titles:
            return cells[self.columns[0]]
        parts = [self._part(cells[at], at) for at in self.columns if cells[at]]
        parts += [self.in_titles[column][0]] if self.in_titles else []
        parts += (
            [] if self.columns or (len(parts) and re.search(r"\d{4}", parts[0])) else [self._fixed]
        )
        return (" to " if self._is_a_range else " ").join(filter(None, parts))

    def _part(self, cell: str, at: int) -> str:
        """A bare 3 in a column called Quarter is Q3, and in one called Month is M3."""
        if not re.fullmatch("[0-9]{1,2}", cell):
            return "" if squeezed(cell) in _THE_WHOLE_YEAR else cell
        title = squeezed(self._table.title(at))
        return _PART_LETTERS.get(title, "M" if title.startswith("m") else "?") + cell


def _periods_in(titles: dict[int, str], needs_a_year: bool) -> dict[int, tuple[str, str]]:
    found = {}
    for at, title in titles.items():
        period, category = period_in_title(title) or (title if is_part_of_a_year(title) else "", "")
        # Beside a column of periods, the 2015 of "GDP in prices of 2015" is part of a name.
        if not period or (category and not needs_a_year):
            return {}
        found[at] = period, category
    return found

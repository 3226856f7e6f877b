"""A table's rows as figures, each with its slice and period, and an account of the other rows."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from manifest_server.errors import InputError
from manifest_server.sources.figures import is_ordinary, is_withheld, stands_for_nothing
from manifest_server.sources.periods import Period
from manifest_server.sources.tables.totals import TOTAL
from manifest_server.values import compact
from manifest_server.words import quoted
from manifest_studio.loading.reading.account import Account
from manifest_studio.loading.reading.choices import Choices, Unclear
from manifest_studio.loading.reading.columns import Columns
from manifest_studio.loading.reading.dates import (
    Dates,
    frequency_named,
    is_part_of_a_year,
    looks_like_a_period,
)
from manifest_studio.loading.reading.details import Details, Said
from manifest_studio.loading.reading.facts import facts_above
from manifest_studio.loading.reading.frames import EUROSTAT, SDMX
from manifest_studio.loading.reading.identity import Identity, Slice, Spellings
from manifest_studio.loading.reading.numbers import Numbers, looks_like_a_figure
from manifest_studio.loading.reading.sheets import Line
from manifest_studio.loading.reading.titles import squeezed

Figure = tuple[str, str, str, int, int, int, str, str | None, str, str]
"""Series, area, codes, first day, last day, line, period, value, status, and notes as JSON.

A plain tuple, because there may be ten million. A value of None deletes the figure.
"""

_KEYS_REMEMBERED = 50_000
_SUMS = ("total", "totals", "grandtotal", "sum")
_PART_LETTERS = {"quarter": "Q", "qtr": "Q", "trimestre": "Q", "week": "W", "semester": "S"}


class Scope(NamedTuple):
    """The figures that an SDMX row with a partial key speaks of. A blank stands for any."""

    series: str
    area: str
    codes: dict[str, str]
    days: Period | None
    line: int

    def holds(self, series: str, area: str, codes: str, days: tuple[int, int]) -> bool:
        if self.series not in ("", series) or self.area not in ("", area):
            return False
        own = json.loads(codes)
        has_codes = all(own.get(name, TOTAL) == code for name, code in self.codes.items())
        return has_codes and self.days in (None, days)


class FigureReader:
    def __init__(
        self, columns: Columns, choices: Choices, supplied: Mapping[str, str], spellings: Spellings
    ) -> None:
        self.columns = columns
        self.frame = frame = columns.frame
        self.account = Account(frame.sheet.name)
        self.deletions: list[Scope] = []
        self.note_names: dict[str, None] = {}
        self._values = columns.at("value")
        self._periods = columns.at("period")
        self._fixed_period = supplied.get("TIME_PERIOD", "")
        self._across = self._what_runs_across(choices)
        area = supplied.get("REF_AREA", "")
        self.identity = Identity(columns, choices, self._across, area, spellings)
        self._details = Details(columns, self.identity.facts)
        self._action = columns.one("action")
        self._filled_down = self._columns_to_fill(choices.blanks)
        self._numbers = Numbers(choices.decimal, choices.missing, frame.layout == EUROSTAT)
        self._dates = Dates(choices.dates, choices.frequency)
        self._needed = [*columns.at("series"), *self._periods[:1]]
        self._key_of = itemgetter(-1, *self.identity.read_from)
        self._frequency = next(
            (at for name, at in self.identity.breakdowns.items() if name.startswith("FREQ")), -1
        )
        self._learn()

    def _what_runs_across(self, choices: Choices) -> str:
        name, titles = self.frame.sheet.name, list(map(self.columns.title, self._values))
        if not titles:
            raise Unclear(f"{name} has no column of figures.", "column")
        if all(looks_like_a_period(title) or is_part_of_a_year(title) for title in titles):
            return "period"
        if not self._periods and not self._fixed_period:
            raise Unclear(f"{name} has no column of periods.", "period")
        has_an_identifier_row = squeezed(self.frame.titles[0]) in ("seriesid", "cdid")
        if len(titles) == 1 and not has_an_identifier_row:
            return ""
        return choices.across or ("breakdown" if self.columns.at("series") else "series")

    def _columns_to_fill(self, blanks: str) -> list[int]:
        """A printed table names a place once and leaves it blank in the rows below."""
        keys = self.columns.at("series", "area", "breakdown", "unit", "period")
        if blanks == "above":
            return [*keys, *(at for key in keys for at in self.columns.labels_of(key))]
        cells = [row[keys[0]] for row in self.frame.sample] if keys else []
        named = [cell for cell in cells if cell]
        is_named_once = cells and cells[0] and len(set(named)) == len(named) < len(cells)
        if is_named_once and not blanks and not self.frame.layout:
            raise Unclear(
                f"{self.frame.sheet.name}: some rows leave {quoted(self.frame.titles[keys[0]])} "
                "blank, which may mean the total or the same as above.",
                "blanks",
            )
        return []

    def _learn(self) -> None:
        frame = self.frame
        is_plain = frame.sheet.separator in (",", "") or (
            frame.layout and frame.sheet.separator != ";"
        )
        self._numbers.learn((c for at in self._values for c in frame.distinct[at]), bool(is_plain))
        lines: dict[object, list[str]] = defaultdict(list)
        for cells in (
            frame.sample[:1] if self._across == "period" and not self._periods else frame.sample
        ):
            for at in self._values:
                if self._across == "period":
                    lines[self._key_of(cells)].append(self._period_text(cells, at))
                elif cells[at] or not self._across:
                    lines[self._key_of(cells), at].append(self._period_text(cells, at))
        self._dates.learn(lines.values(), frame.layout == SDMX)

    def _period_text(self, cells: list[str], column: int) -> str:
        if len(self._periods) == 1 and self._across != "period":
            return cells[self._periods[0]]
        parts = [self._period_part(cells[at], at) for at in self._periods if cells[at]]
        parts += [self.columns.title(column)] if self._across == "period" else []
        return " ".join(parts) if self._periods or parts else self._fixed_period

    def _period_part(self, cell: str, at: int) -> str:
        """A bare 3 in a column called Quarter is Q3, and in one called Month is M3."""
        if not re.fullmatch("[0-9]{1,2}", cell):
            return cell
        title = squeezed(self.columns.title(at))
        return _PART_LETTERS.get(title, "M" if title.startswith("m") else "?") + cell

    def figures(self, progress: Callable[[int], None] = lambda rows: None) -> Iterator[Figure]:
        shared = (
            list(self._shared_details()) if self.frame.layout == SDMX and self._action >= 0 else []
        )
        stated = {
            at: frequency_named(facts_above(self.frame, at).get("periodicity", ""))
            for at in self._values
        }
        flags = [at + 1 if at + 1 in self.columns.at("flags") else -1 for at in self._values]
        read_period = lru_cache(_KEYS_REMEMBERED)(self._dates.read)
        frequency_of = lru_cache(100)(frequency_named)
        for line, cells, slices, said, notes in self._rows(progress):
            try:
                for at, flag_at, where in zip(self._values, flags, slices, strict=True):
                    frequency = stated[at] or frequency_of(cells[self._frequency])
                    period, days = read_period(self._period_text(cells, at), frequency)
                    value, flag, sign = self._numbers.read(cells[at])
                    flag = flag or cells[flag_at]
                    if flag or sign or shared or not is_ordinary(said.status, said.confidentiality):
                        own = _with_shared(said, shared, where, days)
                        yield *where, *days, line, period, *self._marked(value, flag, sign, own)
                    else:
                        yield *where, *days, line, period, value, said.status, notes
            except InputError as error:
                raise self._at_line(line, error) from None

    def _rows(
        self, progress: Callable[[int], None]
    ) -> Iterator[tuple[int, list[str], list[Slice], Said, str]]:
        slices: dict[object, list[Slice]] = {}
        details_of, last_details = itemgetter(-1, *self._details.read_from), None
        said, notes = Said("", "", {}), ""
        lines = self.frame.lines()
        for line, cells in self._filled(lines) if self._filled_down else lines:
            self.account.rows += 1
            if not self.account.rows % 10_000:
                progress(10_000)
            try:
                if reason := self.frame.why_no_data(cells) or self._why_no_figure(line, cells):
                    self.account.leave_out(line, reason)
                    continue
                if (where := slices.get(key := self._key_of(cells))) is None:
                    if len(slices) * len(self._values) > _KEYS_REMEMBERED:
                        slices.clear()
                    where = slices[key] = self.identity.slices(cells)
                if (details := details_of(cells)) != last_details:
                    said, last_details = self._details.of(cells), details
                    notes = self._as_json(said.notes)
            except InputError as error:
                raise self._at_line(line, error) from None
            yield line, cells, where, said, notes

    def _filled(self, lines: Iterable[Line]) -> Iterator[Line]:
        above: dict[int, str] = {}
        for line, cells in lines:
            for at in self._filled_down if any(cells) else ():
                cells[at] = above[at] = cells[at] or above.get(at, "")
            yield line, cells

    def _why_no_figure(self, line: int, cells: list[str]) -> str:
        if self._action >= 0 and cells[self._action].upper() in ("D", "DELETE"):
            return self._delete(line, cells)
        if not all(map(cells.__getitem__, self._needed)):
            if squeezed(cells[0]) in _SUMS:
                return "a sum of the rows above"
            if (
                not any(looks_like_a_figure(cells[at]) for at in self._values)
                and self._across == "period"
            ):
                return "no series and no figure"
        if not self._periods or self._across == "period":
            return ""
        period = cells[self._periods[0]]
        if period[:1].isdigit() or (
            len(self._periods) > 1 and any(cells[at] for at in self._periods)
        ):
            return ""
        if not any(looks_like_a_figure(cells[at]) for at in self._values):
            return "" if looks_like_a_period(period) else "no period and no figure"
        if not period:
            raise Unclear("the row has a figure and no period", "blanks")
        return "" if re.search(r"\d", period) else f"{quoted(period)} is not a period"

    def _delete(self, line: int, cells: list[str]) -> str:
        text = self._period_text(cells, self._values[0])
        if not text and not cells[self._values[0]] and any(self._details.of(cells)):
            return "deletes only a note"
        days = self._dates.read(text)[1] if text else None
        self.deletions.append(Scope(*self.identity.partial_key(cells), days, line))
        return "a deletion, which was applied"

    def _shared_details(self) -> Iterator[tuple[Scope, Said]]:
        """SDMX-CSV 2 may give a multiplier once, in a row with no period."""
        for line, cells in self.frame.lines():
            is_bare = not any(cells[at] for at in (*self._periods, *self._values))
            if (
                is_bare
                and cells[self._action].upper()[:1] != "D"
                and not self.frame.why_no_data(cells)
            ):
                yield Scope(*self.identity.partial_key(cells), None, line), self._details.of(cells)

    def _marked(self, value: str, flag: str, sign: str, said: Said) -> tuple[str, str, str]:
        status = said.status if flag in ("", said.status) else f"{said.status} {flag}".strip()
        if said.confidentiality or any(
            map(is_withheld, (status, said.status, flag.strip("[]() ")))
        ):
            self.account.withheld += bool(value)
            # Bounds and other notes could give the figure away.
            mark = {"CONF_STATUS": said.confidentiality} if said.confidentiality else {}
            return "", status, self._as_json(mark)
        has_no_unit = sign and "UNIT_MEASURE" not in self.identity.breakdowns
        notes = said.notes | {"SIGN": sign} if has_no_unit else said.notes
        return "" if stands_for_nothing(value, status) else value, status, self._as_json(notes)

    def _as_json(self, notes: dict[str, str]) -> str:
        self.note_names.update(dict.fromkeys(notes))
        return compact(notes) if notes else ""

    def _at_line(self, line: int, error: InputError) -> InputError:
        fault = self.frame.sheet.fault(line, str(error))
        return Unclear(fault, error.setting) if isinstance(error, Unclear) else fault


def _with_shared(said: Said, shared: list[tuple[Scope, Said]], where: Slice, days: Period) -> Said:
    for scope, other in shared:
        if scope.holds(*where, days):
            confidentiality = said.confidentiality or other.confidentiality
            said = Said(said.status or other.status, confidentiality, other.notes | said.notes)
    return said

"""A table's rows as figures, each with its slice and period, and an account of the other rows."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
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
    looks_like_a_period,
)
from manifest_studio.loading.reading.details import Details, Said
from manifest_studio.loading.reading.frames import ALONE, EUROSTAT, HEADER_AGAIN, SDMX, is_a_note
from manifest_studio.loading.reading.headers import IDENTIFIER_ROWS
from manifest_studio.loading.reading.identity import Across, Identity, Slice, Spellings
from manifest_studio.loading.reading.numbers import Numbers, looks_like_a_figure
from manifest_studio.loading.reading.sheets import Line
from manifest_studio.loading.reading.timing import Timing
from manifest_studio.loading.reading.titles import squeezed

Figure = tuple[str, str, str, int, int, int, str, str, str, str]
"""Series, area, codes, first day, last day, line, period, value, status, and notes as JSON.

A plain tuple, because there may be ten million.
"""

_KEYS_REMEMBERED = 400_000
_SUMS = ("total", "totals", "grandtotal", "sum")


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
        if not self._values:
            raise Unclear(f"{frame.sheet.name} has no column of figures.", "column")
        self._timing = Timing(
            columns, choices.over(Choices(period=supplied.get("TIME_PERIOD", "")))
        )
        self._periods = self._timing.columns
        self.identity = Identity(columns, choices, self._across(choices), supplied, spellings)
        self._details = Details(columns, self.identity.facts)
        self._action = columns.one("action")
        self._filled_down = self._columns_to_fill(choices.blanks)
        self._numbers = Numbers(choices.decimal, choices.missing, frame.layout == EUROSTAT)
        self._needed = [*columns.at("series"), *self._periods[:1]]
        self._key_of = itemgetter(-1, *self.identity.read_from)
        self._heading = ""
        separator = frame.sheet.separator
        uses_points = separator in (",", "") or bool(frame.layout and separator != ";")
        self._numbers.learn((one for at in self._values for one in frame.distinct[at]), uses_points)
        self._timing.learn(self._key_of)

    def _across(self, choices: Choices) -> Across:
        if self._timing.in_titles:
            categories = {at: rest for at, (_, rest) in self._timing.in_titles.items()}
            if len(set(categories.values())) == 1:
                return Across("", categories)
            return Across(choices.across or "breakdown", categories)
        titles = {at: self.columns.title(at) for at in self._values}
        are_identifiers = self._periods == [0] and squeezed(self.frame.titles[0]) in IDENTIFIER_ROWS
        if len(titles) == 1 and not are_identifiers:
            return Across("", titles)
        return Across(
            choices.across or ("breakdown" if self.columns.at("series") else "series"), titles
        )

    def _columns_to_fill(self, blanks: str) -> list[int]:
        """A printed table names a place once and leaves it blank in the rows below."""
        keys = self.columns.at("series", "area", "breakdown", "unit", "period")
        if blanks == "above":
            return [*keys, *(at for key in keys for at in self.columns.labels_of(key))]
        first = [keys[0], *self.columns.labels_of(keys[0])] if keys else []
        cells = [next(filter(None, (row[at] for at in first)), "") for row in self.frame.sample]
        named = [cell for cell in cells if cell]
        is_named_once = cells and cells[0] and len(set(named)) == len(named) < len(cells)
        if is_named_once and not blanks and not self.frame.layout:
            raise Unclear(
                f"{self.frame.sheet.name}: some rows leave {quoted(self.frame.titles[keys[0]])} "
                "blank, which may mean the total or the same as above.",
                "blanks",
            )
        return []

    def figures(self, progress: Callable[[int], None] = lambda rows: None) -> Iterator[Figure]:
        shared = (
            list(self._shared_details()) if self.frame.layout == SDMX and self._action >= 0 else []
        )
        flags = [at + 1 if at + 1 in self.columns.at("flags") else -1 for at in self._values]
        for line, cells, slices, said, notes in self._rows(progress):
            try:
                for at, flag_at, where in zip(self._values, flags, slices, strict=True):
                    period, days, mark = self._timing.of(cells, at)
                    value, flag, sign = self._numbers.read(cells[at])
                    if mark or cells[flag_at]:
                        flag = " ".join(filter(None, (flag, cells[flag_at], mark)))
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
                    self._leave_out(line, cells, reason)
                    continue
                self._heading = ""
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

    def _leave_out(self, line: int, cells: list[str], reason: str) -> None:
        if reason == ALONE and not is_a_note(cells):
            self._heading = "".join(cells)
        elif reason == HEADER_AGAIN:
            is_retitled = self._heading and not any(
                self._heading in one for one in self.frame.above
            )
            width = self.frame.written_width
            titles = list(map(self.columns.title, range(width)))
            if not self.frame.layout and (is_retitled or cells[:width] != titles):
                raise InputError("a second table starts here. Give each table a sheet or a file")
        self.account.leave_out(line, reason)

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
            if self._timing.in_titles and not self._has_a_figure(cells):
                return "no series and no figure"
        if not self._periods or self._timing.in_titles:
            return ""
        period = cells[self._periods[0]]
        if period[:1].isdigit() or (
            len(self._periods) > 1 and any(cells[at] for at in self._periods)
        ):
            return ""
        if not self._has_a_figure(cells):
            return "" if looks_like_a_period(period) else "no period and no figure"
        if not period:
            raise Unclear("the row has a figure and no period", "blanks")
        return "" if re.search(r"\d", period) else f"{quoted(period)} is not a period"

    def _has_a_figure(self, cells: list[str]) -> bool:
        return any(looks_like_a_figure(cells[at]) for at in self._values)

    def _delete(self, line: int, cells: list[str]) -> str:
        text = self._timing.text(cells, self._values[0])
        if not text and not cells[self._values[0]] and any(self._details.of(cells)):
            return "deletes only a note"
        days = self._timing.of(cells, self._values[0])[1] if text else None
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
        if said.confidentiality or is_withheld(said.status) or is_withheld(flag):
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

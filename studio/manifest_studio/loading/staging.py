"""New figures and the project's earlier ones, sorted together on disk and written as one table."""

import csv
import json
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from manifest_server.sources.figures import number_of
from manifest_server.sources.periods import parse_period
from manifest_server.sources.tables.files import ATTRIBUTE, Table
from manifest_server.sources.tables.totals import TOTAL
from manifest_server.values import compact
from manifest_server.words import listed, quoted
from manifest_studio.loading.reading.figures import FigureReader, Scope
from manifest_studio.loading.reading.identity import slice_of

Row = tuple[Any, ...]
"""A Figure, then the number of the table that it came from: 0 for the project's own."""

_LINE, _PERIOD, _VALUE, _STATUS, _NOTES, _ORIGIN = range(5, 11)
_OWN_COLUMNS = ("UNIT_MULT", "CONF_STATUS")
_REVISIONS_SHOWN = 20


@dataclass
class Tally:
    """Of the series that the files hold."""

    counts: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """For each series: added, revised, unchanged, kept and removed."""
    revisions: list[str] = field(default_factory=list)

    def total(self, outcome: str) -> int:
        return sum(counts[outcome] for counts in self.counts.values())


class Staging:
    def __init__(self, file: Path) -> None:
        self.tally = Tally()
        self.earlier_names: dict[str, set[str]] = defaultdict(set)
        self._readers: list[FigureReader] = []
        self._note_names: dict[str, None] = {}
        self._names: dict[str, None] = {}
        self._database = sqlite3.connect(file)
        self._database.executescript(
            """PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -64000;
            CREATE TABLE figures (
                series, area, codes, first_day, last_day, line, period, value, status, notes, origin
            )"""
        )
        self._in_order = self._database.cursor()

    def close(self) -> None:
        self._in_order.close()  # left half read, it keeps the file open, and Windows keeps the file
        self._database.close()

    def add(self, reader: FigureReader, progress: Callable[[int], None]) -> None:
        self._readers.append(reader)
        self._insert(reader.figures(progress), len(self._readers))
        self._note_names |= reader.note_names
        self._names |= dict.fromkeys(reader.identity.names)

    def add_earlier(self, table: Table) -> None:
        self._names |= dict.fromkeys(table.breakdowns)
        self._insert(self._earlier_figures(table), 0)

    def _insert(self, figures: Iterator[Any], origin: int) -> None:
        self._database.executemany(f"INSERT INTO figures VALUES ({'?, ' * 10}{origin})", figures)

    def _earlier_figures(self, table: Table) -> Iterator[Row]:
        notes = {
            name.removeprefix(ATTRIBUTE): at
            for at, name in enumerate(table.columns)
            if name in _OWN_COLUMNS or name.startswith(ATTRIBUTE)
        }
        self._note_names |= dict.fromkeys(notes)
        names = table.breakdowns
        key_of = itemgetter(*map(table.position, ("SERIES", "REF_AREA", *names)))
        figure_of = itemgetter(*map(table.position, ("TIME_PERIOD", "OBS_VALUE", "OBS_STATUS")))

        @lru_cache(maxsize=1024)
        def where(key: tuple[str, ...]) -> tuple[str, str, str]:
            codes = dict(zip(names, key[2:], strict=True))
            self.earlier_names[key[0]].update(name for name in codes if codes[name])
            return slice_of(key[0], key[1], codes)

        for cells in table.rows():
            figure = figure_of(cells)
            if (days := parse_period(figure[0])) is None:
                raise table.fault(f"{quoted(figure[0])} is not a period")
            said = {name: cells[at] for name, at in notes.items() if cells[at]}
            yield *where(key_of(cells)), *days, 0, *figure, compact(said) if said else ""

    def codes_used(self) -> Iterator[tuple[str, bool, dict[str, str]]]:
        """Each series' combinations of breakdown codes, and whether the figures are new."""
        query = "SELECT DISTINCT series, origin > 0, codes FROM figures"
        for series, is_new, codes in self._database.execute(query):
            yield series, bool(is_new), json.loads(codes)

    def write(
        self,
        file: Path,
        names: dict[str, set[str]],
        keep_earlier: bool,
        progress: Callable[[int], None],
    ) -> int:
        """`names` holds the breakdowns of each series in the files. Returns the rows written."""
        breakdowns, notes = list(self._names), list(self._note_names)
        written = 0

        @lru_cache(maxsize=1024)
        def code_cells(series: str, codes: str) -> list[str]:
            has = names.get(series, set()) | (
                self.earlier_names[series] if keep_earlier or series not in names else set()
            )
            own = json.loads(codes)
            return [own.get(name, TOTAL if name in has else "") for name in breakdowns]

        @lru_cache(maxsize=1024)
        def note_cells(said: str) -> list[str]:
            own = json.loads(said or "{}")
            return [re.sub("\r\n?", "\n", own.get(name, "")) for name in notes]

        with file.open("w", encoding="utf-8", newline="") as stream:
            writer = csv.writer(stream, lineterminator="\n")
            titles = [name if name in _OWN_COLUMNS else ATTRIBUTE + name for name in notes]
            figure = ("TIME_PERIOD", "OBS_VALUE", "OBS_STATUS")
            writer.writerow(["SERIES", "REF_AREA", *breakdowns, *figure, *titles])
            for written, row in enumerate(self._merged(names, keep_earlier), start=1):
                codes, said = code_cells(row[0], row[2]), note_cells(row[_NOTES])
                writer.writerow([row[0], row[1], *codes, *row[_PERIOD:_NOTES], *said])
                if not written % 10_000:
                    progress(10_000)
        return written

    def count(self) -> int:
        return int(self._database.execute("SELECT MAX(rowid) FROM figures").fetchone()[0] or 0)

    def _merged(self, loaded: dict[str, set[str]], keep_earlier: bool) -> Iterator[Row]:
        rows = self._in_order.execute("SELECT * FROM figures ORDER BY 1, 2, 3, 4, 5, origin, line")
        is_deleted = _Deletions(self._readers)
        for _, same_key in groupby(rows, itemgetter(0, 1, 2, 3, 4)):
            old = new = None
            for row in same_key:
                if not row[_ORIGIN]:
                    old = row
                elif not is_deleted(row):
                    new = row if new is None else self._one_of(new, row)
            if new:
                self.tally.counts[new[0]][self._outcome(old, new) if old else "added"] += 1
                yield new
            elif old and old[0] not in loaded:
                yield old
            elif old:
                stays = keep_earlier and not is_deleted(old)
                self.tally.counts[old[0]]["kept" if stays else "removed"] += 1
                yield from [old] if stays else []

    def _outcome(self, old: Row, new: Row) -> str:
        if _meaning(old) == _meaning(new):
            return "unchanged"
        if old[_VALUE] == old[_STATUS] == "":
            return "added"
        if len(self.tally.revisions) < _REVISIONS_SHOWN:
            was = _shown(old) if new[_VALUE] else "a figure"  # it may now be confidential
            self.tally.revisions.append(f"{_named(new)}: {was} is now {_shown(new)}")
        return "revised"

    def _one_of(self, first: Row, second: Row) -> Row:
        one, other = (self._readers[row[_ORIGIN] - 1] for row in (first, second))
        if _meaning(first) == _meaning(second):
            if len(other.columns.at("value")) == 1:
                other.account.leave_out(second[_LINE], "the same as an earlier row")
            return first
        says_nothing = [row for row in (first, second) if not any(row[_VALUE:_ORIGIN])]
        if says_nothing:
            return second if says_nothing[0] is first else first
        place = "" if one is other else f" of {one.frame.sheet.name}"
        shown = (
            f" ({_shown(second)} and {_shown(first)})" if first[_VALUE] and second[_VALUE] else ""
        )
        is_same_line = one is other and first[_LINE] == second[_LINE]
        earlier = "in another column" if is_same_line else f"on line {first[_LINE]}{place}"
        raise other.frame.sheet.fault(
            second[_LINE],
            f"{_named(second)} has a different figure {earlier}{shown}. If a column tells the two "
            "apart, make it a breakdown",
        )


class _Deletions:
    def __init__(self, readers: list[FigureReader]) -> None:
        self._by_period: dict[object, list[tuple[int, Scope]]] = defaultdict(list)
        for origin, reader in enumerate(readers, start=1):
            for scope in reader.deletions:
                key = (scope.area, *scope.days) if scope.days and scope.area else None
                self._by_period[key].append((origin, scope))

    def __call__(self, row: Row) -> bool:
        if not self._by_period:
            return False
        near = (*self._by_period.get((row[1], *row[3:5]), ()), *self._by_period.get(None, ()))
        return any(
            (row[_ORIGIN], row[_LINE]) < (origin, scope.line)
            and scope.holds(row[0], row[1], row[2], row[3:5])
            for origin, scope in near
        )


def _meaning(row: Row) -> tuple[object, ...]:
    multiplier = json.loads(row[_NOTES]).get("UNIT_MULT") if "UNIT_MULT" in row[_NOTES] else None
    number = number_of(row[_VALUE])
    return row[_VALUE] if number is None else number, row[_STATUS], multiplier


def _named(row: Row) -> str:
    codes = (f"{name} {code}" for name, code in json.loads(row[2]).items())
    return listed([row[0], row[1], *codes, row[_PERIOD]]).replace(" and ", ", ")


def _shown(row: Row) -> str:
    value, status, multiplier = row[_VALUE], *_meaning(row)[1:]
    scaled = f"{value} × 10^{multiplier}" if value and multiplier not in (None, "0") else value
    return (scaled or "no value") + (f" [{status}]" if status else "")

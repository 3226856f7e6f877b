"""Queries the index of figures, which knows nothing but the observation files."""

from __future__ import annotations

import json
import weakref
from collections.abc import Iterable
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

from manifest_server.statistics import Period

if TYPE_CHECKING:  # checking a design imports the types of this module, and needs no database
    import sqlite3


@lru_cache(maxsize=4096)
def parse_by_name(codes: str | None) -> dict[str, str]:
    """Returns codes or attributes by name. Callers share the result, and must not change it."""
    return dict(json.loads(codes or "{}"))


@lru_cache(maxsize=256)
def _parse_list(text: str) -> list[str]:
    return list(json.loads(text))


class SeriesFigures(NamedTuple):
    """Sums up what the observation files hold of one series."""

    id: int
    values: int
    """How many of its rows have a value."""
    first_period: str
    """The first period that has a value, or a blank."""
    last_period: str
    breakdowns: dict[str, list[str]]
    file_name: str
    line: int
    """Where its first row is in that file."""


class Slice(NamedTuple):
    """Names one line of figures through time, within a series."""

    area: str
    codes: dict[str, str]
    """The code of each breakdown."""


Slices = dict[int, Slice]


class Observation(NamedTuple):
    """Holds one row of the index. Its days are ordinals, and its attributes are JSON."""

    slice: int
    first_day: int
    last_day: int
    period: str
    value: str
    status: str | None
    attributes: str | None

    @property
    def recency(self) -> tuple[int, int]:
        """Orders periods by their end, and puts December after its year."""
        return self.last_day, self.first_day


_observation = partial(tuple.__new__, Observation)  # quicker than the class's own constructor
_COLUMNS = ", ".join(Observation._fields)
_OF_SERIES = "series = (SELECT id FROM series WHERE idno = ?1)"


class FigureIndex:
    """Serves as the `ObservationStore` for the project's own figures."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database
        weakref.finalize(self, database.close)

    def close(self) -> None:
        self.database.close()

    @cached_property
    def series(self) -> dict[str, SeriesFigures]:
        """Returns every series that has a row, by identifier."""
        rows = self.database.execute(
            """SELECT idno, id, value_count, first_period, last_period, breakdowns, file_name, line
            FROM series"""
        )
        return {
            idno: SeriesFigures(number, count, first, last, json.loads(breakdowns), file_name, line)
            for idno, number, count, first, last, breakdowns, file_name, line in rows
        }

    def codes_in_use(self) -> list[tuple[str, str]]:
        """Returns the areas and the statuses, each after its code list, as they first occur."""
        return self.database.execute("SELECT codelist, code FROM codes ORDER BY rowid").fetchall()

    def areas(self, idno: str) -> list[str]:
        """Returns the areas of a series. Callers share the list, and must not change it."""
        row = self.database.execute("SELECT areas FROM series WHERE idno = ?", (idno,)).fetchone()
        return _parse_list(row[0]) if row else []

    def slices(self, idno: str, areas: Iterable[str] | None = None) -> Slices:
        """Returns the slices of a series in some areas or in all, without the codes that are _T."""
        query = f"SELECT id, area, codes FROM slices WHERE {_OF_SERIES}"
        if areas is None:
            rows = self.database.execute(query, (idno,)).fetchall()
        else:
            query += " AND area = ?2"
            rows = [row for area in areas for row in self.database.execute(query, (idno, area))]
        return {slice_id: Slice(area, parse_by_name(codes)) for slice_id, area, codes in rows}

    def values(self, slice_id: int) -> list[tuple[str, str]]:
        """Returns each period of a slice with its value as published, oldest first."""
        query = """SELECT period, value FROM observations WHERE slice = ?
            ORDER BY first_day, last_day"""
        return self.database.execute(query, (slice_id,)).fetchall()

    def first_figure(self, idno: str, best_area: str) -> tuple[str, str] | None:
        """Returns an area and a period with a value: the latest total of `best_area`, if any."""
        query = f"""SELECT area, period FROM slices JOIN observations ON slices.id = slice
            WHERE value != '' AND slices.id = (
                SELECT id FROM slices WHERE {_OF_SERIES} AND EXISTS (
                    SELECT 1 FROM observations WHERE slice = id AND value != ''
                ) ORDER BY area != ?2, length(codes), id LIMIT 1
            ) ORDER BY first_day DESC LIMIT 1"""
        row = self.database.execute(query, (idno, best_area)).fetchone()
        return (row[0], row[1]) if row else None

    def observations(self, slices: Iterable[int], within: Period, limit: int) -> list[Observation]:
        """Returns the first observations of these slices, oldest first."""
        first, *others = list(slices) or [-1]
        # One slice is read in the order in which it is stored, and needs no sorting.
        slice_test = "IN (SELECT value FROM json_each(?1))" if others else "= ?1"
        rows = self.database.execute(
            f"""SELECT {_COLUMNS} FROM observations
            WHERE slice {slice_test} AND first_day BETWEEN ?2 AND ?3 AND last_day <= ?3
            ORDER BY first_day, last_day, slice LIMIT ?4""",
            (str([first, *others]) if others else first, *within, limit),
        )
        return list(map(_observation, rows.fetchall()))

    def latest(self, slice_id: int, within: Period, limit: int) -> list[Observation]:
        """Returns the newest observations of a slice that have a value, newest first."""
        rows = self.database.execute(
            f"""SELECT {_COLUMNS} FROM observations
            WHERE slice = ?1 AND first_day BETWEEN ?2 AND ?3 AND last_day <= ?3 AND value != ''
            ORDER BY last_day DESC, first_day DESC LIMIT ?4""",
            (slice_id, *within, limit),
        )
        return list(map(_observation, rows.fetchall()))

    def coverage(self, slices: Iterable[int]) -> tuple[str, str]:
        """Returns the first and the last period of these slices."""
        query = """SELECT period, {} FROM observations
            WHERE slice IN (SELECT value FROM json_each(?))"""
        first, last = (
            self.database.execute(query.format(extreme), (str(list(slices)),)).fetchone()[0]
            for extreme in ("MIN(first_day)", "MAX(last_day)")
        )
        return first, last

"""Defines the single observation, for the few that are compared closely or put into words.

In bulk, observations are held as `chunk.ObservationColumns` or as an Arrow table.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import pyarrow as pa

from manifest_server.common.messages import join_texts, tr
from manifest_server.sources.tables.files import ATTRIBUTE, is_breakdown
from manifest_server.statistics import PUBLISHED_VALUE, parse_figure
from manifest_studio.ingest.store.arrow_table import DAYS, PLACE, SLICE, UNIT, texts
from manifest_studio.ingest.store.chunk import Integers

MEANING_COLUMNS = ("OBS_VALUE", "OBS_STATUS", "UNIT_MULT", UNIT)


class Observation(NamedTuple):
    """Holds one observation, as a row of observations.csv has it. What it lacks is blank."""

    series: str
    area: str
    period: str
    value: str
    """Holds the published text, such as "12.40" or "<5"."""
    status: str
    multiplier: str
    unit: str
    """Holds the unit in words. Where a table has codes for its units, they are in `codes`."""
    codes: Mapping[str, str]
    """Holds its codes by breakdown."""
    notes: tuple[str, ...]
    row: int
    """Holds its index in the Arrow table or the columns that it was taken from."""

    @classmethod
    def of(cls, cells: Mapping[str, str | None], row: int) -> "Observation":
        """Takes the row's cells by their columns' names."""
        filled = {name: text for name, text in cells.items() if text}
        return cls(
            series=filled.get("SERIES", ""),
            area=filled.get("REF_AREA", ""),
            period=filled.get("TIME_PERIOD", ""),
            value=filled.get("OBS_VALUE", ""),
            status=filled.get("OBS_STATUS", ""),
            multiplier=filled.get("UNIT_MULT", ""),
            unit=filled.pop(UNIT, ""),
            codes={name: code for name, code in filled.items() if is_breakdown(name)},
            notes=tuple(text for name, text in filled.items() if name.startswith(ATTRIBUTE)),
            row=row,
        )

    def describe_key(self) -> str:
        """Names the observation, as in "X, NAT, SEX F, 2020"."""
        codes = (f"{name} {code}" for name, code in sorted(self.codes.items()))
        return ", ".join([self.series, self.area, *codes, self.period])

    def means_the_same(self, other: "Observation") -> bool:
        return (
            (self.status, self.multiplier) == (other.status, other.multiplier)
            and is_same_value(self.value, other.value)
            and not self.has_other_unit(other)
        )

    def has_other_unit(self, other: "Observation") -> bool:
        return all((self.value, other.value, self.unit, other.unit)) and self.unit != other.unit

    def shown_beside(self, other: "Observation") -> str:
        """Puts the figure into words, with its unit if that tells it from the other."""
        parts = [self.value or tr("no value")]
        if self.value and self.multiplier not in ("", "0"):
            parts.append(f"× 10^{self.multiplier}")
        if self.has_other_unit(other):
            parts.append(self.unit)
        if self.status:
            parts.append(f"[{self.status}]")
        return join_texts(" ", parts)


def is_same_value(left: str, right: str) -> bool:
    """Tells whether two published values are the same text or the same number, as 5 and 5.0."""
    if left == right:
        return True
    if not (PUBLISHED_VALUE.fullmatch(left) and PUBLISHED_VALUE.fullmatch(right)):
        return False
    number = parse_figure(left)
    return number is not None and number == parse_figure(right)


def observations_at(table: pa.Table, rows: Integers) -> Iterator[Observation]:
    """Yields the observations in these rows of an Arrow table."""
    names = [name for name in table.column_names if name not in (SLICE, DAYS, PLACE)]
    columns = (texts(table, name).take(rows).to_pylist() for name in names)
    for row, *cells in zip(rows.tolist(), *columns, strict=True):
        yield Observation.of(dict(zip(names, cells, strict=True)), row)

"""One figure on its own, for the few that must be compared closely or put into words."""

from collections.abc import Iterator
from typing import NamedTuple

import pyarrow as pa

from manifest_server.sources.tables.files import is_breakdown
from manifest_server.statistics import PUBLISHED_VALUE, parse_figure
from manifest_studio.ingest.store.arrow_table import DAYS, PLACE, SLICE, UNIT, texts
from manifest_studio.ingest.store.chunk import Integers

MEANING_COLUMNS = ("OBS_VALUE", "OBS_STATUS", "UNIT_MULT", UNIT)


class ComparedValue(NamedTuple):
    row: int
    value: str
    status: str
    multiplier: str
    unit: str

    def means_the_same(self, other: "ComparedValue") -> bool:
        return (
            (self.status, self.multiplier) == (other.status, other.multiplier)
            and is_same_value(self.value, other.value)
            and not self.has_other_unit(other)
        )

    def has_other_unit(self, other: "ComparedValue") -> bool:
        return all((self.value, other.value, self.unit, other.unit)) and self.unit != other.unit

    def shown_beside(self, other: "ComparedValue") -> str:
        """Puts the figure into words, with its unit if that tells it from the other."""
        shown = self.value or "no value"
        if self.value and self.multiplier not in ("", "0"):
            shown += f" × 10^{self.multiplier}"
        if self.has_other_unit(other):
            shown += f" {self.unit}"
        return f"{shown} [{self.status}]" if self.status else shown


def is_same_value(left: str, right: str) -> bool:
    """Tells whether two published values are the same text or the same number, as 5 and 5.0."""
    if left == right:
        return True
    if not (PUBLISHED_VALUE.fullmatch(left) and PUBLISHED_VALUE.fullmatch(right)):
        return False
    number = parse_figure(left)
    return number is not None and number == parse_figure(right)


def compared_values(table: pa.Table, rows: Integers) -> Iterator[ComparedValue]:
    columns = (texts(table, name).take(rows).to_pylist() for name in MEANING_COLUMNS)
    return map(ComparedValue, rows.tolist(), *columns)


def describe_key(table: pa.Table, row: int) -> str:
    """Names a figure, as in "X, NAT, SEX F, 2020"."""
    (cells,) = table.slice(row, 1).drop_columns([SLICE, DAYS, PLACE]).to_pylist()
    codes = (f"{name} {cells[name]}" for name in sorted(filter(is_breakdown, cells)) if cells[name])
    return ", ".join([cells["SERIES"], cells["REF_AREA"], *codes, cells["TIME_PERIOD"]])

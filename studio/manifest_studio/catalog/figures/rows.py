"""Changed figures with their names and labels, to be read by a person."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from math import isnan
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from manifest_server.statistics import AREA, NATIONAL, is_withheld
from manifest_studio.catalog.figures.pairs import (
    FigureOutcome,
    FigurePairs,
    PairSide,
    frequencies_of,
)
from manifest_studio.catalog.observations import CodeKey
from manifest_studio.ingest.metadata import SeriesRecord, labels_in
from manifest_studio.ingest.store.arrow_table import Mask, is_filled
from manifest_studio.ingest.store.chunk import EncodedColumn, Integers

WITHHELD = "a figure"
"""Stands for an earlier value that is now confidential."""

_MOST_PERIODS_IN_A_CHART = 48
_RATIO_SHOWN_AS_A_FACTOR = 3


def group_digits(value: str) -> str:
    """Writes 881935000 as 881,935,000, in which a digit too many shows."""
    return re.sub(r"^([-+]?)([1-9]\d{4,})", lambda match: f"{match[1]}{int(match[2]):,}", value)


class FigureState(NamedTuple):
    """A figure as it was, or as it is."""

    value: str
    status: str
    multiplier: str
    unit: str
    notes: str

    def shown_beside(self, other: "FigureState") -> str:
        """Gives the value, with whatever else tells it from the other."""
        parts = [group_digits(self.value) or "no value"]
        if self.value and other.value and (self.multiplier or "0") != (other.multiplier or "0"):
            parts.append(f"× 10^{self.multiplier or 0}")
        if self.value and other.value and self.unit != other.unit:
            parts.append(self.unit)
        if self.status and self.status != other.status:
            parts.append(f"[{self.status}]")
        if self.notes and self.value == other.value and self.notes != other.notes:
            parts.append(f"({self.notes})")
        return " ".join(filter(None, parts))


class ChangedFigure(NamedTuple):
    pair: int
    outcome: FigureOutcome
    series: str
    name: str
    area: str
    breakdowns: str
    labels: str
    """The area and the breakdowns in words."""
    period: str
    old: FigureState
    new: FigureState
    previous: str
    """For an added figure, the value in the period before."""
    factor: float
    """The new amount over the old or the previous one, or NaN."""
    is_far: bool

    def within(self, table_title: str) -> "ChangedFigure":
        """Leaves the table's title out of the name, where the title stands above it anyway."""
        rest = self.name.removeprefix(table_title)
        is_prefix = not rest or rest.startswith(", ")
        return self._replace(name=rest[2:]) if is_prefix else self

    @property
    def title(self) -> str:
        return ", ".join(filter(None, (self.name, self.labels, self.period)))

    @property
    def old_text(self) -> str:
        return self.old.shown_beside(self.new)

    @property
    def new_text(self) -> str:
        return self.new.shown_beside(self.old)

    @property
    def size(self) -> str:
        """The change as a percentage, or as a factor where it is large."""
        if self.outcome not in (FigureOutcome.REVISED, FigureOutcome.ADDED) or isnan(self.factor):
            return ""
        if self.factor < 0:
            return "other sign"
        if self.factor >= _RATIO_SHOWN_AS_A_FACTOR:
            return f"× {_rounded(self.factor)}"
        if 0 < self.factor <= 1 / _RATIO_SHOWN_AS_A_FACTOR:
            return f"÷ {_rounded(1 / self.factor)}"
        percent = (self.factor - 1) * 100
        return f"{percent:+.1f}%" if abs(percent) >= 0.05 or not percent else "under 0.1%"


def _rounded(factor: float) -> str:
    return f"{factor:,.0f}" if factor >= 10 else f"{factor:.1f}"


class ChartPoint(NamedTuple):
    period: str
    old: float
    new: float
    """Each amount is NaN where there is none."""
    is_changed: bool


@dataclass(frozen=True, eq=False)
class NamedPairs:
    pairs: FigurePairs
    series: Mapping[str, SeriesRecord]
    codes: Mapping[CodeKey, SeriesRecord]

    def figures(self, rows: Integers) -> list[ChangedFigure]:
        if not len(rows):
            return []
        figures = []
        for pair, cells in zip(rows.tolist(), self.columns(rows).to_pylist(), strict=True):
            for side in ("old", "new"):
                cells[side] = FigureState._make(
                    cells.pop(f"{side} {key}") for key in FigureState._fields
                )
            figures.append(ChangedFigure(pair, FigureOutcome(cells.pop("outcome")), **cells))
        return figures

    def columns(self, rows: Integers) -> pa.Table:
        """Gives the fields of `ChangedFigure` for many figures at once."""
        pairs = self.pairs
        old, new = _states(pairs.old, rows), _states(pairs.new, rows)
        is_secret = self._is_secret(rows) & is_filled(old["value"])
        old["value"] = pc.if_else(is_secret, WITHHELD, old["value"])
        old["notes"] = pc.if_else(is_secret, "", old["notes"])
        follows, above = pairs.follows[rows], np.maximum(rows - 1, 0)
        before = np.where(follows, pairs.new.amounts[above], pairs.old.amounts[rows])
        return pa.table(
            {
                "outcome": pairs.outcomes[rows],
                "series": _texts(pairs.codes["SERIES"], rows),
                "name": _texts(pairs.codes["SERIES"], rows, self._name_of),
                "area": _texts(pairs.codes[AREA], rows),
                "breakdowns": self._joined(rows, _as_breakdown),
                "labels": self._joined(rows, self._label_of),
                "period": _texts(pairs.periods, rows),
                **{f"old {key}": cells for key, cells in old.items()},
                **{f"new {key}": cells for key, cells in new.items()},
                "previous": pc.if_else(follows, pairs.new.values.take(above), ""),
                "factor": pairs.new.amounts[rows] / np.where(before == 0, np.nan, before),
                "is_far": pairs.is_far[rows],
            }
        )

    def chart_of(self, figure: ChangedFigure) -> list[ChartPoint]:
        """Gives the periods around a figure in its slice, leaving out other frequencies."""
        pairs = self.pairs
        own = pairs.slices[figure.pair]
        rows = np.arange(*np.searchsorted(pairs.slices, [own, own + 1]))
        frequencies = frequencies_of(
            EncodedColumn(pairs.periods.texts, pairs.periods.positions[rows])
        )
        rows = rows[frequencies == frequencies[figure.pair - rows[0]]]
        middle = int(np.searchsorted(rows, figure.pair))
        stop = max(middle + _MOST_PERIODS_IN_A_CHART // 2, _MOST_PERIODS_IN_A_CHART)
        rows = rows[:stop][-_MOST_PERIODS_IN_A_CHART:]
        return list(
            map(
                ChartPoint,
                _texts(pairs.periods, rows).to_pylist(),
                np.where(self._is_secret(rows), np.nan, pairs.old.amounts[rows]).tolist(),
                pairs.new.amounts[rows].tolist(),
                (pairs.outcomes[rows] <= FigureOutcome.ADDED).tolist(),
            )
        )

    def _is_secret(self, rows: Integers) -> Mask:
        new = self.pairs.new
        marks = pc.binary_join_element_wise(new.statuses.take(rows), new.notes.take(rows), "\0")
        distinct = marks.dictionary_encode()
        is_marked = np.array(list(map(_says_withheld, distinct.dictionary.to_pylist())), bool)
        return np.asarray(
            is_marked[np.asarray(distinct.indices)] & ~is_filled(new.values.take(rows))
        )

    def _name_of(self, idno: str) -> str:
        return self.series.get(idno, {}).get("name", idno)

    def _label_of(self, codelist: str, code: str) -> str:
        labels = labels_in(self.codes.get((codelist, code), {}))
        usual = "The whole country" if (codelist, code) == (AREA, NATIONAL) else code
        return next(iter(labels.values()), usual) if code else ""

    def _joined(self, rows: Integers, describe: Callable[[str, str], str]) -> pa.Array:
        """Describes each slice once."""
        _, firsts, positions = np.unique(
            self.pairs.slices[rows], return_index=True, return_inverse=True
        )
        parts = [
            _texts(column, rows[firsts], partial(describe, name)).to_pylist()
            for name, column in self.pairs.codes.items()
            if name != "SERIES"
        ]
        described = [", ".join(filter(None, texts)) for texts in zip(*parts, strict=True)]
        return pa.array(described, pa.string()).take(positions)


def _as_breakdown(codelist: str, code: str) -> str:
    return f"{codelist}={code}" if code and codelist != AREA else ""


def _says_withheld(marks: str) -> bool:
    status, _, notes = marks.partition("\0")
    return is_withheld(status) or "CONF_STATUS" in notes


def _states(side: PairSide, rows: Integers) -> dict[str, pa.Array]:
    columns = (side.values, side.statuses, side.multipliers, side.units, side.notes)
    cells = (column.take(rows).cast(pa.string()) for column in columns)
    return dict(zip(FigureState._fields, cells, strict=True))


def _texts(column: EncodedColumn, rows: Integers, convert: Callable[[str], str] = str) -> pa.Array:
    used, positions = np.unique(column.positions[rows], return_inverse=True)
    return pa.array([convert(column.texts[n]) for n in used.tolist()], pa.string()).take(positions)

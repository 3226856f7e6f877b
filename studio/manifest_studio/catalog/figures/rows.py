"""Gives changed figures their names and labels, for a person to read."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial, reduce
from math import isnan
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from manifest_server.common.messages import join_texts, tr, trc
from manifest_server.statistics import AREA, NATIONAL, is_withheld
from manifest_studio.catalog.figures.pairs import (
    FigureOutcome,
    FigurePairs,
    PairSide,
    frequencies_of,
)
from manifest_studio.catalog.observations import CodeKey
from manifest_studio.i18n import ENGLISH, Translator
from manifest_studio.ingest.metadata import SeriesRecord, labels_in
from manifest_studio.ingest.store.arrow_table import Mask, is_filled
from manifest_studio.ingest.store.chunk import EncodedColumn, Integers

WITHHELD = trc("in place of a confidential value", "a figure")
"""This stands for an earlier value that is now confidential."""

_WHOLE_COUNTRY = tr("The whole country")
_MOST_PERIODS_IN_A_CHART = 48
_RATIO_SHOWN_AS_A_FACTOR = 3


def group_digits(value: str) -> str:
    """Writes 881935000 as 881,935,000, in which a digit too many shows."""
    if not (match := re.match(r"([-+]?)([1-9]\d{4,})", value)):
        return value
    groups = f"{match[1]}{int(match[2]):,}".split(",")
    groups[-1] += value[match.end() :]
    return reduce(_join_digit_groups, groups)


def _join_digit_groups(digits: str, more_digits: str) -> str:
    # Translators: This parts the thousands of a figure, whose decimal mark is always a point. If
    # a comma could be taken for a decimal mark, use a narrow no-break space.
    return tr("{digits},{more_digits}", digits=digits, more_digits=more_digits)


class FigureState(NamedTuple):
    """Holds a figure as it was, or as it is."""

    value: str
    status: str
    multiplier: str
    unit: str
    notes: str

    def shown_beside(self, other: "FigureState") -> str:
        """Returns the value, with whatever else tells it from the other state."""
        parts = [group_digits(self.value) or tr("no value")]
        if self.value and other.value and (self.multiplier or "0") != (other.multiplier or "0"):
            parts.append(f"× 10^{self.multiplier or 0}")
        if self.value and other.value and self.unit != other.unit:
            parts.append(self.unit)
        if self.status and self.status != other.status:
            parts.append(f"[{self.status}]")
        if self.notes and self.value == other.value and self.notes != other.notes:
            parts.append(f"({self.notes})")
        return join_texts(" ", filter(None, parts))


class ChangedFigure(NamedTuple):
    """Holds one figure's two states. `pair` is its position among the `FigurePairs`."""

    pair: int
    outcome: FigureOutcome
    series: str
    name: str
    area: str
    breakdowns: str
    labels: str
    """These are the area and the breakdowns in words."""
    period: str
    old: FigureState
    new: FigureState
    previous: str
    """For an added figure, this is the value in the period before."""
    factor: float
    """This is the new amount over the old or the previous one, or NaN."""
    is_far: bool

    def within(self, table_title: str) -> "ChangedFigure":
        """Leaves the table's title out of the name, where the title stands above it anyway."""
        rest = self.name.removeprefix(table_title)
        is_prefix = not rest or rest.startswith(", ")
        return self._replace(name=rest[2:]) if is_prefix else self

    @property
    def title(self) -> str:
        return join_texts(", ", filter(None, (self.name, self.labels, self.period)))

    @property
    def old_text(self) -> str:
        return self.old.shown_beside(self.new)

    @property
    def new_text(self) -> str:
        return self.new.shown_beside(self.old)

    @property
    def size(self) -> str:
        """Returns the change as a percentage, or as a factor where it is large."""
        if self.outcome not in (FigureOutcome.REVISED, FigureOutcome.ADDED) or isnan(self.factor):
            return ""
        if self.factor < 0:
            return tr("other sign")
        if self.factor >= _RATIO_SHOWN_AS_A_FACTOR:
            return join_texts(" ", ["×", _rounded(self.factor)])
        if 0 < self.factor <= 1 / _RATIO_SHOWN_AS_A_FACTOR:
            return join_texts(" ", ["÷", _rounded(1 / self.factor)])
        change = self.factor - 1
        if 0 < abs(change * 100) < 0.05:
            return tr("under 0.1%")
        return tr("{change:+.1%}", change=change)


def _rounded(factor: float) -> str:
    if factor >= 10:
        return tr("{factor:,.0f}", factor=factor)
    return tr("{factor:.1f}", factor=factor)


class ChartPoint(NamedTuple):
    period: str
    old: float
    new: float
    """Each amount is NaN where there is none."""
    is_changed: bool


@dataclass(frozen=True, eq=False)
class NamedPairs:
    """Holds the pairs, with the series and codes from which they get their names."""

    pairs: FigurePairs
    series: Mapping[str, SeriesRecord]
    codes: Mapping[CodeKey, SeriesRecord]

    def figures(self, rows: Integers) -> list[ChangedFigure]:
        """Returns some pairs as figures, whose own words are messages."""
        if not len(rows):
            return []
        figures = []
        for pair, cells in zip(rows.tolist(), self.columns(rows, ENGLISH).to_pylist(), strict=True):
            if cells.pop("is_withheld"):
                cells["old value"] = WITHHELD
            for side in ("old", "new"):
                cells[side] = FigureState._make(
                    cells.pop(f"{side} {key}") for key in FigureState._fields
                )
            cells["labels"] = self._labels_of(pair)
            figures.append(ChangedFigure(pair, FigureOutcome(cells.pop("outcome")), **cells))
        return figures

    def columns(self, rows: Integers, translator: Translator) -> pa.Table:
        """Returns the fields of `ChangedFigure` for many figures at once, in one language."""
        pairs = self.pairs
        old, new = _states(pairs.old, rows), _states(pairs.new, rows)
        is_secret = self._is_secret(rows) & is_filled(old["value"])
        old["value"] = pc.if_else(is_secret, translator.render(WITHHELD), old["value"])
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
                "labels": self._joined(
                    rows, lambda codelist, code: translator.render(self._label_of(codelist, code))
                ),
                "period": _texts(pairs.periods, rows),
                **{f"old {key}": cells for key, cells in old.items()},
                **{f"new {key}": cells for key, cells in new.items()},
                "previous": pc.if_else(follows, pairs.new.values.take(above), ""),
                "factor": pairs.new.amounts[rows] / np.where(before == 0, np.nan, before),
                "is_far": pairs.is_far[rows],
                "is_withheld": is_secret,
            }
        )

    def chart_of(self, figure: ChangedFigure) -> list[ChartPoint]:
        """Returns the periods around a figure in its slice, without other frequencies."""
        pairs = self.pairs
        slice_number = pairs.slices[figure.pair]
        rows = np.arange(*np.searchsorted(pairs.slices, [slice_number, slice_number + 1]))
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
        """Marks the pairs whose new value is withheld, so that the old must not be shown."""
        new = self.pairs.new
        marks = pc.binary_join_element_wise(new.statuses.take(rows), new.notes.take(rows), "\0")
        distinct = marks.dictionary_encode()
        is_marked = np.array(list(map(_says_withheld, distinct.dictionary.to_pylist())), bool)
        return np.asarray(
            is_marked[np.asarray(distinct.indices)] & ~is_filled(new.values.take(rows))
        )

    def _name_of(self, idno: str) -> str:
        return self.series.get(idno, {}).get("name", idno)

    def _labels_of(self, pair: int) -> str:
        labels = (
            self._label_of(name, column.texts[column.positions[pair]])
            for name, column in self.pairs.codes.items()
            if name != "SERIES"
        )
        return join_texts(", ", filter(None, labels))

    def _label_of(self, codelist: str, code: str) -> str:
        labels = labels_in(self.codes.get((codelist, code), {}))
        usual = _WHOLE_COUNTRY if (codelist, code) == (AREA, NATIONAL) else code
        return next(iter(labels.values()), usual) if code else ""

    def _joined(self, rows: Integers, describe: Callable[[str, str], str]) -> pa.Array:
        """Returns each row's codes in words, which are worked out once for each slice."""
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
    return pa.array(
        [convert(column.texts[position]) for position in used.tolist()], pa.string()
    ).take(positions)

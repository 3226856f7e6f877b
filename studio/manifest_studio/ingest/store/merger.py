"""Decides for each key whether the new figure or the earlier one is written."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from manifest_server.common.messages import tr
from manifest_studio.ingest.store.arrow_table import (
    DAYS,
    PLACE,
    SLICE,
    UNIT,
    Mask,
    are_equal,
    integers,
    is_filled,
    run_starts,
    series_spans,
    texts,
)
from manifest_studio.ingest.store.change_counts import MOST_REVISIONS, ChangeCounts, MergeOutcome
from manifest_studio.ingest.store.chunk import Integers
from manifest_studio.ingest.store.coverage import CoverageComparison
from manifest_studio.ingest.store.deletions import Deletions
from manifest_studio.ingest.store.duplicates import drop_duplicates
from manifest_studio.ingest.store.far_revisions import FarRevisions, far_powers
from manifest_studio.ingest.store.observation import (
    is_same_value,
    observations_at,
)

_EXAMPLE_COLUMNS = ("REF_AREA", "TIME_PERIOD", "OBS_VALUE")
_PLAIN_NUMBER = r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?$"


class ObservationMerger:
    """Takes sorted tables in their order, and keeps the tally of them all."""

    def __init__(
        self,
        new_series: set[str],
        earlier_series: set[str],
        deletions: Deletions,
        replaced: set[str],
    ) -> None:
        self._loaded = new_series | deletions.series
        self._deletions = deletions
        self._replaced = replaced
        self._tally = ChangeCounts()
        self._coverage = CoverageComparison(new_series & earlier_series)

    def merge(self, table: pa.Table) -> pa.Table:
        """Returns the figures to write, one for each key."""
        keys = _number_keys(table)
        is_new, is_deleted = integers(table, PLACE) > 0, self._deletions.find(table)
        new = drop_duplicates(table, np.flatnonzero(is_new & ~is_deleted), keys, self._tally)
        earlier = np.flatnonzero(~is_new)
        earlier = earlier[np.diff(keys[earlier], append=-1) != 0]  # the last of each key
        is_replaced, is_replacing = (
            np.isin(keys[earlier], keys[new]),
            np.isin(keys[new], keys[earlier]),
        )
        replaced, replacing, left = earlier[is_replaced], new[is_replacing], earlier[~is_replaced]

        spans = dict(series_spans(table))
        lengths = [span.stop - span.start for span in spans.values()]
        is_loaded = np.repeat([series in self._loaded for series in spans], lengths)
        is_kept = np.repeat([series not in self._replaced for series in spans], lengths)
        stays = ~is_loaded[left] | (~is_deleted[left] & is_kept[left])
        is_unchanged, is_revised = _compare(table, replaced, replacing)
        outcomes = {
            MergeOutcome.ADDED: np.concatenate(
                [new[~is_replacing], replacing[~is_unchanged & ~is_revised]]
            ),
            MergeOutcome.REVISED: replacing[is_revised],
            MergeOutcome.UNCHANGED: replacing[is_unchanged],
            MergeOutcome.KEPT: left[stays & is_loaded[left]],
            MergeOutcome.REMOVED: left[~stays],
        }
        self._count(spans, outcomes)
        self._describe_revisions(table, replaced[is_revised], replacing[is_revised])
        self._note_far_revisions(table, replaced[is_revised], replacing[is_revised])
        self._coverage.add(table, spans, earlier, new)

        written = np.sort(np.concatenate([new, left[stays]]), kind="stable")
        self._tally.rows += len(written)
        return table if len(written) == len(table) else table.take(written)

    def finish(self) -> ChangeCounts:
        self._coverage.report(self._tally)
        return self._tally

    def _count(self, spans: dict[str, slice], outcomes: dict[MergeOutcome, Integers]) -> None:
        stops = [span.stop for span in spans.values()]
        for outcome, rows in outcomes.items():
            counts = np.diff(np.searchsorted(np.sort(rows, kind="stable"), stops), prepend=0)
            for series, count in zip(spans, counts.tolist(), strict=True):
                if count:
                    self._tally.counts[series][outcome] += count

    def _describe_revisions(self, table: pa.Table, earlier: Integers, new: Integers) -> None:
        room = MOST_REVISIONS - len(self._tally.revisions)
        if not room or not len(new):
            return
        pairs = zip(
            observations_at(table, earlier[:room]), observations_at(table, new[:room]), strict=True
        )
        for before, after in pairs:
            # A figure that has lost its value may now be confidential.
            was = before.shown_beside(after) if after.value else tr("a figure")
            key, now = after.describe_key(), after.shown_beside(before)
            self._tally.revisions.append(tr("{key}: {was} is now {now}", key=key, was=was, now=now))

    def _note_far_revisions(self, table: pa.Table, earlier: Integers, new: Integers) -> None:
        if not len(new):
            return
        powers = far_powers(_amounts(table, earlier), _amounts(table, new))
        is_far = (powers != 0) & ~_has_other_unit(table, earlier, new)
        rows, powers = new[is_far], powers[is_far]
        for series, span in series_spans(table.take(rows)) if len(rows) else ():
            first, count = int(rows[span.start]), span.stop - span.start
            cells = (texts(table, name)[first].as_py() for name in _EXAMPLE_COLUMNS)
            known = self._tally.far_revisions.get(series) or FarRevisions(
                0, int(powers[span.start]), *cells
            )
            self._tally.far_revisions[series] = replace(known, count=known.count + count)


def _amounts(table: pa.Table, rows: Integers) -> np.ndarray:
    """Returns the values of these rows, each with its own multiplier applied."""
    values, powers = (_as_floats(texts(table, n).take(rows)) for n in ("OBS_VALUE", "UNIT_MULT"))
    return np.asarray(values * 10 ** np.nan_to_num(powers))


def _number_keys(table: pa.Table) -> Integers:
    """Gives the rows of a sorted table the same number where they have the same key."""
    starts = run_starts(texts(table, SLICE)) | (np.diff(integers(table, DAYS), prepend=0) != 0)
    return np.cumsum(starts, dtype=np.int64)


def _compare(table: pa.Table, earlier: Integers, new: Integers) -> tuple[Mask, Mask]:
    """Marks the pairs that are unchanged and those that are revised. The rest fill a gap."""
    if not len(new):
        return np.zeros(0, np.bool_), np.zeros(0, np.bool_)

    def both(name: str) -> tuple[pa.Array, pa.Array]:
        cells = texts(table, name)
        return cells.take(earlier), cells.take(new)

    values, statuses = both("OBS_VALUE"), both("OBS_STATUS")
    had_value = is_filled(values[0])
    has_other_unit = had_value & _has_other_unit(table, earlier, new)
    is_unchanged = (
        _are_same_values(*values)
        & are_equal(*statuses)
        & are_equal(*both("UNIT_MULT"))
        & ~has_other_unit
    )
    return is_unchanged, ~is_unchanged & (had_value | is_filled(statuses[0]))


def _has_other_unit(table: pa.Table, earlier: Integers, new: Integers) -> Mask:
    before, after = (texts(table, UNIT).take(rows) for rows in (earlier, new))
    return is_filled(before) & is_filled(after) & ~are_equal(before, after)


def _are_same_values(left: pa.Array, right: pa.Array) -> Mask:
    are_same = are_equal(left, right)
    rows = np.flatnonzero(~are_same)
    # Floats only rule pairs out, since they cannot tell long whole numbers apart.
    rows = rows[_as_floats(left.take(rows)) == _as_floats(right.take(rows))]
    are_same[rows] = list(
        map(is_same_value, left.take(rows).to_pylist(), right.take(rows).to_pylist())
    )
    return are_same


def _as_floats(values: pa.Array) -> np.ndarray:
    is_number = pc.match_substring_regex(values, _PLAIN_NUMBER)
    return np.asarray(pc.if_else(is_number, values, "nan").cast(pa.float64()))

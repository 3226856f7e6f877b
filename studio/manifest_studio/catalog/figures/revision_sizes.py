"""Measures revisions, and finds the figures that are far out of line with earlier ones."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from manifest_studio.ingest.store.arrow_table import Mask
from manifest_studio.ingest.store.chunk import Integers

Floats = NDArray[np.float64]

_NUMBER = r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,2})?$"
_FAR_REVISION = 9
"""A slipped decimal point gives 10, and a true revision may come with it."""
_BEYOND_THE_RANGE = 5
_FAR_ADDITION = 100
_FEWEST_EARLIER_FIGURES = 3


def as_floats(values: pa.Array) -> Floats:
    is_number = pc.match_substring_regex(values, _NUMBER)
    return np.asarray(pc.if_else(is_number, values, "nan").cast(pa.float64()))


def revision_ratios(old: Floats, new: Floats, old_texts: pa.Array, new_texts: pa.Array) -> Floats:
    """Returns the larger of each pair over the smaller, so that halving ranks as doubling does.

    A change of sign counts as the distance over the smaller. Zero counts as half of the other's
    last digit, so 1 to 0 is small and 1234 to 0 is large.
    """
    smaller = np.minimum(abs(old), abs(new))
    with np.errstate(all="ignore"):
        ratios = 1 + abs(new - old) / smaller
    rows = np.flatnonzero((smaller == 0) & (old != new))
    others = pc.if_else(old[rows] == 0, new_texts.take(rows), old_texts.take(rows))
    ratios[rows] = 2 * as_floats(pc.replace_substring_regex(others, r"[eE].*|\D", ""))
    return np.nan_to_num(ratios, nan=1)


def far_out_of_line(slices: Integers, old: Floats, new: Floats, ratios: Floats) -> Mask:
    """Marks the new figures that lie far outside all the earlier ones of their slice.

    So mending an earlier error is not marked, and nor is a rate that swings around zero.
    """
    if not len(slices):
        return np.zeros(0, bool)
    starts = np.flatnonzero(np.diff(slices, prepend=-1))
    lowest, highest = (pick.reduceat(old, starts)[slices] for pick in (np.fmin, np.fmax))
    largest = np.maximum(abs(lowest), abs(highest))
    smallest = np.where(lowest * highest > 0, np.minimum(abs(lowest), abs(highest)), 0)
    counts = np.add.reduceat((~np.isnan(old)).astype(np.int64), starts)[slices]

    def is_beyond(factor: float) -> Mask:
        return np.asarray((abs(new) > largest * factor) | (abs(new) < smallest / factor))

    is_added = np.isnan(old) & (counts >= _FEWEST_EARLIER_FIGURES) & (largest > 0) & (new != 0)
    is_far_revision = (ratios >= _FAR_REVISION) & is_beyond(_BEYOND_THE_RANGE)
    return np.asarray(is_far_revision | (is_added & is_beyond(_FAR_ADDITION)))

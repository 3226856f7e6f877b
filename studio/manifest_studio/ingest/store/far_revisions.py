"""Keeps revisions so large that a slip is likelier than news, for the check to report."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

_FAR = 2.5
"""Is a power of ten, and stands for about 300 times."""
_NEAR_A_POWER = 0.04


@dataclass(frozen=True)
class FarRevisions:
    """Counts a series' figures that a load made 10^power times as large, and names the first.

    The earlier value is not kept, because it may never have been meant for publication.
    """

    count: int
    power: int
    area: str
    period: str
    value: str


def far_powers(old: NDArray[np.float64], new: NDArray[np.float64]) -> NDArray[np.int64]:
    """Returns the power of ten by which each figure is far from its earlier value, or else 0."""
    with np.errstate(all="ignore"):
        powers = np.nan_to_num(np.log10(np.abs(new / old)), nan=0, posinf=0, neginf=0)
    nearest = np.rint(powers)
    is_slipped_point = (np.abs(nearest) >= 2) & (np.abs(powers - nearest) < _NEAR_A_POWER)
    # A rate of change that was near zero is easily revised to many times its size.
    is_far = (np.abs(powers) >= _FAR) & (np.minimum(np.abs(old), np.abs(new)) >= 1)
    return np.where(is_slipped_point | is_far, nearest, 0).astype(np.int64)


def note_far_revisions(
    noted: dict[str, FarRevisions], revisions: Mapping[str, FarRevisions], started: Iterable[str]
) -> None:
    """Updates `noted` with a load's far revisions.

    A revision that takes an earlier one back cancels it, and so does starting a series anew.
    """
    for idno, new in revisions.items():
        old = noted.pop(idno, None)
        if old is None or (old.power > 0) == (new.power > 0):
            noted[idno] = new
        elif new.count < old.count:
            noted[idno] = replace(old, count=old.count - new.count)
        # The faulty load may have added periods too, but hardly more than it revised.
        elif new.count > 2 * old.count:
            noted[idno] = new
    for idno in started:
        noted.pop(idno, None)

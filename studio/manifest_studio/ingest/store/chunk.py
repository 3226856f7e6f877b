"""Holds many observations column by column, so that each distinct text is handled once."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from manifest_server.statistics import Period

Integers = NDArray[np.int64]


class EncodedColumn(NamedTuple):
    """Holds a dictionary-encoded column.

    The text of figure number i is `texts[positions[i]]`. Texts may repeat or go unused.
    """

    texts: list[str]
    positions: Integers


class ObservationColumns(NamedTuple):
    """Holds many observations, on their way from a table's reader to the staging area."""

    columns: dict[str, EncodedColumn]
    """Holds the columns by their names in observations.csv.

    SERIES, REF_AREA, TIME_PERIOD, OBS_VALUE and OBS_STATUS are always there. Any breakdown,
    UNIT_MULT, CONF_STATUS or attribute:NAME may be, and a blank code in a breakdown is the total.
    """
    lines: Integers
    """Holds the row of the sheet that each figure stands in."""


class PartialKey(NamedTuple):
    """Selects the figures that one SDMX row speaks of. A blank stands for any."""

    series: str
    area: str
    codes: Mapping[str, str]
    days: Period | None
    line: int

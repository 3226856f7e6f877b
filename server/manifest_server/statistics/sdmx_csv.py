"""Reads SDMX-CSV 1 and 2 in any label mode, for a loaded file and a live reply alike."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import lru_cache

from manifest_server.statistics.reporting_periods import (
    YEAR_START_NAMES,
    calendar_period,
    is_reporting_period,
)

SdmxRow = dict[str, str]
"""The cells that are not blank, by upper-case identifier."""

UNUSED = "~"
"""Stands in a dimension that the row does not use."""
FLOW_COLUMNS = ("DATAFLOW", "STRUCTURE_ID")
ABOUT_THE_MESSAGE = frozenset(
    (*FLOW_COLUMNS, "STRUCTURE", "STRUCTURE_NAME", "ACTION", "KEY", "SERIES_KEY", "OBS_KEY")
)

_BLANKS = frozenset((UNUSED, "#N/A"))
_NUMERIC_ATTRIBUTES = ("UNIT_MULT", "DECIMALS")
_PROSE = re.compile("COMMENT|NOTE|TITLE|^ATTRIBUTE:")
_CODE_AND_LABEL = re.compile(r"([\w@$.-]+): ?(?!//)(.*)", re.DOTALL)
_PERIOD_AND_LABEL = re.compile(r"(\S+): (.*)", re.DOTALL)  # a time of day has colons of its own
_FLOW = re.compile(r"(?:[\w.]+:)?([\w@-]+)(?:\$\w+)?(?:\([^)]*\))?(?:: (.*))?", re.DOTALL)


class SdmxCsvLayout:
    """Holds what a message's header and first rows say about how its cells are written."""

    def __init__(
        self,
        titles: Sequence[str],
        first_rows: Sequence[Sequence[str]],
        time: str = "TIME_PERIOD",
        is_prose: Callable[[str], bool] = lambda identifier: False,
    ) -> None:
        self.identifiers = [_identifier(title) for title in titles]
        """The columns as the header spells them, without their labels."""
        self.positions = _positions(titles, self.identifiers)
        """The column of each component, by upper-case identifier. Labels' columns are left out."""
        self.labelled: dict[int, re.Pattern[str]] = {}
        """The columns whose cells are written as "code: label"."""
        for name, position in self.positions.items():
            pattern = _PERIOD_AND_LABEL if name == time else _CODE_AND_LABEL
            texts = {row[position] for row in first_rows if position < len(row)} - {"", *_BLANKS}
            has_labels = ": " in titles[position] or (texts and all(map(pattern.fullmatch, texts)))
            if name in FLOW_COLUMNS:
                self.labelled[position] = _FLOW
            elif has_labels and not (_PROSE.search(name) or is_prose(self.identifiers[position])):
                self.labelled[position] = pattern
        self._value = self.positions.get("OBS_VALUE")
        self._numeric = [
            self.positions[name] for name in _NUMERIC_ATTRIBUTES if name in self.positions
        ]
        self._components = [
            pair for pair in self.positions.items() if pair[0] not in ABOUT_THE_MESSAGE
        ]

    def split(self, cells: Sequence[str]) -> tuple[list[str], list[str]]:
        """Returns a row's codes, and the labels that were written with them.

        An unused dimension and an attribute that is marked as missing become blanks.
        """
        codes, labels = list(cells), []
        for position, pattern in self.labelled.items():
            codes[position], label = _split(pattern, codes[position])
            labels.append(label)
        if not _BLANKS.isdisjoint(codes):
            codes = [
                "" if code == UNUSED or (code in _BLANKS and position != self._value) else code
                for position, code in enumerate(codes)
            ]
        for position in self._numeric:
            if codes[position] == "NaN":
                codes[position] = ""
        return codes, labels

    def row(self, codes: Sequence[str]) -> SdmxRow:
        return {name: text for name, position in self._components if (text := codes[position])}

    def is_deletion(self, codes: Sequence[str]) -> bool:
        return "ACTION" in self.positions and is_deleting(codes[self.positions["ACTION"]])


class SharedAttributes:
    """Holds rows with a partial key, which lend their attributes to each figure that matches."""

    def __init__(self, rows: Iterable[SdmxRow], dimensions: Collection[str]) -> None:
        by_names: dict[tuple[str, ...], dict[tuple[str | None, ...], SdmxRow]] = {}
        for row in rows:
            names = tuple(name for name in dimensions if name in row)
            by_names.setdefault(names, {}).setdefault(tuple(map(row.get, names)), {}).update(row)
        self._widest_first = sorted(by_names.items(), key=lambda item: len(item[0]))

    def applied_to(self, row: SdmxRow) -> SdmxRow:
        """Returns a figure's row with the attributes that it is lent.

        A figure's own attribute comes first, and then that of the narrowest key.
        """
        shared: SdmxRow = {}
        for names, by_codes in self._widest_first:
            shared |= by_codes.get(tuple(map(row.get, names)), {})
        return shared | row if shared else row


def is_deleting(action: str) -> bool:
    return action.upper() in ("D", "DELETE")


def period_of(row: Mapping[str, str], time: str = "TIME_PERIOD") -> tuple[str | None, str]:
    """Returns a row's calendar period, and its year's start day if the period still needs it."""
    year_start = row.get(YEAR_START_NAMES[0]) or row.get(YEAR_START_NAMES[1], "")
    is_spent = year_start and is_reporting_period(row[time])
    return calendar_period(row[time], year_start), "" if is_spent else year_start


def _identifier(title: str) -> str:
    name = title.strip().partition(": ")[0]
    return name if name.startswith("attribute:") else name.partition("[")[0]


def _positions(titles: Sequence[str], identifiers: list[str]) -> dict[str, int]:
    positions: dict[str, int] = {}
    for position, name in enumerate(identifiers):
        # A column of labels follows that of its codes, under a name such as "Geographic area".
        is_label = position and name[:1].isupper() and not name.isupper()
        follows_its_codes = is_label and titles[position - 1].isupper()
        if ": " in titles[position] or not follows_its_codes or "DATAFLOW" in positions:
            positions.setdefault(name.upper(), position)
    return positions


@lru_cache(maxsize=65536)
def _split(pattern: re.Pattern[str], text: str) -> tuple[str, str]:
    match = pattern.fullmatch(text)
    return (match[1], match[2] or "") if match else (text, "")

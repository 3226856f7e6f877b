"""Holds what a file says about its series and codes, besides their figures."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

SeriesRecord = dict[str, str]

_EUROSTAT_DATE = re.compile(r"(\d\d)/(\d\d)/(\d\d) \d\d:\d\d:\d\d")


@dataclass
class SeriesMetadata:
    """Holds the fields of series, the labels of codes and the calendar that a file gives."""

    series: dict[str, SeriesRecord] = field(default_factory=lambda: defaultdict(dict))
    """Holds each series' fields, by its identifier and then by the column in series.csv."""
    labels: dict[tuple[str, str], SeriesRecord] = field(default_factory=lambda: defaultdict(dict))
    """Holds each code's labels, by code list and code, then by column, as in label or label@fr."""
    parents: dict[tuple[str, str], str] = field(default_factory=dict)
    """Holds each code's parent, by code list and code."""
    codes_by_alias: dict[tuple[str, str], str] = field(default_factory=dict)
    """Holds the project's code for each alias that the file uses, by code list and alias.

    An alias is another spelling of a code, or an old code that was merged into it.
    """
    calendar: list[SeriesRecord] = field(default_factory=list)
    has_project_layout: bool = False
    """Tells whether the file has the columns of a project's own series, codes or calendar.

    Such a file is written to correct the project, so what it says replaces what is stored.
    """

    def describe(self, idno: str, name: str, text: str) -> None:
        """Sets a field of a series, unless the text is blank or the field is set already."""
        if text := _tidy_field(name, text):
            self.series[idno].setdefault(name, text)


def labels_in(record: SeriesRecord) -> SeriesRecord:
    """Returns the labels in a code's row of codes.csv, without its parent and its aliases."""
    return {name: text for name, text in record.items() if name.partition("@")[0] == "label"}


def _tidy_field(name: str, text: str) -> str:
    if name == "RELEASE" and (match := _EUROSTAT_DATE.fullmatch(text)):
        return f"20{match[3]}-{match[2]}-{match[1]}"
    if name == "name":
        return re.sub(r"\s+;\s+", "; ", text).rstrip("; ")
    return text.strip()

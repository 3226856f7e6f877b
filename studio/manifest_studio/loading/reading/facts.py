"""What a file says about its series and codes, besides their figures."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from manifest_studio.loading.reading.frames import Frame
from manifest_studio.loading.reading.headers import SCALE_WORDS
from manifest_studio.loading.reading.titles import field_by_title

Record = dict[str, str]

_EUROSTAT_DATE = re.compile(r"(\d\d)/(\d\d)/(\d\d) \d\d:\d\d:\d\d")
_ALWAYS_WORTH_TAKING = ("RELEASE", "database_id", "license", "measurement_unit", "UNIT_MULT")


@dataclass
class Facts:
    series: dict[str, Record] = field(default_factory=lambda: defaultdict(dict))
    labels: dict[tuple[str, str], Record] = field(default_factory=lambda: defaultdict(dict))
    """By code list and code, then by column: label, label@fr."""
    calendar: list[Record] = field(default_factory=list)
    is_ours: bool = False
    """In the project's own layout, and so written by the office to replace what is there."""

    def say(self, idno: str, name: str, text: str) -> None:
        if text := _tidied(name, text):
            self.series[idno].setdefault(name, text)


def _tidied(name: str, text: str) -> str:
    if name == "RELEASE" and (match := _EUROSTAT_DATE.fullmatch(text)):
        return f"20{match[3]}-{match[2]}-{match[1]}"
    if name == "name":
        return re.sub(r"\s+;\s+", "; ", text).rstrip("; ")
    return text.strip()


def unit_in_title(title: str) -> str:
    """The title's own words where they give a scale, as in "Population (thousands)"."""
    scale = rf"(?:{SCALE_WORDS})"
    forms = rf"\(([^()]*{scale}[^()]*)\)|\b((?:in|en) {scale}[^,.;()]*)"
    match = re.search(forms, title, re.I)
    return (match[1] or match[2]).strip() if match else ""


def facts_above(frame: Frame, column: int | None) -> Record:
    """From the lines above the header: about one column of figures, or else about them all."""
    found: Record = {}
    for cells in frame.above:
        filled = [cell for cell in cells if cell]
        label, _, inline = filled[0].partition(":")
        name = field_by_title(label)
        if column is not None and (len(filled) >= len(frame.titles) - 1 or len(filled) > 2):
            is_the_name = not cells[0] and "name" not in found
            if (name or is_the_name) and column < len(cells):
                found.setdefault("name" if is_the_name else name, cells[column])
        elif name in _ALWAYS_WORTH_TAKING and len(filled) == (1 if inline.strip() else 2):
            found.setdefault(name, inline.strip() or filled[1])
    return found

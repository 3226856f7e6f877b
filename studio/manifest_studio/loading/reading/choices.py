"""What an officer can say about how a table is read, and the questions that ask for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import NamedTuple

from manifest_server.errors import InputError

ROLES = {
    "series": "The series",
    "area": "The area",
    "period": "The period",
    "value": "Figures",
    "status": "The status or flag",
    "breakdown": "A breakdown",
    "unit": "The unit",
    "multiplier": "The multiplier",
    "confidentiality": "Confidentiality",
    "note": "A note on the figure",
    "flags": "Flags of the column before",
    "action": "An SDMX action",
    "ignore": "Left out",
}
"""Besides these: breakdown:NAME, label:COLUMN for a column's names, and field:FIELD."""


class Setting(NamedTuple):
    title: str
    options: dict[str, str]
    """Empty for one that is typed."""


SETTINGS = {
    "series": Setting("Identifier of the series, if the file has none", {}),
    "period": Setting("The period of every figure, if the file has none", {}),
    "decimal": Setting(
        "Decimal mark", {"point": "A point, as in 1,234.5", "comma": "A comma, as in 1.234,5"}
    ),
    "dates": Setting(
        "Order in a date",
        {
            "day-first": "Day first, as in 31/01/2024",
            "month-first": "Month first, as in 01/31/2024",
        },
    ),
    "frequency": Setting(
        "A date stands for",
        {"day": "That day", "month": "Its month", "quarter": "Its quarter", "year": "Its year"},
    ),
    "blanks": Setting(
        "A blank area or breakdown means",
        {"total": "The total", "above": "The same as the cell above"},
    ),
    "across": Setting(
        "Columns of figures are different",
        {"series": "Series", "area": "Areas", "breakdown": "Categories of one series"},
    ),
    "earlier": Setting(
        "Earlier figures of these series that the file lacks",
        {"keep": "Keep them", "remove": "Remove them"},
    ),
    "missing": Setting("Other marks for a missing figure, separated by commas", {}),
}


@dataclass(frozen=True)
class Choices:
    """An empty choice is left to the studio."""

    roles: Mapping[str, str] = field(default_factory=dict)
    """By column title."""
    series: str = ""
    period: str = ""
    decimal: str = ""
    dates: str = ""
    frequency: str = ""
    blanks: str = ""
    across: str = ""
    missing: str = ""

    def over(self, other: "Choices") -> "Choices":
        names = (one.name for one in fields(self) if one.name != "roles")
        settings = {name: getattr(self, name) or getattr(other, name) for name in names}
        return Choices({**other.roles, **self.roles}, **settings)


class Unclear(InputError):
    """The file can be read in more than one way, and `setting` says which."""

    def __init__(self, cause: InputError | str, setting: str, sheet: str = "") -> None:
        super().__init__(str(cause))
        self.setting = setting
        self.sheet = sheet

"""What a row says about its figures: status, confidentiality, multiplier and notes."""

import re
from typing import NamedTuple

from manifest_server.errors import InputError
from manifest_server.sources.figures import is_free, is_withheld
from manifest_server.words import fold, quoted
from manifest_studio.loading.reading.columns import Columns
from manifest_studio.loading.reading.facts import Facts
from manifest_studio.loading.reading.titles import squeezed

_POWERS = {
    "unit": 0,
    "one": 0,
    "ten": 1,
    "hundred": 2,
    "thousand": 3,
    "tensofthousand": 4,
    "hundredsofthousand": 5,
    "million": 6,
    "billion": 9,
    "trillion": 12,
    "millier": 3,
    "milliard": 9,
}
_NO = ("n", "no", "non", "false", "0", "0.0")


class Said(NamedTuple):
    status: str
    confidentiality: str
    """Empty if the figure is free."""
    notes: dict[str, str]
    """With UNIT_MULT."""


def power_of_ten(text: str) -> str:
    if re.fullmatch(r"[-+]?[0-9]{1,2}(\.0)?", text):
        return str(int(float(text)))
    if re.fullmatch("10{2,}", digits := re.sub("[ ,.]", "", text)):
        return str(len(digits) - 1)
    if (power := _POWERS.get(squeezed(text).removesuffix("s"))) is None:
        raise InputError(f"the multiplier {quoted(text)} is not a power of ten such as 3")
    return str(power)


class Details:
    def __init__(self, columns: Columns, facts: Facts) -> None:
        self._facts = facts
        self._statuses = {at: columns.labels_of(at) for at in columns.at("status")}
        self._marks = {at: _is_yes_or_no(columns, at) for at in columns.at("confidentiality")}
        self._multiplier = columns.one("multiplier")
        # A note is read by a model, so its words serve better than its code.
        self._notes = {name: [*columns.labels_of(at), at] for name, at in columns.notes().items()}
        self.read_from = [
            *self._statuses,
            *(at for labels in self._statuses.values() for at in labels),
            *self._marks,
            self._multiplier,
            *(at for sources in self._notes.values() for at in sources),
        ]

    def of(self, cells: list[str]) -> Said:
        for at, labels in self._statuses.items():
            if cells[at] and labels and cells[labels[0]]:
                self._facts.labels["OBS_STATUS", cells[at]].setdefault("label", cells[labels[0]])
        marks = (
            cells[at]
            for at, is_yes_or_no in self._marks.items()
            if not is_free(cells[at]) and not (is_yes_or_no and fold(cells[at]) in _NO)
        )
        notes = {
            name: text
            for name, sources in self._notes.items()
            if (text := next((cells[at] for at in sources if cells[at]), ""))
        }
        if multiplier := cells[self._multiplier]:
            notes["UNIT_MULT"] = power_of_ten(multiplier)
        statuses = list(dict.fromkeys(cells[at] for at in self._statuses if cells[at]))
        in_words = [cells[at] for sources in self._statuses.values() for at in sources]
        withholding = (
            one for one in (*in_words, *statuses * (len(statuses) > 1)) if is_withheld(one)
        )
        return Said(" ".join(statuses), next(marks, "") or next(withholding, ""), notes)


def _is_yes_or_no(columns: Columns, at: int) -> bool:
    """In SDMX's own column, N is "not for publication"."""
    says_yes = {"y", "yes", "no", "true", "1", "0"} & set(map(fold, columns.frame.distinct[at]))
    return bool(says_yes) or squeezed(columns.title(at)) in ("confidential", "suppressed")

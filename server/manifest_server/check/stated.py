"""Reads the range, the default and the choices that a description states."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from manifest_server.check.prose import read_input
from manifest_server.check.sentences import Cue, Sentence, cues_in, family_members, read_name
from manifest_server.check.tokens import Token, number_in
from manifest_server.common.messages import tr
from manifest_server.common.values import is_number
from manifest_server.manifest import Input, Tool

_SIZE_UNIT = re.compile(r"[KMG]i?[Bo]")
_LONGEST_CHOICE = 12


class StatedLimits(NamedTuple):
    minimum: float | None = None
    maximum: float | None = None
    default: str | None = None

    def allows(self, number: float) -> bool:
        too_low = self.minimum is not None and number < self.minimum
        return not too_low and (self.maximum is None or number <= self.maximum)

    @property
    def range(self) -> str:
        """Returns the range in words, such as "1 to 20" or "at most 20"."""
        if self.minimum is None:
            return tr("at most {maximum}", maximum=self.maximum)
        if self.maximum is None:
            return tr("at least {minimum}", minimum=self.minimum)
        return tr("{minimum} to {maximum}", minimum=self.minimum, maximum=self.maximum)


def stated_limits(field: Input, tool: Tool) -> StatedLimits:
    if field.type in ("integer", "number"):
        return stated_numeric_limits(field, tool)
    return StatedLimits(default=_named_default(read_input(field, tool)))


def stated_numeric_limits(field: Input, tool: Tool) -> StatedLimits:
    """Reads an input's limits as numbers, which also suits a year that is given as text."""
    sentences = read_input(field, tool)
    default = _named_default(sentences)
    if number_in(default or "") is None:
        markers = cues_in(sentences, "by_default")
        described = _only_number(number for cue in markers for number in numbers_beside(cue))
        default = default if described is None else str(described)
    takes_years = "period" in family_members([read_name(field.name)], "topic.")

    def bounds(name: str) -> list[list[float]]:
        cues = (cue for cue in cues_in(sentences, name) if is_a_bound(cue))
        return [cue.numbers for cue in cues if takes_years or not _is_of_years(cue)]

    if len(ranges := {tuple(ends) for ends in bounds("range") if len(ends) == 2}) == 1:
        lowest, highest = ranges.pop()
        return StatedLimits(lowest, highest, default)
    ends = (
        _only_number(numbers[0] for numbers in bounds(name) if numbers)
        for name in ("at_least", "at_most")
    )
    return StatedLimits(next(ends), next(ends), default)


def effective_limits(field: Input, tool: Tool) -> StatedLimits:
    """Returns what an input's settings say, and where they are silent, its description."""
    stated, default = stated_limits(field, tool), field.raw.get("default")
    lowest, highest = (field.raw.get(key) for key in ("minimum", "maximum"))
    return StatedLimits(
        lowest if is_number(lowest) else stated.minimum,
        highest if is_number(highest) else stated.maximum,
        stated.default if default in (None, "") else str(default),
    )


def is_a_bound(cue: Cue) -> bool:
    """Tells whether a number limits the input.

    An example does not, nor advice such as "3 to 5 is usually enough", nor a size in bytes.
    """
    is_size = any(_SIZE_UNIT.fullmatch(token.text) for token in cue.after(cue.part).tokens[:1])
    return not (is_size or cue.before(cue.clause).cues("open_list") or cue.clause.cues("usually"))


def _is_of_years(cue: Cue) -> bool:
    return sum("<year>" in token.keys for token in cue.tokens) == 2


def _only_number(numbers: Iterable[float]) -> float | None:
    distinct = set(numbers)
    return distinct.pop() if len(distinct) == 1 else None


def _named_default(sentences: list[Sentence]) -> str | None:
    """Returns the default that is named. Several give None: it then depends on something."""
    named = {_value(cue, -1) for cue in cues_in(sentences, "default")}
    ahead = (
        cue for sentence in sentences for cue in sentence.cues("default_before", quoted_too=True)
    )
    defaults = named or {_value(cue, 0) for cue in ahead}
    return defaults.pop() if len(defaults) == 1 else None


def numbers_beside(marker: Cue) -> list[float]:
    """Returns the numbers beside a marker such as "unless you ask for more".

    They are those in its part of the sentence, or else in the next part or the one before.
    """
    sentence, part = marker.sentence, marker.part
    bounds = [cue for name in ("range", "at_least", "at_most") for cue in sentence.cues(name)]
    for run in (part, sentence.at(part.end + 1).part, sentence.at(max(part.start - 2, 0)).part):
        places = (sentence.at(position) for position in range(run.start, run.end))
        free = [
            place
            for place in places
            if not any(bound.start <= place.start < bound.end for bound in bounds)
        ]
        if numbers := [number for place in free for number in place.numbers]:
            return numbers
    return []


def _value(cue: Cue, position: int) -> str:
    token = [token for token in cue.tokens if not token.is_mark][position]
    return token.quotation or cue.sentence.value_of("number", token) or token.text


def stated_choices(field: Input, tool: Tool) -> list[str]:
    """Returns a closed list of short values, as in "Language: en, fr or es"."""
    for sentence in read_input(field, tool):
        starts = [
            position + 1
            for position, token in enumerate(sentence.tokens)
            if token.text in (":", "(")
        ]
        for start in [*starts, *(cue.end for cue in sentence.cues("choices"))]:
            listing = Cue(sentence, "", start, start).clause
            is_open = Cue(sentence, "", 0, listing.end).cues("open_list")
            choices = _list_items(Cue(sentence, "", start, listing.end))
            if choices and not is_open:
                return choices
    return []


def _list_items(run: Cue) -> list[str]:
    def joins(token: Token) -> bool:
        return token.text == "," or run.sentence.lists("and", token)

    items = [token for token in run.tokens if not joins(token)]
    alternates = all(
        joins(left) or joins(right) for left, right in zip(run.tokens, run.tokens[1:], strict=False)
    )
    is_short = all(len(token.text) <= _LONGEST_CHOICE for token in items)
    is_list = len(items) > 1 and alternates and is_short and run.has_word("and")
    return [token.text for token in items] if is_list else []

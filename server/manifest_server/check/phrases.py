"""Finds a language's phrases among the tokens of a sentence.

docs/languages.md has the notation. Phrases are not regular expressions, because compiling some
thousand of those would take longer than the whole check: they are looked up by their first word.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from manifest_server.check.tokens import Token
from manifest_server.manifest import Language

_GAP, _PART_START, _PART_END, _CUT = "...", "^", "$", "$$"
_LONGEST_GAP = 4
_CLOSES_A_GAP = {";", ":"}


class _Step(NamedTuple):
    keys: frozenset[str]
    is_optional: bool
    is_forbidden: bool


@cache
def _steps(phrase: str) -> tuple[_Step, ...]:
    return tuple(
        _Step(frozenset(step.strip("!?").split("|")), step.endswith("?"), step.startswith("!"))
        for step in phrase.split()
    )


@cache
def _last_keys(phrase: str) -> frozenset[str]:
    """Returns the keys of the last step that needs a token.

    Most phrases are ruled out by this alone.
    """
    steps = reversed(phrase.split())
    return frozenset(
        next(step for step in steps if step[-1] not in "?$" and step[0] not in "!.").split("|")
    )


@cache
def _by_first_key(language: Language, only: str) -> dict[str, list[tuple[str, str]]]:
    index: dict[str, list[tuple[str, str]]] = {}
    for name, phrases in language.phrases.items():
        for phrase in phrases if only in ("", name) else ():
            for key in phrase.partition(" ")[0].split("|"):
                index.setdefault(key, []).append((name, phrase))
    return index


@cache
def _lists_by_word(language: Language) -> dict[str, set[str]]:
    """Returns the lists that a word is in, as phrases refer to them."""
    written = " ".join(map(" ".join, language.phrases.values()))
    lists: dict[str, set[str]] = {}
    for name, words in (language.words | language.values).items():
        for word in words if f"<{name}>" in written else ():
            lists.setdefault(word, set()).add(f"<{name}>")
    return lists


def phrases_in(
    tokens: list[Token], language: Language, is_cut: bool, only: str = ""
) -> Iterator[tuple[str, int, int]]:
    """Yields each phrase's name, and the tokens that it spans.

    `is_cut` says that no mark ends them.
    """
    index, lists = _by_first_key(language, only), _lists_by_word(language)
    keys = [
        token.keys | lists[token.word] if token.word in lists else token.keys for token in tokens
    ]
    matcher, present = _Matcher(keys, is_cut), frozenset().union(*keys)
    for start, token_keys in enumerate(keys):
        for name, phrase in (entry for key in token_keys if key in index for entry in index[key]):
            if " " not in phrase:
                yield name, start, start + 1
            elif not present.isdisjoint(_last_keys(phrase)):
                end = matcher.end_of(_steps(phrase), start)
                if end is not None:
                    yield name, start, end


class _Matcher(NamedTuple):
    keys: list[frozenset[str]]
    is_cut: bool

    def end_of(self, steps: tuple[_Step, ...], position: int) -> int | None:
        for number, step in enumerate(steps, 1):
            here = self.keys[position] if position < len(self.keys) else frozenset()
            fits = not step.keys.isdisjoint(here)
            if _GAP in step.keys:
                return self._after_a_gap(steps[number:], position)
            if step.is_optional:
                if fits and (end := self.end_of(steps[number:], position + 1)) is not None:
                    return end
            elif (holds := self._holds(step, here, fits)) is None:
                position += 1
            elif not holds:
                return None
        return position

    def _holds(self, step: _Step, here: frozenset[str], fits: bool) -> bool | None:
        """Tells whether a step's condition holds. None says that it fits and takes up its token."""
        if step.is_forbidden:
            return not fits
        if _PART_START in step.keys:
            return fits
        if _PART_END in step.keys:
            return "<any>" not in here
        if _CUT in step.keys:
            return self.is_cut and not here
        return None if fits else False

    def _after_a_gap(self, steps: tuple[_Step, ...], start: int) -> int | None:
        for position in range(start, min(start + _LONGEST_GAP, len(self.keys)) + 1):
            if (end := self.end_of(steps, position)) is not None:
                return end
            if position < len(self.keys) and _CLOSES_A_GAP & self.keys[position]:
                break
        return None

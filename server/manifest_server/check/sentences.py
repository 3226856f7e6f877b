"""Reads a text as sentences with cues, which are the phrases that rules look for."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from manifest_server.check.phrases import phrases_in
from manifest_server.check.tokens import Token, number_in, tokens_of
from manifest_server.manifest import (
    Language,
    languages_to_read_in,
    listed_words,
    readable_languages,
)

_BETWEEN_SENTENCES = re.compile(r"((?<=[.!?])\s+|\n+|(?<=。))")
_LONGEST = 800  # characters; a longer run is read in pieces, so that time grows with length only
_MOST_READ = 20_000  # characters of one text: ten times what a client passes on
_ENDS_A_CLAUSE = frozenset(";:()[]—–")


class Sentence:
    """Holds a sentence, and finds its tokens and cues when they are first asked for.

    A clause ends at a semicolon, a colon, a bracket or "but". A part also ends at a comma.
    """

    def __init__(self, text: str, languages: tuple[Language, ...], only: str = "") -> None:
        self.text, self.languages, self._only = text, languages, only

    @cached_property
    def tokens(self) -> list[Token]:
        return tokens_of(self.text)

    @cached_property
    def _spans(self) -> dict[str, list["Cue"]]:
        is_cut = self.text[-1].isalnum() or self.text.endswith(("...", "…"))
        ends: dict[tuple[str, int], int] = {}
        for language in self.languages:
            for name, start, end in phrases_in(self.tokens, language, is_cut, self._only):
                ends[name, start] = max(end, ends.get((name, start), 0))
        by_name: dict[str, list[Cue]] = {}
        for (name, start), end in ends.items():
            by_name.setdefault(name, []).append(Cue(self, name, start, end))
        return by_name

    @cached_property
    def ends_of_clauses(self) -> list[int]:
        """Returns the positions between clauses, with the one before and the one after them all."""
        between = (
            position
            for position, token in enumerate(self.tokens)
            if token.text in _ENDS_A_CLAUSE or self.lists("but", token)
        )
        return [-1, *between, len(self.tokens)]

    @cached_property
    def ends_of_parts(self) -> list[int]:
        commas = (position for position, token in enumerate(self.tokens) if token.text == ",")
        return sorted([*self.ends_of_clauses, *commas])

    def cues(self, name: str, quoted_too: bool = False) -> list["Cue"]:
        """Returns the cues of this name, in order.

        A name such as "topic." stands for its whole family.
        """
        if name[-1] == ".":
            members = (cues for key, cues in self._spans.items() if key.startswith(name))
            matches = sorted((cue for cues in members for cue in cues), key=lambda cue: cue.order)
        elif not (matches := self._spans.get(name, [])):
            return matches
        return [cue for cue in matches if quoted_too or not self.tokens[cue.start].quotation]

    def affirmed(self, name: str) -> list["Cue"]:
        return [cue for cue in self.cues(name) if not cue.is_negated and not cue.is_example]

    def lists(self, name: str, token: Token) -> bool:
        """Tells whether the token is in the word list of this name."""
        return any(token.word in language.words.get(name, ()) for language in self.languages)

    def value_of(self, kind: str, token: Token) -> str | None:
        meanings = (language.values.get(kind, {}).get(token.word) for language in self.languages)
        return next(filter(None, meanings), None)

    @property
    def whole(self) -> "Cue":
        return Cue(self, "", 0, len(self.tokens))

    def at(self, position: int) -> "Cue":
        return Cue(self, "", position, position + 1)


class Cue(NamedTuple):
    """Holds a run of a sentence's tokens, with the name of the phrase that it is, if it is one."""

    sentence: Sentence
    name: str
    start: int
    end: int

    @property
    def order(self) -> tuple[int, int, str]:
        return self.start, -self.end, self.name

    @property
    def member(self) -> str:
        """Returns its name within its family: "sex" for topic.sex."""
        return self.name.partition(".")[2]

    @property
    def tokens(self) -> list[Token]:
        return self.sentence.tokens[self.start : self.end]

    @property
    def text(self) -> str:
        """Returns the run as its writer spelt it."""
        tokens = self.tokens
        return self.sentence.text[tokens[0].start : tokens[-1].end] if tokens else ""

    @property
    def numbers(self) -> list[float]:
        written = (self.sentence.value_of("number", token) or token.text for token in self.tokens)
        return [number for number in map(number_in, written) if number is not None]

    @property
    def clause(self) -> "Cue":
        return self._widened(self.sentence.ends_of_clauses)

    @property
    def part(self) -> "Cue":
        return self._widened(self.sentence.ends_of_parts)

    def _widened(self, ends: list[int]) -> "Cue":
        start, end = (min(position, ends[-1]) for position in (self.start, self.end))
        earlier, later = ends[bisect_left(ends, start) - 1], ends[bisect_left(ends, end)]
        return Cue(self.sentence, "", earlier + 1, later)

    def before(self, within: "Cue") -> "Cue":
        return Cue(self.sentence, "", within.start, self.start)

    def after(self, within: "Cue") -> "Cue":
        return Cue(self.sentence, "", self.end, within.end)

    def cues(self, name: str) -> list["Cue"]:
        """Returns the cues that start inside this run."""
        return [cue for cue in self.sentence.cues(name) if self.start <= cue.start < self.end]

    def has_word(self, name: str) -> bool:
        return any(
            self.sentence.lists(name, token) and not token.quotation for token in self.tokens
        )

    @property
    def is_negated(self) -> bool:
        """Tells whether its clause denies it.

        In "If you do not know it, search", the negation ends with the condition.
        """
        clause = self.clause
        before = self.before(clause)
        negations = {cue.start for cue in before.cues("negation") if not cue.is_emphasis}
        is_negated = in_condition = False
        for position, token in enumerate(before.tokens if negations else (), clause.start):
            if token.text == "," and in_condition:
                is_negated = in_condition = False
            in_condition |= not is_negated and self.sentence.lists("condition", token)
            is_negated |= position in negations
        # "A value that is wrong" denies nothing that stands before it.
        rest = self.after(clause)
        denials = rest.cues("denied")
        return is_negated or any(
            not denial.before(rest).has_word("subordinator") for denial in denials
        )

    @property
    def is_emphasis(self) -> bool:
        """Tells whether it starts in what only looks like a negation, such as "do not forget"."""
        return any(cue.start <= self.start < cue.end for cue in self.sentence.cues("no_negation"))

    @property
    def is_example(self) -> bool:
        return bool(self.before(self.clause).cues("example"))


def split_sentences(text: str) -> list[str]:
    """Returns a text's sentences. A full stop after a shortened word, as in "e.g.", ends none."""
    sentences, shortened = [""], listed_words("shortened")
    # Some keyboards give an accent as a character of its own, which would part its word.
    pieces = _BETWEEN_SENTENCES.split(unicodedata.normalize("NFC", text))
    for piece, space in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        sentences[-1] += piece + space
        last_word = piece[piece.rfind(" ") + 1 :].strip("(.").lower()
        if last_word not in shortened or "\n" in space or len(sentences[-1]) > _LONGEST:
            sentences.append("")
    runs = (
        sentence[start : start + _LONGEST]
        for sentence in sentences
        for start in range(0, len(sentence), _LONGEST)
    )
    return [run.strip() for run in runs if run.strip()]


_sentence = lru_cache(maxsize=2048)(Sentence)


@lru_cache(maxsize=1024)
def read_sentences(text: str, context: str = "") -> list[Sentence]:
    """Returns a text's sentences, each with the languages to read it in.

    A text too short to show its language is read in that of its `context`.
    """
    languages = languages_to_read_in(text, languages_to_read_in(context) if context else None)
    sentences = (
        split_sentences(text)
        if len(text) <= _MOST_READ
        else split_sentences(text[:_MOST_READ])[:-1]
    )
    return [
        _sentence(sentence, languages_to_read_in(sentence, languages)) for sentence in sentences
    ]


def read_in_every_language(text: str, only: str) -> list[Sentence]:
    """Reads a text for the cues of one name, whichever language the text seems to be in."""
    return [_sentence(sentence, readable_languages(), only) for sentence in split_sentences(text)]


def read_name(name: str) -> Sentence:
    """Reads an identifier as words, so that ref_area gives the cue of an area in any language."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name[:_LONGEST]).strip()
    return _sentence(spaced.lower() or "-", readable_languages())


def cues_in(sentences: list[Sentence], name: str) -> Iterator[Cue]:
    return (cue for sentence in sentences for cue in sentence.cues(name))


def affirmed_in(sentences: list[Sentence], name: str) -> Iterator[Cue]:
    return (cue for sentence in sentences for cue in sentence.affirmed(name))


def family_members(sentences: list[Sentence], family: str) -> set[str]:
    """Returns the members of a family of cues that occur, such as "sex" and "age" of "topic."."""
    return {cue.member for cue in cues_in(sentences, family)}

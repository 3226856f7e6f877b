"""Finds the codes that a text gives, and what it says they stand for."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from manifest_server.check.rule import ManifestText
from manifest_server.check.sentences import Cue
from manifest_server.check.tokens import Token
from manifest_server.common.values import JsonPath
from manifest_server.manifest import listed_words
from manifest_server.statistics import VOCABULARY

_FARTHEST_MEANING = 6
_LONGEST_SHORT_CODE = 6


class CodeUse(NamedTuple):
    """Holds a code that a text gives, with the place of that text."""

    code: str
    meaning: str
    """What it stands for, such as "national", or "" where the text gives none that we know."""
    path: JsonPath


def is_code(token: Token) -> bool:
    return "<code>" in token.keys and token.word not in listed_words(
        "known_abbreviation", "emphasis"
    )


def spelling_of(code: str) -> str:
    """Returns a spelling that is the same for REF_AREA, REF-AREA, REFAREAS and CL_REF_AREA."""
    letters = re.sub(r"^CL_|[\W_]", "", code.upper())
    return (
        letters.removesuffix("S") if len(letters) > _LONGEST_SHORT_CODE and "_" in code else letters
    )


def codes_in(text: ManifestText) -> Iterator[CodeUse]:
    for sentence in text.sentences:
        for position, token in enumerate(sentence.tokens):
            if is_code(token) and not sentence.at(position).is_negated:
                yield CodeUse(token.text, "", text.path)
        for meaning in sentence.cues("meaning."):
            if not meaning.is_negated and (code := _code_for(meaning)):
                yield CodeUse(code, meaning.member, text.path)


def _code_for(meaning: Cue) -> str | None:
    """Returns the code that is given for a meaning.

    It reads "NAT for the whole country", "for the whole country, use NAT" and "women (F)".
    """
    sentence, tokens = meaning.sentence, meaning.sentence.tokens

    def codes(start: int, end: int) -> list[int]:
        places = range(max(start, 0), min(end, len(tokens)))
        return [
            position
            for position in places
            if _may_be_code(tokens[position]) and not sentence.at(position).is_negated
        ]

    for place in codes(max(meaning.part.start - 2, meaning.start - 4), meaning.start)[-1:]:
        is_glossed = place + 2 == meaning.start and tokens[place + 1].text == "("
        if is_glossed or sentence.at(place + 1).cues("means"):
            return tokens[place].text
    clause = meaning.clause
    in_brackets = [token.text for token in tokens[meaning.end : meaning.end + 3 : 2]] == ["(", ")"]
    end = meaning.end + 2 if in_brackets else min(clause.end, meaning.end + _FARTHEST_MEANING)
    for place in codes(meaning.end, end)[:1]:
        leads_to_it = in_brackets or Cue(sentence, "", meaning.end, place).cues("is_coded")
        is_explained_itself = not in_brackets and sentence.at(place + 1).cues("means")
        if leads_to_it and not is_explained_itself:
            return tokens[place].text
    return None


def _may_be_code(token: Token) -> bool:
    is_short = (
        len(token.text) == 1
        and token.text.isupper()
        and (token.start > 0 or token.word not in listed_words("article"))
    )
    is_quoted = token.quotation == token.text and "_" not in token.text[1:]
    is_number = token.text.isdigit() and token.text[0] == "0"
    is_capitals = "<code>" in token.keys and token.word not in listed_words("known_abbreviation")
    return (is_capitals or is_short or is_quoted or is_number) and token.text not in VOCABULARY

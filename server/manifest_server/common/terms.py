"""Turns text into search terms, the same for the index and for a query."""

import re
import unicodedata

from manifest_server.common.words import UNSPACED, fold

TOKENIZER = "porter unicode61 categories 'L* N* M*'"
"""This is the setting of SQLite's full-text index, which stems the terms."""

_STOP_WORDS = frozenset(
    """a an and are as at be by for from how in is it many much of on or the to was what which with
    au aux d de des du en est et l la le les ou par pour quel quelle sur un une
    con del el es las los para por que una y""".split()
)


def search_terms(text: str) -> list[str]:
    """Returns words without case or accents.

    Scripts without spaces give overlapping pairs of letters.
    """
    kept = (
        character if character.isalnum() or unicodedata.category(character)[0] == "M" else " "
        for character in fold(text)
    )
    terms: list[str] = []
    for piece in re.sub(f"({UNSPACED}+)", r" \1 ", "".join(kept)).split():
        if re.match(UNSPACED, piece):
            terms += [piece[start : start + 2] for start in range(max(len(piece) - 1, 1))]
        elif piece not in _STOP_WORDS:
            terms.append(piece)
    return terms

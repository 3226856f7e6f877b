"""Whether a text is in a language that the check can read.

Descriptions are a sentence or two, full of identifiers, and must be judged at every key press.
Counting the little words that a language cannot do without suits that better than a model does.
"""

import re
from functools import lru_cache
from typing import Literal

from manifest_server.words import fold

Language = Literal["en", "fr", "es", "other"]
READABLE = ("en", "fr", "es")

_LITTLE_WORDS: dict[Language, str] = {
    "en": "the of and to for with this that when from by is are it its or an on be not which your "
    "you all use returns return get list if at each how what before after into about only one",
    "fr": "le la les des du de et ou un une pour avec est sont ce cet cette ces dans par sur au "
    "aux qui que en il elle lorsque quand ne pas avant apres leur renvoie utiliser son sa ses",
    "es": "el la los las del de y o un una para con es son este esta estos en por que se al su sus "
    "cuando antes como devuelve usar sin si cada lo",
    # Neighbours that share some of those words, so that they are not taken for one of the three.
    "other": "os da dos das do em uma um com nao ao na pelo quando retorna ou de para que por "
    "se e o il di della delle dei degli che per gli nel questo una con la le un del "
    "der die und ist mit fur von den ein eine zu wenn nach het een van voor met deze zijn op "
    "yang dan untuk dengan och att som og til si cu pentru din els amb aquesta dels",
}
_SETS = {language: frozenset(words.split()) for language, words in _LITTLE_WORDS.items()}
_IDENTIFIERS = r"`[^`]*`|\w+(?:_\w+)+|\S+://\S+"


@lru_cache(maxsize=4096)
def language_of(text: str) -> Language | None:
    """None where there is too little to tell."""
    prose = fold(re.sub(_IDENTIFIERS, " ", text))
    letters = [letter for letter in prose if letter.isalpha()]
    if sum(not letter.isascii() for letter in letters) * 10 > len(letters):
        return "other"
    words = re.findall(r"[a-z]+", prose)
    scores = {name: sum(word in little for word in words) for name, little in _SETS.items()}
    best, second = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    clear = scores[best] > scores[second] and scores[best] * 12 >= len(words)
    return best if clear else None


def little_words() -> frozenset[str]:
    return _SETS["en"] | _SETS["fr"] | _SETS["es"]

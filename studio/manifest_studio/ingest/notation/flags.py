"""Judges whether a flag withholds its figure.

Only a whole code or phrase of a known scheme decides.
"""

import re
from enum import StrEnum

from manifest_server.common.words import fold
from manifest_server.statistics import (
    RESTRICTED_CODES,
    StatusScheme,
    is_free_to_publish,
    is_withheld,
)
from manifest_studio.ingest.roles import LevelRole

_WITHHOLDING = frozenset(
    "confidential|confidentiel|confidentielle|confidencial|vertraulich|geheim|secret|secreto"
    "|secret statistique|secreto estadistico|suppressed|suppressed value|data suppressed|supprime"
    "|suprimido|disclosive|not for publication|confidential statistical information"
    "|suppressed to meet the confidentiality requirements of the statistics act".split("|")
)
_SUSPECT = re.compile("confiden|suppr|geheim|vertraulich|disclos|secret|not for publication")
_YES = frozenset("y yes true 1 1.0 oui si sim ja x".split())
_NO = frozenset("no non nao nein nee nej false 0 0.0".split())


class FlagVerdict(StrEnum):
    SERVE = "serve"
    WITHHOLD = "withhold"
    ASK = "ask"


def verdict_on(
    text: str, role: LevelRole, is_yes_or_no: bool = False, is_graded: bool = False
) -> FlagVerdict:
    """Judges whether a flag withholds its figure, lets it be served, or must be asked about.

    `is_yes_or_no` makes N mean no, where SDMX has it mean "not for publication".
    """
    folded = fold(text)
    if any(piece.strip(" .") in _WITHHOLDING for piece in re.split("[;,]", folded)):
        return FlagVerdict.WITHHOLD
    if role is LevelRole.CONFIDENTIALITY:
        if is_free_to_publish(text) or folded in _NO or (is_yes_or_no and folded == "n"):
            return FlagVerdict.SERVE
        is_known = folded in _YES or text.upper() in RESTRICTED_CODES
        return FlagVerdict.WITHHOLD if is_known else FlagVerdict.ASK
    scheme = StatusScheme.GRADES if is_graded else StatusScheme.USUAL
    if role is LevelRole.NOTE or not is_withheld(text, scheme=scheme):
        return FlagVerdict.SERVE
    if not re.search(r"[^\W\d]{5}", text):
        return FlagVerdict.WITHHOLD  # a code, which the server knows
    # A sentence with such a word in it may mean the opposite, so the word only raises a question.
    return FlagVerdict.ASK if _SUSPECT.search(folded) else FlagVerdict.SERVE


def are_yes_or_no(texts: list[str]) -> bool:
    return any(fold(text) in (_YES | _NO) - {"x"} for text in texts)

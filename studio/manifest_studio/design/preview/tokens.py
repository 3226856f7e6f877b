"""Estimates tokens without a vocabulary, which would have to be downloaded."""

import re
from typing import Any

from manifest_server.common.values import compact

# A word or camelCase part with its leading space or underscore, up to three digits, a run of
# punctuation, or one character that is not ASCII.
_PIECE = re.compile(
    r"[ _]?(?:[A-Z]?[a-z]+|[A-Z]+(?![a-z]))|[0-9]{1,3}|[!-/:-@\[-`{-~]+|[^\x00-\x7f]"
)
_TOKENS_PER_PIECE = 1.07


def estimate_tokens(value: Any) -> int:
    text = value if isinstance(value, str) else compact(value)
    return round(len(_PIECE.findall(text)) * _TOKENS_PER_PIECE)

"""Decodes bytes as text."""

import math

import charset_normalizer

from manifest_server.common.messages import tr

NOT_TEXT = tr("it is not text in UTF-8, UTF-16 or Windows-1252")


def decode_text(data: bytes) -> str | None:
    return None if (match := _best_match(data)) is None else str(match)


def encoding_of(data: bytes) -> str | None:
    return None if (match := _best_match(data)) is None else match.encoding


def _best_match(data: bytes) -> charset_normalizer.CharsetMatch | None:
    # An encoding is judged only by whether the whole file is valid in it. Judged by looks, UTF-8
    # came out garbled when it held a bullet from Word, or began with a byte order mark and a #.
    return charset_normalizer.from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
    ).best()

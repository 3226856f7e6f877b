"""Bytes as text."""

import charset_normalizer

NOT_TEXT = "it is not text in UTF-8, UTF-16 or Windows-1252"


def decoded(data: bytes) -> str | None:
    return None if (match := _best_match(data)) is None else str(match)


def encoding_of(data: bytes) -> str | None:
    return None if (match := _best_match(data)) is None else match.encoding


def _best_match(data: bytes) -> charset_normalizer.CharsetMatch | None:
    # With the smallest sample, an encoding is judged only by whether the whole file is valid in
    # it. Judged by looks, UTF-8 with a zero-width space or a bullet from Word came out garbled.
    return charset_normalizer.from_bytes(
        data,
        steps=1,
        chunk_size=1,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        preemptive_behaviour=False,
    ).best()

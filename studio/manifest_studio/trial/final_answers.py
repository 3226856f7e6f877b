"""Looks for the expected figure and its source in the answer that ends a conversation."""

import re
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Any

from manifest_server.common.values import as_text, walk
from manifest_server.common.words import fold

_NUMBER = re.compile(r"(?<![\w.,])(?<!\d-)[-−]?\d+(?:[.,'’\u00a0\u202f]\d+| \d{3}(?!\d))*")
_SOURCE_FIELDS = ("SOURCE_URL", "citation", "citation_requirement")


def has_figure(answer: str, figure: str) -> bool:
    """Tells whether the answer has the very number, however it marks decimals and thousands."""
    if re.fullmatch(r"-?\d+(\.\d+)?", figure.strip()):
        expected = {Decimal(figure.strip())}
    else:
        expected = {value for number in _NUMBER.findall(figure) for value in _values_of(number)}
    numbers = _NUMBER.findall(answer)
    # A space may group thousands, or stand between two numbers, as in "2024 106.38".
    pieces = [piece for number in numbers for piece in number.split(" ")]
    return any(expected & _values_of(number) for number in (*numbers, *pieces))


def _values_of(number: str) -> set[Decimal]:
    """Returns what a written number can mean, with a decimal point and with a decimal comma."""
    values, bare = set(), re.sub(r"['’\s]", "", number).replace("−", "-")
    for decimal_mark, group_mark in (".,", ",."):
        if re.fullmatch(rf"-?(\d+|\d{{1,3}}([{group_mark}]\d{{3}})+)([{decimal_mark}]\d+)?", bare):
            with suppress(InvalidOperation):
                values.add(Decimal(bare.replace(group_mark, "").replace(decimal_mark, ".")))
    return values


def has_source(answer: str, server_answers: Iterable[Any]) -> bool:
    """Tells whether the answer has a source's address, or the start of a citation."""
    sources = (
        re.sub(r"^https?://", "", as_text(value))
        for server_answer in server_answers
        for path, value in walk(server_answer)
        if path and path[-1] in _SOURCE_FIELDS
    )
    openings = (re.split(r"[,(]|\. ", source)[0].strip() for source in sources)
    return any(len(opening) > 2 and fold(opening) in fold(answer) for opening in openings)

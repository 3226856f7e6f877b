"""A published value as a number, without losing how it was published."""

import re

_NUMBER = r"[-+]?(?:[0-9]{1,40}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?"
PUBLISHED_VALUE = re.compile(rf"(?:(?:[<>]=?|[≤≥]) ?)?{_NUMBER}")
"""A number, or a bound such as <2.5."""


class Figure(float):
    """A number that remembers its published digits, so that the text can say 12.40."""

    published: str


def number_of(published: str) -> int | Figure | None:
    """None for an empty value and for a bound, neither of which may pass for a figure."""
    if not published or published[0] in "<>≤≥":
        return None
    if published.lstrip("+-").isdigit():
        return int(published)
    figure = Figure(published)
    figure.published = published
    return figure

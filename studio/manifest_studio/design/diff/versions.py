"""Works out a design's next version number."""

import re
from collections.abc import Iterable
from enum import IntEnum


class Bump(IntEnum):
    """Names the part of the version number that a change raises."""

    NONE = 0
    PATCH = 1
    MINOR = 2
    MAJOR = 3

    @property
    def word(self) -> str:
        return self.name.lower()


def overall_bump(bumps: Iterable[Bump]) -> Bump:
    return max(bumps, default=Bump.NONE)


def version_numbers(version: str) -> tuple[int, int, int]:
    """Officers write 2, v2.1 and 2.1.0 beta, so this reads what numbers it can."""
    major, minor, patch = [*map(int, re.findall("[0-9]{1,9}", version)), 0, 0, 0][:3]
    return major, minor, patch


def next_version(version: str, bump: Bump) -> str:
    major, minor, patch = version_numbers(version)
    if bump is Bump.MAJOR:
        return f"{major + 1}.0.0"
    return f"{major}.{minor + 1}.0" if bump is Bump.MINOR else f"{major}.{minor}.{patch + 1}"

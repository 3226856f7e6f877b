"""A role as an officer, a format or a stored plan writes it."""

from typing import NamedTuple

from manifest_server.common.errors import InputError
from manifest_server.common.words import listed, quoted
from manifest_server.statistics import RECORD_FIELDS
from manifest_studio.ingest.notation import titles as words
from manifest_studio.ingest.roles import LevelRole


class AssignedRole(NamedTuple):
    role: LevelRole
    name: str = ""
    """As `Level.name`."""


def parse_role(written: str, keys: list[str]) -> AssignedRole:
    """`keys` are those of the levels that a label may name."""
    kind, _, name = written.partition(":")
    kind = kind.strip().lower()
    if kind == LevelRole.LABEL and (coded := title_among(name, keys)):
        return AssignedRole(LevelRole.LABEL, coded)
    if kind == LevelRole.BREAKDOWN and words.identifier(name):
        return AssignedRole(LevelRole.BREAKDOWN, words.identifier(name))
    if kind == LevelRole.FIELD and name in (*RECORD_FIELDS, "UNIT_MULT"):
        return AssignedRole(LevelRole.FIELD, name)
    plain = [role.value for role in LevelRole if role not in (LevelRole.LABEL, LevelRole.FIELD)]
    if kind in plain and not name:
        return AssignedRole(LevelRole(kind))
    known = listed([*plain, "breakdown:NAME", "label:COLUMN"], "or")
    raise InputError(f"{quoted(written)} is not a role. Use {known}.")


def title_among(title: str, titles: list[str]) -> str | None:
    alike = (other for other in titles if words.title_key(other) == words.title_key(title))
    return title if title in titles else next(alike, None)

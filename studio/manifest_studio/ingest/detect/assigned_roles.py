"""Parses a role as an officer, a format or a stored plan spells it."""

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.words import listed, quoted
from manifest_server.statistics import RECORD_FIELDS
from manifest_studio.ingest.notation import titles as words
from manifest_studio.ingest.roles import AssignedRole, LevelRole, split_role


def parse_role(written: str, keys: list[str]) -> AssignedRole:
    """Parses and checks a spelling such as "label:Code". A label must name one of `keys`."""
    kind, name = split_role(written)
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
    raise InputError(tr("{text} is not a role. Use {roles}.", text=quoted(written), roles=known))


def title_among(title: str, titles: list[str]) -> str | None:
    """Finds a title in a list, exactly or else without regard to case and punctuation."""
    alike = (other for other in titles if words.title_key(other) == words.title_key(title))
    return title if title in titles else next(alike, None)

"""A table's columns with their roles settled: by the officer where they said, else as proposed."""

import re
from collections import Counter
from collections.abc import Mapping

from manifest_server.errors import InputError
from manifest_server.sources.tables.files import ATTRIBUTE, OBSERVATIONS
from manifest_server.sources.vocabulary import RECORD_FIELDS
from manifest_server.words import listed, quoted
from manifest_studio.loading.reading.choices import ROLES
from manifest_studio.loading.reading.frames import Frame, written_title
from manifest_studio.loading.reading.roles import fineness, kind_of, proposed_roles
from manifest_studio.loading.reading.titles import identifier, squeezed

_RESERVED = (*OBSERVATIONS.required, *OBSERVATIONS.optional, "OBS_FLAG", "OBS_CONF")


class Columns:
    def __init__(self, frame: Frame, said: Mapping[str, str]) -> None:
        self.frame = frame
        self.roles = proposed_roles(frame)
        for title, role in said.items():
            if found := title_among(title, frame.titles):
                self.roles[found] = self._checked(role)
        self._kinds = [kind_of(role) for role in self.roles.values()]

    def _checked(self, role: str) -> str:
        kind, _, detail = role.partition(":")
        kind = kind.strip().lower()
        if kind == "label" and (coded := title_among(detail, self.frame.titles)):
            return f"label:{coded}"
        if kind == "breakdown" and identifier(detail):
            return f"breakdown:{identifier(detail)}"
        if kind == "field" and detail in RECORD_FIELDS:
            return role
        if kind in ROLES and not detail:
            return kind
        known = listed([*ROLES, "breakdown:NAME", "label:COLUMN"], "or")
        raise InputError(f"{quoted(role)} is not a role in {self.frame.sheet.name}. Use {known}.")

    def at(self, *kinds: str) -> list[int]:
        return [at for at, kind in enumerate(self._kinds) if kind in kinds]

    def one(self, kind: str) -> int:
        """The only such column, or the empty cell that ends every row."""
        found = self.at(kind)
        if len(found) > 1:
            titles = listed(quoted(self.frame.titles[at]) for at in found)
            raise InputError(f"{self.frame.sheet.name}: only one of {titles} can be the {kind}.")
        return found[0] if found else -1

    def title(self, at: int) -> str:
        return written_title(self.frame.titles[at])

    def finest_first(self, columns: list[int]) -> list[int]:
        return sorted(columns, key=lambda at: fineness(self.frame, at), reverse=True)

    def labels_of(self, at: int) -> list[int]:
        role = f"label:{self.frame.titles[at]}"
        return self.finest_first(
            [one for one, own in enumerate(self.roles.values()) if own == role]
        )

    def breakdowns(self) -> dict[str, int]:
        named = self._named("breakdown", "unit")
        repeated = [name for name, count in Counter(name for name, _ in named).items() if count > 1]
        if repeated:
            raise InputError(
                f"{self.frame.sheet.name} has two columns for {repeated[0]}. Give one of them "
                "another role or another name."
            )
        return dict(named)

    def notes(self) -> dict[str, int]:
        notes: dict[str, int] = {}
        for name, at in self._named("note"):
            notes[f"{name}_{at + 1}" if name in notes else name] = at
        return notes

    def fields(self) -> dict[str, int]:
        roles = list(self.roles.values())
        return {roles[at].partition(":")[2]: at for at in self.at("field")}

    def _named(self, *kinds: str) -> list[tuple[str, int]]:
        roles, named = list(self.roles.values()), []
        for at in self.at(*kinds):
            title = re.sub(f"(?i)^{ATTRIBUTE}", "", self.title(at))
            name = roles[at].partition(":")[2] or identifier(title) or f"COLUMN_{at + 1}"
            name = "UNIT_MEASURE" if roles[at] == "unit" else name
            named.append((f"{name}_2" if name in _RESERVED else name, at))
        return named


def title_among(title: str, titles: list[str]) -> str | None:
    alike = (one for one in titles if squeezed(one) == squeezed(title))
    return title if title in titles else next(alike, None)

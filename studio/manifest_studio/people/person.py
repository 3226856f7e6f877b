"""A person has an identifier, a name and a role."""

from enum import IntEnum
from typing import NamedTuple

from manifest_server.common.errors import ExplainedError


class NotAllowed(ExplainedError):
    """The person's role does not cover the action."""


class Role(IntEnum):
    VIEWER = 1
    EDITOR = 2
    PUBLISHER = 3


class Person(NamedTuple):
    id: str
    """Whose changes Undo takes back: a cookie, or the account of someone who is signed in."""
    name: str = ""
    email: str = ""
    role: Role = Role.VIEWER
    """The least role, so that a caller who forgets to give one grants nothing."""

    @property
    def account(self) -> str | None:
        """What the office's sign-in vouches for, or None in a studio without sign-in."""
        kind, _, account = self.id.partition(":")
        return account if kind == "account" else None

    def require(self, role: Role) -> None:
        if self.role < role:
            raise NotAllowed(
                f"That needs the {role.name.lower()} role, and yours is {self.role.name.lower()}. "
                "Ask your IT colleagues."
            )

    def require_name(self) -> None:
        if not self.name:
            raise NotAllowed("Give your name first.")


STUDIO = Person("studio", "Manifest Studio", role=Role.EDITOR)
REPOSITORY = Person("repository", "The repository", role=Role.EDITOR)
"""These two make changes that nobody here wrote, and so keep nobody from approving."""

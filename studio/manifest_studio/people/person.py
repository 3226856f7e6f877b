"""A person has an identifier, a name and a role."""

from enum import IntEnum
from typing import NamedTuple

from manifest_server.common.errors import ExplainedError
from manifest_server.common.messages import tr


class NotAllowed(ExplainedError):
    """The person's role does not cover the action."""


class Role(IntEnum):
    VIEWER = 1
    EDITOR = 2
    PUBLISHER = 3

    @property
    def label(self) -> str:
        return _ROLE_NAMES[self]


_ROLE_NAMES = {
    Role.VIEWER: tr("viewer"),
    Role.EDITOR: tr("editor"),
    Role.PUBLISHER: tr("publisher"),
}


class Person(NamedTuple):
    id: str
    """This is a browser's cookie, or the account of someone who is signed in. Undo goes by it."""
    name: str = ""
    email: str = ""
    role: Role = Role.VIEWER
    """The default is the least role, so that a caller who forgets to give one grants nothing."""

    @property
    def account(self) -> str | None:
        """Returns the account that is signed in, or None in a studio without sign-in."""
        kind, _, account = self.id.partition(":")
        return account if kind == "account" else None

    def require(self, role: Role) -> None:
        if self.role < role:
            raise NotAllowed(
                tr(
                    "That needs the {needed} role, and yours is {held}. Ask your IT colleagues.",
                    needed=_ROLE_NAMES[role],
                    held=_ROLE_NAMES[self.role],
                )
            )

    def require_name(self) -> None:
        if not self.name:
            raise NotAllowed(tr("Give your name first."))


STUDIO = Person("studio", "Manifest Studio", role=Role.EDITOR)
REPOSITORY = Person("repository", tr("The repository"), role=Role.EDITOR)
"""These two make changes that nobody here wrote, and so keep nobody from approving."""

"""Each table of settings.toml has a model here, and `Settings` holds them all."""

import os
import re
from dataclasses import replace
from fnmatch import fnmatchcase
from ipaddress import ip_network
from typing import Annotated

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    InstanceOf,
    field_validator,
)

from manifest_server.common.values import as_text
from manifest_server.outbound.hosts import NO_HOSTS, Hosts
from manifest_studio.people import Role
from manifest_studio.settings.assistants import Assistant

USUAL_FOLDER = "{server}"


def _require_set(variable: str) -> str:
    if variable and not os.environ.get(variable):
        raise ValueError(f"the environment variable {variable} is not set")
    return variable


_VariableName = Annotated[str, AfterValidator(_require_set)]
_AS_TEXT = BeforeValidator(as_text)


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


class ReviewSettings(_Table):
    independent_approval: bool | None = None


class RepositorySettings(_Table):
    """Names the one repository that all projects are published to."""

    address: str = ""
    folder: str = USUAL_FOLDER
    branch: str = ""


class OidcSettings(_Table):
    """Sets up sign-in through the office's OpenID Connect provider."""

    server_metadata_url: str = ""
    client_id: str = ""
    client_secret_variable: _VariableName = ""
    account_claim: str = ""


class ProxySettings(_Table):
    """Sets up sign-in through a reverse proxy, which names the visitor in a header."""

    account_header: str = ""
    name_header: str = ""
    addresses: list[str] = ["127.0.0.1", "::1"]

    @field_validator("addresses")
    @classmethod
    def _require_networks(cls, addresses: list[str]) -> list[str]:
        try:
            for address in addresses:
                ip_network(address)
        except ValueError as error:
            raise ValueError(f"proxy.addresses: {error}") from None
        return addresses


class RoleSettings(_Table):
    """Lists the accounts of each role, as patterns such as *@example.org."""

    publishers: list[str] = []
    editors: list[str] = []
    viewers: list[str] = []


class AssistantSettings(_Table):
    """Describes one [assistants.NAME] table. A value that is not text counts as empty."""

    endpoint: Annotated[str, _AS_TEXT]
    model: Annotated[str, _AS_TEXT]
    api: Annotated[str, _AS_TEXT] = ""
    key_variable: Annotated[_VariableName, _AS_TEXT] = ""

    def assistant(self, name: str) -> Assistant:
        key = os.environ.get(self.key_variable, "")
        return Assistant.checked(name, self.api or "openai", self.endpoint, self.model, key)


class FixedKeys(_Table):
    """Holds all of the file but [hosts] and [assistants], whose keys the operator chooses."""

    address: str = ""
    review: ReviewSettings = ReviewSettings()
    repository: RepositorySettings | None = None
    oidc: OidcSettings | None = None
    proxy: ProxySettings | None = None
    roles: RoleSettings | None = None

    @field_validator("address")
    @classmethod
    def _require_origin(cls, address: str) -> str:
        if address and not re.fullmatch(r"https?://[^/\s]+/?", address):
            raise ValueError("address must be like https://studio.example.org, with no path")
        return address


TABLES: dict[str, type[BaseModel]] = {
    "review": ReviewSettings,
    "repository": RepositorySettings,
    "oidc": OidcSettings,
    "proxy": ProxySettings,
    "roles": RoleSettings,
}
KEYS = {"address": FixedKeys.model_fields["address"]} | {
    f"{table}.{name}": field
    for table, model in TABLES.items()
    for name, field in model.model_fields.items()
}
"""Maps each setting's dotted key to its field."""


class Settings(FixedKeys):
    """Holds what the operator has set. The defaults suit one person on their own machine."""

    on_loopback: bool = True
    listed_hosts: InstanceOf[Hosts] = NO_HOSTS
    assistants: dict[str, InstanceOf[Assistant]] = {}

    @property
    def hosts(self) -> Hosts:
        """Staff who share a studio may make it contact only what the operator has listed."""
        return replace(self.listed_hosts, allows_others=self.is_alone)

    @property
    def has_sign_in(self) -> bool:
        return bool(self.oidc or self.proxy)

    @property
    def is_alone(self) -> bool:
        """Tells whether one person runs it for themselves, and may use the machine's folders."""
        return self.on_loopback and not self.has_sign_in and not self.address

    @property
    def independent_approval(self) -> bool:
        """Tells whether the writers of a change are kept from approving it."""
        chosen = self.review.independent_approval
        return self.has_sign_in if chosen is None else chosen

    @property
    def account_claim(self) -> str:
        return (self.oidc.account_claim if self.oidc else "") or "email"

    def role_of(self, account: str) -> Role | None:
        """Returns the highest role that has a pattern for this account."""
        roles = self.roles or RoleSettings()
        for role, patterns in (
            (Role.PUBLISHER, roles.publishers),
            (Role.EDITOR, roles.editors),
            (Role.VIEWER, roles.viewers),
        ):
            if any(fnmatchcase(account.lower(), pattern.lower()) for pattern in patterns):
                return role
        return None

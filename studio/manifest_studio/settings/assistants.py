"""An assistant is a model behind an API, which a trial or a second reading can ask."""

import re
from dataclasses import dataclass, field

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.outbound.hosts import service_address

ASSISTANT_APIS = ("openai", "openai-responses", "anthropic")
AZURE_VERSION = "?api-version="

_AZURE_RESOURCE = r"https://[\w-]+\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)"


@dataclass(frozen=True)
class Assistant:
    """Says where a model is reached, through which API and with which key."""

    name: str
    api: str
    endpoint: str
    model: str
    key: str = field(default="", repr=False)

    @classmethod
    def checked(cls, name: str, api: str, endpoint: str, model: str, key: str) -> "Assistant":
        """Builds an assistant from what a person typed, or raises `InputError`."""
        if api not in ASSISTANT_APIS or not model.strip():
            raise InputError(
                tr(
                    "An assistant needs a model, and an api of openai, openai-responses or "
                    "anthropic."
                )
            )
        if not (key.strip().isascii() and key.strip().isprintable()):
            raise InputError(tr("The key holds a character that no key has. Copy it again."))
        return cls(name.strip(), *_api_and_address(api, endpoint), model.strip(), key.strip())


def _api_and_address(api: str, typed: str) -> tuple[str, str]:
    """Returns the API and its base address.

    The typed address may be that of one operation, which is what Azure's portal gives to copy.
    """
    address, version = typed.strip(), ""
    if dated := re.search(re.escape(AZURE_VERSION) + r"[\w-]+$", address):
        address, version = address[: dated.start()], dated[0]
    address = service_address(address)
    if api == "openai" and address.endswith("/responses"):
        api = "openai-responses"
    address = re.sub(r"/(chat/completions|responses|messages)$", "", address)
    if api == "openai-responses":  # there the model names the deployment
        address = re.sub(r"(?<=/openai)/deployments/[^/]+$", "", address)
    if api != "anthropic" and re.fullmatch(_AZURE_RESOURCE, address.removesuffix("/openai")):
        address = address.removesuffix("/openai") + ("/openai" if version else "/openai/v1")
    return api, address + version

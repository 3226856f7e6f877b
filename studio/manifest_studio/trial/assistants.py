"""Asks a model through OpenAI's or Anthropic's SDK. Both are slow to import, so that is put off."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, NamedTuple

from manifest_server.common.errors import ExplainedError
from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject
from manifest_server.common.words import shortened
from manifest_server.outbound.http_client import certificate_fault, http_client
from manifest_studio.settings import AZURE_VERSION, Assistant
from manifest_studio.trial.dialects import (
    Anthropic,
    Dialect,
    Ending,
    OpenAIChat,
    OpenAIResponses,
    Turn,
)

TIMEOUT_SECONDS = 180.0
"""One reply may take this long. A small model on a laptop needs a good part of it."""
RETRIES = 2
_MOST_TOKENS = 2_048  # Anthropic's API wants a limit
_NO_KEY = "none"  # both SDKs want a key, and would otherwise take one from the environment
_CAUSES = {
    Ending.CUT: tr("The assistant's reply was cut off at its length limit."),
    Ending.REFUSED: tr("The assistant refused to answer."),
    Ending.FILTERED: tr("The provider's content filter stopped the question or its reply."),
    Ending.FAILED: tr("The assistant did not finish its reply."),
}


class NotRun(ExplainedError):
    """The assistant gave no reply, which says nothing about the design."""

    def __init__(self, cause: str, is_lasting: bool = False) -> None:
        super().__init__(cause)
        self.is_lasting = is_lasting
        """Every further question would fail in the same way, so none is sent."""


class AssistantConnection(NamedTuple):
    """Gets an assistant's replies, and turns each way of failing into `NotRun`."""

    dialect: Dialect
    sdk: Any
    key: str

    async def reply(self, system: str, tools: list[JsonObject], messages: list[Any]) -> Turn:
        try:
            turn = await self.dialect.reply(system, tools, messages)
        except self.sdk.APITimeoutError:
            cause = tr(
                "The assistant timed out after {seconds:g} seconds.", seconds=TIMEOUT_SECONDS
            )
            raise NotRun(cause) from None
        except self.sdk.APIConnectionError as error:
            raise _explain_connection_error(error) from None
        except self.sdk.APIStatusError as error:
            raise self._explain_status(error) from None
        except (self.sdk.APIError, AttributeError, IndexError, TypeError, ValueError):
            # The SDKs hand over whatever came, unchecked.
            raise NotRun(tr("The endpoint's reply is not of this API.")) from None
        has_whole_call = any(isinstance(call.arguments, dict) for call in turn.calls)
        if turn.ending in _CAUSES and not (turn.ending is Ending.CUT and has_whole_call):
            raise NotRun(_CAUSES[turn.ending])
        return turn._replace(text=self._without_key(turn.text))

    def _explain_status(self, error: Any) -> NotRun:
        status, body = error.status_code, str(error.body)
        if status in (401, 403):  # whose text may quote a part of the key
            return NotRun(
                tr("The key was refused (HTTP {status}).", status=status), is_lasting=True
            )
        if status == 429:
            return NotRun(tr("The assistant is getting too many requests (HTTP 429)."))
        if getattr(error, "code", None) == "content_filter":  # Azure's, for a question
            return NotRun(_CAUSES[Ending.FILTERED])
        if isinstance(self.dialect, OpenAIChat) and (
            "reasoning_effort" in body or "/v1/responses" in body
        ):
            # Turning its reasoning off would try another assistant than the one that people use.
            cause = tr(
                "This model takes tools only through OpenAI's Responses API. Choose that as its "
                "API, which is openai-responses in the settings and the command."
            )
            return NotRun(cause, is_lasting=True)
        reply = shortened(self._without_key(body), 200)
        cause = tr("The assistant answered with HTTP {status}: {reply}", status=status, reply=reply)
        return NotRun(cause, is_lasting=status == 404 or status < 400)

    def _without_key(self, text: str) -> str:
        return text.replace(self.key, "hidden") if self.key else text


def _explain_connection_error(error: Exception) -> NotRun:
    if fault := certificate_fault(error):
        cause = tr(
            "The assistant has a certificate that is not trusted here ({fault}). Ask IT to look "
            "into it.",
            fault=fault,
        )
        return NotRun(cause, is_lasting=True)
    return NotRun(tr("The assistant could not be reached."), is_lasting=True)


@asynccontextmanager
async def connect_to(
    assistant: Assistant, most_tokens: int = _MOST_TOKENS
) -> AsyncIterator[AssistantConnection]:
    sdk: Any
    dialect: Any
    endpoint, _, azure_version = assistant.endpoint.partition(AZURE_VERSION)
    if assistant.api == "anthropic":
        import anthropic as sdk

        make_client, endpoint = sdk.AsyncAnthropic, endpoint.removesuffix("/v1")
        dialect = partial(Anthropic, most_tokens=most_tokens)
    else:
        import openai as sdk

        # Azure's client puts the deployment into the path, where /openai/v1 and /models have none.
        if azure_version and not endpoint.endswith(("/v1", "/models")):
            make_client = partial(sdk.AsyncAzureOpenAI, api_version=azure_version)
        else:
            query = {"api-version": azure_version} if azure_version else None
            make_client = partial(sdk.AsyncOpenAI, default_query=query)
        dialect = OpenAIResponses if assistant.api == "openai-responses" else OpenAIChat
    async with make_client(
        base_url=endpoint,
        api_key=assistant.key or _NO_KEY,
        timeout=TIMEOUT_SECONDS,
        max_retries=RETRIES,
        # The key would follow a redirect.
        http_client=http_client(sdk.DefaultAsyncHttpxClient, follow_redirects=False),
    ) as client:
        yield AssistantConnection(dialect(client, assistant.model), sdk, assistant.key)

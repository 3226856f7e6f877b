"""Asking a model, through OpenAI's or Anthropic's SDK. Both are slow to import, so it waits."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any, NamedTuple

from manifest_server.common.errors import ExplainedError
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

SECONDS = 180.0
"""For one reply. A small model on a laptop needs a good part of it."""
RETRIES = 2
_MOST_TOKENS = 2_048  # Anthropic's API wants a limit
_NO_KEY = "none"  # both SDKs want a key, and would otherwise take one from the environment
_CAUSES = {
    Ending.CUT: "The assistant's reply was cut off at its length limit.",
    Ending.REFUSED: "The assistant refused to answer.",
    Ending.FILTERED: "The provider's content filter stopped the question or its reply.",
    Ending.FAILED: "The assistant did not finish its reply.",
}


class NotRun(ExplainedError):
    """The assistant gave no reply, which says nothing about the design."""

    def __init__(self, cause: str, holds_for_all: bool = False) -> None:
        super().__init__(cause)
        self.holds_for_all = holds_for_all


class AssistantConnection(NamedTuple):
    """An open connection to an assistant."""

    dialect: Dialect
    sdk: Any
    key: str

    async def reply(self, system: str, tools: list[JsonObject], messages: list[Any]) -> Turn:
        try:
            turn = await self.dialect.reply(system, tools, messages)
        except self.sdk.APITimeoutError:
            raise NotRun(f"The assistant timed out after {SECONDS:g} seconds.") from None
        except self.sdk.APIConnectionError as error:
            raise _unreachable(error) from None
        except self.sdk.APIStatusError as error:
            raise self._refusal(error) from None
        except (self.sdk.APIError, AttributeError, IndexError, TypeError, ValueError):
            # The SDKs hand over whatever came, unchecked.
            raise NotRun("The endpoint's reply is not of this API.") from None
        has_whole_call = any(isinstance(call.arguments, dict) for call in turn.calls)
        if turn.ending in _CAUSES and not (turn.ending is Ending.CUT and has_whole_call):
            raise NotRun(_CAUSES[turn.ending])
        return turn._replace(text=self._hidden(turn.text))

    def _refusal(self, error: Any) -> NotRun:
        status, body = error.status_code, str(error.body)
        if status in (401, 403):  # whose text may quote a part of the key
            return NotRun(f"The key was refused (HTTP {status}).", holds_for_all=True)
        if status == 429:
            return NotRun("The assistant is getting too many requests (HTTP 429).")
        if getattr(error, "code", None) == "content_filter":  # Azure's, for a question
            return NotRun(_CAUSES[Ending.FILTERED])
        if isinstance(self.dialect, OpenAIChat) and (
            "reasoning_effort" in body or "/v1/responses" in body
        ):
            # Turning its reasoning off would try another assistant than the one that people use.
            return NotRun(
                "This model takes tools only through OpenAI's Responses API. Choose that as its "
                "API, which is openai-responses in the settings and the command.",
                holds_for_all=True,
            )
        cause = f"The assistant answered with HTTP {status}: {shortened(self._hidden(body), 200)}"
        return NotRun(cause, holds_for_all=status == 404 or status < 400)

    def _hidden(self, text: str) -> str:
        return text.replace(self.key, "hidden") if self.key else text


def _unreachable(error: Exception) -> NotRun:
    if fault := certificate_fault(error):
        return NotRun(
            f"The assistant has a certificate that is not trusted here ({fault}). Ask IT to look "
            "into it.",
            holds_for_all=True,
        )
    return NotRun("The assistant could not be reached.", holds_for_all=True)


@asynccontextmanager
async def line_to(
    assistant: Assistant, most_tokens: int = _MOST_TOKENS
) -> AsyncIterator[AssistantConnection]:
    sdk: Any
    dialect: Any
    endpoint, _, azure_version = assistant.endpoint.partition(AZURE_VERSION)
    if assistant.api == "anthropic":
        import anthropic as sdk

        make, endpoint = sdk.AsyncAnthropic, endpoint.removesuffix("/v1")
        dialect = partial(Anthropic, most_tokens=most_tokens)
    else:
        import openai as sdk

        # Azure's client puts the deployment into the path, where /openai/v1 and /models have none.
        if azure_version and not endpoint.endswith(("/v1", "/models")):
            make = partial(sdk.AsyncAzureOpenAI, api_version=azure_version)
        else:
            query = {"api-version": azure_version} if azure_version else None
            make = partial(sdk.AsyncOpenAI, default_query=query)
        dialect = OpenAIResponses if assistant.api == "openai-responses" else OpenAIChat
    async with make(
        base_url=endpoint,
        api_key=assistant.key or _NO_KEY,
        timeout=SECONDS,
        max_retries=RETRIES,
        # The key would follow a redirect.
        http_client=http_client(sdk.DefaultAsyncHttpxClient, follow_redirects=False),
    ) as client:
        yield AssistantConnection(dialect(client, assistant.model), sdk, assistant.key)

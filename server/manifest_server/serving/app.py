"""Puts the MCP SDK's low-level server over a runtime."""

import logging
import time
from importlib.util import find_spec
from typing import Any, TypeVar

import mcp_types as types
from mcp import MCPError
from mcp.server.caching import CacheableMethod, CacheHint
from mcp.server.lowlevel import Server

from manifest_server.common.errors import CallError, ExplainedError, InputError
from manifest_server.common.messages import plain_text
from manifest_server.common.values import JsonObject, compact
from manifest_server.common.words import listed, nearest_spellings, quoted
from manifest_server.manifest import PLACEHOLDER, guidance_of, list_tools
from manifest_server.runtime import Runtime
from manifest_server.serving.call_log import CallLog, log_nothing
from manifest_server.serving.usage_log import UsageLog
from manifest_server.sources.base import Answer

_log = logging.getLogger(__name__)
_Item = TypeVar("_Item")

LIST_CACHE_SECONDS = 300
"""The lists change only at a restart. This is how long a client may then show the old ones."""

_LISTS: tuple[CacheableMethod, ...] = (
    "server/discover",
    "tools/list",
    "prompts/list",
    "resources/list",
    "resources/templates/list",
)
_UNREADABLE = (
    "The server's data cannot be read at the moment. This does not mean that there is no such "
    "figure. Try again later."
)


def create_server(
    runtime: Runtime,
    log: CallLog = log_nothing,
    usage: UsageLog | None = None,
    is_public: bool = False,
) -> Server[Any]:
    """Returns the MCP server of a runtime.

    `is_public` lets a shared cache give one client's copy of the lists to another.
    """
    hint = CacheHint(LIST_CACHE_SECONDS * 1000, "public" if is_public else "private")
    manifest, handlers = runtime.manifest, _Handlers(runtime, log, usage)
    guidance = guidance_of(manifest)
    server: Server[Any] = Server(
        manifest.server,
        version=manifest.version,
        description=manifest.description or None,
        instructions=guidance.content if guidance else None,
        # What a resource holds follows the data, which changes without a restart.
        cache_hints=dict.fromkeys(_LISTS, hint),
        get_tool_input_schema=handlers.schemas_with_headers.get,
        on_list_tools=handlers.list_tools,
        on_list_resources=handlers.list_resources,
        on_list_resource_templates=handlers.list_resource_templates,
        on_read_resource=handlers.read_resource,
        on_list_prompts=handlers.list_prompts,
        on_get_prompt=handlers.get_prompt,
    )
    # Added this way, a handler may return plain JSON. A model would be built only to be dumped.
    server.add_request_handler("tools/call", types.CallToolRequestParams, handlers.call_tool)
    if not find_spec("opentelemetry.sdk"):
        server.middleware.clear()  # it makes a span for each call, which nothing could then export
    return server


class _Handlers:
    def __init__(self, runtime: Runtime, log: CallLog, usage: UsageLog | None) -> None:
        self._runtime = runtime
        self._log_call = log
        self._usage = usage
        binding = runtime.project.binding
        self._bindings = {tool.name: binding.of_tool(tool) for tool in runtime.manifest.tools}
        self._tools = [types.Tool.model_validate(tool) for tool in list_tools(runtime.project)]
        self._resources = {resource.uri: resource for resource in runtime.manifest.resources}
        self._prompts = {prompt.name: prompt for prompt in runtime.manifest.prompts}
        # The SDK walks each of these twice on every call, to compare headers with arguments.
        self.schemas_with_headers = {
            tool.name: tool.input_schema
            for tool in self._tools
            if "x-mcp-header" in compact(tool.input_schema)
        }

    async def list_tools(self, *_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=self._tools)

    async def call_tool(self, _: object, params: types.CallToolRequestParams) -> JsonObject:
        began, outcome = time.perf_counter(), "failed"
        try:
            result = await self._call(params)
            outcome = "error" if result["isError"] else "ok"
            return result
        finally:
            self._log_call(
                params.name if params.name in self._runtime.tools else None, outcome, began
            )

    async def _call(self, params: types.CallToolRequestParams) -> JsonObject:
        try:
            answer = await self._answer(params.name, params.arguments or {})
        except CallError as error:
            return _result(plain_text(str(error)), is_error=True)
        except InputError as error:
            # The cause may quote a cell that was never meant to be published.
            _log.error("%s", error)
            return _result(_UNREADABLE, is_error=True)
        result = _result(answer.text, *answer.other_content)
        if answer.structured is not None:
            result["structuredContent"] = answer.structured
        return result

    async def _answer(self, name: str, arguments: JsonObject) -> Answer:
        try:
            answer = await _find_by_name("tool", name, self._runtime.tools).call(arguments)
        except Exception as error:
            if self._usage:
                cause = CallError(error.message) if isinstance(error, MCPError) else error
                self._usage.record(name, self._bindings.get(name), arguments, error=cause)
            raise
        if self._usage:
            self._usage.record(name, self._bindings[name], arguments, answer.structured)
        return answer

    async def list_resources(self, *_: object) -> types.ListResourcesResult:
        resources = [
            types.Resource(
                uri=resource.uri,
                name=resource.name,
                title=resource.text("title") or None,
                description=resource.description,
                mime_type=self._runtime.mime_type(resource),
            )
            for resource in self._resources.values()
        ]
        return types.ListResourcesResult(resources=resources)

    async def list_resource_templates(self, *_: object) -> types.ListResourceTemplatesResult:
        return types.ListResourceTemplatesResult(resource_templates=[])

    async def read_resource(
        self, _: object, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        resource = _find_by_name("resource", params.uri, self._resources, {"uri": params.uri})
        try:
            text, mime_type = await self._runtime.read(resource)
        except ExplainedError as error:
            _log.error("%s", error)
            raise MCPError(types.INTERNAL_ERROR, _UNREADABLE) from None
        contents = types.TextResourceContents(uri=resource.uri, text=text, mime_type=mime_type)
        return types.ReadResourceResult(contents=[contents])

    async def list_prompts(self, *_: object) -> types.ListPromptsResult:
        prompts = [
            types.Prompt(
                name=prompt.name,
                title=prompt.text("title") or None,
                description=prompt.description or None,
                arguments=[
                    types.PromptArgument.model_validate(argument) for argument in prompt.arguments
                ],
            )
            for prompt in self._prompts.values()
        ]
        return types.ListPromptsResult(prompts=prompts)

    async def get_prompt(
        self, _: object, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        prompt, given = _find_by_name("prompt", params.name, self._prompts), params.arguments or {}
        required = [argument["name"] for argument in prompt.arguments if argument["required"]]
        if missing := [name for name in required if name not in given]:
            raise MCPError(types.INVALID_PARAMS, f"The prompt needs {listed(missing)}.")
        text = PLACEHOLDER.sub(lambda match: given.get(match[1], ""), prompt.text("text"))
        message = types.PromptMessage(role="user", content=types.TextContent(text=text))
        return types.GetPromptResult(description=prompt.description or None, messages=[message])


def _result(text: str, *others: JsonObject, is_error: bool = False) -> JsonObject:
    content = [{"type": "text", "text": text}, *others]
    return {"content": content, "isError": is_error, "resultType": "complete"}


def _find_by_name(kind: str, name: str, known: dict[str, _Item], data: object = None) -> _Item:
    if name in known:
        return known[name]
    others = listed(dict.fromkeys([*nearest_spellings(name[:200], known), *known]), "or")
    advice = f" Use {others}." if others else ""
    raise MCPError(types.INVALID_PARAMS, f"There is no {kind} {quoted(name)}.{advice}", data)

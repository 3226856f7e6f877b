"""Says what each API is sent, what it never gets, and where clients cut."""

from collections.abc import Callable
from typing import NamedTuple

from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject
from manifest_server.manifest import Manifest, Project, clients, list_tools
from manifest_studio.design.preview.fitting import AdaptedTool
from manifest_studio.design.preview.strict import make_strict
from manifest_studio.design.preview.tokens import estimate_tokens

CUT_BY_CLAUDE_CODE = ("mcp", "anthropic")


class PreviewedTool(NamedTuple):
    """Holds one tool as a model gets it."""

    definition: JsonObject
    """This is exactly what the API takes."""
    tool: JsonObject
    """This is the same content under MCP's keys, for reading."""
    changes: list[str]

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.definition)


class Api(NamedTuple):
    title: str
    convert: Callable[[JsonObject, list[str], bool], PreviewedTool]
    """Takes a listed tool, the names of the tools before it, and whether strict mode is wanted."""
    omissions: str
    """This sentence says what the API never receives. It is empty if it receives everything."""
    most_tools: int | None = None
    has_strict_mode: bool = False


class Preview(NamedTuple):
    request: JsonObject
    tools: list[PreviewedTool]
    cautions: list[str]


def _previewed_tool(
    tool: AdaptedTool, definition: JsonObject, with_examples: bool = False
) -> PreviewedTool:
    schema = tool.schema | {"examples": tool.examples} if with_examples else tool.schema
    readable = {"name": tool.name, "description": tool.description, "inputSchema": schema}
    return PreviewedTool(definition, readable, tool.changes)


def _mcp(listed: JsonObject, taken: list[str], strict: bool) -> PreviewedTool:
    return PreviewedTool(listed, listed, [])


def _anthropic(listed: JsonObject, taken: list[str], strict: bool) -> PreviewedTool:
    tool = AdaptedTool.of(listed)
    tool.fit_name("-", 128, taken)
    tool.state_root_rules_in_words()
    tool.fit_input_names(clients.ANTHROPIC_INPUT_NAME, ".-")
    definition: JsonObject = {
        "name": tool.name,
        "description": tool.description,
        "input_schema": tool.schema,
    }
    if tool.examples:
        definition["input_examples"] = tool.examples
    elif listed["inputSchema"].get("examples"):
        tool.changes.append(tr("The example does not fit the inputs, and was left out."))
    return _previewed_tool(tool, definition, with_examples=True)


def _openai_function(
    listed: JsonObject, taken: list[str], strict: bool
) -> tuple[AdaptedTool, JsonObject]:
    tool = AdaptedTool.of(listed)
    tool.fit_name("-", clients.MOST_NAME_CHARACTERS, taken)
    tool.state_root_rules_in_words()
    tool.give_lists_an_item_type()
    mode = {"strict": make_strict(tool)} if strict else {}
    return tool, {
        "name": tool.name,
        "description": tool.description,
        "parameters": tool.schema,
        **mode,
    }


def _openai_chat(listed: JsonObject, taken: list[str], strict: bool) -> PreviewedTool:
    tool, function = _openai_function(listed, taken, strict)
    return _previewed_tool(tool, {"type": "function", "function": function})


def _openai_responses(listed: JsonObject, taken: list[str], strict: bool) -> PreviewedTool:
    tool, function = _openai_function(listed, taken, strict)
    return _previewed_tool(
        tool, {"type": "function", **function, "strict": function.get("strict", False)}
    )


def _gemini(listed: JsonObject, taken: list[str], strict: bool) -> PreviewedTool:
    tool = AdaptedTool.of(listed)
    tool.fit_name(".:-", 128, taken)
    tool.state_root_rules_in_words()
    tool.fit_input_names(clients.GEMINI_INPUT_NAME, "")
    tool.give_lists_an_item_type()
    # The other field, `parameters`, takes only a subset of OpenAPI and would lose more.
    definition = {"name": tool.name, "description": tool.description}
    return _previewed_tool(tool, definition | {"parametersJsonSchema": tool.schema})


_KEEPS_EXAMPLES = tr(
    "This model never receives titles, read-only marks, outputs, or the guidance, resources and "
    "prompt templates, unless the application adds them."
)
_BARE = tr(
    "This model never receives titles, read-only marks, outputs, example calls, or the guidance, "
    "resources and prompt templates, unless the application adds them."
)

APIS = {
    "mcp": Api("MCP", _mcp, ""),
    "anthropic": Api("Anthropic", _anthropic, _KEEPS_EXAMPLES),
    "openai": Api("OpenAI chat", _openai_chat, _BARE, 128, has_strict_mode=True),
    "openai-responses": Api("OpenAI Responses", _openai_responses, _BARE, has_strict_mode=True),
    "gemini": Api("Gemini", _gemini, _BARE, 512),
}


def preview(project: Project, api_name: str, strict: bool = False) -> Preview:
    api, tools = APIS[api_name], list[PreviewedTool]()
    for listed in list_tools(project):
        tools.append(api.convert(listed, [earlier.tool["name"] for earlier in tools], strict))
    definitions = [tool.definition for tool in tools]
    if api_name == "gemini" and definitions:
        definitions = [{"functionDeclarations": definitions}]
    cautions: list[str] = []
    if api.most_tools and len(tools) > api.most_tools:
        cautions.append(
            tr(
                "{api} takes at most {most} tools, and there are {count}.",
                api=api.title,
                most=api.most_tools,
                count=len(tools),
            )
        )
    return Preview({"tools": definitions}, tools, cautions)


def client_cuts(tool: JsonObject, manifest: Manifest, api_name: str) -> list[str]:
    """Returns a sentence for each way in which a client cuts this tool, beyond the API's rules."""
    name, length = tool["name"], len(tool["description"])
    cuts: list[str] = []
    if api_name in CUT_BY_CLAUDE_CODE and length > (most := clients.CLAUDE_CODE_CUT):
        cuts.append(
            tr(
                "Claude Code cuts the description after {most:,} of its {length:,} characters.",
                most=most,
                length=length,
            )
        )
    if api_name.startswith("openai") and length > (most := clients.SAFE_DESCRIPTION_CHARACTERS):
        cuts.append(
            tr(
                "OpenAI has refused descriptions over {most:,} characters. This has {length:,}.",
                most=most,
                length=length,
            )
        )
    if api_name == "mcp":
        if (combined := len(manifest.server) + len(name)) > clients.CURSOR_COMBINED_CHARACTERS:
            cuts.append(
                tr(
                    "Cursor leaves it out: with the server's name it has {length} characters.",
                    length=combined,
                )
            )
        if len(name) > (most := clients.VS_CODE_NAME_CHARACTERS):
            cuts.append(tr("VS Code may cut the name to {name}.", name=name[:most]))
    return cuts

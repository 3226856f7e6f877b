"""What each API is sent, what it never gets, and where clients cut."""

from collections.abc import Callable
from typing import NamedTuple

from manifest_server.common.values import JsonObject
from manifest_server.manifest import Manifest, Project, clients, list_tools
from manifest_studio.design.preview.fitting import AdaptedTool
from manifest_studio.design.preview.strict import make_strict
from manifest_studio.design.preview.tokens import estimate_tokens

CUT_BY_CLAUDE_CODE = ("mcp", "anthropic")


class PreviewedTool(NamedTuple):
    """One tool as a model gets it."""

    definition: JsonObject
    """Exactly as the API takes it."""
    tool: JsonObject
    """The same content under MCP's keys, for reading."""
    changes: list[str]

    @property
    def tokens(self) -> int:
        return estimate_tokens(self.definition)


class Api(NamedTuple):
    title: str
    convert: Callable[[JsonObject, list[str], bool], PreviewedTool]
    """From a listed tool, the names of the tools before it, and whether strict mode is wanted."""
    never_receives: str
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
        tool.changes.append("The example does not fit the inputs, and was left out.")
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


_BEYOND_TOOLS = "the guidance, resources and prompt templates, unless the application adds them"
_BARE = f"titles, read-only marks, outputs, example calls, or {_BEYOND_TOOLS}"

APIS = {
    "mcp": Api("MCP", _mcp, ""),
    "anthropic": Api(
        "Anthropic", _anthropic, f"titles, read-only marks, outputs, or {_BEYOND_TOOLS}"
    ),
    "openai": Api("OpenAI chat", _openai_chat, _BARE, 128, has_strict_mode=True),
    "openai-responses": Api("OpenAI Responses", _openai_responses, _BARE, has_strict_mode=True),
    "gemini": Api("Gemini", _gemini, _BARE, 512),
}


def preview(project: Project, api_name: str, strict: bool = False) -> Preview:
    api, tools = APIS[api_name], list[PreviewedTool]()
    for listed in list_tools(project):
        tools.append(api.convert(listed, [one.tool["name"] for one in tools], strict))
    definitions = [one.definition for one in tools]
    if api_name == "gemini" and definitions:
        definitions = [{"functionDeclarations": definitions}]
    cautions = []
    if api.most_tools and len(tools) > api.most_tools:
        cautions.append(
            f"{api.title} takes at most {api.most_tools} tools, and there are {len(tools)}."
        )
    return Preview({"tools": definitions}, tools, cautions)


def client_cuts(tool: JsonObject, manifest: Manifest, api_name: str) -> list[str]:
    """What a client does to this tool, beyond what the API asks."""
    name, length, cuts = tool["name"], len(tool["description"]), []
    if api_name in CUT_BY_CLAUDE_CODE and length > (most := clients.CLAUDE_CODE_CUT):
        cuts.append(
            f"Claude Code cuts the description after {most:,} of its {length:,} characters."
        )
    if api_name.startswith("openai") and length > (most := clients.SAFE_DESCRIPTION_CHARACTERS):
        cuts.append(
            f"OpenAI has refused descriptions over {most:,} characters. This has {length:,}."
        )
    if api_name == "mcp":
        if (combined := len(manifest.server) + len(name)) > clients.CURSOR_COMBINED_CHARACTERS:
            cuts.append(
                f"Cursor leaves it out: with the server's name it has {combined} characters."
            )
        if len(name) > (most := clients.VS_CODE_NAME_CHARACTERS):
            cuts.append(f"VS Code may cut the name to {name[:most]}.")
    return cuts

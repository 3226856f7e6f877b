"""What clients refuse or cut."""

from collections.abc import Iterator

from manifest_server.check.prose import words_of
from manifest_server.check.rule import Fix, ManifestNames, Problem, RenameKey, SetValue, fix, rule
from manifest_server.common.values import ABSENT, JsonObject
from manifest_server.common.words import quoted
from manifest_server.manifest import Input, Manifest, Tool, clients, guidance_of, root_rules
from manifest_server.manifest.schemas import subschemas, types_of

_TEXT = {"type": "string", "description": "The first year, such as 2020"}
_AREAS = {"type": "array", "description": "Codes of the areas"}


@rule(
    Tool,
    "name-too-long",
    "error",
    "The name is too long",
    why="OpenAI refuses the whole tool list if one name is over its limit.",
    bad={"name": "search_the_published_series_of_the_national_statistical_office_by_topic"},
    good={"name": "search_series"},
)
def name_too_long(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    if len(tool.name) > (most := clients.MOST_NAME_CHARACTERS):
        path = (*tool.path, "name")
        detail = f"it has {len(tool.name)} characters, and {most} is the most. Shorten it."
        yield Problem(path, detail, explains=(path,))


@rule(
    Tool,
    "name-cut",
    "warning",
    "Some clients cannot take a name this long",
    why="Clients put the server's name before the tool's, then cut or drop what is too long.",
    bad={"name": "search_published_series_by_topic_and_by_frequency"},
    good={"name": "search_series"},
)
def name_cut(tool: Tool, names: ManifestNames) -> Iterator[Problem]:
    path, combined = (*tool.path, "name"), len(names.server) + len(tool.name)
    if combined > (most := clients.CURSOR_COMBINED_CHARACTERS):
        yield Problem(
            path,
            f"with the server's name it has {combined} characters, and Cursor leaves out tools "
            f"over {most}. Shorten either name.",
        )
    elif len(tool.name) > (most := clients.VS_CODE_NAME_CHARACTERS):
        yield Problem(
            path, f"it has {len(tool.name)} characters, and VS Code may cut it at {most}."
        )


@rule(
    Tool,
    "input-name-illegal",
    "error",
    "An input's name is not allowed",
    why="Anthropic's API refuses such a name, and Claude Code drops the tool.",
    bad={"inputs": {"first year": _TEXT}},
    good={"inputs": {"first_year": _TEXT}},
)
def input_name_illegal(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for one in tool.inputs.values():
        if not clients.ANTHROPIC_INPUT_NAME.fullmatch(one.name):
            detail = f"{quoted(one.name)} may have only a to z, digits and underscores, up to 64."
            yield Problem(one.path, detail, _legal_name(one, tool))


@rule(
    Tool,
    "input-name-unportable",
    "warning",
    "Gemini refuses an input's name",
    why="Gemini takes only letters, digits and underscores, with no digit first.",
    bad={"inputs": {"first-year": _TEXT}},
    good={"inputs": {"first_year": _TEXT}},
)
def input_name_unportable(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for name, one in tool.inputs.items():
        legal = clients.ANTHROPIC_INPUT_NAME.fullmatch(name)
        if legal and not clients.GEMINI_INPUT_NAME.fullmatch(name):
            detail = f"{quoted(name)} has a dot or a hyphen, or starts with a digit. Rename it."
            yield Problem(one.path, detail, _legal_name(one, tool))


def _legal_name(one: Input, tool: Tool) -> Fix | None:
    name = "_".join(words_of(one.name))
    loses_meaning = any(sign in one.name for sign in "<>=!")
    if loses_meaning or name in tool.inputs or not clients.GEMINI_INPUT_NAME.fullmatch(name):
        return None
    return fix(f"Rename it to {name}", RenameKey(one.path, name))


@rule(
    Tool,
    "list-without-items",
    "error",
    "A list does not say what it holds",
    why="OpenAI, Gemini and VS Code refuse a list with no item type, and with it every tool.",
    bad={"inputs": {"areas": _AREAS}},
    good={"inputs": {"areas": {**_AREAS, "items": {"type": "string"}}}},
)
def list_without_items(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    roots: list[tuple[str, tuple[str | int, ...], JsonObject]] = [
        *((quoted(one.name), one.path, one.raw) for one in tool.inputs.values()),
        ("the inputs' shared definitions", (*tool.path, "inputSchemaExtras"), tool.schema_extras),
    ]
    for name, root, raw in roots:
        for path, schema in subschemas(raw, root):
            if "array" in types_of(schema) and schema.get("items") is None:
                as_text = fix(
                    "Make it a list of text", SetValue((*path, "items"), {"type": "string"})
                )
                where = name if path == root else f"a list inside {name}"
                yield Problem((*path, "items"), f"choose an item type for {where}.", as_text)


@rule(
    Tool,
    "rule-across-inputs",
    "error",
    "A rule across the inputs is refused",
    why="One tool with such a rule makes the whole request fail. Models follow it in words too.",
    bad={"inputSchemaExtras": {"oneOf": [{"required": ["query"]}, {"required": ["limit"]}]}},
    good={"inputSchemaExtras": {}},
)
def rule_across_inputs(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for keyword in clients.REFUSED_AT_THE_ROOT:
        if keyword in tool.schema_extras:
            path = (*tool.path, "inputSchemaExtras", keyword)
            words = root_rules.rule_in_words(keyword, tool.schema_extras)
            reworded = SetValue((*tool.path, "description"), f"{tool.description} {words}".lstrip())
            vendors = (
                "OpenAI refuses" if keyword in ("enum", "not") else "OpenAI and Anthropic refuse"
            )
            yield Problem(
                path,
                f"{vendors} {keyword} at the top of the inputs, and VS Code drops it. "
                + (f"Say it in words: {words}" if words else "Say it in the description instead."),
                fix("Say it in words", reworded, SetValue(path, ABSENT)) if words else None,
            )


@rule(
    Tool,
    "description-long",
    "warning",
    "The description is too long for some clients",
    why="Clients cut or refuse a long description, and tell nobody.",
    bad={"description": "Search the published series by topic. " * 30},
    good={"description": "Search the published series by topic."},
)
def description_long(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    length, cut = len(tool.description), clients.CLAUDE_CODE_CUT
    if length > (safe := clients.SAFE_DESCRIPTION_CHARACTERS):
        lost = f" Claude Code never shows what follows the first {cut:,}." if length > cut else ""
        yield Problem(
            (*tool.path, "description"),
            f"it has {length:,} characters, and OpenAI has refused more than {safe:,}.{lost} "
            "Move the detail to a resource.",
        )


@rule(
    Manifest,
    "guidance-long",
    "warning",
    "The guidance is too long for some clients",
    why="The guidance is also the server's instructions, which Claude Code cuts without notice.",
    bad={"resources": [{"uri": "stats://guidance", "text": "Search first, then cite. " * 90}]},
    good={"resources": [{"uri": "stats://guidance", "text": "Search first, then cite."}]},
)
def guidance_long(manifest: Manifest, _: ManifestNames) -> Iterator[Problem]:
    guidance, cut = guidance_of(manifest), clients.CLAUDE_CODE_CUT
    if guidance and len(guidance.content) > cut:
        yield Problem(
            (*guidance.path, "text" if guidance.text("text") else "description"),
            f"it has {len(guidance.content):,} characters. Put what matters in the first {cut:,}.",
        )

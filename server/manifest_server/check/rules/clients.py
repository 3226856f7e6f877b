"""What clients refuse or cut."""

from collections.abc import Iterator

from manifest_server.check.prose import words_of
from manifest_server.check.rule import (
    Fix,
    ManifestNames,
    Problem,
    RenameKey,
    SetValue,
    Severity,
    fix,
    rule,
)
from manifest_server.check.rules.schemas import owner_in_words, schemas_of
from manifest_server.common.messages import sentences, tr
from manifest_server.common.values import ABSENT
from manifest_server.common.words import quoted
from manifest_server.manifest import Input, Manifest, Tool, clients, guidance_of, root_rules
from manifest_server.manifest.schemas import types_of

_TEXT = {"type": "string", "description": "The first year, such as 2020"}
_AREAS = {"type": "array", "description": "Codes of the areas"}


@rule(
    Tool,
    "name-too-long",
    Severity.ERROR,
    tr("The name is too long"),
    why=tr("OpenAI refuses the whole tool list if one name is over its limit."),
    bad={"name": "search_the_published_series_of_the_national_statistical_office_by_topic"},
    good={"name": "search_series"},
)
def name_too_long(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    if len(tool.name) > (most := clients.MOST_NAME_CHARACTERS):
        path = (*tool.path, "name")
        detail = tr(
            "it has {length} characters, and {most} is the most. Shorten it.",
            length=len(tool.name),
            most=most,
        )
        yield Problem(path, detail, explains=(path,))


@rule(
    Tool,
    "name-cut",
    Severity.WARNING,
    tr("Some clients cannot take a name this long"),
    why=tr("Clients put the server's name before the tool's, then cut or drop what is too long."),
    bad={"name": "search_published_series_by_topic_and_by_frequency"},
    good={"name": "search_series"},
)
def name_cut(tool: Tool, names: ManifestNames) -> Iterator[Problem]:
    path, combined = (*tool.path, "name"), len(names.server) + len(tool.name)
    if combined > (most := clients.CURSOR_COMBINED_CHARACTERS):
        yield Problem(
            path,
            tr(
                "with the server's name it has {length} characters, and Cursor leaves out tools "
                "over {most}. Shorten either name.",
                length=combined,
                most=most,
            ),
        )
    elif len(tool.name) > (most := clients.VS_CODE_NAME_CHARACTERS):
        yield Problem(
            path,
            tr(
                "it has {length} characters, and VS Code may cut it at {most}.",
                length=len(tool.name),
                most=most,
            ),
        )


@rule(
    Tool,
    "input-name-illegal",
    Severity.ERROR,
    tr("An input's name is not allowed"),
    why=tr("Anthropic's API refuses such a name, and Claude Code drops the tool."),
    bad={"inputs": {"first year": _TEXT}},
    good={"inputs": {"first_year": _TEXT}},
)
def input_name_illegal(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for tool_input in tool.inputs.values():
        if not clients.ANTHROPIC_INPUT_NAME.fullmatch(tool_input.name):
            detail = tr(
                "{name} may have only a to z, digits and underscores, up to 64.",
                name=quoted(tool_input.name),
            )
            yield Problem(tool_input.path, detail, _legal_name(tool_input, tool))


@rule(
    Tool,
    "input-name-unportable",
    Severity.WARNING,
    tr("Gemini refuses an input's name"),
    why=tr("Gemini takes only letters, digits and underscores, with no digit first."),
    bad={"inputs": {"first-year": _TEXT}},
    good={"inputs": {"first_year": _TEXT}},
)
def input_name_unportable(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for name, tool_input in tool.inputs.items():
        legal = clients.ANTHROPIC_INPUT_NAME.fullmatch(name)
        if legal and not clients.GEMINI_INPUT_NAME.fullmatch(name):
            detail = tr(
                "{name} has a dot or a hyphen, or starts with a digit. Rename it.",
                name=quoted(name),
            )
            yield Problem(tool_input.path, detail, _legal_name(tool_input, tool))


def _legal_name(tool_input: Input, tool: Tool) -> Fix | None:
    name = "_".join(words_of(tool_input.name))
    loses_meaning = any(sign in tool_input.name for sign in "<>=!")
    if loses_meaning or name in tool.inputs or not clients.GEMINI_INPUT_NAME.fullmatch(name):
        return None
    return fix(tr("Rename it to {name}", name=name), RenameKey(tool_input.path, name))


@rule(
    Tool,
    "list-without-items",
    Severity.ERROR,
    tr("A list does not say what it holds"),
    why=tr("OpenAI, Gemini and VS Code refuse a list with no item type, and with it every tool."),
    bad={"inputs": {"areas": _AREAS}},
    good={"inputs": {"areas": {**_AREAS, "items": {"type": "string"}}}},
)
def list_without_items(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for path, schema in schemas_of(tool):
        if "array" in types_of(schema) and schema.get("items") is None:
            is_inside = len(path) > (4 if path[2] == "inputs" else 3)
            owner = owner_in_words(path)
            detail = (
                tr("choose an item type for a list inside {owner}.", owner=owner)
                if is_inside
                else tr("choose an item type for {owner}.", owner=owner)
            )
            of_text = SetValue((*path, "items"), {"type": "string"})
            yield Problem((*path, "items"), detail, fix(tr("Make it a list of text"), of_text))


@rule(
    Tool,
    "rule-across-inputs",
    Severity.ERROR,
    tr("A rule across the inputs is refused"),
    why=tr(
        "One tool with such a rule makes the whole request fail. Models follow it in words too."
    ),
    bad={"inputSchemaExtras": {"oneOf": [{"required": ["query"]}, {"required": ["limit"]}]}},
    good={"inputSchemaExtras": {}},
)
def rule_across_inputs(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for keyword in clients.REFUSED_AT_THE_ROOT:
        if keyword in tool.schema_extras:
            path = (*tool.path, "inputSchemaExtras", keyword)
            words = root_rules.rule_in_words(keyword, tool.schema_extras)
            reworded = SetValue((*tool.path, "description"), f"{tool.description} {words}".lstrip())
            refusal = (
                tr(
                    "OpenAI refuses {keyword} at the top of the inputs, and VS Code drops it.",
                    keyword=keyword,
                )
                if keyword in ("enum", "not")
                else tr(
                    "OpenAI and Anthropic refuse {keyword} at the top of the inputs, and VS Code "
                    "drops it.",
                    keyword=keyword,
                )
            )
            advice = (
                tr("Say it in words: {words}", words=words)
                if words
                else tr("Say it in the description instead.")
            )
            yield Problem(
                path,
                sentences(refusal, advice),
                fix(tr("Say it in words"), reworded, SetValue(path, ABSENT)) if words else None,
            )


@rule(
    Tool,
    "description-long",
    Severity.WARNING,
    tr("The description is too long for some clients"),
    why=tr("Clients cut or refuse a long description, and tell nobody."),
    bad={"description": "Search the published series by topic. " * 30},
    good={"description": "Search the published series by topic."},
)
def description_long(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    length, cut = len(tool.description), clients.CLAUDE_CODE_CUT
    if length > (safe := clients.SAFE_DESCRIPTION_CHARACTERS):
        refusal = tr(
            "it has {length:,} characters, and OpenAI has refused more than {safe:,}.",
            length=length,
            safe=safe,
        )
        lost = (
            tr("Claude Code never shows what follows the first {cut:,}.", cut=cut)
            if length > cut
            else ""
        )
        advice = tr("Move the detail to a resource.")
        yield Problem((*tool.path, "description"), sentences(refusal, lost, advice))


@rule(
    Manifest,
    "guidance-long",
    Severity.WARNING,
    tr("The guidance is too long for some clients"),
    why=tr(
        "The guidance is also the server's instructions, which Claude Code cuts without notice."
    ),
    bad={"resources": [{"uri": "stats://guidance", "text": "Search first, then cite. " * 90}]},
    good={"resources": [{"uri": "stats://guidance", "text": "Search first, then cite."}]},
)
def guidance_long(manifest: Manifest, _: ManifestNames) -> Iterator[Problem]:
    guidance, cut = guidance_of(manifest), clients.CLAUDE_CODE_CUT
    if guidance and len(guidance.content) > cut:
        yield Problem(
            (*guidance.path, "text" if guidance.text("text") else "description"),
            tr(
                "it has {length:,} characters. Put what matters in the first {cut:,}.",
                length=len(guidance.content),
                cut=cut,
            ),
        )

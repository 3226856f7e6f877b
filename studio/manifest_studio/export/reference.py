"""Writes the tools as one web page for people, from the listing that models get."""

from collections.abc import Iterator
from pathlib import Path

from manifest_server.common.messages import join_texts, tr, trc
from manifest_server.common.values import JsonObject, as_list, as_object, as_text, compact
from manifest_server.manifest import Manifest, Project, list_tools, write_json
from manifest_server.manifest.schemas import type_in_words
from manifest_server.sources.tables.operations import OPERATIONS
from manifest_server.statistics import meaning_of
from manifest_studio.common.markup import Html, join_html, tag
from manifest_studio.design.language import translator_for
from manifest_studio.export.manifest import has_draft_version
from manifest_studio.export.naming import MAKER, public_address
from manifest_studio.i18n import reading_with

_STYLE = Path(__file__).with_name("template") / "reference.css"


def reference_page(project: Project) -> str:
    """The page is in the project's language, whoever asks for it."""
    manifest, translator = Manifest(project.manifest), translator_for(project.manifest)
    with reading_with(translator):
        body = _body(manifest, list_tools(project))
        return f"<!doctype html>\n{tag('html', _head(manifest), body, lang=translator.code)}\n"


def _head(manifest: Manifest) -> Html:
    return tag(
        "head",
        Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width">'),
        Html(f'<meta name="generator" content="{MAKER}">'),
        tag("title", tr("{server}: tools", server=manifest.server)),
        tag("style", Html(_STYLE.read_text(encoding="utf-8"))),
    )


def _body(manifest: Manifest, tools: list[JsonObject]) -> Html:
    draft_warning = tag("strong", tr("This is a draft. It has not been published."))
    version = tr(
        "Version {version} of these tools for AI assistants (MCP).", version=manifest.version
    )
    address = public_address(manifest)
    connecting = tr("Connect an assistant to {address}.", address=tag("code", address))
    links = (tag("li", tag("a", tool["title"], href=f"#{tool['name']}")) for tool in tools)
    resources = [(resource.uri, resource.description) for resource in manifest.resources]
    prompts = [(prompt.name, prompt.description) for prompt in manifest.prompts]
    main = tag(
        "main",
        tag("h1", manifest.server, dir="auto"),
        tag("p", draft_warning) if has_draft_version(manifest) else "",
        _paragraph(manifest.description),
        tag("p", version),
        tag("p", connecting) if address else "",
        tag("ul", *links),
        *map(_tool_section, tools),
        _item_list(tr("Resources"), resources),
        _item_list(tr("Prompt templates"), prompts),
    )
    return tag("body", main)


def _tool_section(tool: JsonObject) -> Html:
    inputs, examples = tool["inputSchema"], as_list(tool["inputSchema"].get("examples"))
    is_read_only = as_object(tool.get("annotations")).get("readOnlyHint")
    name = tag("code", tool["name"])
    return tag(
        "section",
        tag("h2", tool["title"], id=tool["name"], dir="auto"),
        tag("p", tr("{tool} only reads.", tool=name) if is_read_only else name),
        _paragraph(tool["description"]),
        _table(tr("Inputs"), _field_rows(inputs, as_list(inputs.get("required")))),
        _table(tr("What comes back"), _field_rows(as_object(tool.get("outputSchema")), [])),
        *(
            join_html(tag("h3", tr("Example call")), tag("pre", write_json(example)))
            for example in examples[:1]
        ),
    )


def _field_rows(schema: JsonObject, required: list[str], within: str = "") -> list[Html]:
    rows = []
    for name, written in as_object(schema.get("properties")).items():
        field = as_object(written)
        traits = join_texts(", ", _traits(field, name in required))
        rows.append(_row(within + name, traits, _description(name, field)))
        rows += _field_rows(as_object(field.get("items")), [], f"{within}{name} › ")
    return rows


def _description(name: str, field: JsonObject) -> str:
    """The server lists its own outputs in English. Their messages can be translated."""
    listed = as_text(field.get("description"))
    declared = (operation.answer.meaning_of(name) for operation in OPERATIONS.values())
    meanings = filter(None, (meaning_of(name), *declared))
    return next((meaning for meaning in meanings if meaning == listed), listed)


def _traits(field: JsonObject, is_required: bool) -> Iterator[str]:
    yield type_in_words(field)
    if is_required:
        yield trc("an input", "required")
    if "default" in field:
        yield tr("default {value}", value=compact(field["default"]))
    if "minimum" in field:
        yield tr("at least {value}", value=compact(field["minimum"]))
    if "maximum" in field:
        yield tr("at most {value}", value=compact(field["maximum"]))
    if "enum" in field:
        yield tr("one of {values}", values=compact(field["enum"]))


def _item_list(title: str, entries: list[tuple[str, str]]) -> str:
    rows = [_row(name, "", description) for name, description in entries]
    return join_html(tag("h2", title), tag("table", *rows)) if rows else ""


def _table(caption: str, rows: list[Html]) -> str:
    return tag("table", tag("caption", caption), *rows) if rows else ""


def _row(name: str, traits: str, description: str) -> Html:
    head = tag("th", tag("code", name), tag("small", traits), scope="row")
    return join_html(tag("tr", head, tag("td", description, dir="auto")), "\n")


def _paragraph(text: str) -> Html:
    return join_html(tag("p", text, dir="auto"), "\n")

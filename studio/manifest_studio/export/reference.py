"""The tools as one web page for people, made from the listing that models get."""

from pathlib import Path

from manifest_server.common.values import JsonObject, as_list, as_object, as_text, compact
from manifest_server.manifest import Manifest, Project, list_tools, write_json
from manifest_server.manifest.schemas import type_in_words
from manifest_studio.common.markup import Html, join_html, tag
from manifest_studio.export.manifest import has_draft_version
from manifest_studio.export.naming import MAKER, public_address

_STYLE = Path(__file__).with_name("template") / "reference.css"
_DRAFT_WARNING = "This is a draft. It has not been published."
_LIMITS = {"default": "default", "minimum": "at least", "maximum": "at most", "enum": "one of"}


def reference_page(project: Project) -> str:
    manifest, tools = Manifest(project.manifest), list_tools(project)
    head = join_html(
        Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width">'),
        Html(f'<meta name="generator" content="{MAKER}">'),
        tag("title", f"{manifest.server}: tools"),
        tag("style", Html(_STYLE.read_text(encoding="utf-8"))),
    )
    address = public_address(manifest)
    links = (tag("li", tag("a", one["title"], href=f"#{one['name']}")) for one in tools)
    body = tag(
        "main",
        tag("h1", manifest.server, dir="auto"),
        tag("p", tag("strong", _DRAFT_WARNING)) if has_draft_version(manifest) else "",
        _words(manifest.description),
        tag("p", f"Version {manifest.version} of these tools for AI assistants (MCP)."),
        tag("p", "Connect an assistant to ", tag("code", address), ".") if address else "",
        tag("ul", *links),
        *map(_tool, tools),
        _others("Resources", [(one.uri, one.description) for one in manifest.resources]),
        _others("Prompt templates", [(one.name, one.description) for one in manifest.prompts]),
    )
    return f"<!doctype html>\n{tag('html', tag('head', head), tag('body', body), lang='en')}\n"


def _tool(tool: JsonObject) -> Html:
    inputs, examples = tool["inputSchema"], as_list(tool["inputSchema"].get("examples"))
    is_read_only = as_object(tool.get("annotations")).get("readOnlyHint")
    return tag(
        "section",
        tag("h2", tool["title"], id=tool["name"], dir="auto"),
        tag("p", tag("code", tool["name"]), " only reads." if is_read_only else ""),
        _words(tool["description"]),
        _table("Inputs", _fields(inputs, as_list(inputs.get("required")))),
        _table("What comes back", _fields(as_object(tool.get("outputSchema")), [])),
        *(
            join_html(tag("h3", "Example call"), tag("pre", write_json(one)))
            for one in examples[:1]
        ),
    )


def _fields(schema: JsonObject, required: list[str], within: str = "") -> list[Html]:
    rows = []
    for name, written in as_object(schema.get("properties")).items():
        field = as_object(written)
        limits = (
            f"{words} {compact(field[key])}" for key, words in _LIMITS.items() if key in field
        )
        facts = ", ".join([type_in_words(field), *["required"] * (name in required), *limits])
        rows.append(_row(within + name, facts, as_text(field.get("description"))))
        rows += _fields(as_object(field.get("items")), [], f"{within}{name} › ")
    return rows


def _others(title: str, entries: list[tuple[str, str]]) -> str:
    rows = [_row(name, "", description) for name, description in entries]
    return join_html(tag("h2", title), tag("table", *rows)) if rows else ""


def _table(caption: str, rows: list[Html]) -> str:
    return tag("table", tag("caption", caption), *rows) if rows else ""


def _row(name: str, facts: str, description: str) -> Html:
    head = tag("th", tag("code", name), tag("small", facts), scope="row")
    return join_html(tag("tr", head, tag("td", description, dir="auto")), "\n")


def _words(text: str) -> Html:
    return join_html(tag("p", text, dir="auto"), "\n")

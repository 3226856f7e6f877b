"""The two operations of a documents source, and how their answers read as text."""

from manifest_server.sources.base import Operation, Parameter
from manifest_server.sources.shapes import Rows, Shape
from manifest_server.values import JsonObject

_SECTION_FIELDS = (
    *("title", "link", "sectionTitle", "lineRange", "category", "documentType", "summary"),
    *("hasCodeExamples", "relevanceScore", "suggestedReadCommand"),
)


def _render_sections(answer: JsonObject) -> str:
    lines = []
    for found in answer["results"]:
        names = dict.fromkeys(found[name] for name in ("title", "sectionTitle") if name in found)
        lines.append(f"- {' > '.join(names) or found.get('link', 'A section')}")
        lines += [f"  {found['summary']}"] if found.get("summary") else []
        if "suggestedReadCommand" in found:
            lines.append(f"  Read: {found['suggestedReadCommand']}")
        elif "link" in found:
            lines.append(f"  In {found['link']} {found.get('lineRange', '')}".rstrip())
    return "\n".join([*lines, *filter(None, [answer.get("notice")])])


def _render_output(answer: JsonObject) -> str:
    output, notice = answer.get("output", ""), answer.get("notice")
    return f"{output}\n[{notice}]".lstrip("\n") if notice else str(output)


SEARCH = Operation(
    "search_docs",
    "Search the sections",
    {
        "query": Parameter("The words to search for", required=True),
        "limit": Parameter("The most sections to return", ("integer", "number")),
    },
    Shape(fields=(), rows=Rows("results", _SECTION_FIELDS, chosen_singly=True)),
    _render_sections,
)
READ = Operation(
    "query_docs",
    "Read with a command",
    {"command": Parameter("The command", required=True)},
    Shape(fields=("output", "truncated")),
    _render_output,
)

OPERATIONS = {operation.name: operation for operation in (SEARCH, READ)}

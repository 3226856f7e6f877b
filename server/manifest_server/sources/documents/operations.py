"""Declares the two operations of a documents source, each with its handler and its text."""

from typing import Protocol

from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject
from manifest_server.common.words import quoted
from manifest_server.sources.base import Call, HandledOperation, Parameter
from manifest_server.sources.shapes import AnswerShape, ListField

USUAL_SECTIONS = 3
MOST_SECTIONS = 50

_SECTION_FIELDS = (
    *("title", "link", "sectionTitle", "lineRange", "category", "documentType", "summary"),
    *("hasCodeExamples", "relevanceScore", "suggestedReadCommand"),
)


class Documents(Protocol):
    """Lists what the handlers need of the source."""

    async def sections(self, query: str, limit: int) -> tuple[list[JsonObject], bool]:
        """Returns the best sections, and whether a search by meaning was not ready in time."""

    async def run(self, command: str) -> JsonObject: ...


async def _search(documents: Documents, call: Call) -> JsonObject:
    query, limit = call.arguments["query"], call.count("limit") or USUAL_SECTIONS
    results, lacks_meanings = await documents.sections(query, min(limit, MOST_SECTIONS))
    notices = ["Only the words were searched, not their meaning."] if lacks_meanings else []
    if not results:
        advice = call.advice(READ.name, "with tree to see what there is")
        notices.append(f"No section matches {quoted(query)}. Try other words.{advice}")
    return {"results": results, "notice": " ".join(notices) or None}


async def _read(documents: Documents, call: Call) -> JsonObject:
    return await documents.run(call.arguments["command"])


def _render_sections(answer: JsonObject) -> str:
    lines = []
    for section in answer["results"]:
        names = dict.fromkeys(
            section[name] for name in ("title", "sectionTitle") if name in section
        )
        lines.append(f"- {' > '.join(names) or section.get('link', 'A section')}")
        if section.get("summary"):
            lines.append(f"  {section['summary']}")
        if "suggestedReadCommand" in section:
            lines.append(f"  Read: {section['suggestedReadCommand']}")
        elif "link" in section:
            lines.append(f"  In {section['link']} {section.get('lineRange', '')}".rstrip())
    return "\n".join([*lines, *filter(None, [answer.get("notice")])])


def _render_output(answer: JsonObject) -> str:
    output, notice = answer.get("output", ""), answer.get("notice")
    return f"{output}\n[{notice}]".lstrip("\n") if notice else str(output)


SEARCH: HandledOperation[Documents] = HandledOperation(
    "search_docs",
    tr("Search the sections"),
    {
        "query": Parameter(tr("The words to search for"), required=True),
        "limit": Parameter(tr("The most sections to return"), ("integer", "number")),
    },
    AnswerShape(fields=(), rows=ListField("results", _SECTION_FIELDS, chosen_singly=True)),
    _render_sections,
    handler=_search,
)
READ: HandledOperation[Documents] = HandledOperation(
    "query_docs",
    tr("Read with a command"),
    {"command": Parameter(tr("The command"), required=True)},
    AnswerShape(fields=("output", "truncated")),
    _render_output,
    handler=_read,
)

OPERATIONS = {operation.name: operation for operation in (SEARCH, READ)}

"""Text that was copied from another tool or input."""

from collections.abc import Iterator

from manifest_server.check.design import DesignSummary, ToolSummary
from manifest_server.check.prose import cite, read_input, stems, words_of
from manifest_server.check.rule import SOUND_DESCRIPTION, ManifestNames, Problem, Severity, rule
from manifest_server.check.sentences import (
    Cue,
    cues_in,
    family_members,
    read_name,
)
from manifest_server.check.tool_kinds import edge_of, is_period
from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject
from manifest_server.common.words import quoted
from manifest_server.manifest import Input, Tool

_OPENING_WORDS = 5


def _example_inputs(**descriptions: str) -> JsonObject:
    return {
        "inputs": {
            name: {"type": "string", "description": text} for name, text in descriptions.items()
        }
    }


@rule(
    Tool,
    "input-text-repeated",
    Severity.WARNING,
    tr("Two inputs have the same description"),
    why=tr("A model cannot tell what belongs in which."),
    bad=_example_inputs(start_period=tr("The first period"), end_period=tr("The first period")),
    good=_example_inputs(start_period=tr("The first period"), end_period=tr("The last period")),
)
def input_text_repeated(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    first_with: dict[str, str] = {}
    for name, field in tool.inputs.items():
        wording = " ".join(words_of(field.description))
        if wording and (first := first_with.setdefault(wording, name)) != name:
            path = (*field.path, "description")
            both = (path, (*tool.inputs[first].path, "description"))
            detail = tr(
                "{name} has the text of {other}. Say what is different here.",
                name=quoted(name),
                other=quoted(first),
            )
            yield Problem(path, detail, explains=both, cause=f"{tool.id} {wording}")


@rule(
    Tool,
    "input-text-misplaced",
    Severity.WARNING,
    tr("An input has the description of another"),
    why=tr("A model trusts the description over the name, and fills in the wrong thing."),
    bad=_example_inputs(
        language=tr("The code of the area"), ref_area=tr("The language of the labels")
    ),
    good=_example_inputs(
        language=tr("The language of the labels"), ref_area=tr("The code of the area")
    ),
)
def input_text_misplaced(tool: Tool, _: ManifestNames) -> Iterator[Problem]:
    for field in tool.inputs.values():
        if cue := _other_subject(field, tool) or _other_edge(field, tool):
            detail = tr(
                "the text of {name} speaks of {quote}. Say what belongs in this input.",
                name=quoted(field.name),
                quote=cite(cue.part.text),
            )
            example = (*tool.path, "example", field.name)
            yield Problem((*field.path, "description"), detail, explains=(field.path, example))


def _other_subject(field: Input, tool: Tool) -> Cue | None:
    """Returns the subject that opens an input's text, if the text ignores that of its name."""
    name_subjects, sentences = (
        family_members([read_name(field.name)], "field."),
        read_input(field, tool),
    )
    if (
        len(name_subjects) != 1
        or not sentences
        or name_subjects & family_members(sentences, "field.")
    ):
        return None
    is_a_number = field.type in ("integer", "number") and sentences[0].whole.numbers
    lists_values = "<code>" in sentences[0].tokens[0].keys if sentences[0].tokens else False
    if is_a_number or lists_values or stems(field.name) & stems(field.description):
        return None
    opening = (cue for cue in sentences[0].cues("field.") if cue.start < _OPENING_WORDS)
    cue = next((cue for cue in opening if not cue.is_example), None)
    # Any subject can be searched for, and "words" or "text" can describe any input.
    is_a_search_for_it = (
        name_subjects == {"query"}
        and cue
        and not sentences[0].cues("code_wanted")
        and cue.member != "limit"
    )
    return None if is_a_search_for_it else cue


def _other_edge(field: Input, tool: Tool) -> Cue | None:
    sentences, edge = read_input(field, tool)[:1], edge_of(field)
    if not (edge and is_period(field)) or edge in family_members(sentences, "edge."):
        return None
    return next((cue for cue in cues_in(sentences, "edge.") if cue.start < 2), None)


@rule(
    DesignSummary,
    "sentence-of-another-tool",
    Severity.WARNING,
    tr("A sentence belongs to another tool"),
    why=tr(
        "It is often left over from a duplicate, and sends a model here for the other tool's work."
    ),
    bad={
        "tools": [
            {
                "name": "list_codes",
                "description": tr("Lists codes. Use this to find a place's code."),
            },
            {
                "name": "get_dates",
                "description": tr("Gives dates. Use this to find a place's code."),
            },
        ]
    },
    good={"tools": [{"name": "search_series", "description": SOUND_DESCRIPTION}]},
)
def sentence_of_another_tool(design: DesignSummary, _: ManifestNames) -> Iterator[Problem]:
    holders: dict[str, list[ToolSummary]] = {}
    for tool in design.tools:
        for key in tool.statements:
            holders.setdefault(key, []).append(tool)
    # A sentence in three tools or more is a house style.
    for key, (first, second) in ((key, pair) for key, pair in holders.items() if len(pair) == 2):
        statement = first.statements[key]
        claims = _strength_of_claim(first, second, key), _strength_of_claim(second, first, key)
        owner, other = (second, first) if claims[1] > claims[0] else (first, second)
        if claims[0] != claims[1] or statement.says_when:
            detail = tr(
                "{quote} is also in {tool}, where it fits better. Reword it for this tool.",
                quote=cite(statement.text),
                tool=owner.name,
            )
            path = (*other.path, "description")
            yield Problem(path, detail, explains=(path,), cause=f"{owner.name} {other.name}")


def _strength_of_claim(tool: ToolSummary, rival: ToolSummary, key: str) -> int:
    """Counts how many of a sentence's subjects are this tool's own, and foreign to the rival."""
    elsewhere = (
        statement.subjects
        for other, statement in rival.statements.items()
        if other not in tool.statements
    )
    foreign = tool.named_subjects.difference(rival.named_subjects, rival.input_subjects, *elsewhere)
    return len(tool.statements[key].subjects & foreign)

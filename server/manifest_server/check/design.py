"""What each part of a manifest says, in brief, for the rules that read parts against each other.

Notes are taken of a tool once, and are remembered until it changes. So a key press reads one tool
again, and compares a hundred short notes.
"""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from manifest_server.check.codes import CodeUse, codes_in
from manifest_server.check.instructions import (
    Duty,
    FirstClaim,
    InstructionReader,
    StepOrder,
    work_of,
)
from manifest_server.check.prose import subjects_of, words_of
from manifest_server.check.rule import ManifestText
from manifest_server.check.sentences import Sentence, read_name, read_sentences
from manifest_server.common.values import JsonPath, walk
from manifest_server.manifest import Language, Manifest, Tool, guidance_of, language_of

_FEWEST_WORDS = 5


class Statement(NamedTuple):
    """A sentence of a tool's description."""

    text: str
    subjects: frozenset[str]
    says_when: bool


class TextSummary(NamedTuple):
    """Of one tool, or of all that stands outside the tools."""

    orders: tuple[StepOrder, ...]
    first: FirstClaim | None
    duties: tuple[Duty, ...]
    codes: tuple[CodeUse, ...]
    languages: tuple[tuple[Language, JsonPath], ...]


class ToolSummary(NamedTuple):
    path: JsonPath
    name: str
    work: str | None
    notes: TextSummary
    last_claim: str
    statements: dict[str, Statement]
    """By their words alone."""
    named_subjects: frozenset[str]
    """What its name and its outputs are about."""
    input_subjects: frozenset[str]


class DesignSummary(NamedTuple):
    tools: list[ToolSummary]
    outside: TextSummary
    """Its orders, first step and duties are those of the guidance."""

    @property
    def notes(self) -> list[TextSummary]:
        return [*(tool.notes for tool in self.tools), self.outside]


def summarise_design(
    tool_texts: dict[JsonPath, str], outside: str, tools: frozenset[str]
) -> DesignSummary:
    notes = [_summarise_tool(path, text, tools) for path, text in tool_texts.items()]
    return DesignSummary(notes, _summarise_outside_tools(outside, tools))


def texts_of(part: Any, path: JsonPath, tool: Tool | None) -> Iterator[ManifestText]:
    for place, value in walk(part, path):
        if isinstance(value, str) and value:
            yield ManifestText(place, value, tool)


@lru_cache(maxsize=16)
def _summarise_outside_tools(serialised: str, tools: frozenset[str]) -> TextSummary:
    document = json.loads(serialised)
    named = Manifest(document | {"tools": [{"name": name} for name in tools]})
    guidance = guidance_of(named)
    texts = [text for text in texts_of(document, (), None) if text.is_for_a_model]
    told = [
        InstructionReader(text, None, tools)
        for text in texts
        if guidance and text.path[:2] == guidance.path
    ]
    return TextSummary(
        tuple(order for one in told for order in one.orders()),
        next(filter(None, (one.first_step() for one in told)), None),
        tuple(duty for one in told for duty in one.duties()),
        tuple(use for text in texts for use in codes_in(text)),
        _languages(texts),
    )


@lru_cache(maxsize=1024)
def _summarise_tool(path: JsonPath, serialised: str, tools: frozenset[str]) -> ToolSummary:
    tool = Tool(path, json.loads(serialised))
    every_text = list(texts_of(tool.raw, path, tool))
    texts = [text for text in every_text if text.is_for_a_model and text.is_prose]
    described = InstructionReader(
        ManifestText((*path, "description"), tool.description, tool), tool.name, tools
    )
    needed = tool.required if "required" in tool.raw else tool.example
    of_inputs = [
        InstructionReader(text, tool.name, tools) for text in texts if text.path[2] == "inputs"
    ]
    sources = (o for one in of_inputs if one.text.path[3] in needed for o in one.sources())
    given = (text for text in every_text if _is_a_given_value(text.path))
    notes = TextSummary(
        (*described.orders(), *sources),
        described.first_claim(),
        tuple(duty for one in (described, *of_inputs) for duty in one.duties()),
        (
            *(use for text in texts for use in codes_in(text)),
            *(CodeUse(text.value, "", text.path) for text in given if text.value.isupper()),
        ),
        _languages(texts),
    )
    sentences = read_sentences(tool.description)
    last = next((one.text for one in sentences if _is_unconditionally_last(one)), "")
    inputs = [*map(read_name, tool.inputs), *(s for one in of_inputs for s in one.text.sentences)]
    return ToolSummary(
        path,
        tool.name,
        work_of(tool.name),
        notes,
        last,
        _statements(sentences, tools),
        subjects_of([read_name(name) for name in (tool.name, *tool.outputs)]),
        subjects_of(inputs),
    )


def _is_a_given_value(path: JsonPath) -> bool:
    return path[2] == "example" or (
        path[2] == "inputs" and path[4:] in (("default",), ("codelist",))
    )


def _is_unconditionally_last(sentence: Sentence) -> bool:
    return any(not cue.part.cues("hedge") for cue in sentence.affirmed("last"))


def _languages(texts: list[ManifestText]) -> tuple[tuple[Language, JsonPath], ...]:
    told = ((language_of(text.value), text.path) for text in texts)
    return tuple((language, path) for language, path in told if language)


def _statements(sentences: list[Sentence], tools: frozenset[str]) -> dict[str, Statement]:
    """Less those that two tools may well share: a pointer to a third, or a duty such as citing."""
    return {
        " ".join(words_of(one.text)): Statement(
            one.text, subjects_of([one]), bool(one.cues("use_this"))
        )
        for one in sentences
        if len(one.tokens) >= _FEWEST_WORDS
        and not one.cues("duty.")
        and tools.isdisjoint(token.text for token in one.tokens)
    }

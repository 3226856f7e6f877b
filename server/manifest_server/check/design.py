"""Summarises each part of a manifest, for the rules that read parts against each other.

A tool's summary is remembered until the tool changes. So a key press reads one tool again, and
compares a hundred short summaries.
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
    """Holds a sentence of a tool's description."""

    text: str
    subjects: frozenset[str]
    says_when: bool


class TextSummary(NamedTuple):
    """Holds what the texts of one tool say, or all the texts that stand outside the tools."""

    orders: tuple[StepOrder, ...]
    first: FirstClaim | None
    duties: tuple[Duty, ...]
    codes: tuple[CodeUse, ...]
    languages: tuple[tuple[Language, JsonPath], ...]


class ToolSummary(NamedTuple):
    path: JsonPath
    name: str
    work: str | None
    texts: TextSummary
    last_claim: str
    statements: dict[str, Statement]
    """The sentences of its description, keyed by their words alone."""
    named_subjects: frozenset[str]
    """What its name and its outputs are about."""
    input_subjects: frozenset[str]


class DesignSummary(NamedTuple):
    tools: list[ToolSummary]
    outside: TextSummary
    """Its orders, first step and duties are those of the guidance."""

    @property
    def texts(self) -> list[TextSummary]:
        return [*(tool.texts for tool in self.tools), self.outside]


def summarise_design(
    tool_texts: dict[JsonPath, str], outside: str, tools: frozenset[str]
) -> DesignSummary:
    summaries = [_summarise_tool(path, text, tools) for path, text in tool_texts.items()]
    return DesignSummary(summaries, _summarise_outside_tools(outside, tools))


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
    readers = [
        InstructionReader(text, None, tools)
        for text in texts
        if guidance and text.path[:2] == guidance.path
    ]
    return TextSummary(
        tuple(order for reader in readers for order in reader.orders()),
        next(filter(None, (reader.first_step() for reader in readers)), None),
        tuple(duty for reader in readers for duty in reader.duties()),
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
    sources = (
        order for reader in of_inputs if reader.text.path[3] in needed for order in reader.sources()
    )
    given = (text for text in every_text if _is_a_given_value(text.path))
    summary = TextSummary(
        (*described.orders(), *sources),
        described.first_claim(),
        tuple(duty for reader in (described, *of_inputs) for duty in reader.duties()),
        (
            *(use for text in texts for use in codes_in(text)),
            *(CodeUse(text.value, "", text.path) for text in given if text.value.isupper()),
        ),
        _languages(texts),
    )
    sentences = read_sentences(tool.description)
    last = next((sentence.text for sentence in sentences if _is_unconditionally_last(sentence)), "")
    inputs = [
        *map(read_name, tool.inputs),
        *(sentence for reader in of_inputs for sentence in reader.text.sentences),
    ]
    return ToolSummary(
        path,
        tool.name,
        work_of(tool.name),
        summary,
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
    identified = ((language_of(text.value), text.path) for text in texts)
    return tuple((language, path) for language, path in identified if language)


def _statements(sentences: list[Sentence], tools: frozenset[str]) -> dict[str, Statement]:
    """Returns a description's sentences, less those that two tools may well share.

    Those are a pointer to a third tool, and a duty such as citing.
    """
    return {
        " ".join(words_of(sentence.text)): Statement(
            sentence.text, subjects_of([sentence]), bool(sentence.cues("use_this"))
        )
        for sentence in sentences
        if len(sentence.tokens) >= _FEWEST_WORDS
        and not sentence.cues("duty.")
        and tools.isdisjoint(token.text for token in sentence.tokens)
    }

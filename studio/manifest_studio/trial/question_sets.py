"""Reads questions from a file, and finds what keeps a set of them from being a fair test."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.values import as_object
from manifest_server.common.words import UNSPACED, fold, listed, quoted
from manifest_server.manifest import Manifest, Tool
from manifest_studio.design.edits.typed import to_text
from manifest_studio.design.questions import (
    COLUMNS,
    NO_TOOL,
    QuestionRow,
    TrialQuestion,
    tool_names,
)
from manifest_studio.ingest.containers import records_under
from manifest_studio.ingest.notation.titles import title_key

MOST_QUESTIONS = 1_000

_COLUMN_OF_TITLE = {
    **dict.fromkeys(("question", "questions", "prompt"), "question"),
    **dict.fromkeys(("expected", "expectedtool", "expectedtools", "tool", "firsttool"), "expected"),
    **dict.fromkeys(("arguments", "expectedarguments"), "arguments"),
    **dict.fromkeys(("figure", "expectedfigure", "expectedvalue"), "figure"),
}
_COPIED_WORDS = 6
"""A description that shares this many words in a row with a question repeats it."""
_ARGUMENTS_EXAMPLE = "idno=GDP; start_period=2024"


class QuestionSet(NamedTuple):
    """Holds the questions that can be graded, and a sentence for each row that cannot."""

    questions: list[TrialQuestion]
    faults: list[str]


def read_questions(data: bytes, name: str) -> list[QuestionRow]:
    """Returns the rows of a CSV or Excel file, with any columns of the office's own."""
    records = records_under(
        data, name, COLUMNS[:2], lambda title: _COLUMN_OF_TITLE.get(title_key(title), title)
    )
    rows = [{title: text for title, text in record.items() if text} for _, record in records]
    rows = [row for row in rows if row and row.get("question", "").lower() != "question"]
    if len(rows) > MOST_QUESTIONS:
        raise InputError(
            tr(
                "{file} has {questions:,} questions. A trial takes {most:,}.",
                file=name,
                questions=len(rows),
                most=MOST_QUESTIONS,
            )
        )
    for row in rows:
        with suppress(ValueError, RecursionError):  # a developer may have written them as JSON
            if pairs := as_object(json.loads(row.get("arguments", ""))).items():
                row["arguments"] = "; ".join(
                    f"{key}={to_text(value)}".replace("\n", ",") for key, value in pairs
                )
    return rows


def usable_questions(rows: list[QuestionRow], manifest: Manifest) -> QuestionSet:
    tools = {tool.name: tool for tool in manifest.tools}
    spellings = {name.lower(): name for name in tools} | {name: name for name in tools}
    questions: dict[str, TrialQuestion] = {}
    faults = []
    for row in rows:
        question = TrialQuestion.of(row)
        expected = (
            spellings.get(name) or spellings.get(name.lower(), name) for name in question.expected
        )
        question = question._replace(expected=tuple(expected))
        if fault := _fault_in(row, question, tools):
            faults.append(fault)
        elif question.text in questions:
            faults.append(tr("{question} is there twice.", question=quoted(question.text)))
        else:
            questions[question.text] = question
    return QuestionSet(list(questions.values()), faults)


def _fault_in(row: QuestionRow, question: TrialQuestion, tools: dict[str, Tool]) -> str | None:
    """Returns a sentence on why the row cannot be graded, if it cannot."""
    if not question.text:
        return tr("A row has no question.")
    if not tool_names(row):
        return tr(
            "{question} needs the tool that should be called first, or {none}.",
            question=quoted(question.text),
            none=NO_TOOL,
        )
    if unknown := [name for name in question.expected if name not in tools]:
        return tr(
            "{question} expects {names}, which is not a tool.",
            question=quoted(question.text),
            names=listed(unknown),
        )
    if question.expected and len(question.expected) < len(tool_names(row)):
        return tr(
            "{question} expects both a tool and {none}.",
            question=quoted(question.text),
            none=NO_TOOL,
        )
    if row.get("arguments") and not question.arguments:
        return tr(
            "{question} needs its arguments written like {example}.",
            question=quoted(question.text),
            example=_ARGUMENTS_EXAMPLE,
        )
    inputs = {name for tool in question.expected for name in tools[tool].inputs}
    if unknown := [name for name in question.arguments if name not in inputs]:
        return tr(
            "{question} expects the argument {names}, which its tools do not take.",
            question=quoted(question.text),
            names=listed(unknown),
        )
    if question.figure and not re.search(r"\d", question.figure):
        return tr("{question} needs its figure as a number.", question=quoted(question.text))
    return None


def copied_wording_warnings(questions: list[TrialQuestion], manifest: Manifest) -> Iterator[str]:
    """Warns of each tool that repeats a question, which passes the trial and helps nobody else."""
    for tool in manifest.tools:
        texts = [tool.description, *(tool_input.description for tool_input in tool.inputs.values())]
        wording = f" {' '.join(_words(' '.join(texts)))} "
        repeated = [
            question.text
            for question in questions
            if any(phrase in wording for phrase in _phrases(question.text))
        ]
        if repeated:
            yield tr(
                "{tool} repeats the question {questions}. That flatters the result. Describe the "
                "kind of question, or ask it in other words.",
                tool=tool.name,
                questions=listed(map(quoted, repeated), most=3),
            )


def _words(text: str) -> list[str]:
    return re.findall(rf"{UNSPACED}|\w+", fold(text))


def _phrases(question: str) -> list[str]:
    """Returns each run of words that is long enough to count as copied, between spaces."""
    words = _words(question)
    length = min(len(words), _COPIED_WORDS)
    starts = range(len(words) - length + 1) if length > 2 else ()
    return [f" {' '.join(words[start : start + length])} " for start in starts]

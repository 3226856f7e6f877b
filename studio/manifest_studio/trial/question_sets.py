"""Questions from a file, and what keeps a set of them from being a fair test."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from manifest_server.common.errors import InputError
from manifest_server.common.values import as_object
from manifest_server.common.words import UNSPACED, fold, listed, quoted
from manifest_server.manifest import Manifest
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

_TITLES = {
    **dict.fromkeys(("question", "questions", "prompt"), "question"),
    **dict.fromkeys(("expected", "expectedtool", "expectedtools", "tool", "firsttool"), "expected"),
    **dict.fromkeys(("arguments", "expectedarguments"), "arguments"),
    **dict.fromkeys(("figure", "expectedfigure", "expectedvalue"), "figure"),
}
_COPIED_WORDS = 6


def read_questions(data: bytes, name: str) -> list[QuestionRow]:
    """From CSV or Excel. Columns of the office's own are kept."""
    records = records_under(
        data, name, COLUMNS[:2], lambda title: _TITLES.get(title_key(title), title)
    )
    rows = [{title: text for title, text in record.items() if text} for _, record in records]
    rows = [row for row in rows if row and row.get("question", "").lower() != "question"]
    if len(rows) > MOST_QUESTIONS:
        raise InputError(f"{name} has {len(rows):,} questions. A trial takes {MOST_QUESTIONS:,}.")
    for row in rows:
        with suppress(ValueError, RecursionError):  # a developer may have written them as JSON
            if pairs := as_object(json.loads(row.get("arguments", ""))).items():
                row["arguments"] = "; ".join(
                    f"{k}={to_text(v)}".replace("\n", ",") for k, v in pairs
                )
    return rows


def usable_questions(
    rows: list[QuestionRow], manifest: Manifest
) -> tuple[list[TrialQuestion], list[str]]:
    """The questions that can be graded, and a sentence for each that cannot."""
    tools = {tool.name: tool for tool in manifest.tools}
    spellings = {name.lower(): name for name in tools} | {name: name for name in tools}
    found: dict[str, TrialQuestion] = {}
    faults = []
    for row in rows:
        one = TrialQuestion.of(row)
        one = one._replace(
            expected=tuple(spellings.get(n) or spellings.get(n.lower(), n) for n in one.expected)
        )
        inputs = {name for tool in one.expected if tool in tools for name in tools[tool].inputs}
        if fault := _fault(row, one, set(tools), inputs) or (
            one.text in found and "is there twice"
        ):
            faults.append(f"{quoted(one.text) if one.text else 'A row'} {fault}.")
        else:
            found[one.text] = one
    return list(found.values()), faults


def _fault(row: QuestionRow, one: TrialQuestion, tools: set[str], inputs: set[str]) -> str:
    if not one.text:
        return "has no question"
    if not tool_names(row):
        return f"needs the tool that should be called first, or {NO_TOOL}"
    if unknown := [name for name in one.expected if name not in tools]:
        return f"expects {listed(unknown)}, which is not a tool"
    if one.expected and len(one.expected) < len(tool_names(row)):
        return f"expects both a tool and {NO_TOOL}"
    if row.get("arguments") and not one.arguments:
        return "needs its arguments written like idno=GDP; start_period=2024"
    if unknown := [name for name in one.arguments if name not in inputs]:
        return f"expects the argument {listed(unknown)}, which its tools do not take"
    return "needs its figure as a number" if one.figure and not re.search(r"\d", one.figure) else ""


def copied_wording_warnings(questions: list[TrialQuestion], manifest: Manifest) -> Iterator[str]:
    """A description that repeats the questions passes the trial and helps nobody else."""
    for tool in manifest.tools:
        texts = [tool.description, *(one.description for one in tool.inputs.values())]
        wording = f" {' '.join(_words(' '.join(texts)))} "
        if repeated := [
            one.text for one in questions if any(run in wording for run in _runs(one.text))
        ]:
            yield (
                f"{tool.name} repeats the question {listed(map(quoted, repeated), most=3)}. That "
                "flatters the result. Describe the kind of question, or ask it in other words."
            )


def _words(text: str) -> list[str]:
    return re.findall(rf"{UNSPACED}|\w+", fold(text))


def _runs(question: str) -> list[str]:
    words = _words(question)
    length = min(len(words), _COPIED_WORDS)
    starts = range(len(words) - length + 1) if length > 2 else ()
    return [f" {' '.join(words[at : at + length])} " for at in starts]

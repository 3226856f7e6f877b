"""Reads and writes a trial's questions: rows of text, under the columns of questions.csv."""

import csv
import io
import re
from collections.abc import Sequence
from typing import NamedTuple

FILE_NAME = "questions.csv"
NO_TOOL = "none"
COLUMNS = ("question", "expected", "arguments", "figure")

QuestionRow = dict[str, str]

_ARGUMENT = re.compile(r"(?:^|;)\s*([^=;\s]+)\s*=((?:[^;]|;(?!\s*[^=;\s]+\s*=))*)")


class TrialQuestion(NamedTuple):
    text: str
    expected: tuple[str, ...]
    """Any of these tools may be called first. It is empty where none should be."""
    arguments: dict[str, str]
    figure: str

    @classmethod
    def of(cls, row: QuestionRow) -> "TrialQuestion":
        names = (name for name in tool_names(row) if name.lower() != NO_TOOL)
        pairs = _ARGUMENT.findall(row.get("arguments", ""))
        arguments = {name: value.strip().removesuffix(";") for name, value in pairs}
        return cls(row.get("question", ""), tuple(names), arguments, row.get("figure", ""))


def tool_names(row: QuestionRow) -> list[str]:
    return [name.strip() for name in re.split("[|,;]", row.get("expected", "")) if name.strip()]


def with_tool_renamed(row: QuestionRow, old: str, new: str) -> QuestionRow:
    names = tool_names(row)
    if old not in names:
        return row
    return row | {"expected": "|".join(new if name == old else name for name in names)}


def with_input_renamed(row: QuestionRow, tool: str, old: str, new: str) -> QuestionRow:
    if tool not in tool_names(row) or "arguments" not in row:
        return row
    renamed = re.sub(
        rf"((?:^|;)\s*){re.escape(old)}(?=\s*=)", lambda match: match[1] + new, row["arguments"]
    )
    return row | {"arguments": renamed}


def columns_of(rows: Sequence[QuestionRow]) -> list[str]:
    return list(dict.fromkeys([*COLUMNS, *(name for row in rows for name in row)]))


def as_csv(rows: Sequence[QuestionRow]) -> str:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns_of(rows), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()

"""A result says how an assistant or a person did on one question."""

from dataclasses import asdict, dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple

from manifest_server.common.messages import tr, trc
from manifest_server.common.values import JsonObject
from manifest_studio.design.questions import TrialQuestion


class Verdict(StrEnum):
    """Says how an assistant's first call on a question turned out."""

    RIGHT = "right"
    WRONG_TOOL = "wrong_tool"
    NO_CALL = "no_call"
    INVALID_ARGUMENTS = "invalid_arguments"
    INVENTED_CODE = "invented_code"
    NOT_RUN = "not_run"


VERDICTS = {
    Verdict.RIGHT: trc("a verdict", "Right"),
    Verdict.WRONG_TOOL: tr("Wrong tool"),
    Verdict.NO_CALL: tr("No call"),
    Verdict.INVALID_ARGUMENTS: tr("Invalid arguments"),
    Verdict.INVENTED_CODE: tr("Invented code"),
    Verdict.NOT_RUN: trc("a verdict", "Not run"),
}


class Speaker(StrEnum):
    """Says where a line of a transcript comes from."""

    ASSISTANT = "assistant"
    CALL = "call"
    SERVER = "server"
    STUDIO = "studio"


class TranscriptLine(NamedTuple):
    speaker: Speaker
    text: str


@dataclass(frozen=True)
class TrialResult:
    question: str
    expected: list[str]
    picked: str | None
    verdict: Verdict
    detail: str = ""
    """This says what was wrong with the call, or why the question was not run."""
    arguments: Any = None
    figure_given: bool | None = None
    """This and `source_given` are None where the final answer was not graded."""
    source_given: bool | None = None
    transcript: list[TranscriptLine] = field(default_factory=list)
    inputs_at_fault: list[str] = field(default_factory=list)

    @classmethod
    def of_pick(cls, question: TrialQuestion, picked: str | None) -> "TrialResult":
        """Grades the choice of a tool, or of none, without looking at any arguments."""
        if picked is None:
            verdict = Verdict.NO_CALL if question.expected else Verdict.RIGHT
        else:
            verdict = Verdict.RIGHT if picked in question.expected else Verdict.WRONG_TOOL
        return cls(question.text, list(question.expected), picked, verdict)

    @classmethod
    def not_run(cls, question: TrialQuestion, cause: str) -> "TrialResult":
        return cls(question.text, list(question.expected), None, Verdict.NOT_RUN, cause)

    @classmethod
    def from_stored(cls, stored: JsonObject) -> "TrialResult":
        result = cls(**stored)
        # Release 0.1 named the inputs at fault only among the words of the detail.
        words = result.detail.replace("/", " ").split()
        return replace(
            result,
            verdict=Verdict(result.verdict),
            transcript=[TranscriptLine(Speaker(who), text) for who, text in result.transcript],
            inputs_at_fault=stored.get("inputs_at_fault", words),
        )

    def as_json(self) -> JsonObject:
        """Returns the result as the `trial` command reports it."""
        return {name: value for name, value in asdict(self).items() if name != "inputs_at_fault"}

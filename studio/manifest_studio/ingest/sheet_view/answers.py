"""Groups the questions of a load as a page asks them, and keeps the officer's answers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from manifest_studio.ingest.choices import LoadRequest, TableQuestion, is_in_file

ENCODING = "encoding"

QuestionKey = tuple[str, str, tuple[str, ...]]


@dataclass(frozen=True)
class LoadDecisions:
    """Holds all that the officer has decided about one load."""

    request: LoadRequest = field(default_factory=LoadRequest)
    encodings: Mapping[str, str] = field(default_factory=dict)
    """Holds each file's encoding by its name. It is needed before any table is known."""

    def answer_to(self, question: TableQuestion) -> str:
        if question.setting == ENCODING:
            return self.encodings.get(question.subjects[0], "")
        chosen = getattr(self.request.choices_for(question.table), question.setting)
        if isinstance(chosen, str):
            return chosen
        return str(chosen.get(question.subjects[0], "")) if question.subjects else ""

    def answering(self, question: TableQuestion, answer: str) -> "LoadDecisions":
        if question.setting == ENCODING:
            return replace(self, encodings={**self.encodings, question.subjects[0]: answer})
        return replace(self, request=self.request.answering(question, answer))

    def without_file(self, name: str) -> "LoadDecisions":
        """Returns the decisions without one file's, so that its replacement starts afresh."""

        def others(by_key: Mapping[str, Any]) -> dict[str, Any]:
            return {key: decision for key, decision in by_key.items() if not is_in_file(key, name)}

        request = replace(
            self.request,
            tables=others(self.request.tables),
            sheets=others(self.request.sheets),
            addresses=others(self.request.addresses),
        )
        return LoadDecisions(request, others(self.encodings))


@dataclass
class QuestionGroup:
    """Groups the same question about one or more tables, so that one answer settles it."""

    questions: list[TableQuestion]
    answer: str
    is_open: bool

    @property
    def first(self) -> TableQuestion:
        return self.questions[0]


def key_of(question: TableQuestion) -> QuestionKey:
    return question.table, question.setting, question.subjects


def group_questions(
    asked: Iterable[TableQuestion], still_open: Iterable[TableQuestion], decisions: LoadDecisions
) -> list[QuestionGroup]:
    """Groups the questions that are open or have an answer, in the order in which they
    were asked."""
    open_keys = set(map(key_of, still_open))
    groups: dict[object, QuestionGroup] = {}
    for question in asked:
        answer, is_open = decisions.answer_to(question), key_of(question) in open_keys
        if answer or is_open:
            wording = question.text, question.proposal, tuple(question.options)
            likeness = key_of(question)[1:], wording, answer, is_open
            groups.setdefault(likeness, QuestionGroup([], answer, is_open)).questions.append(
                question
            )
    return list(groups.values())

"""Trials with no assistant set up: a colleague's picks, and a chat assistant's pasted answer."""

import re

from manifest_server.common.errors import InputError
from manifest_server.manifest import write_json
from manifest_studio.design.draft import Draft, digest_of
from manifest_studio.design.questions import NO_TOOL, TrialQuestion
from manifest_studio.trial import records
from manifest_studio.trial.grading import TrialResult, Verdict, verdict_on_pick
from manifest_studio.trial.question_sets import usable_questions
from manifest_studio.trial.runs import Briefing
from manifest_studio.workspace import trial_prompts
from manifest_studio.workspace.editing import Editing
from manifest_studio.workspace.trial_prompts import TrialPrompt
from manifest_studio.workspace.trials import TrialKind

_NUMBERED = re.compile(r"^[\s|*#>_`-]*(?:q|question)?\s*(\d{1,4})(?!\w)(.*)$", re.I | re.M)
_PROMPT_NUMBER = re.compile(r"^[\W_]*prompt[\W_]*(\d{1,9})[\W_]*$", re.I | re.M)


def shuffled_questions(draft: Draft) -> list[TrialQuestion]:
    """Always alike, and not in the officer's order, which often gives the answers away."""
    return sorted(
        usable_questions(draft.questions, draft.manifest)[0], key=lambda one: digest_of(one.text)
    )


def record_pick(editing: Editing, trial: int, question: TrialQuestion, picked: str | None) -> None:
    result = TrialResult(
        question.text, list(question.expected), picked, verdict_on_pick(question, picked)
    )
    with editing.acting():
        records.add_result(editing, trial, result)


def last_prompt(editing: Editing) -> TrialPrompt | None:
    """The one that was last handed out to this person, or else to anyone."""
    prompts = trial_prompts.prompts(editing)
    own = [prompt for prompt in prompts if prompt.person_id == editing.person.id]
    return next(iter(own or prompts), None)


def prompt_text(editing: Editing, prompt: TrialPrompt) -> str:
    draft = editing.workspace.draft(prompt.revision)
    briefing = Briefing.of(draft.project(), "openai")
    questions = (
        f"{number}. {' '.join(question.text.split())}"
        for number, question in enumerate(shuffled_questions(draft), 1)
    )
    return "\n\n".join(
        [
            "Suppose that you have the tools below, and that each numbered question opens a new "
            "conversation. Which tool would you call first? Begin your answer with the line "
            f'"Prompt {prompt.id}". Then give one line for each question: its number and the '
            f'name of the tool, or "{NO_TOOL}". Write nothing else.',
            *([f"Guidance:\n{briefing.guidance}"] if briefing.guidance else []),
            f"Tools:\n{write_json([tool['function'] for tool in briefing.tools])}",
            "Questions:\n" + "\n".join(questions),
        ]
    )


def _revision_answered(editing: Editing, answer: str) -> int:
    """The revision whose questions were copied. The draft may have moved on since."""
    prompts = trial_prompts.prompts(editing)
    if named := _PROMPT_NUMBER.search(answer):
        for prompt in prompts:
            if prompt.id == int(named[1]):
                return prompt.revision
        raise InputError(f"This answers prompt {named[1]}, which is not one of this project's.")
    latest = last_prompt(editing)
    if latest is None:
        return editing.workspace.head(editing.project)
    # Graded against another list of questions, a right answer would count as wrong.
    lists = {
        tuple(
            question.text
            for question in shuffled_questions(editing.workspace.draft(prompt.revision))
        )
        for prompt in prompts
    }
    if len(lists) > 1:
        raise InputError(
            "The questions differ between this project's prompts, and the answer does not say "
            "which it is for. Put the number of its prompt on the first line, as in "
            f'"Prompt {latest.id}".'
        )
    return latest.revision


def record_pasted(editing: Editing, who: str, answer: str) -> int:
    """Grades the answer against the questions and tools of the prompt that it answers."""
    revision = _revision_answered(editing, answer)
    draft = editing.workspace.draft(revision)
    names = {
        shown.lower(): name
        for shown, (name, _) in Briefing.of(draft.project(), "openai").names.items()
    }
    lines: dict[int, list[str]] = {}
    for number, rest in _NUMBERED.findall(answer.replace("\\_", "_")):
        lines.setdefault(int(number), []).append(rest)
    results = [
        _pasted_result(one, lines.get(at, []), names)
        for at, one in enumerate(shuffled_questions(draft), 1)
    ]
    if all(one.verdict == Verdict.NOT_RUN for one in results):
        raise InputError(
            'No line could be read. Each needs a number and a tool, as in "1. search_series".'
        )
    with editing.acting():
        who = who.strip() or "A chat assistant"
        trial = records.begin(editing, TrialKind.PASTED, who, revision=revision)
        for result in results:
            records.add_result(editing, trial, result)
    return trial


def _pasted_result(question: TrialQuestion, lines: list[str], names: dict[str, str]) -> TrialResult:
    text = " ".join(lines).lower().replace(" ".join(question.text.lower().split()), "")
    words = {word.strip("._-") for word in re.findall(r"[\w.-]+", text.replace("no tool", NO_TOOL))}
    if len(said := words & {*names, NO_TOOL}) != 1:
        cause = (
            "The answer names several tools for it." if said else "The answer names no tool for it."
        )
        return TrialResult(question.text, list(question.expected), None, Verdict.NOT_RUN, cause)
    picked = names.get(said.pop())
    return TrialResult(
        question.text, list(question.expected), picked, verdict_on_pick(question, picked)
    )

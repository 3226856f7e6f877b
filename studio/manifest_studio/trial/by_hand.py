"""Records trials that need no API: a colleague's picks, and a chat assistant's pasted answer."""

import re

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.manifest import write_json
from manifest_studio.design.draft import Draft, digest_of
from manifest_studio.design.questions import NO_TOOL, TrialQuestion
from manifest_studio.trial import records
from manifest_studio.trial.question_sets import usable_questions
from manifest_studio.trial.results import TrialResult, Verdict
from manifest_studio.trial.runs import Briefing
from manifest_studio.workspace import trial_prompts
from manifest_studio.workspace.editing import Editing
from manifest_studio.workspace.trial_prompts import TrialPrompt
from manifest_studio.workspace.trials import TrialKind

_NUMBERED_LINE = re.compile(r"^[\s|*#>_`-]*(?:q|question)?\s*(\d{1,4})(?!\w)(.*)$", re.I | re.M)
_PROMPT_NUMBER = re.compile(r"^[\W_]*prompt[\W_]*(\d{1,9})[\W_]*$", re.I | re.M)


def shuffled_questions(draft: Draft) -> list[TrialQuestion]:
    """Returns the questions in a fixed order other than the officer's, which hints at answers."""
    questions = usable_questions(draft.questions, draft.manifest).questions
    return sorted(questions, key=lambda question: digest_of(question.text))


def record_pick(editing: Editing, trial: int, question: TrialQuestion, picked: str | None) -> None:
    with editing.acting():
        records.add_result(editing, trial, TrialResult.of_pick(question, picked))


def last_prompt(editing: Editing) -> TrialPrompt | None:
    """Returns the prompt that was last made for this person, or else for anyone."""
    prompts = trial_prompts.prompts(editing)
    personal = [prompt for prompt in prompts if prompt.person_id == editing.person.id]
    return next(iter(personal or prompts), None)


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
    """Returns the revision whose questions were copied. The draft may have moved on since."""
    prompts = trial_prompts.prompts(editing)
    if match := _PROMPT_NUMBER.search(answer):
        for prompt in prompts:
            if prompt.id == int(match[1]):
                return prompt.revision
        raise InputError(
            tr("This answers prompt {number}, which is not one of this project's.", number=match[1])
        )
    latest = last_prompt(editing)
    if latest is None:
        return editing.workspace.head(editing.project)
    # Graded against another list of questions, a right answer would count as wrong.
    drafts = (editing.workspace.draft(prompt.revision) for prompt in prompts)
    question_lists = {
        tuple(question.text for question in shuffled_questions(draft)) for draft in drafts
    }
    if len(question_lists) > 1:
        raise InputError(
            # Translators: the quoted word "Prompt" is what the studio looks for, and stays.
            tr(
                "The questions differ between this project's prompts, and the answer does not say "
                "which it is for. Put the number of its prompt on the first line, as in "
                '"Prompt {number}".',
                number=latest.id,
            )
        )
    return latest.revision


def record_pasted(editing: Editing, who: str, answer: str) -> int:
    """Grades an answer against the prompt that it answers, and returns the new trial's number."""
    revision = _revision_answered(editing, answer)
    draft = editing.workspace.draft(revision)
    briefing = Briefing.of(draft.project(), "openai")
    tool_names = {api_name.lower(): names.tool for api_name, names in briefing.names.items()}
    lines_by_number: dict[int, list[str]] = {}
    for number, line in _NUMBERED_LINE.findall(answer.replace("\\_", "_")):
        lines_by_number.setdefault(int(number), []).append(line)
    results = [
        _grade_lines(question, lines_by_number.get(number, []), tool_names)
        for number, question in enumerate(shuffled_questions(draft), 1)
    ]
    if all(result.verdict == Verdict.NOT_RUN for result in results):
        raise InputError(
            tr('No line could be read. Each needs a number and a tool, as in "1. search_series".')
        )
    with editing.acting():
        trial = records.begin(editing, TrialKind.PASTED, who.strip(), revision=revision)
        for result in results:
            records.add_result(editing, trial, result)
    return trial


def _grade_lines(
    question: TrialQuestion, lines: list[str], tool_names: dict[str, str]
) -> TrialResult:
    """Grades the lines of a pasted answer that bear a question's number."""
    # The question may be repeated there, and may itself hold a tool's name.
    text = " ".join(lines).lower().replace(" ".join(question.text.lower().split()), "")
    words = {word.strip("._-") for word in re.findall(r"[\w.-]+", text.replace("no tool", NO_TOOL))}
    mentioned = words & {*tool_names, NO_TOOL}
    if not mentioned:
        return TrialResult.not_run(question, tr("The answer names no tool for it."))
    if len(mentioned) > 1:
        return TrialResult.not_run(question, tr("The answer names several tools for it."))
    return TrialResult.of_pick(question, tool_names.get(mentioned.pop()))

"""Puts questions to an assistant, with the listing and the guidance that the server gives."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import replace
from typing import Any, NamedTuple

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject, as_object, compact
from manifest_server.common.words import shortened
from manifest_server.manifest import Manifest, Project, guidance_of
from manifest_server.outbound.hosts import Hosts
from manifest_server.runtime import Runtime, open_for_serving
from manifest_server.sources.tables import cache
from manifest_studio.clients.in_memory import ToolReply, client_of, outcome_of
from manifest_studio.design.preview.apis import preview
from manifest_studio.design.preview.tokens import estimate_tokens
from manifest_studio.design.questions import TrialQuestion
from manifest_studio.settings import Assistant
from manifest_studio.trial.assistants import AssistantConnection, NotRun, connect_to
from manifest_studio.trial.dialects import ToolCall, Turn
from manifest_studio.trial.final_answers import has_figure, has_source
from manifest_studio.trial.grading import Grader
from manifest_studio.trial.results import Speaker, TranscriptLine, TrialResult

MOST_REPLIES = 6
"""A conversation is stopped after this many of the assistant's replies."""
_MOST_CALLS_IN_A_REPLY = 8
_USUAL_REPLIES = 3
_USUAL_RESULT_TOKENS = 400
_KEPT_CHARACTERS = 4_000

Serve = Callable[[str, JsonObject], Awaitable[ToolReply]]


class DesignNames(NamedTuple):
    """Holds the design's names for a tool and its inputs, which an API may need respelled."""

    tool: str
    inputs: dict[str, str]
    """The keys are the names that the API was given."""


class Briefing(NamedTuple):
    """Holds all that the assistant is told, beside the question."""

    guidance: str
    tools: list[JsonObject]
    names: dict[str, DesignNames]
    """The keys are the tools' names as the API was given them."""

    @classmethod
    def of(cls, project: Project, api: str) -> "Briefing":
        manifest, api_view = Manifest(project.manifest), preview(project, api)
        names = {}
        for tool, sent in zip(manifest.tools, api_view.tools, strict=True):
            sent_inputs = as_object(sent.tool["inputSchema"].get("properties"))
            inputs = dict(zip(sent_inputs, tool.inputs, strict=False))
            names[sent.tool["name"]] = DesignNames(tool.name, inputs)
        guidance = guidance_of(manifest)
        return cls(guidance.content if guidance else "", api_view.request["tools"], names)

    def estimate_tokens(self, questions: list[TrialQuestion], is_whole: bool) -> int:
        """Returns about how many tokens a trial of these questions sends in all."""
        openings = sum(
            estimate_tokens([self.guidance, self.tools, question.text]) for question in questions
        )
        if not is_whole:
            return openings
        # Each request repeats the opening, and every answer of the server so far.
        answers = len(questions) * _USUAL_RESULT_TOKENS * sum(range(_USUAL_REPLIES))
        return openings * _USUAL_REPLIES + answers

    def in_design_names(self, call: ToolCall) -> tuple[str, Any]:
        """Returns a call's tool and arguments under the names that the design gives them."""
        name, inputs = self.names.get(call.name, DesignNames(call.name, {}))
        if not isinstance(call.arguments, dict):
            return name, call.arguments
        return name, {inputs.get(key, key): value for key, value in call.arguments.items()}


async def run_questions(
    project: Project,
    assistant: Assistant,
    questions: list[TrialQuestion],
    record: Callable[[TrialResult], None],
    hosts: Hosts,
    is_whole: bool = False,
) -> None:
    """Asks each question in a conversation of its own, and hands each result to `record`."""
    briefing = Briefing.of(project, assistant.api)
    with ExitStack() as stack:
        index = None
        with suppress(InputError):  # a design with no data can still be tried
            if project.folder:
                index = stack.enter_context(cache.opened(project.folder / "data"))
        runtime = stack.enter_context(open_for_serving(project, hosts)) if is_whole else None
        async with connect_to(assistant) as connection, _serving(runtime) as serve:
            examiner = _Examiner(connection, briefing, Grader(project, index), serve)
            lasting_cause = ""
            for question in questions:
                if lasting_cause:
                    record(TrialResult.not_run(question, lasting_cause))
                    continue
                try:
                    result = await examiner.ask(question)
                except NotRun as failure:
                    result = TrialResult.not_run(question, str(failure))
                    if failure.is_lasting:
                        lasting_cause = str(failure)
                record(result)


@asynccontextmanager
async def _serving(runtime: Runtime | None) -> AsyncIterator[Serve | None]:
    """Yields a function that has the real server answer a call, if there is a server."""
    if runtime is None:
        yield None
        return
    may_write = {
        tool.name for tool in runtime.manifest.tools if tool.raw.get("readOnlyHint") is not True
    }
    async with client_of(runtime) as client:

        async def serve(name: str, arguments: JsonObject) -> ToolReply:
            if name in may_write:
                return ToolReply(True, "This tool may change something, and is not run in a trial.")
            return await outcome_of(client, name, arguments)

        yield serve


class _Examiner(NamedTuple):
    """Holds a conversation with the assistant for each question, and grades it."""

    connection: AssistantConnection
    briefing: Briefing
    grader: Grader
    serve: Serve | None
    """Without it, a conversation ends with the first reply."""

    async def ask(self, question: TrialQuestion) -> TrialResult:
        messages: list[Any] = [{"role": "user", "content": question.text}]
        turn = await self._reply(messages)
        picked, arguments = (
            self.briefing.in_design_names(turn.calls[0]) if turn.calls else (None, None)
        )
        result = self.grader.grade_first_call(question, picked, arguments)
        transcript = _transcribe(turn)
        if self.serve is None:
            return replace(result, transcript=transcript)
        server_answers = []
        for _ in range(MOST_REPLIES - 1):
            if not turn.calls:
                break
            answers = [
                (call, await self._answer(self.serve, position, call))
                for position, call in enumerate(turn.calls)
            ]
            messages += self.connection.dialect.result_messages(answers)
            for _, answer in answers:
                server_answers.append(answer.structured)
                text = shortened(answer.text, _KEPT_CHARACTERS)
                transcript.append(TranscriptLine(Speaker.SERVER, text))
            turn = await self._reply(messages)
            transcript += _transcribe(turn)
        if turn.calls:
            note = tr("Stopped after {replies} replies with no answer.", replies=MOST_REPLIES)
            transcript.append(TranscriptLine(Speaker.STUDIO, note))
        final_answer = "" if turn.calls else turn.text
        return replace(
            result,
            figure_given=has_figure(final_answer, question.figure) if question.figure else None,
            source_given=has_source(final_answer, server_answers) if question.figure else None,
            transcript=transcript,
        )

    async def _reply(self, messages: list[Any]) -> Turn:
        return await self.connection.reply(self.briefing.guidance, self.briefing.tools, messages)

    async def _answer(self, serve: Serve, position: int, call: ToolCall) -> ToolReply:
        name, arguments = self.briefing.in_design_names(call)
        if position >= _MOST_CALLS_IN_A_REPLY:
            return ToolReply(True, f"Make at most {_MOST_CALLS_IN_A_REPLY} calls at a time.")
        if not isinstance(arguments, dict):
            return ToolReply(True, "The arguments are not a JSON object.")
        return await serve(name, arguments)


def _transcribe(turn: Turn) -> list[TranscriptLine]:
    lines = [TranscriptLine(Speaker.ASSISTANT, turn.text)] if turn.text.strip() else []
    for call in turn.calls:
        arguments = call.arguments if isinstance(call.arguments, str) else compact(call.arguments)
        lines.append(TranscriptLine(Speaker.CALL, f"{call.name}({arguments})"))
    return lines

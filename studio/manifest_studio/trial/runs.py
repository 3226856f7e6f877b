"""Putting questions to an assistant, with the listing and the guidance that the server gives."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, suppress
from dataclasses import replace
from typing import Any, NamedTuple

from manifest_server.common.errors import InputError
from manifest_server.common.values import JsonObject, as_object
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
from manifest_studio.trial.assistants import AssistantConnection, NotRun, line_to
from manifest_studio.trial.dialects import ToolCall, Turn
from manifest_studio.trial.grading import (
    Grader,
    TrialResult,
    Verdict,
    call_in_words,
    has_figure,
    has_source,
)

MOST_STEPS = 6
"""Replies in one conversation."""
_MOST_CALLS_IN_A_REPLY = 8
_USUAL_STEPS = 3
_USUAL_RESULT_TOKENS = 400
_KEPT_CHARACTERS = 4_000

Serve = Callable[[str, JsonObject], Awaitable[ToolReply]]


class Briefing(NamedTuple):
    """All that the assistant is told, beside the question."""

    guidance: str
    tools: list[JsonObject]
    names: dict[str, tuple[str, dict[str, str]]]
    """The design's names for a tool and its inputs, by those that the API was given."""

    @classmethod
    def of(cls, project: Project, api: str) -> "Briefing":
        manifest, seen = Manifest(project.manifest), preview(project, api)
        names = {}
        for tool, one in zip(manifest.tools, seen.tools, strict=True):
            inputs = as_object(one.tool["inputSchema"].get("properties"))
            names[one.tool["name"]] = tool.name, dict(zip(inputs, tool.inputs, strict=False))
        guidance = guidance_of(manifest)
        return cls(guidance.content if guidance else "", seen.request["tools"], names)

    def tokens(self, questions: list[TrialQuestion], is_whole: bool) -> int:
        """About how many are sent in all."""
        first = sum(estimate_tokens([self.guidance, self.tools, one.text]) for one in questions)
        results = len(questions) * _USUAL_RESULT_TOKENS * sum(range(_USUAL_STEPS))
        return first * _USUAL_STEPS + results if is_whole else first

    def in_our_names(self, call: ToolCall) -> tuple[str, Any]:
        name, inputs = self.names.get(call.name, (call.name, {}))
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
    briefing = Briefing.of(project, assistant.api)
    with ExitStack() as stack:
        index = None
        with suppress(InputError):  # a design with no data can still be tried
            if project.folder:
                index = stack.enter_context(cache.opened(project.folder / "data"))
        runtime = stack.enter_context(open_for_serving(project, hosts)) if is_whole else None
        async with line_to(assistant) as line, _serving(runtime) as serve:
            sitting, lasting = _Sitting(line, briefing, Grader(project, index), serve), None
            for question in questions:
                try:
                    if lasting:
                        raise lasting
                    result = await sitting.ask(question)
                except NotRun as failure:
                    lasting = failure if failure.holds_for_all else None
                    result = TrialResult(
                        question.text, list(question.expected), None, Verdict.NOT_RUN, str(failure)
                    )
                record(result)


@asynccontextmanager
async def _serving(runtime: Runtime | None) -> AsyncIterator[Serve | None]:
    if runtime is None:
        yield None
        return
    writing = {
        one.name for one in runtime.manifest.tools if one.raw.get("readOnlyHint") is not True
    }
    async with AsyncExitStack() as stack:
        client = await stack.enter_async_context(client_of(runtime))

        async def serve(name: str, arguments: JsonObject) -> ToolReply:
            if name in writing:
                return ToolReply(True, "This tool may change something, and is not run in a trial.")
            return await outcome_of(client, name, arguments)

        yield serve


class _Sitting(NamedTuple):
    line: AssistantConnection
    briefing: Briefing
    grader: Grader
    serve: Serve | None

    async def ask(self, question: TrialQuestion) -> TrialResult:
        messages: list[Any] = [{"role": "user", "content": question.text}]
        turn = await self._reply(messages)
        picked, arguments = (
            self.briefing.in_our_names(turn.calls[0]) if turn.calls else (None, None)
        )
        result = self.grader.first_call(question, picked, arguments)
        transcript, answers = _in_words(turn), []
        if self.serve is None:
            return replace(result, transcript=transcript)
        for _ in range(MOST_STEPS - 1):
            if not turn.calls:
                break
            outcomes = [
                (call, await self._outcome(self.serve, at, call))
                for at, call in enumerate(turn.calls)
            ]
            messages += self.line.dialect.results(outcomes)
            answers += [one.structured for _, one in outcomes]
            turn = await self._reply(messages)
            transcript += [
                ["server", shortened(one.text, _KEPT_CHARACTERS)] for _, one in outcomes
            ] + _in_words(turn)
        if turn.calls:
            transcript.append(["studio", f"Stopped after {MOST_STEPS} replies with no answer."])
        answer = "" if turn.calls else turn.text
        return replace(
            result,
            figure_given=has_figure(answer, question.figure) if question.figure else None,
            source_given=has_source(answer, answers) if question.figure else None,
            transcript=transcript,
        )

    async def _reply(self, messages: list[Any]) -> Turn:
        return await self.line.reply(self.briefing.guidance, self.briefing.tools, messages)

    async def _outcome(self, serve: Serve, at: int, call: ToolCall) -> ToolReply:
        name, arguments = self.briefing.in_our_names(call)
        if at >= _MOST_CALLS_IN_A_REPLY:
            return ToolReply(True, f"Make at most {_MOST_CALLS_IN_A_REPLY} calls at a time.")
        if not isinstance(arguments, dict):
            return ToolReply(True, "The arguments are not a JSON object.")
        return await serve(name, arguments)


def _in_words(turn: Turn) -> list[list[str]]:
    said = [["assistant", turn.text]] if turn.text.strip() else []
    return said + [["call", call_in_words(call.name, call.arguments)] for call in turn.calls]

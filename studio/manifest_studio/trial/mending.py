"""From a miss to the wording behind it, and an assistant's proposal for that wording."""

import asyncio
from dataclasses import replace

from manifest_server.common.errors import InputError
from manifest_server.common.words import counted
from manifest_server.manifest import write_json
from manifest_studio.design.draft import Address, Draft
from manifest_studio.people import Role
from manifest_studio.review import threads
from manifest_studio.settings import Assistant
from manifest_studio.trial.assistants import line_to
from manifest_studio.trial.grading import TrialResult, Verdict
from manifest_studio.trial.records import Trial
from manifest_studio.trial.runs import Briefing
from manifest_studio.workspace.editing import Editing

_MOST_MISSES_SHOWN = 20


def fields_behind(result: TrialResult, tried: Draft) -> list[Address]:
    """Addresses last through renames, so those of the draft that was tried hold in today's."""
    if result.verdict in (Verdict.RIGHT, Verdict.NOT_RUN):
        return []
    keys = {tried.name_of("tools", key): key for key in tried.keys("tools")}
    if result.verdict in (Verdict.WRONG_TOOL, Verdict.NO_CALL):
        names = [*result.expected[:1], result.picked or ""]
        return [("tools", keys[name], "description") for name in names if name in keys]
    tool = keys[result.picked or ""]
    words = result.detail.replace("/", " ").split()
    inputs = [key for name, key in tried.input_keys(tool).items() if name in words]
    return [("tools", tool, "inputs", key, "schema", "description") for key in inputs] or [
        ("tools", tool, "description")
    ]


def misses_by_field(editing: Editing, trial: Trial) -> dict[Address, list[TrialResult]]:
    """The most missed first."""
    tried, found = editing.workspace.draft(trial.revision), dict[Address, list[TrialResult]]()
    for result in trial.results:
        for address in fields_behind(result, tried):
            found.setdefault(address, []).append(result)
    return dict(sorted(found.items(), key=lambda item: -len(item[1])))


def propose(editing: Editing, trial: Trial, address: Address, assistant: Assistant) -> None:
    """The proposal becomes a suggestion in the review. The draft is not touched."""
    editing.person.require(Role.EDITOR)
    draft, misses = editing.draft(), misses_by_field(editing, trial).get(address, [])
    if address[1] not in draft.keys("tools") or not misses:
        raise InputError("That tool has been removed since, or had no miss.")

    async def ask() -> str:
        async with line_to(assistant) as line:
            message = {"role": "user", "content": _request(draft, address, misses)}
            return (await line.reply("", [], [message])).text

    if not (wording := asyncio.run(ask()).strip().strip('"').strip()):
        raise InputError("The assistant proposed nothing.")
    model = replace(editing, person=editing.person._replace(name=f"{assistant.model} (a model)"))
    reason = (
        f"A model's proposal, from {counted(len(misses), 'miss', 'misses')} in a trial. Check "
        "that it is true."
    )
    threads.comment(model, address, reason, wording)


def _request(draft: Draft, address: Address, misses: list[TrialResult]) -> str:
    what = f"the tool {draft.name_of('tools', address[1])}"
    if address[2] == "inputs":
        what = f"the input {draft.get((*address[:4], 'name'))} of {what}"
    cases = (
        f"- {one.question} Expected: {' or '.join(one.expected) or 'no call'}. Called: "
        f"{one.picked or 'nothing'}. {one.detail}"
        for one in misses[:_MOST_MISSES_SHOWN]
    )
    tools = write_json([one["function"] for one in Briefing.of(draft.project(), "openai").tools])
    task = (
        f"Rewrite the description of {what} so that such mistakes become less likely. Keep its "
        "language and every fact in it, add no fact, and do not quote the questions. Reply with "
        "the new description alone."
    )
    parts = ["An assistant had these tools:", tools, "It went wrong on these questions:", *cases]
    return "\n".join([*parts, "", task])

"""Leads from a miss to the wording behind it, and asks an assistant to improve that wording."""

import asyncio
from dataclasses import replace

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr, trn
from manifest_server.manifest import write_json
from manifest_studio.design.draft import Address, Draft
from manifest_studio.people import Role
from manifest_studio.review import threads
from manifest_studio.settings import Assistant
from manifest_studio.trial.assistants import connect_to
from manifest_studio.trial.records import Trial
from manifest_studio.trial.results import TrialResult, Verdict
from manifest_studio.trial.runs import Briefing
from manifest_studio.workspace.editing import Editing

_MOST_MISSES_SHOWN = 20


def fields_behind(result: TrialResult, tried: Draft) -> list[Address]:
    """Returns the descriptions that may have caused a miss.

    Addresses last through renames, so those of the draft that was tried hold in today's.
    """
    if result.verdict in (Verdict.RIGHT, Verdict.NOT_RUN):
        return []
    keys = {tried.name_of("tools", key): key for key in tried.keys("tools")}
    if result.verdict in (Verdict.WRONG_TOOL, Verdict.NO_CALL):
        names = [*result.expected[:1], result.picked or ""]
        return [("tools", keys[name], "description") for name in names if name in keys]
    tool = keys[result.picked or ""]
    inputs: list[Address] = [
        ("tools", tool, "inputs", key, "schema", "description")
        for name, key in tried.input_keys(tool).items()
        if name in result.inputs_at_fault
    ]
    return inputs or [("tools", tool, "description")]


def misses_by_field(editing: Editing, trial: Trial) -> dict[Address, list[TrialResult]]:
    """Returns the misses behind which each description stands, those with the most first."""
    tried = editing.workspace.draft(trial.revision)
    misses: dict[Address, list[TrialResult]] = {}
    for result in trial.results:
        for address in fields_behind(result, tried):
            misses.setdefault(address, []).append(result)
    return dict(sorted(misses.items(), key=lambda item: -len(item[1])))


def propose(editing: Editing, trial: Trial, address: Address, assistant: Assistant) -> None:
    """Asks for a new wording, and makes it a suggestion in the review. The draft is not touched."""
    editing.person.require(Role.EDITOR)
    draft, misses = editing.draft(), misses_by_field(editing, trial).get(address, [])
    if address[1] not in draft.keys("tools") or not misses:
        raise InputError(tr("That tool has been removed since, or had no miss."))

    async def ask() -> str:
        async with connect_to(assistant) as connection:
            message = {"role": "user", "content": _rewording_prompt(draft, address, misses)}
            return (await connection.reply("", [], [message])).text

    if not (wording := asyncio.run(ask()).strip().strip('"').strip()):
        raise InputError(tr("The assistant proposed nothing."))
    author = tr("{model} (a model)", model=assistant.model)
    reason = trn(
        "A model's proposal, from {count:,} miss in a trial. Check that it is true.",
        "A model's proposal, from {count:,} misses in a trial. Check that it is true.",
        len(misses),
    )
    as_the_model = replace(editing, person=editing.person._replace(name=author))
    threads.comment(as_the_model, address, reason, wording)


def _rewording_prompt(draft: Draft, address: Address, misses: list[TrialResult]) -> str:
    subject = f"the tool {draft.name_of('tools', address[1])}"
    if address[2] == "inputs":
        subject = f"the input {draft.get((*address[:4], 'name'))} of {subject}"
    cases = (
        f"- {miss.question} Expected: {' or '.join(miss.expected) or 'no call'}. Called: "
        f"{miss.picked or 'nothing'}. {miss.detail}"
        for miss in misses[:_MOST_MISSES_SHOWN]
    )
    tools = write_json([tool["function"] for tool in Briefing.of(draft.project(), "openai").tools])
    task = (
        f"Rewrite the description of {subject} so that such mistakes become less likely. Keep its "
        "language and every fact in it, add no fact, and do not quote the questions. Reply with "
        "the new description alone."
    )
    parts = ["An assistant had these tools:", tools, "It went wrong on these questions:", *cases]
    return "\n".join([*parts, "", task])

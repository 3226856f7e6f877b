"""All that a person or a program can see of a workspace, a project folder and the commands."""

import asyncio
import hashlib
import json
import re

from manifest_server import cli as server_cli
from manifest_server import list_tools, read_project
from manifest_studio import cli as studio_cli
from manifest_studio.people import Person
from manifest_studio.review import history, threads
from manifest_studio.review.approvals import Review
from manifest_studio.settings import Settings
from manifest_studio.trial import records
from manifest_studio.workspace import unsent
from manifest_studio.workspace.editing import Editing
from tests.support import connected

WRITER = Person("writer's browser", "Test writer")


def of_workspace(workspace):
    return {
        entry.name: _plain(
            {"removed": entry.removed, **_of_draft(Editing(workspace, entry.id, WRITER))}
        )
        for entry in workspace.projects()
    }


def _of_draft(editing):
    draft, review, store = editing.draft(), Review.now(editing, Settings()), editing.workspace.files
    return {
        "manifest": draft.manifest.raw,
        "binding": draft.binding.raw,
        "questions": draft.questions,
        "files": {
            name: hashlib.sha256(store.path(digest).read_bytes()).hexdigest()
            for name, digest in draft.files.items()
        },
        "history": [(one.author, one.label) for one in history.entries(editing, 99)],
        "undo": editing.next_undo(),
        "comments": [
            (one.author, one.text, one.suggestion)
            for thread in threads.threads(editing)
            for one in thread.comments
        ],
        "unsent": unsent.read(editing, "a box"),
        "conflicts": [one.value for one in editing.conflicts()],
        "approved": review.is_approved,
        "published": [one.version for one in review.publications],
        "trials": [
            (one.who, one.design == records.design_of(draft), len(one.results))
            for one in records.trials(editing)
        ],
    }


def of_project(folder):
    project = read_project(folder)

    async def answers():
        async with connected(project) as client:
            return {
                tool["name"]: (
                    await client.call_tool(tool["name"], tool["example"])
                ).structured_content
                for tool in project.manifest["tools"]
            }

    return {"tools": list_tools(project), "answers": asyncio.run(answers())}


def of_commands():
    studio = studio_cli.build_parser()
    parsers = (
        studio,
        server_cli.build_parser(),
        *studio._subparsers._group_actions[0].choices.values(),
    )
    return {
        parser.prog: dict.fromkeys(re.findall(r"--[a-z-]+", parser.format_help()), True)
        for parser in parsers
    }


def _plain(value):
    return json.loads(json.dumps(value))

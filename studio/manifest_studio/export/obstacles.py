"""Finds what keeps a project from being exported, and whether its example calls work."""

import asyncio
from typing import NamedTuple

from manifest_server.check import Severity, check_manifest
from manifest_server.common.errors import ExplainedError, InputError
from manifest_server.common.messages import join_texts, tr
from manifest_server.common.values import JsonPath
from manifest_server.manifest import Manifest, Project
from manifest_server.outbound.hosts import Hosts
from manifest_server.runtime import Runtime, binding_gaps, open_runtime
from manifest_studio.clients.in_memory import client_of, outcome_of
from manifest_studio.export.naming import public_address


class Obstacle(NamedTuple):
    place: JsonPath | None
    """This is a path into the manifest, or None when the fault is in the data."""
    tool: str | None
    message: str

    def __str__(self) -> str:
        return (
            tr("{tool}: {message}", tool=self.tool, message=self.message)
            if self.tool
            else self.message
        )


class ExportBlocked(ExplainedError):
    def __init__(self, obstacles: list[Obstacle]) -> None:
        heading = tr("The server cannot be exported yet:")
        super().__init__(join_texts("\n  ", [heading, *map(str, obstacles)]))


def obstacles_to_export(project: Project) -> list[Obstacle]:
    errors = [
        finding
        for finding in check_manifest(project.manifest)
        if finding.severity is Severity.ERROR
    ]
    obstacles = [Obstacle(error.place, error.tool, error.message) for error in errors]
    if any(error.stops_the_server for error in errors):
        return obstacles
    try:
        public_address(Manifest(project.manifest))
    except InputError as error:
        obstacles.append(Obstacle(("publicAddress",), None, str(error)))
    try:
        with open_runtime(project) as runtime:
            gaps = runtime.gaps()
    except InputError as error:
        obstacles.append(Obstacle(None, None, str(error)))
        gaps = list(binding_gaps(project, {}))
    return obstacles + [Obstacle(gap.path, gap.tool, gap.message) for gap in gaps]


def failing_examples(project: Project, hosts: Hosts) -> list[Obstacle]:
    """Puts each example to the real server. The project must have no obstacles to export."""
    with open_runtime(project, hosts) as runtime:
        return asyncio.run(_failing_examples(runtime))


async def _failing_examples(runtime: Runtime) -> list[Obstacle]:
    failures = []
    async with client_of(runtime) as client:
        for tool in runtime.manifest.tools:
            if (outcome := await outcome_of(client, tool.name, tool.example)).is_error:
                message = tr("The example call fails: {answer}", answer=outcome.text)
                failures.append(Obstacle((*tool.path, "example"), tool.name, message))
    return failures

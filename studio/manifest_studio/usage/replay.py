"""Makes the calls that failed again, on a project as it is now."""

import asyncio
import json
from collections import Counter
from dataclasses import dataclass

from manifest_server.common.values import as_object
from manifest_server.manifest import Project, list_tools
from manifest_server.outbound.hosts import Hosts
from manifest_server.runtime import Runtime, open_runtime, refuse_fatal_findings
from manifest_server.serving.usage_log import CallOutcome, outcome_of
from manifest_studio.clients import in_memory
from manifest_studio.usage.summary import DistinctCall, Usage, UsageProblem

MOST_CALLS = 500
"""Only so many of the most frequent calls are made, since some reach the office's services."""


@dataclass(frozen=True)
class Replay:
    """Holds how each call turned out when it was made again."""

    outcomes: dict[DistinctCall, CallOutcome]
    counts: Counter[DistinctCall]
    """This says how often each failed call stands in the logs."""
    failed: int
    """This counts all the failed calls in the logs, whether they were made again or not."""

    @property
    def replayed(self) -> int:
        return sum(self.counts[call] for call in self.outcomes)

    @property
    def succeeded(self) -> int:
        return self._count_successes(self.counts)

    def result_of(self, problem: UsageProblem) -> tuple[int, int]:
        """Returns how many of a problem's calls succeed now, and how many were made again."""
        replayed = sum(count for call, count in problem.calls.items() if call in self.outcomes)
        return self._count_successes(problem.calls), replayed

    def _count_successes(self, counts: Counter[DistinctCall]) -> int:
        return sum(
            count for call, count in counts.items() if self.outcomes.get(call) is CallOutcome.FOUND
        )


def replay(usage: Usage, project: Project, hosts: Hosts) -> Replay:
    counts: Counter[DistinctCall] = Counter()
    for problem in usage.problems():
        for call, count in problem.calls.items():
            counts[call] = max(count, counts[call])  # one call can have several problems
    refuse_fatal_findings(project)
    with open_runtime(project, hosts) as runtime:
        excluded = _tools_not_to_call(runtime)
        chosen = [call for call, _ in counts.most_common() if call.tool not in excluded]
        outcomes = asyncio.run(_make_calls(runtime, chosen[:MOST_CALLS]))
    return Replay(outcomes, counts, usage.calls - usage.outcomes[CallOutcome.FOUND])


def _tools_not_to_call(runtime: Runtime) -> set[str | None]:
    """Returns the tools that nothing answers, and those where a stranger's call might do harm."""
    may_write = (
        tool["name"]
        for tool in list_tools(runtime.project)
        if as_object(tool.get("annotations")).get("readOnlyHint") is not True
    )
    return {*may_write, *(gap.tool for gap in runtime.gaps())}


async def _make_calls(
    runtime: Runtime, calls: list[DistinctCall]
) -> dict[DistinctCall, CallOutcome]:
    bindings = {tool.name: runtime.project.binding.of_tool(tool) for tool in runtime.manifest.tools}
    outcomes = {}
    async with in_memory.client_of(runtime) as client:
        for call in calls:
            answer = await in_memory.outcome_of(client, call.tool, json.loads(call.arguments))
            outcome = outcome_of(bindings.get(call.tool), answer.structured)
            outcomes[call] = CallOutcome.ERROR if answer.is_error else outcome
    return outcomes

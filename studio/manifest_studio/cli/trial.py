"""Runs the `trial` command."""

import argparse
import asyncio
import os
import sys

from manifest_server.common.console import FAULTS_FOUND, FINE, UNUSABLE
from manifest_server.common.errors import InputError
from manifest_server.common.words import printable
from manifest_server.manifest import Manifest, manifest_file, read_bytes, read_project, write_json
from manifest_server.outbound.hosts import hosts_of_this_machine
from manifest_studio.design.questions import FILE_NAME, NO_TOOL
from manifest_studio.settings import Assistant
from manifest_studio.trial import tallies
from manifest_studio.trial.question_sets import (
    copied_wording_warnings,
    read_questions,
    usable_questions,
)
from manifest_studio.trial.results import VERDICTS, TrialResult, Verdict
from manifest_studio.trial.runs import run_questions


def trial(options: argparse.Namespace) -> int:
    project, file = read_project(options.project), manifest_file(options.project).parent / FILE_NAME
    if options.threshold is not None and not 0 <= options.threshold <= 1:
        raise InputError("--threshold is a share between 0 and 1, such as 0.1.")
    manifest = Manifest(project.manifest)
    questions, faults = usable_questions(read_questions(read_bytes(file), str(file)), manifest)
    if faults or not questions:
        raise InputError(
            "\n  ".join([f"{file} cannot be used:", *(faults or ["It has no question."])])
        )
    key = os.environ.get(
        "ANTHROPIC_API_KEY" if options.api == "anthropic" else "OPENAI_API_KEY", ""
    )
    assistant = Assistant.checked(options.model, options.api, options.endpoint, options.model, key)
    sys.stderr.writelines(
        f"{warning}\n" for warning in copied_wording_warnings(questions, manifest)
    )
    results: list[TrialResult] = []

    def record(result: TrialResult) -> None:
        results.append(result)
        if options.format == "text":
            print(printable(_result_line(result)), flush=True)

    asyncio.run(
        run_questions(
            project, assistant, questions, record, hosts_of_this_machine(), options.conversation
        )
    )
    if options.format == "json":
        report = {
            "model": options.model,
            "results": [result.as_json() for result in results],
            "totals": tallies.totals(results),
        }
        sys.stdout.write(write_json(report))
    else:
        print(*tallies.summary(results), sep="\n")
    return _exit_status(results, options.threshold)


def _result_line(result: TrialResult) -> str:
    opening = f"{VERDICTS[result.verdict]}: {result.question}"
    if result.verdict == Verdict.NOT_RUN:
        return f"{opening} {result.detail}"
    expected, picked = " or ".join(result.expected) or NO_TOOL, result.picked or NO_TOOL
    return f"{opening} Expected {expected}, picked {picked}. {result.detail}"


def _exit_status(results: list[TrialResult], threshold: float | None) -> int:
    rate = tallies.wrong_tool_rate(results)
    if threshold is not None and rate.wrong > threshold * len(results):
        print(f"The wrong-tool rate is above {threshold:g}.", file=sys.stderr)
        return FAULTS_FOUND
    # A pipeline must not pass on the few questions that happened to get through.
    if not rate.graded or (threshold is not None and rate.graded < len(results)):
        cause = next(result.detail for result in results if result.verdict == Verdict.NOT_RUN)
        print(
            f"{len(results) - rate.graded} of {len(results)} questions were not run. {cause}",
            file=sys.stderr,
        )
        return UNUSABLE
    return FINE

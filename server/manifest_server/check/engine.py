"""Runs the rules, so that one cause gives one finding."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from manifest_server.check.design import DesignSummary, summarise_design, texts_of
from manifest_server.check.findings import Finding, with_acceptance
from manifest_server.check.names import names_in
from manifest_server.check.rule import (
    SEVERITIES,
    Fix,
    ManifestNames,
    ManifestText,
    Problem,
    Rule,
    Severity,
)
from manifest_server.check.rules import RULES
from manifest_server.common.messages import sentences, tr, trn
from manifest_server.common.values import JsonPath, as_object, as_text, compact
from manifest_server.manifest import Manifest, Tool

_RuleProblem = tuple[int, Problem]
"""A problem, with its rule's place in RULES."""

_RULES_FOR: dict[type, list[tuple[int, Rule[Any]]]] = {
    kind: [(index, rule) for index, rule in enumerate(RULES) if issubclass(kind, rule.subject)]
    for kind in (Manifest, DesignSummary, Tool, ManifestText)
}


def check_manifest(document: Any) -> list[Finding]:
    """Returns the findings on any JSON value, the most severe first, less the accepted warnings."""
    return [finding for finding in all_findings(document) if finding.accepted_because is None]


def fatal_findings(document: Any) -> list[Finding]:
    """Returns the findings that stop the server. The other rules run only if one of these fires."""
    manifest = Manifest(document)
    names = names_in(manifest, (compact(tool.raw) for tool in manifest.tools))
    fatal = [rule for rule in RULES if rule.stops_the_server]
    subjects = (manifest, *manifest.tools)
    pairs = (
        (rule, subject)
        for rule in fatal
        for subject in subjects
        if isinstance(subject, rule.subject)
    )
    if not any(any(True for _ in rule.find(subject, names)) for rule, subject in pairs):
        return []
    return [finding for finding in check_manifest(document) if finding.stops_the_server]


def all_findings(document: Any, serialise: Callable[[Any], str] = compact) -> list[Finding]:
    """Returns the findings, accepted ones included.

    A caller whose tools never change in place can `serialise` them faster.
    """
    try:
        return _findings(Manifest(document), serialise)
    except RecursionError:
        title, detail = tr("This is not a manifest"), tr("it is nested too deeply to be read.")
        return [Finding("not-a-manifest", Severity.ERROR, None, (), title, detail, why="")]


def _findings(manifest: Manifest, serialise: Callable[[Any], str]) -> list[Finding]:
    texts = {tool.path: serialise(tool.raw) for tool in manifest.tools}
    names = names_in(manifest, texts.values())
    outside_tools = {key: value for key, value in manifest.raw.items() if key != "tools"}
    outside = compact(outside_tools)
    rule_problems = [*_run_rules(manifest, names), *_problems_outside_tools(outside, names)]
    rule_problems += _run_rules(summarise_design(texts, outside, names.tools), names)
    for path, text in texts.items():
        rule_problems += _tool_problems(path, text, names)
    rule_problems.sort(key=lambda pair: pair[0])
    findings = [
        _finding(manifest, *pair) for pair in _merge_by_cause(_drop_explained(rule_problems))
    ]
    findings.sort(
        key=lambda finding: (SEVERITIES.index(finding.severity), _position(finding.place))
    )
    if not manifest.raw.get("accepted"):
        return findings
    return [with_acceptance(finding, manifest.raw) for finding in findings]


@lru_cache(maxsize=1024)
def _tool_problems(path: JsonPath, text: str, names: ManifestNames) -> list[_RuleProblem]:
    """Returns a tool's problems. They are remembered, so that a key press checks only one tool."""
    tool = Tool(path, json.loads(text))
    return [*_run_rules(tool, names), *_run_on_texts(tool.raw, path, tool, names)]


@lru_cache(maxsize=16)
def _problems_outside_tools(text: str, names: ManifestNames) -> list[_RuleProblem]:
    return list(_run_on_texts(json.loads(text), (), None, names))


def _run_rules(subject: object, names: ManifestNames) -> Iterator[_RuleProblem]:
    for index, rule in _RULES_FOR[type(subject)]:
        for problem in rule.find(subject, names):
            yield index, problem


def _run_on_texts(
    part: Any, path: JsonPath, tool: Tool | None, names: ManifestNames
) -> Iterator[_RuleProblem]:
    for text in texts_of(part, path, tool):
        yield from _run_rules(text, names)


def _drop_explained(rule_problems: list[_RuleProblem]) -> Iterator[_RuleProblem]:
    """Leaves out each problem that an earlier rule, at least as severe, has explained."""
    explained: dict[JsonPath, tuple[int, int]] = {}
    for index, problem in rule_problems:
        rank = SEVERITIES.index(RULES[index].severity)
        above = explained.keys() & [problem.path[:depth] for depth in range(len(problem.path) + 1)]
        if not any(explained[path][0] <= rank and explained[path][1] < index for path in above):
            yield index, problem
            for path in problem.explains:
                explained[path] = min(explained.get(path, (rank, index)), (rank, index))


def _merge_by_cause(rule_problems: Iterable[_RuleProblem]) -> Iterator[_RuleProblem]:
    groups: dict[tuple[int, object], list[Problem]] = {}
    for index, problem in rule_problems:
        cause = problem.cause or (problem.path, problem.detail)
        groups.setdefault((index, cause), []).append(problem)
    for (index, _), problems in groups.items():
        first, others = problems[0], len({problem.path for problem in problems}) - 1
        if others:
            changes = tuple(
                change for problem in problems if problem.fix for change in problem.fix.changes
            )
            elsewhere = trn(
                "The same is in {count:,} other place.",
                "The same is in {count:,} other places.",
                others,
            )
            first = first._replace(
                detail=sentences(first.detail, elsewhere),
                fix=first.fix and Fix(first.fix.label, changes),
            )
        yield index, first


def _finding(manifest: Manifest, index: int, problem: Problem) -> Finding:
    rule, path = RULES[index], problem.path
    tool = None
    if path[:1] == ("tools",) and len(path) > 1 and isinstance(path[1], int):
        tool = as_text(as_object(manifest.raw["tools"][path[1]]).get("name")) or None
    return Finding(
        rule=rule.id,
        severity=rule.severity,
        tool=tool,
        place=path,
        title=rule.title,
        detail=problem.detail,
        why=rule.why,
        fix=problem.fix,
        cause=problem.cause,
        stops_the_server=rule.stops_the_server,
    )


def _position(path: JsonPath) -> tuple[int, int]:
    sections = {"tools": 1, "resources": 2, "prompts": 3}
    item = path[1] if len(path) > 1 and isinstance(path[1], int) else -1
    return sections.get(str(path[0]), 0) if path else 0, item

"""Writes one result for a person, a program, GitHub's annotations or a SARIF viewer."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from manifest_server.check.engine import all_findings
from manifest_server.check.findings import Finding, tally
from manifest_server.check.rule import Severity
from manifest_server.common.values import JsonObject
from manifest_server.common.words import printable
from manifest_server.manifest import (
    Manifest,
    ParsedDocument,
    manifest_file,
    read_manifest,
    write_json,
)


class CheckResult(NamedTuple):
    file: Path
    document: ParsedDocument
    findings: list[Finding]
    accepted: list[Finding]

    def file_of(self, finding: Finding) -> Path:
        return self.file.parent / finding.origin[0] if finding.origin else self.file

    def line_of(self, finding: Finding) -> int:
        return finding.origin[1] if finding.origin else self.document.line_of(finding.place)

    def fails(self, strict: bool) -> bool:
        failing = (Severity.ERROR, Severity.WARNING) if strict else (Severity.ERROR,)
        return any(finding.severity in failing for finding in self.findings)


def check_file(path: Path, extend: Callable[[list[Finding]], list[Finding]] = list) -> CheckResult:
    """Checks a manifest file, or the one in a project folder.

    `extend` is given the findings on the manifest, and may add those on the rest.
    """
    file = manifest_file(path)
    document = read_manifest(file)
    findings = extend(all_findings(document.value))
    accepted = [finding for finding in findings if finding.accepted_because]
    return CheckResult(
        file, document, [finding for finding in findings if not finding.accepted_because], accepted
    )


def _with_tool(finding: Finding) -> str:
    return printable(f"{finding.tool}: {finding.message}" if finding.tool else finding.message)


def _text_report(result: CheckResult) -> str:
    manifest = Manifest(result.document.value)
    lines = [
        f"{result.file_of(finding)}:{result.line_of(finding)}: {finding.severity}: "
        f"{_with_tool(finding)} [{finding.rule}]"
        for finding in result.findings
    ]
    name = printable(f"{manifest.server} {manifest.version}".strip() or str(result.file))
    accepted = f" ({len(result.accepted)} accepted)" if result.accepted else ""
    tools = "1 tool" if len(manifest.tools) == 1 else f"{len(manifest.tools):,} tools"
    summary = f"{name}, {tools}: {tally(result.findings)}{accepted}"
    return "\n".join([*lines, summary]) + "\n"


def _json_report(result: CheckResult) -> str:
    def entry(finding: Finding) -> JsonObject:
        keys = ("rule", "severity", "tool", "path", "message")
        file = {"file": finding.origin[0]} if finding.origin else {}
        return (
            {key: getattr(finding, key) for key in keys} | file | {"line": result.line_of(finding)}
        )

    accepted = [
        entry(finding) | {"reason": finding.accepted_because} for finding in result.accepted
    ]
    findings = {"findings": list(map(entry, result.findings))}
    return write_json(findings | {"accepted": accepted} if accepted else findings)


def _github_report(result: CheckResult) -> str:
    def escaped(text: str, also: str = "") -> str:
        return "".join(
            f"%{ord(character):02X}" if character in "%\r\n" + also else character
            for character in text
        )

    return "".join(
        f"::{'notice' if finding.severity is Severity.SUGGESTION else finding.severity} "
        f"file={escaped(result.file_of(finding).as_posix(), also=':,')},"
        f"line={result.line_of(finding)},title={finding.rule}::{escaped(_with_tool(finding))}\n"
        for finding in result.findings
    )


def _sarif_report(result: CheckResult) -> str:
    findings = [*result.findings, *result.accepted]
    rules = {
        finding.rule: {
            "id": finding.rule,
            "shortDescription": {"text": finding.title},
            "fullDescription": {"text": finding.why},
        }
        for finding in findings
    }
    run = {
        "tool": {"driver": {"name": "Manifest Studio", "rules": list(rules.values())}},
        "results": [_sarif_result(result, finding) for finding in findings],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return write_json({"$schema": schema, "version": "2.1.0", "runs": [run]})


def _sarif_result(result: CheckResult, finding: Finding) -> JsonObject:
    file = result.file_of(finding)
    place = {
        "artifactLocation": {
            "uri": file.as_uri() if file.is_absolute() else quote(file.as_posix())
        },
        "region": {"startLine": result.line_of(finding)},
    }
    entry: JsonObject = {
        "ruleId": finding.rule,
        "level": "note" if finding.severity is Severity.SUGGESTION else finding.severity,
        "message": {"text": _with_tool(finding)},
        "locations": [{"physicalLocation": place}],
    }
    if finding.accepted_because:
        entry["suppressions"] = [{"kind": "inSource", "justification": finding.accepted_because}]
    return entry


REPORTS: dict[str, Callable[[CheckResult], str]] = {
    "text": _text_report,
    "json": _json_report,
    "github": _github_report,
    "sarif": _sarif_report,
}

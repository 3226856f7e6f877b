"""Runs the `agree` command."""

import argparse

from manifest_server.check import tally
from manifest_server.common.console import FAULTS_FOUND, FINE
from manifest_server.common.errors import InputError
from manifest_server.common.words import printable
from manifest_server.manifest import read_project
from manifest_server.outbound.hosts import hosts_of_this_machine
from manifest_studio.projects import editable_manifest
from manifest_studio.publishing.agreement import compare


def agree(options: argparse.Namespace) -> int:
    if bool(options.url) == bool(options.command):
        raise InputError("Give either --url URL, or -- and the command that starts the server.")
    project = read_project(options.path)
    editable_manifest(project.manifest, str(options.path))
    agreement = compare(project, options.url or options.command, hosts_of_this_machine())
    lines = list(map(str, agreement.differences))
    lines.append(f"The design check on the server's own listing: {tally(agreement.findings)}.")
    lines += [
        f"  {finding.severity} {finding.rule} {finding.tool or ''}: {finding.message}"
        for finding in agreement.findings
    ]
    print(*map(printable, lines), agreement.summary(), sep="\n")
    return FAULTS_FOUND if agreement.differences else FINE

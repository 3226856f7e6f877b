"""Runs the `usage` command."""

import argparse
import sys
from contextlib import ExitStack

from manifest_server.common.console import FINE
from manifest_server.common.errors import ExplainedError, InputError
from manifest_server.manifest import read_project, write_json
from manifest_server.outbound.hosts import hosts_of_this_machine
from manifest_studio.usage import reports
from manifest_studio.usage.replay import replay
from manifest_studio.usage.summary import usage_in


def usage(options: argparse.Namespace) -> int:
    project = read_project(options.project)
    with ExitStack() as stack:
        try:
            logs = [(str(file), stack.enter_context(file.open("rb"))) for file in options.logs]
        except OSError as error:
            raise InputError(f"{error.filename} cannot be read: {error.strerror}.") from None
        summary = usage_in(logs)
    try:
        replayed = replay(summary, project, hosts_of_this_machine())
    except ExplainedError as error:
        replayed = None
        print(f"The failed calls were not replayed. {error}", file=sys.stderr)
    if options.format == "json":
        sys.stdout.write(write_json(reports.as_json(summary, replayed)))
    else:
        sys.stdout.write(reports.as_text(summary, replayed))
    return FINE

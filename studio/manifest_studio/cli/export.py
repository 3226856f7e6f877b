"""Runs the `export` command."""

import argparse
import sys

from manifest_server.common.console import FAULTS_FOUND, FINE
from manifest_server.manifest import Manifest, read_project
from manifest_server.outbound.hosts import hosts_of_this_machine
from manifest_studio.export.files import as_zip, write_files
from manifest_studio.export.folder import export_to_folder
from manifest_studio.export.naming import package_name
from manifest_studio.export.obstacles import ExportBlocked, failing_examples
from manifest_studio.export.server import bundle_files


def export(options: argparse.Namespace) -> int:
    project = read_project(options.path)
    try:
        notices = export_to_folder(project, options.output)
    except ExportBlocked as blocked:
        print(blocked, file=sys.stderr)
        return FAULTS_FOUND
    for notice in notices:
        print(notice, file=sys.stderr)
    if options.bundle:
        name = f"{package_name(Manifest(project.manifest))}.mcpb"
        write_files({name: as_zip(bundle_files(project))}, options.output)
    for failure in failing_examples(project, hosts_of_this_machine()):
        print(f"The export's own tests will fail. {failure}", file=sys.stderr)
    print(f"Wrote the server to {options.output}. Its README.md says how to start it.")
    return FINE

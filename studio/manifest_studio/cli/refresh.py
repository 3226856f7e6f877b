"""Runs the `refresh` command."""

import argparse
import sys

from manifest_server.common.console import FINE, UNUSABLE
from manifest_server.common.words import listed, printable
from manifest_server.outbound.hosts import hosts_of_this_machine
from manifest_studio.catalog.edits.releases import FetchOutcome, fetch_into_folder
from manifest_studio.cli.load import print_progress
from manifest_studio.ingest.pipeline.report import describe_missing_fields

_REFUSALS = {
    FetchOutcome.MISFIT: "{title} no longer fits its plan, and stays as it was. {message} "
    "Fetch it in the studio, or give its file to manifest-studio load.",
    FetchOutcome.FAILED: "{title} could not be fetched, and stays as it was. {message}",
}


def refresh(options: argparse.Namespace) -> int:
    results = set()
    for fetched in fetch_into_folder(options.project, hosts_of_this_machine(), print_progress):
        results.add(fetched.outcome)
        if refusal := _REFUSALS.get(fetched.outcome):
            text = refusal.format(title=fetched.title, message=fetched.message)
            print(printable(text), file=sys.stderr)
            continue
        print(printable(f"{fetched.title}: {fetched.message}"))
        if others := listed((table.title for table in fetched.unaddressed), most=3):
            print(printable(f"  Also in the file, and not read for lack of an address: {others}."))
        if report := fetched.report:
            for line in (
                *report.changes(),
                *report.remarks,
                *describe_missing_fields(report.lacking),
            ):
                print(f"  {printable(line)}")
    if not results:
        print("No table has an address. Give one in the studio, under the table's Release.")
    return FINE if results.isdisjoint(_REFUSALS) else UNUSABLE

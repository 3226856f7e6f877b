"""Runs the `diff` command."""

import argparse
import sys
from pathlib import Path

from manifest_server.common.console import FAULTS_FOUND, FINE
from manifest_server.common.errors import InputError
from manifest_studio.design.diff import Bump
from manifest_studio.review import reports
from manifest_studio.review.comparing import ProjectDifferences


def diff(options: argparse.Namespace) -> int:
    differences = ProjectDifferences.on_disk(options.old, options.new)
    if options.list:
        _write_full_list(differences, options.list)
    report = reports.as_json if options.format == "json" else reports.as_text
    sys.stdout.write(report(differences))
    breaks_calls = any(change.bump is Bump.MAJOR for change in differences.changes)
    return FAULTS_FOUND if breaks_calls else FINE


def _write_full_list(differences: ProjectDifferences, file: Path) -> None:
    full_list = differences.full_list()
    content = full_list.as_workbook() if file.suffix.lower() == ".xlsx" else full_list.as_csv()
    try:
        file.write_bytes(content)
    except OSError as error:
        raise InputError(f"{file} cannot be written: {error.strerror}.") from None

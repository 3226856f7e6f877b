"""Runs the `backup` and `restore` commands."""

import argparse

from manifest_server.common.console import FINE
from manifest_studio.workspace import backups, usual_folder


def back_up(options: argparse.Namespace) -> int:
    folder = options.workspace or usual_folder()
    backups.back_up(folder, options.file)
    print(f"Wrote a backup of {folder} to {options.file}.")
    return FINE


def restore(options: argparse.Namespace) -> int:
    folder = options.workspace or usual_folder()
    backups.restore(options.file, folder)
    print(f"Restored the workspace to {folder}.")
    return FINE

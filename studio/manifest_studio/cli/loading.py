"""The `new` and `load` commands."""

import argparse
import sys
from collections.abc import Callable

from manifest_server.console import FINE
from manifest_server.errors import InputError
from manifest_server.words import listed, printable, quoted
from manifest_studio.data.folders import load_into_folder, start_folder
from manifest_studio.loading.batch import Batch
from manifest_studio.loading.describing import checked_fields
from manifest_studio.loading.load import Request
from manifest_studio.loading.reading.choices import SETTINGS, Choices, Unclear
from manifest_studio.loading.reading.columns import title_among
from manifest_studio.loading.report import still_lacking
from manifest_studio.templates import TEMPLATES

_HOW_TO_SETTLE = {
    "series": "--series ID",
    "missing": "--missing TEXT, or --column TITLE=ROLE if the column is not figures",
    "column": "--column TITLE=ROLE",
    "period": "--column TITLE=period or --set TIME_PERIOD=2024",
}
_QUIET_BELOW_ROWS = 500_000


def new(options: argparse.Namespace) -> int:
    start_folder(options.folder, TEMPLATES[options.template].draft())
    print(f"Started a project in {options.folder}. Bring its data with: manifest-studio load")
    return FINE


def load(options: argparse.Namespace) -> int:
    supplied = checked_fields(_pairs(options.set, "--set FIELD=VALUE", str.partition))
    roles = _pairs(options.column, "--column TITLE=ROLE", str.rpartition)
    said = {
        name: getattr(options, name) or "" for name in SETTINGS if name not in ("earlier", "period")
    }
    choices = Choices(roles, **{name: text.strip() for name, text in said.items()})

    def request_for(batch: Batch) -> Request:
        _keep_sheets(batch, options.sheet)
        titles = [title for frame in batch.frames for title in frame.titles]
        if unknown := [title for title in roles if not title_among(title, titles)]:
            known = listed(map(quoted, dict.fromkeys(titles)))
            raise InputError(f"There is no column {quoted(unknown[0])}. The columns: {known}.")
        each = {frame.sheet.name: choices for frame in batch.frames}
        return Request(each, supplied, options.earlier or "")

    try:
        report, shelved = load_into_folder(options.project, options.files, request_for, _progress)
    except Unclear as question:
        ways = (
            f"--{question.setting} {one}"
            for one in getattr(SETTINGS.get(question.setting), "options", ())
        )
        how = _HOW_TO_SETTLE.get(question.setting) or listed(ways, "or")
        raise InputError(f"{question} Nothing was loaded. Settle it with {how}.") from None
    if report:
        lines = [*report.details(), report.summary(), *still_lacking(report.lacking)]
        print(*lines, *(["Supply what is lacking with --set."] if report.lacking else []), sep="\n")
    if shelved:
        print(*map(printable, [*shelved.lines, *shelved.remarks]), shelved.summary(), sep="\n")
    return FINE


def _pairs(
    given: list[str], form: str, split: Callable[[str, str], tuple[str, str, str]]
) -> dict[str, str]:
    if malformed := [one for one in given if "=" not in one]:
        raise InputError(f"Write {quoted(malformed[0])} as {form}.")
    return {name.strip(): value for name, _, value in (split(one, "=") for one in given)}


def _keep_sheets(batch: Batch, wanted: list[str]) -> None:
    tabs = [frame.sheet.tab for frame in batch.frames if frame.sheet.tab]
    if unknown := [tab for tab in wanted if tab not in tabs]:
        raise InputError(f"No sheet {quoted(unknown[0])} has figures. These do: {listed(tabs)}.")
    if wanted:
        batch.frames = [frame for frame in batch.frames if frame.sheet.tab in ("", *wanted)]


def _progress(stage: str, rows: int) -> Callable[[int], None]:
    """A line for each tenth, which reads as well in a pipeline's log as in a terminal."""
    done = 0

    def tell(more: int) -> None:
        nonlocal done
        before, done = done * 10 // max(rows, 1), done + more
        if rows >= _QUIET_BELOW_ROWS and before < done * 10 // rows <= 10:
            print(f"{stage}: {done * 10 // rows}0%", file=sys.stderr, flush=True)

    return tell

"""Runs the `new` and `load` commands."""

import argparse
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from manifest_server.common.console import FINE
from manifest_server.common.errors import InputError
from manifest_server.common.words import listed, printable, quoted
from manifest_studio.catalog.edits.folders import load_into_folder, start_folder
from manifest_studio.design.templates import TEMPLATES
from manifest_studio.ingest.choices import (
    LEAVE_OUT,
    LoadRequest,
    OpenQuestions,
    SheetChoices,
    TableChoices,
    TableQuestion,
)
from manifest_studio.ingest.detect.assigned_roles import parse_role, title_among
from manifest_studio.ingest.detect.whole_periods import PERIOD_IN_THE_TITLE
from manifest_studio.ingest.pipeline.file_batch import Encodings, FileBatch, open_batch
from manifest_studio.ingest.pipeline.load import Load, PreparedLoad
from manifest_studio.ingest.pipeline.report import describe_missing_fields
from manifest_studio.ingest.store.descriptions import validate_fields
from manifest_studio.ingest.store.stored_plans import StoredPlans

_SETTINGS = ("series", "decimal", "dates", "frequency", "blanks", "across", "missing", "earlier")
_HOW_TO_SETTLE = {
    "series": "--series ID",
    "numbers": "--missing TEXT, or --column TITLE=ROLE if the column is not figures",
    "roles": "--column TITLE=ROLE",
    "periods": "--column TITLE=ignore",
    "period": "--column TITLE=period or --set TIME_PERIOD=2024",
    "unit": "--set UNIT_MEASURE=TEXT",
    "encoding": "--encoding NAME",
    "use": "--sheet NAME for each sheet to load",
}
_QUIET_BELOW_ROWS = 500_000


def new(options: argparse.Namespace) -> int:
    start_folder(options.folder, TEMPLATES[options.template].draft(options.language))
    print(f"Started a project in {options.folder}. Bring its data with: manifest-studio load")
    return FINE


def load(options: argparse.Namespace) -> int:
    loader = _TableLoader(options)
    try:
        report, documents = load_into_folder(
            options.project, options.files, loader.prepare, print_progress
        )
    except OpenQuestions as open_questions:
        raise InputError(_refusal(open_questions.questions)) from None
    if report:
        lines = [
            *loader.accepted,
            *report.details(),
            report.summary(),
            *describe_missing_fields(report.lacking),
        ]
        if report.lacking:
            lines.append("Supply what is lacking with --set.")
        print(*lines, sep="\n")
    if documents:
        print(
            *map(printable, [*documents.lines, *documents.remarks]), documents.summary(), sep="\n"
        )
    return FINE


class _TableLoader:
    """Prepares a load by the command's options, and notes each proposal that `--accept` takes."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.accepted: list[str] = []
        self._options = options
        supplied = validate_fields(_pairs(options.set, "--set FIELD=VALUE", str.partition))
        settings: dict[str, Any] = {
            name: (getattr(options, name) or "").strip() for name in _SETTINGS
        }
        choices = replace(
            TableChoices(_pairs(options.column, "--column TITLE=ROLE", str.rpartition)),
            period=supplied.pop("TIME_PERIOD", ""),
            area=supplied.pop("REF_AREA", ""),
            rounding="shown" if options.round_as_shown else "",
            release_of=options.release_of or "",
            **settings,
        )
        self._request = LoadRequest(common=choices, supplied=supplied)

    def prepare(self, data: Path, files: dict[str, Path], scratch: Path) -> PreparedLoad:
        batch = self._open(data, files, scratch)
        _keep_sheets(batch, self._options.sheet)
        request = self._request
        if self._options.read_hidden:
            hidden = SheetChoices(reads_hidden=True)
            request = replace(request, sheets={sheet.name: hidden for sheet in batch.sheets})
        load = Load(data, batch, request)
        _require_known_columns(load)
        if self._options.sheet:
            request = replace(request, common=replace(request.common, use="load"))
        while True:
            try:
                if request is not load.request:
                    load = Load(data, batch, request)
                return load.prepare(scratch, print_progress)
            except OpenQuestions as open_questions:
                earlier, request = request, request.accepting(self._accept(open_questions))
                if request == earlier:
                    raise

    def _open(self, data: Path, files: dict[str, Path], scratch: Path) -> FileBatch:
        named = {"": self._options.encoding or ""}
        while True:
            try:
                return open_batch(
                    files, scratch, Encodings(named, StoredPlans.read(data).encoding_of)
                )
            except OpenQuestions as open_questions:
                named |= {
                    question.subjects[0]: question.proposal
                    for question in self._accept(open_questions)
                }

    def _accept(self, open_questions: OpenQuestions) -> list[TableQuestion]:
        proposed = [question for question in open_questions.questions if question.proposal]
        if not (self._options.accept and proposed):
            raise open_questions
        self.accepted += [
            f"{_question_text(question)} Accepted: {_proposal(question)}." for question in proposed
        ]
        return proposed


def _pairs(
    arguments: list[str], form: str, split: Callable[[str, str], tuple[str, str, str]]
) -> dict[str, str]:
    if malformed := [pair for pair in arguments if "=" not in pair]:
        raise InputError(f"Write {quoted(malformed[0])} as {form}.")
    return {name.strip(): value for name, _, value in (split(pair, "=") for pair in arguments)}


def _keep_sheets(batch: FileBatch, wanted: list[str]) -> None:
    if not wanted:
        return
    tabs = [
        sheet.tab for sheet in batch.sheets if sheet.tab and batch.layouts(sheet, SheetChoices())
    ]
    if unknown := [tab for tab in wanted if tab not in tabs]:
        raise InputError(f"No sheet {quoted(unknown[0])} has figures. These do: {listed(tabs)}.")
    batch.wanted_tabs = frozenset(wanted)


def _require_known_columns(load: Load) -> None:
    roles = load.request.common.roles
    tables = load.tables if roles else []
    titles = [
        title
        for table in tables
        for layout in table.found.layouts
        for title in layout.sample.titles
    ]
    titles += [level.key for table in tables if table.plan for level in table.plan.levels]
    if unknown := [title for title in roles if not title_among(title, titles)]:
        known = listed(map(quoted, dict.fromkeys(titles)))
        raise InputError(f"There is no column {quoted(unknown[0])}. The columns: {known}.")
    for role in roles.values():
        parse_role(role, titles)


def _refusal(questions: Sequence[TableQuestion]) -> str:
    lines = []
    for question in questions:
        how = _how_to_settle(question)
        proposal = f" Proposed: {_proposal(question)}." if question.proposal else ""
        lines.append(
            f"{_question_text(question)}{proposal}" + (f" Settle it with {how}." if how else "")
        )
    has_proposals = any(question.proposal for question in questions)
    ending = " To take what is proposed, give --accept." if has_proposals else ""
    return "\n".join([*lines, f"Nothing was loaded.{ending}"])


def _question_text(question: TableQuestion) -> str:
    is_placed = not question.table or question.text.startswith(question.table.partition(",")[0])
    return question.text if is_placed else f"{question.table}: {question.text}"


def _proposal(question: TableQuestion) -> str:
    words = {LEAVE_OUT: "Leave it out", **question.options}.get(question.proposal)
    return words[0].lower() + words[1:] if words else printable(question.proposal)


def _how_to_settle(question: TableQuestion) -> str:
    if question.subjects == (PERIOD_IN_THE_TITLE,):
        return _HOW_TO_SETTLE["period"]
    if question.setting == "release_of":
        return f"--release-of {list(question.options)[-1]} if it is the next release"
    if question.setting in _SETTINGS and question.options:
        return listed((f"--{question.setting} {answer}" for answer in question.options), "or")
    return _HOW_TO_SETTLE.get(question.setting, "")


def print_progress(stage: str, rows: int) -> Callable[[int], None]:
    """Prints a line for each tenth, which reads as well in a log as in a terminal."""
    done = 0

    def advance(more: int) -> None:
        nonlocal done
        before, done = done * 10 // max(rows, 1), done + more
        if rows >= _QUIET_BELOW_ROWS and before < done * 10 // rows <= 10:
            print(f"{stage}: {done * 10 // rows}0%", file=sys.stderr, flush=True)

    return advance

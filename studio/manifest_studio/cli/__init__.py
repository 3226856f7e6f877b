"""Defines the `manifest-studio` command.

Each command imports what it needs when it runs, so that `check` never waits for Streamlit.
"""

import argparse
import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path

from manifest_server.check import REPORTS, CheckResult, check_file
from manifest_server.common.console import FAULTS_FOUND, FINE, run_command
from manifest_server.common.errors import InputError
from manifest_server.manifest import read_project, write_json

__all__ = ["build_parser", "main"]

_API_NAMES = ("mcp", "anthropic", "openai", "openai-responses", "gemini")
_LANGUAGES = ("en", "fr", "es")
_PATH_HELP = "a project folder or a manifest file"


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="manifest-studio", description="With no command, start the studio.", allow_abbrev=False
    )
    parser.add_argument("--workspace", metavar="DIR", type=Path, help="where drafts are kept")
    parser.add_argument("--host", default="127.0.0.1", help="address to listen on (127.0.0.1)")
    parser.add_argument("--port", type=int, help="port to listen on (8501, or the next free one)")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--allow-anyone", action="store_true", help="let others reach it without sign-in"
    )
    parser.set_defaults(run=_start_studio)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)

    check = command("check", "Run the design check.")
    check.add_argument("paths", metavar="PATH", type=Path, nargs="+", help=_PATH_HELP)
    check.add_argument("--format", choices=REPORTS, default="text", help="how to report (text)")
    check.add_argument("--strict", action="store_true", help="fail on warnings too")
    check.add_argument("--data", action="store_true", help="check the binding and the data too")
    check.set_defaults(run=_check)

    preview = command("preview", "Print the tool list as an API takes it.")
    preview.add_argument("path", metavar="PATH", type=Path, help=_PATH_HELP)
    preview.add_argument(
        "--as", dest="api", choices=_API_NAMES, default="mcp", help="the API (mcp)"
    )
    preview.add_argument("--strict", action="store_true", help="use OpenAI's strict mode")
    preview.set_defaults(run=_preview)

    export = command("export", "Write the runnable server.")
    export.add_argument("path", metavar="PATH", type=Path, help=_PATH_HELP)
    export.add_argument("-o", "--output", metavar="DIR", type=Path, required=True, help="where to")
    export.add_argument("--bundle", action="store_true", help="also write DIR/NAME.mcpb")
    export.set_defaults(run=_lazy_command("export", "export"))

    new = command("new", "Start a project with a template's tools and no data.")
    new.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")
    new.add_argument(
        "--template", choices=("statistics", "documents"), default="statistics", help="(statistics)"
    )
    new.add_argument(
        "--language", choices=_LANGUAGES, default="en", help="that of the project's texts (en)"
    )
    new.set_defaults(run=_lazy_command("load", "new"))

    _add_load_options(command("load", "Load data files or documents into a project."))

    refresh = command("refresh", "Fetch each table that has an address, and load it by its plan.")
    refresh.add_argument("project", metavar="PROJECT", type=Path, help=_PATH_HELP)
    refresh.set_defaults(run=_lazy_command("refresh", "refresh"))

    importing = command("import", "Start a project from tools in another format.")
    importing.add_argument(
        "source", metavar="SOURCE", nargs="?", help="a file or an address; or give -- COMMAND"
    )
    importing.add_argument(
        "-o", "--output", metavar="PROJECT", type=Path, required=True, help="where to"
    )
    importing.add_argument(
        "--operation", metavar="NAME", action="append", default=[], help="take only this"
    )
    importing.add_argument("--base-url", metavar="URL", help="the API's address")
    importing.set_defaults(run=_lazy_command("import_tools", "import_tools"))

    agree = command("agree", "Compare a running server with the design.")
    agree.add_argument("path", metavar="PATH", type=Path, help=_PATH_HELP)
    agree.add_argument("--url", help="the server's address; or give -- COMMAND")
    agree.set_defaults(run=_lazy_command("agreement", "agree"))

    trial = command("trial", "Put the project's questions to an assistant, and grade its picks.")
    trial.add_argument("project", metavar="PROJECT", type=Path, help=_PATH_HELP)
    trial.add_argument("--endpoint", metavar="URL", required=True, help="the assistant's address")
    trial.add_argument("--model", required=True, help="the model's name there")
    trial.add_argument(
        "--api",
        choices=("openai", "openai-responses", "anthropic"),
        default="openai",
        help="(openai)",
    )
    trial.add_argument("--format", choices=("text", "json"), default="text", help="(text)")
    trial.add_argument("--conversation", action="store_true", help="follow each to its answer")
    trial.add_argument(
        "--threshold", metavar="SHARE", type=float, help="the highest wrong-tool rate"
    )
    trial.set_defaults(run=_lazy_command("trial", "trial"))

    usage = command("usage", "Report what people asked a server, and replay the calls that failed.")
    usage.add_argument("project", metavar="PROJECT", type=Path, help=_PATH_HELP)
    usage.add_argument("logs", metavar="LOG", type=Path, nargs="+", help="a server's usage log")
    usage.add_argument("--format", choices=("text", "json"), default="text", help="(text)")
    usage.set_defaults(run=_lazy_command("usage", "usage"))

    diff = command("diff", "Class the changes between two designs by what they do to a caller.")
    diff.add_argument("old", metavar="OLD", type=Path, help=_PATH_HELP)
    diff.add_argument("new", metavar="NEW", type=Path, help=_PATH_HELP)
    diff.add_argument(
        "--format", choices=("text", "json"), default="text", help="how to report (text)"
    )
    diff.add_argument(
        "--list", metavar="FILE", type=Path, help="write every change to the data, as .csv or .xlsx"
    )
    diff.set_defaults(run=_lazy_command("diff", "diff"))

    for name, summary, function in (
        ("backup", "Write a workspace to one file, also while it is in use.", "back_up"),
        ("restore", "Make a workspace from a backup.", "restore"),
    ):
        subcommand = command(name, summary)
        subcommand.add_argument("file", metavar="FILE", type=Path, help="the backup, a zip file")
        # No default, which would hide a --workspace that stands before the command.
        subcommand.add_argument("--workspace", metavar="DIR", type=Path, default=argparse.SUPPRESS)
        subcommand.set_defaults(run=_lazy_command("backups", function))
    return parser


def _add_load_options(load: argparse.ArgumentParser) -> None:
    load.add_argument("project", metavar="PROJECT", type=Path, help=_PATH_HELP)
    load.add_argument(
        "files", metavar="FILE", type=Path, nargs="+", help="a table, document, folder or zip"
    )
    load.add_argument("--series", metavar="ID", help="the series of a file that names none")
    for name, form, meaning in (
        ("set", "FIELD=VALUE", "what the files lack, such as license or RELEASE"),
        ("column", "TITLE=ROLE", "what a column is, such as area, breakdown, note or ignore"),
        ("sheet", "NAME", "load only this sheet's figures"),
    ):
        load.add_argument(f"--{name}", metavar=form, action="append", default=[], help=meaning)
    for name, choices, meaning in (
        ("decimal", ("point", "comma"), "the decimal mark"),
        ("dates", ("day-first", "month-first", "month-year"), "the order in a date"),
        ("frequency", ("day", "week", "month", "quarter", "year"), "what a date stands for"),
        ("blanks", ("total", "above"), "what a blank area or breakdown means"),
        ("across", ("series", "area", "breakdown"), "what tells columns of figures apart"),
        ("earlier", ("keep", "remove"), "what becomes of earlier figures that the files lack"),
    ):
        load.add_argument(f"--{name}", choices=choices, help=meaning)
    load.add_argument("--missing", metavar="TEXT", help="other marks for a missing figure")
    load.add_argument("--encoding", metavar="NAME", help="that of the text files, such as cp1251")
    load.add_argument("--release-of", metavar="TABLE", help="the table that the file continues")
    for name, meaning in (
        ("accept", "take the proposed answer to every question"),
        ("round-as-shown", "round a workbook's figures to the decimals that it shows"),
        ("read-hidden", "also read a workbook's hidden rows and columns"),
    ):
        load.add_argument(f"--{name}", action="store_true", help=meaning)
    load.set_defaults(run=_lazy_command("load", "load"))


def _lazy_command(module: str, function: str) -> Callable[[argparse.Namespace], int]:
    return lambda options: getattr(import_module(f"{__name__}.{module}"), function)(options)


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    # What follows -- is a server's command, whose options are not ours.
    end = words.index("--") if "--" in words and words[0] in ("import", "agree") else len(words)
    options = build_parser().parse_args(words[:end], argparse.Namespace(command=words[end + 1 :]))
    return run_command(lambda: int(options.run(options)))


def _start_studio(options: argparse.Namespace) -> int:
    from manifest_studio.ui.launch import launch

    launch(
        options.workspace,
        options.host,
        options.port,
        open_browser=not options.no_browser,
        allow_anyone=options.allow_anyone,
    )
    return FINE


def _check(options: argparse.Namespace) -> int:
    if len(options.paths) > 1 and options.format in ("json", "sarif"):
        raise InputError(f"--format {options.format} reports on one PATH at a time.")
    check = _check_with_data if options.data else check_file
    results = [check(path) for path in options.paths]  # several, as pre-commit passes them
    sys.stdout.writelines(map(REPORTS[options.format], results))
    return FAULTS_FOUND if any(result.fails(options.strict) for result in results) else FINE


def _check_with_data(path: Path) -> CheckResult:
    from manifest_studio.catalog.check import check_project

    return check_file(path, partial(check_project, read_project(path)))


def _preview(options: argparse.Namespace) -> int:
    from manifest_studio.design.preview.apis import APIS, preview

    if options.strict and not APIS[options.api].has_strict_mode:
        raise InputError("--strict goes with --as openai or --as openai-responses.")
    result = preview(read_project(options.path), options.api, options.strict)
    sys.stdout.write(write_json(result.request))
    changes = [
        f"{shown.tool['name']}: {change}" for shown in result.tools for change in shown.changes
    ]
    sys.stderr.writelines(f"{note}\n" for note in (*result.cautions, *changes))
    return FINE

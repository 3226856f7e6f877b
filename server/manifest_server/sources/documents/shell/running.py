"""Runs one command line, and cuts its output to a size that a model can read."""

import shlex
from collections.abc import Callable

from manifest_server.common.errors import CallError
from manifest_server.common.values import JsonObject
from manifest_server.common.words import listed, quoted
from manifest_server.sources.documents.shell import browsing, filters, grep, sed, slices
from manifest_server.sources.documents.shell.folders import Folders, Invocation, Output
from manifest_server.sources.documents.shell.parsing import Pipeline, Word, parse

MOST_OUTPUT_BYTES = 30_000

COMMANDS: dict[str, Callable[[Invocation], Output]] = {
    "cat": slices.cat,
    "head": slices.head_or_tail,
    "tail": slices.head_or_tail,
    "sed": sed.sed,
    "grep": grep.grep_or_rg,
    "rg": grep.grep_or_rg,
    "ls": browsing.ls,
    "tree": browsing.tree,
    "jq": filters.jq,
    "cd": browsing.cd,
    "pwd": browsing.pwd,
}


def run(line: str, folders: Folders) -> JsonObject:
    pipelines = parse(line)
    for name in [words[0].text for pipeline in pipelines for words in pipeline.commands] or [""]:
        if name not in COMMANDS:
            raise CallError(f"{quoted(name)} is not a command here. Use {listed(COMMANDS, 'or')}.")
    shown, last = b"", Output("")
    for pipeline in pipelines:
        if pipeline.joined_by == ("||" if last.succeeded else "&&"):
            continue
        last = _run_pipeline(pipeline, folders)
        data, room = last.text.encode(errors="replace"), MOST_OUTPUT_BYTES - len(shown)
        if len(data) > room:
            kept, notice = _cut(data, room, pipeline, folders)
            more = "" if pipeline is pipelines[-1] else " The commands after it were not run."
            return {"output": shown.decode() + kept, "truncated": True, "notice": notice + more}
        shown += data
    notice = last.notice or ("" if shown else "The command gave no output.")
    return {"output": shown.decode(), "truncated": False, "notice": notice or None}


def _run_pipeline(pipeline: Pipeline, folders: Folders) -> Output:
    output = None
    for name, *words in pipeline.commands:
        expanded = [text for word in words for text in _expand_glob(word, folders)]
        command = Invocation(name.text, expanded, None if output is None else output.text, folders)
        output = COMMANDS[name.text](command)
    return output or Output("")


def _expand_glob(word: Word, folders: Folders) -> list[str]:
    return (folders.matching(word.pattern) if word.is_glob else []) or [word.text]


def _cut(data: bytes, room: int, pipeline: Pipeline, folders: Folders) -> tuple[str, str]:
    """Returns the output that fits, and a notice of how to read on.

    It cuts after a whole line if one fits, so that no figure is cut in half.
    """
    end = data.rfind(b"\n", 0, room) + 1 or data.rfind(b" ", 0, room) + 1 or room
    kept = data[:end].decode(errors="ignore")
    lines = kept.count("\n")
    rest = f"-n +{lines + 1}" if lines else f"-c +{len(kept.encode()) + 1}"
    move = "" if folders.current == "/" else f"cd {shlex.quote(folders.current)} && "
    command = f"{move}{pipeline.written} | tail {rest}"
    return kept, f"Cut at {MOST_OUTPUT_BYTES // 1000} KB. To read on: {command}"

"""Implements grep and rg, which differ in their defaults and a few flags."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import islice

from manifest_server.common.errors import CallError
from manifest_server.sources.documents.shell.folders import Invocation, Output
from manifest_server.sources.documents.shell.options import Options
from manifest_server.sources.documents.shell.patterns import (
    Pattern,
    Syntax,
    compile_pattern,
    to_regex,
)

_SHARED_FLAGS = [
    *("e regexp=", "i ignore-case", "v invert-match", "w word-regexp", "x line-regexp"),
    *("F fixed-strings", "n line-number", "c count", "o only-matching", "l files-with-matches"),
    *("m max-count=", "A after-context=", "B before-context=", "C context=", "H with-filename"),
    *("q quiet", "color="),
]
_FLAGS = {
    "grep": [
        *_SHARED_FLAGS,
        *("E extended-regexp", "G basic-regexp", "P perl-regexp", "r R recursive", "s no-messages"),
        *("L files-without-match", "h no-filename", "I", "include=", "exclude="),
    ],
    "rg": [
        *_SHARED_FLAGS,
        *("S smart-case", "s case-sensitive", "N no-line-number", "I no-filename", "P pcre2"),
        *("g glob=", "t type=", "files", "files-without-match", "no-heading", "sort="),
    ],
}
_SYNTAXES = {"E": Syntax.EXTENDED, "G": Syntax.BASIC, "P": Syntax.PERL, "F": Syntax.FIXED}
_LISTINGS = {"l": True, "L": False, "files-without-match": False}
_TYPES = {"md": "*.md", "markdown": "*.md", "json": "*.json", "yaml": "*.y*ml", "txt": "*.txt"}


def grep_or_rg(command: Invocation) -> Output:
    is_rg = command.name == "rg"
    words = [word for word in command.words if word != "--color"]
    options = Options(command._replace(words=words), _FLAGS[command.name], number="C")
    paths, written = list(options.operands), options.values("e")
    if not written and "files" not in options:
        if not paths:
            raise CallError(f"{command.name} needs a pattern, as in {command.name} -n 'census' /")
        written = [paths.pop(0)]
    is_recursive = is_rg or "r" in options
    if not paths and is_recursive and (command.piped is None or not is_rg):
        paths = [""]
    files = _files(command, options, paths, is_recursive)
    if "files" in options:
        return Output("".join(f"{name}\n" for name, _ in files))
    has_several = len(paths) > 1 or (is_recursive and any(map(command.folders.is_folder, paths)))
    is_named = options.last_of({"H": True, "I" if is_rg else "h": False}, has_several)
    search = _Search(options, _pattern(options, written, is_rg), is_named, is_rg)
    text = "".join(f"{line}\n" for name, text in files for line in search.report(name, text))
    notice = "" if search.has_found else "No line matches."
    return Output("" if "q" in options else text, search.has_found, notice)


def _files(
    command: Invocation, options: Options, paths: list[str], is_recursive: bool
) -> list[tuple[str, str]]:
    """Returns the name and the text of each file to search, after the globs and types."""
    folders = command.folders
    if is_recursive:
        named = [file for path in paths for file in folders.files_under(path)]
    else:
        # A glob may bring folders along. If there is nothing else, the error says what to do.
        named = [path for path in paths if not folders.is_folder(path)] or paths
    globs = [*options.values("include"), *options.values("g")]
    globs += [_TYPES.get(file_type, f"*.{file_type}") for file_type in options.values("t")]
    wanted = [glob for glob in globs if not glob.startswith("!")] or ["*"]
    unwanted = [*options.values("exclude"), *(glob[1:] for glob in globs if glob.startswith("!"))]
    kept = [
        path for path in named if _matches_any(path, wanted) and not _matches_any(path, unwanted)
    ]
    return command.inputs(kept) if kept or not paths else []


def _matches_any(path: str, globs: list[str]) -> bool:
    forms = (path, posixpath.basename(path), path.removeprefix("./").lstrip("/"))
    return any(fnmatchcase(form, glob.removeprefix("**/")) for form in forms for glob in globs)


def _pattern(options: Options, written: list[str], is_rg: bool) -> Pattern:
    chosen = (_SYNTAXES[flag] for flag, _ in options.given[::-1] if flag in _SYNTAXES)
    usual = Syntax.PERL if is_rg else Syntax.BASIC
    syntax = next(chosen, usual)
    patterns = "\n".join(written).split("\n")
    expression = "|".join(f"(?:{to_regex(pattern, syntax)})" for pattern in patterns)
    if "x" in options:
        expression = f"^(?:{expression})$"
    elif "w" in options:
        expression = rf"(?<!\w)(?:{expression})(?!\w)"
    has_capitals = any(map(str.isupper, re.sub(r"\\.", "", "".join(written))))
    cases = {"i": True} | ({"S": not has_capitals, "s": False} if is_rg else {})
    return compile_pattern(expression, written[0], syntax, options.last_of(cases, otherwise=False))


class _Search:
    """Prints the matches of one pattern, file after file, as the flags ask."""

    def __init__(self, options: Options, pattern: Pattern, is_named: bool, is_rg: bool) -> None:
        self.has_found = False
        self._options, self._pattern = options, pattern
        self._is_named, self._is_rg = is_named, is_rg
        self._is_numbered = options.last_of({"n": True, "N": False}, otherwise=False)
        self._is_inverted, self._is_trimmed = "v" in options, "o" in options
        self._before, self._after = (
            options.count(flag if flag in options else "C") or 0 for flag in "BA"
        )
        self._has_context = any(flag in options for flag in "ABC")
        self._lists_matching = options.last_of(_LISTINGS, otherwise=None)
        self._has_printed = False

    def report(self, name: str, text: str) -> Iterator[str]:
        options, lines = self._options, text.removesuffix("\n").split("\n") if text else []
        name = "(standard input)" if name == "-" else name
        search, is_inverted = self._pattern.search, self._is_inverted
        hits = (
            line_index
            for line_index, line in enumerate(lines)
            if (search(line) is None) == is_inverted
        )
        chosen = list(islice(hits, options.count("m")))
        self.has_found |= bool(chosen)
        if self._lists_matching is not None:
            if bool(chosen) == self._lists_matching:
                yield name
        elif "c" in options:
            if chosen or not self._is_rg:
                yield f"{name}:{len(chosen)}" if self._is_named else str(len(chosen))
        else:
            yield from self._with_context(name, lines, chosen)

    def _with_context(self, name: str, lines: list[str], chosen: list[int]) -> Iterator[str]:
        shown_to, hits = None, set(chosen)
        for hit in chosen:
            first = max(hit - self._before, shown_to or 0)
            if self._has_context and self._has_printed and first != shown_to:
                yield "--"
            self._has_printed, shown_to = True, min(hit + self._after + 1, len(lines))
            for line_index in range(first, shown_to):
                yield from self._output_lines(
                    name, line_index, lines[line_index], line_index in hits
                )

    def _output_lines(self, name: str, line_index: int, line: str, is_hit: bool) -> list[str]:
        mark = ":" if is_hit else "-"
        prefix = f"{name}{mark}" if self._is_named else ""
        if self._is_numbered:
            prefix += f"{line_index + 1}{mark}"
        if not self._is_trimmed:
            return [prefix + line]
        has_matches = is_hit != self._is_inverted
        return [
            prefix + match[0] for match in self._pattern.finditer(line) if match[0] and has_matches
        ]

"""Parses a command line into pipelines of words."""

import glob
import re
from typing import NamedTuple

from manifest_server.common.errors import CallError
from manifest_server.common.words import quoted

_PIECE = re.compile(
    r"""(?P<space>[ \t\r]+|\\\n|(?<!\S)2>(?:&1|\ ?/dev/null)(?![^\s|;&])|(?<!\S)\#[^\n]*)
    |(?P<operator>&&|\|\|?|;|\n)
    |'(?P<single>[^']*)'
    |"(?P<double>(?:[^"\\]|\\.)*)"
    |\\(?P<escaped>.)
    |(?P<bare>[^ \t\r\n'"\\|&;<>()`]+)""",
    re.VERBOSE | re.DOTALL,
)
_SUBSTITUTION = re.compile(r"(?<!\\)(?:\\\\)*(`|\$[({A-Za-z_])")
_WHAT_WORKS = "Join commands with |, && or ;, and put a pattern in single quotes."


class Word(NamedTuple):
    """Holds one word of a command, without its quotes."""

    text: str = ""
    pattern: str = ""
    """The word as a glob, in which what was quoted stands for itself."""

    @property
    def is_glob(self) -> bool:
        return self.pattern != glob.escape(self.text)


class Pipeline(NamedTuple):
    """Holds the commands that are joined by |, and their text as it was written."""

    joined_by: str
    """The operator before it."""
    commands: list[list[Word]]
    written: str


def parse(line: str) -> list[Pipeline]:
    pipelines: list[Pipeline] = []
    commands: list[list[Word]] = [[]]
    joined_by, start, position, is_in_word = ";", 0, 0, False
    line = line.strip() + " \n;"
    while position < len(line):
        if (piece := _PIECE.match(line, position)) is None:
            raise CallError(
                _refusal("$" if line[position - 1 : position + 1] == "$(" else line[position])
            )
        kind, text, position = str(piece.lastgroup), piece[str(piece.lastgroup)], piece.end()
        if kind not in ("space", "operator"):
            before = commands[-1].pop() if is_in_word else Word()
            commands[-1].append(_extended(before, kind, text))
        elif kind == "operator" and commands[-1]:
            if text == "|":
                commands.append([])
            else:
                pipelines.append(Pipeline(joined_by, commands, line[start : piece.start()].strip()))
                commands, joined_by, start = [[]], text.replace("\n", ";"), position
        elif (
            kind == "operator" and text != "\n" and (text, joined_by, commands) != (";", ";", [[]])
        ):
            raise CallError(f"A command is missing beside |, && or ||. {_WHAT_WORKS}")
        is_in_word = kind not in ("space", "operator")
    return pipelines


def _extended(word: Word, kind: str, text: str) -> Word:
    """Returns a word with one more piece, which may have been quoted or escaped."""
    if kind in ("bare", "double") and (match := _SUBSTITUTION.search(text)):
        raise CallError(_refusal(match[1][0]))
    if kind == "double":
        text = re.sub(r'\\([$`"\\])', r"\1", text)
    return Word(word.text + text, word.pattern + (text if kind == "bare" else glob.escape(text)))


def _refusal(character: str) -> str:
    if character in "'\"\\":
        return f"The command has a {character} that is never closed."
    what = {
        "<": "redirection, and nothing can be written",
        ">": "redirection, and nothing can be written",
        "$": "variables or substitution",
        "`": "variables or substitution",
    }.get(character, quoted(character))
    return f"This is not a real shell: it has no {what}. {_WHAT_WORKS}"

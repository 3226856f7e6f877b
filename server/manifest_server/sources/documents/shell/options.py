"""Reads a command's flags."""

import getopt
import re
from collections.abc import Mapping
from typing import TypeVar

from manifest_server.common.errors import CallError
from manifest_server.common.words import listed, quoted
from manifest_server.sources.documents.shell.folders import Invocation

_Usual = TypeVar("_Usual")


class Options:
    """Holds the flags and the operands that a command was given.

    `spellings` has an entry for each flag that the command accepts, and any other raises CallError.
    An entry lists the flag's names without their dashes, and ends in = if it takes a value:

        "l"         -l
        "a A all"   -a, -A or --all
        "n lines="  -n VALUE or --lines VALUE

    A flag is looked up by its first name, as in `"a" in options`. `number` is the flag that -5 is
    short for.
    """

    def __init__(self, command: Invocation, spellings: list[str], number: str = "") -> None:
        self._command = command.name
        first: dict[str, str] = {}
        letters, names = "", []
        for spelling in spellings:
            takes_value = spelling.endswith("=")
            for name in (alike := spelling.rstrip("=").split()):
                first[_dashed(name)] = alike[0]
                if len(name) == 1:
                    letters += f"{name}:" if takes_value else name
                else:
                    names.append(f"{name}=" if takes_value else name)
        words = _with_numbers_spelt_out(command.words, number, letters)
        try:
            given, self.operands = getopt.gnu_getopt(words, letters, names)
        except getopt.GetoptError as error:
            known = listed(map(_dashed, dict.fromkeys(first.values())), most=50)
            fault = "needs a value" if "requires" in error.msg else "is not supported"
            raise CallError(
                f"{command.name}: the flag {quoted(_dashed(error.opt))} {fault}. "
                f"These work: {known or 'none'}."
            ) from None
        self.given = [(first[flag], value) for flag, value in given]

    def __contains__(self, flag: str) -> bool:
        return any(flag == name for name, _ in self.given)

    def values(self, flag: str) -> list[str]:
        return [value for name, value in self.given if name == flag]

    def last_of(self, meanings: Mapping[str, bool], otherwise: _Usual) -> bool | _Usual:
        """Returns the meaning of the last that was given of some flags that undo each other."""
        return next((meanings[name] for name, _ in self.given[::-1] if name in meanings), otherwise)

    def count(self, flag: str) -> int | None:
        return whole_number(self._command, self.values(flag)[-1]) if flag in self else None


def refuse_flags(command: Invocation) -> list[str]:
    """Raises CallError if the command was given any flag, and otherwise returns its operands."""
    return Options(command, []).operands


def whole_number(command: str, text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,15}", text):
        raise CallError(f"{command} needs a whole number, and was given {quoted(text)}.")
    return int(text)


def _dashed(flag: str) -> str:
    return f"-{flag}" if len(flag) == 1 else f"--{flag}"


def _with_numbers_spelt_out(words: list[str], flag: str, letters: str) -> list[str]:
    spelt: list[str] = []
    for before, word in zip(["", *words], words, strict=False):
        is_value = re.fullmatch("-[A-Za-z]+", before) and f"{before[-1]}:" in letters
        is_short = flag and re.fullmatch("-[0-9]+", word) and not is_value and "--" not in spelt
        spelt += [f"-{flag}", word[1:]] if is_short else [word]
    return spelt

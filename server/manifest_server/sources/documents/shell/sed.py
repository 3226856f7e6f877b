"""Implements the part of sed that chooses lines."""

import re
from dataclasses import dataclass

from manifest_server.common.errors import CallError
from manifest_server.common.words import quoted
from manifest_server.sources.documents.sections import lines_of
from manifest_server.sources.documents.shell.folders import Invocation, Output
from manifest_server.sources.documents.shell.options import Options
from manifest_server.sources.documents.shell.patterns import (
    Pattern,
    Syntax,
    compile_pattern,
    to_regex,
)

_ADDRESS = r"[1-9][0-9]{0,14}|\$|/(?:[^/\\]|\\.)+/I?"
_INSTRUCTION = re.compile(
    rf"[\s;]*(?:({_ADDRESS})\s*(?:,\s*({_ADDRESS}|\+[0-9]{{1,15}}))?)?\s*(!?)\s*([pdq=])"
    r"[ \t]*(?:[;\n][\s;]*|$)"
)

_Address = int | Pattern


@dataclass
class _Instruction:
    """Holds one action with its addresses, and remembers whether it is inside their range."""

    first: _Address | None
    last: _Address | None
    is_relative: bool
    is_negated: bool
    action: str
    _ends_at: _Address | None = None
    """It is set only while inside a range."""
    _has_begun: bool = False

    def applies_to(self, number: int, line: str) -> bool:
        return self._selects(number, line) != self.is_negated

    def _selects(self, number: int, line: str) -> bool:
        if self.first is None or self.last is None:
            return self.first is None or _is_at(self.first, number, line)
        if (end := self._ends_at) is not None:
            if number >= end if isinstance(end, int) else end.search(line):
                self._ends_at = None
            # An earlier d can carry sed past the line at which a range would have ended.
            return not isinstance(end, int) or self.is_relative or number <= end
        if isinstance(self.first, int):
            if self._has_begun or number < self.first:
                return False
        elif not self.first.search(line):
            return False
        self._has_begun, end = True, self.last
        if isinstance(end, int):
            if self.is_relative:
                end += number
            if end <= number:
                return end == number or _is_at(self.first, number, line)
        self._ends_at = end
        return True


def _is_at(address: _Address, number: int, line: str) -> bool:
    return number == address if isinstance(address, int) else bool(address.search(line))


def sed(command: Invocation) -> Output:
    options = Options(command, ["n quiet silent", "e expression=", "E r regexp-extended"])
    operands = list(options.operands)
    script = "\n".join(options.values("e") or operands[:1])
    inputs = command.inputs(operands if "e" in options else operands[1:])
    lines = [line for _, text in inputs for line in lines_of(text)]
    syntax = Syntax.EXTENDED if "E" in options else Syntax.BASIC
    instructions = _parse_script(script, syntax, len(lines))
    printed: list[str] = []
    for number, line in enumerate(lines, start=1):
        ending = _apply(instructions, number, line, printed)
        if "n" not in options and ending != "d":
            printed.append(line)
        if ending == "q":
            printed.append("")  # GNU sed then ends even an unended last line
            break
    # Only the very last line may stay without its line feed.
    ended = [line if line.endswith("\n") else line + "\n" for line in printed[:-1]]
    notice = "" if any(printed) else f"Nothing was chosen from the {len(lines):,} lines."
    return Output("".join([*ended, *printed[-1:]]), notice=notice)


def _apply(instructions: list[_Instruction], number: int, line: str, printed: list[str]) -> str:
    """Runs the instructions on a line. Returns the d or q that ended them, if one did."""
    for instruction in instructions:
        if instruction.applies_to(number, line.removesuffix("\n")):
            if instruction.action in "dq":
                return instruction.action
            printed.append(line if instruction.action == "p" else f"{number}\n")
    return ""


def _parse_script(script: str, syntax: Syntax, last_line: int) -> list[_Instruction]:
    def address(written: str | None) -> _Address | None:
        if written is None:
            return None
        if not written.startswith("/"):
            return last_line if written == "$" else int(written)
        pattern = written[1 : written.rindex("/")]
        return compile_pattern(to_regex(pattern, syntax), pattern, syntax, written.endswith("I"))

    instructions, position = list[_Instruction](), 0
    while position < len(script) or not instructions:
        if (match := _INSTRUCTION.match(script, position)) is None:
            raise CallError(
                f"sed: {quoted(script[position:])} is not supported. It can only choose lines, "
                "with p, d, q or = after an address, as in sed -n '10,40p' or "
                "sed -n '/start/,/end/p'."
            )
        first, last, negation, action = match.groups()
        is_relative = (last or "").startswith("+")
        instructions.append(
            _Instruction(address(first), address(last), is_relative, bool(negation), action)
        )
        position = match.end()
    return instructions

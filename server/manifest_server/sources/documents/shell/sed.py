"""sed, for choosing lines."""

import re
from dataclasses import dataclass

from manifest_server.common.errors import CallError
from manifest_server.common.words import quoted
from manifest_server.sources.documents.sections import lines_of
from manifest_server.sources.documents.shell.folders import Invocation, Output
from manifest_server.sources.documents.shell.options import Options
from manifest_server.sources.documents.shell.patterns import Pattern, Syntax, compiled, translated

_ADDRESS = r"[1-9][0-9]{0,14}|\$|/(?:[^/\\]|\\.)+/I?"
_INSTRUCTION = re.compile(
    rf"[\s;]*(?:({_ADDRESS})\s*(?:,\s*({_ADDRESS}|\+[0-9]{{1,15}}))?)?\s*(!?)\s*([pdq=])"
    r"[ \t]*(?:[;\n][\s;]*|$)"
)

_Address = int | Pattern


@dataclass
class _Instruction:
    first: _Address | None
    last: _Address | None
    is_relative: bool
    is_negated: bool
    action: str
    _ends_at: _Address | None = None
    """While inside a range."""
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
            end += number * self.is_relative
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
    instructions = _parsed(script, "extended" if "E" in options else "basic", len(lines))
    printed: list[str] = []
    for number, line in enumerate(lines, start=1):
        ending = _apply(instructions, number, line, printed)
        printed += [line] if "n" not in options and ending != "d" else []
        if ending == "q":
            printed.append("")  # GNU sed then ends even an unended last line
            break
    # Only the very last line may stay without its line feed.
    ended = [one if one.endswith("\n") else one + "\n" for one in printed[:-1]]
    notice = "" if any(printed) else f"Nothing was chosen from the {len(lines):,} lines."
    return Output("".join([*ended, *printed[-1:]]), notice=notice)


def _apply(instructions: list[_Instruction], number: int, line: str, printed: list[str]) -> str:
    for one in instructions:
        if one.applies_to(number, line.removesuffix("\n")):
            if one.action in "dq":
                return one.action
            printed.append(line if one.action == "p" else f"{number}\n")
    return ""


def _parsed(script: str, syntax: Syntax, last_line: int) -> list[_Instruction]:
    def address(written: str | None) -> _Address | None:
        if written is None or not written.startswith("/"):
            return None if written is None else last_line if written == "$" else int(written)
        pattern = written[1 : written.rindex("/")]
        return compiled(translated(pattern, syntax), pattern, syntax, written.endswith("I"))

    instructions, at = list[_Instruction](), 0
    while at < len(script) or not instructions:
        if (found := _INSTRUCTION.match(script, at)) is None:
            raise CallError(
                f"sed: {quoted(script[at:])} is not supported. It can only choose lines, with p, "
                "d, q or = after an address, as in sed -n '10,40p' or sed -n '/start/,/end/p'."
            )
        first, last, negation, action = found.groups()
        is_relative = (last or "").startswith("+")
        instructions.append(
            _Instruction(address(first), address(last), is_relative, bool(negation), action)
        )
        at = found.end()
    return instructions

"""Implements cat, head and tail."""

import re
from itertools import count

from manifest_server.sources.documents.sections import lines_of
from manifest_server.sources.documents.shell.folders import Invocation, Output
from manifest_server.sources.documents.shell.options import Options, whole_number


def cat(command: Invocation) -> Output:
    options = Options(command, ["n number", "b number-nonblank", "s squeeze-blank"])
    text = "".join(text for _, text in command.inputs(options.operands))
    if "s" in options:
        text = re.sub(r"(?m)^\n+", "\n", text)
    if "n" in options or "b" in options:
        numbers, unnumbered = count(1), "\n" if "b" in options else None
        lines = (
            line if line == unnumbered else f"{next(numbers):6}\t{line}" for line in lines_of(text)
        )
        text = "".join(lines)
    return Output(text)


def head_or_tail(command: Invocation) -> Output:
    options = Options(command, ["n lines=", "c bytes=", "q quiet", "v verbose"], number="n")
    unit, amount = [("n", "10"), *(flag for flag in options.given if flag[0] in "nc")][-1]
    sign = amount[:1] if amount[:1] in ("+", "-") else ""
    number = whole_number(command.name, amount.removeprefix(sign))
    inputs = command.inputs(options.operands)
    is_titled = options.last_of({"q": False, "v": True}, otherwise=len(inputs) > 1)
    parts = []
    for name, text in inputs:
        if unit == "c":
            data = text.encode()
            kept = data[_kept_slice(command.name, sign, number, len(data))].decode(errors="ignore")
        else:
            lines = lines_of(text)
            kept = "".join(lines[_kept_slice(command.name, sign, number, len(lines))])
        title = f"==> {'standard input' if name == '-' else name} <==\n"
        parts.append(title + kept if is_titled else kept)
    return Output(("\n" if is_titled else "").join(parts))


def _kept_slice(command: str, sign: str, number: int, length: int) -> slice:
    from_the_end = max(length - number, 0)
    if command == "head":
        return slice(from_the_end if sign == "-" else number)
    return slice(max(number - 1, 0) if sign == "+" else from_the_end, None)

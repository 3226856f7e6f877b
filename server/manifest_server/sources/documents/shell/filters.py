"""Implements jq, with no way out of the documents."""

import json
import re
from typing import Any

import jq as libjq

from manifest_server.common.errors import CallError
from manifest_server.common.words import shortened
from manifest_server.sources.documents.shell.folders import Invocation, Output
from manifest_server.sources.documents.shell.options import Options

_OUTWARD = (
    *("env", "input", "inputs", "input_filename", "modulemeta"),
    *("get_search_list", "get_prog_origin", "get_jq_origin"),
)
_REFUSAL = "the environment, modules and further inputs are not available"
# jq takes import and include only at the very start, so anything in front rules them out.
_PRELUDE = "".join(f'def {name}: error("{_REFUSAL}"); ' for name in _OUTWARD) + "{} as $ENV | "
_FLAGS = [
    *("r raw-output", "j join-output", "c compact-output", "S sort-keys", "s slurp"),
    *("n null-input", "e exit-status", "M monochrome-output", "arg="),
]


def jq(command: Invocation) -> Output:
    words, variables = _without_variables(command.words)
    options = Options(command._replace(words=words), _FLAGS)
    program, *paths = options.operands or ["."]
    if re.match(r"\s*(import|include)\b", program):
        raise CallError(f"jq: {_REFUSAL}.")
    text = "null" if "n" in options else "\n".join(text for _, text in command.inputs(paths))
    try:
        # As text, because the binding would round a long number and drop a published zero.
        compiled = libjq.compile(f"{_PRELUDE}({program or '.'}\n) | tojson", args=variables)
        results = compiled.input_text(text, slurp="s" in options).all()
        values = [json.loads(result, parse_float=_Digits) for result in results]
    except (ValueError, TypeError) as error:
        cause = re.sub(r" at <top-level>.*", "", str(error).removeprefix("jq: "), flags=re.DOTALL)
        raise CallError(f"jq: {shortened(cause, 300)}") from None
    is_raw, end = "r" in options or "j" in options, "" if "j" in options else "\n"
    written = (
        value if is_raw and type(value) is str else _format_value(value, options)
        for value in values
    )
    has_failed = "e" in options and results[-1:] in ([], ["null"], ["false"])
    return Output("".join(line + end for line in written), not has_failed)


class _Digits(str):
    """Holds a number as it was written."""


def _format_value(value: Any, options: Options, indent: str = "") -> str:
    if not value or not isinstance(value, dict | list):
        return value if isinstance(value, _Digits) else json.dumps(value, ensure_ascii=False)
    is_compact, inner = "c" in options, indent + "  "
    if isinstance(value, list):
        brackets, parts = "[]", [_format_value(item, options, inner) for item in value]
    else:
        brackets, colon = "{}", ":" if is_compact else ": "
        keys = sorted(value) if "S" in options else value
        parts = [
            _format_value(key, options) + colon + _format_value(value[key], options, inner)
            for key in keys
        ]
    body = (
        ",".join(parts) if is_compact else f"\n{inner}" + f",\n{inner}".join(parts) + f"\n{indent}"
    )
    return brackets[0] + body + brackets[1]


def _without_variables(words: list[str]) -> tuple[list[str], dict[str, str]]:
    """Takes out each --arg with its two values, which no parser of flags expects."""
    words, variables = list(words), {}
    while "--arg" in words[:-2]:
        position = words.index("--arg")
        variables[words[position + 1]] = words[position + 2]
        del words[position : position + 3]
    return words, variables

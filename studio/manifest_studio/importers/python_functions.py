"""Python functions as tools. The file is parsed and never run."""

import ast
import re
import warnings
from collections.abc import Iterator

import docstring_parser

from manifest_server.errors import InputError
from manifest_server.values import ABSENT, JsonObject, as_object, as_text
from manifest_server.words import listed
from manifest_studio.importers.found import Candidate, Found
from manifest_studio.importers.python_types import Hints, name_of
from manifest_studio.importers.tool_lists import head_of, output_names

Function = ast.FunctionDef | ast.AsyncFunctionDef


def is_python(text: str, name: str) -> bool:
    return name.lower().endswith(".py") or bool(re.search(r"^\s*(async )?def \w+\(", text, re.M))


def read_python(text: str, name: str, stem: str) -> Found:
    try:
        with warnings.catch_warnings(action="ignore"):  # about the file's own escapes
            module = ast.parse(text)
        hints = Hints(module)
        candidates = [_candidate(function, hints) for function in _tools_in(module)]
    except SyntaxError as error:
        raise InputError(
            f"{name} cannot be read as Python at line {error.lineno}: {error.msg}."
        ) from None
    except (RecursionError, MemoryError, ValueError):
        raise InputError(f"{name} cannot be read as Python: it is nested too deeply.") from None
    head = head_of(stem, {"description": ast.get_docstring(module) or ""})
    note = "The functions are not run. Choose what answers each tool."
    return Found(
        "Python functions", head, candidates, [note if candidates else "It has no public function."]
    )


def _tool_decorator(function: Function) -> ast.expr | None:
    return next((one for one in function.decorator_list if name_of(one).endswith("tool")), None)


def _tools_in(module: ast.Module) -> list[Function]:
    """Those marked as tools, or if none is, the public ones."""
    marked = [one for one in ast.walk(module) if isinstance(one, Function) and _tool_decorator(one)]
    public = [one for one in module.body if isinstance(one, Function) and one.name[0] != "_"]
    unmarked = {one.name: one for one in public if one.name != "main"}  # the last of any overloads
    return sorted(marked, key=lambda one: one.lineno) or list(unmarked.values())


def _parameters(function: Function) -> Iterator[tuple[ast.arg, ast.expr | None]]:
    arguments = function.args
    in_order = [*arguments.posonlyargs, *arguments.args]
    defaults = [*[None] * (len(in_order) - len(arguments.defaults)), *arguments.defaults]
    for one, default in zip(
        [*in_order, *arguments.kwonlyargs], [*defaults, *arguments.kw_defaults], strict=True
    ):
        if one.arg not in ("self", "cls") and not name_of(one.annotation).endswith("Context"):
            yield one, default


def _candidate(function: Function, hints: Hints) -> Candidate:
    written = ast.get_docstring(function) or ""
    docstring = docstring_parser.parse(written)
    documented = {one.arg_name: one for one in docstring.params}
    notes, inputs, required = [], {}, []
    hints.unknown.clear()
    for one, default in _parameters(function):
        said = documented.get(one.arg)
        hint = one.annotation or (ast.Constant(said.type_name) if said and said.type_name else None)
        schema, is_needed = hints.described(hint, default)
        if not schema.keys() & {"type", "anyOf", "enum"}:
            schema["type"] = "string"
            notes.append(f"{one.arg} has no type that could be read, and is taken as text.")
        if default and not isinstance(default, ast.Call) and hints.value(default) is ABSENT:
            notes.append(f"The default of {one.arg} is known only by running the file.")
        schema.setdefault("description", " ".join(((said and said.description) or "").split()))
        inputs[one.arg] = schema
        required += [one.arg] * is_needed
    if hints.unknown:
        notes.append(f"Not defined in this file: {listed(dict.fromkeys(hints.unknown))}.")
    if starred := [one.arg for one in (function.args.vararg, function.args.kwarg) if one]:
        notes.append(f"{listed(starred)} can hold anything, and is not an input.")
    tool = {"name": function.name, "description": _description(docstring), "inputs": inputs}
    tool |= {"required": required} if required else {}
    returned = hints.schema(function.returns)
    if outputs := output_names(as_object(returned.get("items")) or returned):
        tool["outputs"] = outputs
    return Candidate(tool | _said_by_decorator(function, hints), notes)


def _description(docstring: docstring_parser.Docstring) -> str:
    gap = "\n\n" if docstring.blank_after_short_description else "\n"
    text = gap.join(filter(None, (docstring.short_description, docstring.long_description)))
    returns = docstring.returns and docstring.returns.description
    return f"{text}\n\nReturns: {returns}".strip() if returns else text


def _said_by_decorator(function: Function, hints: Hints) -> JsonObject:
    keywords = {one.arg: one.value for one in getattr(_tool_decorator(function), "keywords", ())}
    texts = {
        key: as_text(hints.value(keywords.get(key))) for key in ("name", "title", "description")
    }
    said: JsonObject = {key: text for key, text in texts.items() if text}
    annotations = keywords.get("annotations")
    marks = {one.arg: hints.value(one.value) for one in getattr(annotations, "keywords", ())}
    marks |= as_object(hints.value(annotations))
    if isinstance(mark := marks.get("readOnlyHint", marks.get("read_only_hint")), bool):
        said["readOnlyHint"] = mark
    return said

"""Imports Python functions as tools. The file is parsed and never run."""

import ast
import re
import warnings
from collections.abc import Iterator

import docstring_parser

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.values import ABSENT, JsonObject, as_object, as_text
from manifest_server.common.words import listed
from manifest_studio.importers.imported_tools import ImportedTool, ImportedTools
from manifest_studio.importers.python_types import HintReader, name_of
from manifest_studio.importers.tool_lists import manifest_head, output_names, tool_inputs

Function = ast.FunctionDef | ast.AsyncFunctionDef


def is_python(text: str, name: str) -> bool:
    return name.lower().endswith(".py") or bool(re.search(r"^\s*(async )?def \w+\(", text, re.M))


def read_python(text: str, name: str, stem: str) -> ImportedTools:
    try:
        with warnings.catch_warnings(action="ignore"):  # about the file's own escapes
            module = ast.parse(text)
        hints = HintReader(module)
        tools = _tools_in(module)
        candidates = [_read_function(function, hints) for function in tools]
    except SyntaxError as error:
        raise InputError(
            tr(
                "{name} cannot be read as Python at line {line}: {cause}.",
                name=name,
                line=error.lineno,
                cause=error.msg,
            )
        ) from None
    except (RecursionError, MemoryError, ValueError):
        raise InputError(
            tr("{name} cannot be read as Python: it is nested too deeply.", name=name)
        ) from None
    head = manifest_head(stem, {"description": ast.get_docstring(module) or ""})
    notes: list[str] = []
    if tools:
        notes.append(tr("The functions are not run. Choose what answers each tool."))
    functions = (
        node for node in ast.walk(module) if isinstance(node, Function) and node not in tools
    )
    if others := [
        function.name
        for function in functions
        if function.name[0] != "_" and function.name != "main"
    ]:
        notes.append(
            tr("Left out, as methods or as not marked to be tools: {names}.", names=listed(others))
        )
    return ImportedTools(tr("Python functions"), head, candidates, notes)


def _tool_decorator(function: Function) -> ast.expr | None:
    return next(
        (decorator for decorator in function.decorator_list if name_of(decorator).endswith("tool")),
        None,
    )


def _tools_in(module: ast.Module) -> list[Function]:
    """Returns the functions that are marked as tools or, if none is, the public ones."""
    functions = [node for node in ast.walk(module) if isinstance(node, Function)]
    calls = (
        node
        for node in ast.walk(module)
        if isinstance(node, ast.Call) and name_of(node).endswith("tool")
    )
    registered = {name_of(argument) for call in calls for argument in call.args[:1]}
    marked = [
        function
        for function in functions
        if _tool_decorator(function) or function.name in registered
    ]
    public = [node for node in module.body if isinstance(node, Function) and node.name[0] != "_"]
    # Of several overloads, the last one stays.
    unmarked = {function.name: function for function in public if function.name != "main"}
    return sorted(marked, key=lambda function: function.lineno) or list(unmarked.values())


def _parameters(function: Function) -> Iterator[tuple[ast.arg, ast.expr | None]]:
    """Yields each parameter that a caller gives, with its default."""
    arguments = function.args
    in_order = [*arguments.posonlyargs, *arguments.args]
    defaults = [*[None] * (len(in_order) - len(arguments.defaults)), *arguments.defaults]
    for parameter, default in zip(
        [*in_order, *arguments.kwonlyargs], [*defaults, *arguments.kw_defaults], strict=True
    ):
        is_context = name_of(parameter.annotation).endswith("Context")
        if parameter.arg not in ("self", "cls") and not is_context:
            yield parameter, default


def _read_function(function: Function, hints: HintReader) -> ImportedTool:
    written = ast.get_docstring(function) or ""
    docstring = docstring_parser.parse(written)
    documented = {
        name.strip(): entry for entry in docstring.params for name in entry.arg_name.split(",")
    }
    notes: list[str] = []
    inputs, required = {}, []
    hints.unknown.clear()
    for parameter, default in _parameters(function):
        documentation = documented.get(parameter.arg)
        hint = parameter.annotation or (
            ast.Constant(documentation.type_name)
            if documentation and documentation.type_name
            else None
        )
        schema, is_needed = hints.field_schema(hint, default)
        if not schema.keys() & {"type", "anyOf", "enum"}:
            schema["type"] = "string"
            notes.append(
                tr(
                    "{name} has no type that could be read, and is taken as text.",
                    name=parameter.arg,
                )
            )
        if default and not isinstance(default, ast.Call) and hints.value(default) is ABSENT:
            notes.append(
                tr("The default of {name} is known only by running the file.", name=parameter.arg)
            )
        schema.setdefault(
            "description", " ".join(((documentation and documentation.description) or "").split())
        )
        inputs[parameter.arg] = schema
        if is_needed:
            required.append(parameter.arg)
    if hints.unknown:
        unknown = listed(dict.fromkeys(hints.unknown))
        notes.append(tr("Not defined in this file: {names}.", names=unknown))
    if starred := [
        parameter.arg for parameter in (function.args.vararg, function.args.kwarg) if parameter
    ]:
        notes.append(tr("{names} can hold anything, and is not an input.", names=listed(starred)))
    tool = {
        "name": function.name,
        "description": _description(docstring, written),
        "inputs": inputs,
    }
    tool |= {"required": required} if required else {}
    returned = hints.schema(function.returns)
    if outputs := output_names(as_object(returned.get("items")) or returned):
        tool["outputs"] = outputs
    return ImportedTool(tool | _decorator_fields(function, hints), notes)


def _description(docstring: docstring_parser.Docstring, written: str) -> str:
    """Returns a docstring without what it says of the parameters."""
    gap = "\n\n" if docstring.blank_after_short_description else "\n"
    parts = [gap.join(filter(None, (docstring.short_description, docstring.long_description)))]
    if returns := docstring.returns and docstring.returns.description:
        parts.append(f"Returns: {returns}")
    # The parser drops sections that it does not know, and a caveat often stands in one.
    input_texts = (parameter.description or "" for parameter in docstring.params)
    kept = " ".join(" ".join([*parts, *input_texts]).split())
    types = (returned.type_name for returned in docstring.many_returns)
    names = "|".join(
        re.escape(name)
        for name in (*(parameter.arg_name for parameter in docstring.params), *types)
        if name
    )
    lines = (" ".join(line.split()) for line in written.splitlines())
    is_layout = re.compile(
        rf"[-=]+$|\w+( \w+)?:?$|:\w+[^:]*:|({names or '(?!)'})( ?\(.*\))? ?(:|$)"
    ).match
    parts.append("\n".join(line for line in lines if line not in kept and not is_layout(line)))
    return "\n\n".join(filter(None, parts))


def _decorator_fields(function: Function, hints: HintReader) -> JsonObject:
    """Returns the tool's fields that its decorator's keywords give."""
    keywords = {
        keyword.arg: keyword.value for keyword in getattr(_tool_decorator(function), "keywords", ())
    }
    texts = {
        key: as_text(hints.value(keywords.get(key))) for key in ("name", "title", "description")
    }
    fields: JsonObject = {key: text for key, text in texts.items() if text}
    if schema := as_object(hints.value(keywords.get("input_schema"))):
        fields |= {"required": []} | tool_inputs(schema)
    annotations = keywords.get("annotations")
    marks = {
        keyword.arg: hints.value(keyword.value) for keyword in getattr(annotations, "keywords", ())
    }
    marks |= as_object(hints.value(annotations))
    if isinstance(mark := marks.get("readOnlyHint", marks.get("read_only_hint")), bool):
        fields["readOnlyHint"] = mark
    return fields
